"""Which file of a group comes first, and which of the others can go."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from drawing import scene
from editing import scaled
from encoding import display_p3
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps, PngImagePlugin
from test_names import redundant


def photo(seed, size=(480, 360)):
    """A scene in muted colours, with a sensor's grain."""
    levels = np.asarray(ImageEnhance.Color(scene(seed, size)).enhance(0.5), float) * 0.8 + 25
    levels += np.random.default_rng(seed).normal(0, 3, (size[1], size[0], 1))
    return Image.fromarray(levels.round().astype(np.uint8))


def save(image, path, **options):
    """With no tags but those asked for, and with one date for all files."""
    Image.fromarray(np.asarray(image)).save(path, **options)
    os.utime(path, (1.6e9, 1.6e9))
    return path


def camera_tags():
    exif = Image.Exif()
    exif[0x010F], exif[0x0110] = "Example", "Model 1"
    exif[0x8769] = {0x9003: "2021:06:01 12:00:00"}
    exif[0x8825] = {1: "N", 2: (10.0, 20.0, 30.0), 3: "E", 4: (40.0, 50.0, 10.0)}
    return exif.tobytes()


def only_group(akin, folder):
    (group,) = akin.json("dupes", folder)
    return group, {Path(file["path"]).name: file for file in group["files"]}


def test_what_backups_and_messengers_make_is_redundant(akin, photos):
    image = Image.open(save(photo(1), photos / "z.jpg", quality=92, exif=camera_tags()))
    sideways = Image.Exif()
    sideways[0x0112] = 6
    copies = [
        save(image, photos / "a.jpg", quality=40),
        save(image, photos / "b.jpg", quality=98, subsampling=0),
        save(image, photos / "c.png"),
        save(image.resize((321, 240), Image.BILINEAR), photos / "d.webp", quality=80),
        save(image.resize((200, 150), Image.NEAREST), photos / "e.jpg", quality=80),
        save(scaled(image, 0.77).rotate(90, expand=True), photos / "f.jpg", exif=sideways),
    ]

    group, files = only_group(akin, photos)
    assert next(iter(files)) == "z.jpg"
    assert group["why"] == "the camera's own file, with date and place"
    assert [files[path.name].get("has") for path in copies] == [None] * len(copies)
    assert group["reclaimable"] == sum(path.stat().st_size for path in copies)


def with_spot(image):
    ImageDraw.Draw(image).ellipse((200, 150, 205, 155), fill=(230, 30, 30))
    return image


@pytest.mark.parametrize(
    ("edit", "word"),
    [
        (lambda image: image.crop((12, 9, 468, 351)), "crop"),
        (lambda image: ImageEnhance.Brightness(image).enhance(1.03), "other tones"),
        (lambda image: image.convert("L"), "black and white"),
        (lambda image: image.transpose(Image.FLIP_LEFT_RIGHT), "mirroring"),
        (lambda image: ImageEnhance.Sharpness(image).enhance(1.6), "sharpening"),
        (lambda image: scaled(image, 1.5), "more pixels"),
    ],
)
def test_an_edit_comes_after_its_source_and_is_never_redundant(akin, photos, edit, word):
    image = Image.open(save(photo(2), photos / "photo.jpg", quality=90))
    save(edit(image), photos / "photo 2.jpg", quality=95)

    group, files = only_group(akin, photos)
    assert list(files) == ["photo.jpg", "photo 2.jpg"]
    assert word in files["photo 2.jpg"]["has"]
    assert group["reclaimable"] == 0


def censored(image):
    box = (200, 130, 270, 190)
    image.paste(image.crop(box).filter(ImageFilter.GaussianBlur(4)), box)
    return image


def collage(image):
    both = Image.new("RGB", (960, 360))
    both.paste(image)
    both.paste(photo(99), (480, 0))
    return both


@pytest.mark.parametrize("quality", [80, 90, 96])
@pytest.mark.parametrize("edit", [with_spot, censored, collage])
def test_a_patch_or_a_collage_never_replaces_the_picture(akin, photos, edit, quality):
    original = save(photo(3), photos / "the picture.jpg", quality=90)
    save(edit(Image.open(original).copy()), photos / "a.jpg", quality=quality)

    for group in akin.json("dupes", photos):
        assert group["reclaimable"] == 0
        assert edit is with_spot or Path(group["files"][0]["path"]) == original


def test_a_copy_keeps_what_only_its_tags_know(akin, photos):
    image = Image.open(save(photo(4), photos / "large.jpg", quality=92))
    save(scaled(image, 0.5), photos / "small.jpg", exif=camera_tags())

    _, files = only_group(akin, photos)
    assert list(files) == ["large.jpg", "small.jpg"]
    assert files["small.jpg"]["has"] == ["date", "place", "camera"]


def deep_and_shallow(folder):
    levels = np.asarray(photo(5).convert("L"))
    fine = np.random.default_rng(5).integers(0, 128, levels.shape)
    deep = (levels.astype(np.uint16) * 256 + fine).astype(np.uint16)
    return save(Image.fromarray(deep), folder / "richer.png"), save(levels, folder / "a.tif")


def cut_out_and_flat(folder):
    image, outline = photo(6), Image.new("L", (480, 360))
    ImageDraw.Draw(outline).ellipse((20, 10, 460, 350), fill=255)
    flat = Image.composite(image, Image.new("RGB", image.size, "white"), outline)
    image.putalpha(outline)
    return save(image, folder / "richer.png"), save(flat, folder / "a.jpg", quality=98)


def jpeg_and_gif(folder):
    richer = save(photo(7), folder / "richer.jpg", quality=85)
    Image.open(richer).save(folder / "a.gif")
    return richer, folder / "a.gif"


def stereo_and_side_by_side(folder):
    left = photo(8)
    right = left.rotate(0, translate=(12, 0))
    left.save(folder / "richer.mpo", "MPO", save_all=True, append_images=[right], quality=90)
    both = Image.fromarray(np.hstack([np.asarray(left), np.asarray(right)]))
    return folder / "richer.mpo", save(both, folder / "a.jpg", quality=95)


@pytest.mark.parametrize(
    "draw", [deep_and_shallow, cut_out_and_flat, jpeg_and_gif, stereo_and_side_by_side]
)
def test_the_richer_file_comes_first(akin, photos, draw):
    richer, poorer = draw(photos)
    orders = [[Path(file["path"]) for file in g["files"]] for g in akin.json("dupes", photos)]
    assert orders == [[richer, poorer]] or (draw is stereo_and_side_by_side and not orders)


def test_sixteen_bits_that_differ_only_below_the_eighth_are_kept(akin, photos):
    levels = np.asarray(photo(9).convert("L")).astype(np.uint16) * 257
    save(Image.fromarray(levels), photos / "a.png")
    save(Image.fromarray(levels + np.eye(360, 480, dtype=np.uint16)), photos / "b.png")

    assert all(group["reclaimable"] == 0 for group in akin.json("dupes", photos))


def test_another_outline_is_kept_though_both_look_alike_on_white(akin, photos):
    image = photo(10).convert("RGBA")
    ImageDraw.Draw(image).rectangle((0, 0, 479, 40), fill=(255, 255, 255, 0))
    save(image, photos / "a.png")
    save(scaled(image, 0.5), photos / "small.png")
    ImageDraw.Draw(image).rectangle((100, 10, 130, 30), fill="white")
    save(scaled(image, 0.6), photos / "with a tab.png")

    files = [file for group in akin.json("dupes", photos) for file in group["files"]]
    assert [Path(file["path"]).name for file in files if file.get("redundant")] == ["small.png"]


def test_a_lab_master_stays_beside_its_conversion(akin, photos, tmp_path):
    master = photos / "master.tif"
    source = save(photo(1), tmp_path / "a.png")
    subprocess.run(["vips", "colourspace", source, master, "labq"], check=True)
    subprocess.run(["vips", "colourspace", master, f"{photos}/a.png[strip]", "srgb"], check=True)
    os.utime(photos / "a.png", (1.5e9, 1.5e9))
    assert only_group(akin, photos)[1]["master.tif"]["has"] == ["Lab"]


@pytest.mark.parametrize("form", ["CMYK", "pages"])
def test_a_picture_stays_beside_another_form_of_it(akin, photos, form):
    image = photo(1)
    save(image, photos / "original.png")
    save(scaled(image, 0.5), photos / "small.jpg", quality=80)
    if form == "CMYK":
        image.convert("CMYK").save(photos / "a.tif")
    else:
        image.save(photos / "a.tif", save_all=True, append_images=[photo(2)])
    group, files = only_group(akin, photos)
    assert [name for name, file in files.items() if file.get("redundant")] == ["small.jpg"]
    assert group["files"][0]["path"].endswith("original.png" if form == "CMYK" else "a.tif")


def test_the_indices_of_a_mask_are_kept(akin, photos):
    mask = photo(1).quantize(16)
    save(mask.convert("RGB"), photos / "a.png")
    mask.save(photos / "mask.png")
    mask.save(photos / "mask again.png", compress_level=1)
    mask.remap_palette(list(range(16))[::-1]).save(photos / "other classes.png")
    files = only_group(akin, photos)[1]
    assert {name: file.get("has", []) for name, file in files.items()} == {
        "mask.png": [],
        "mask again.png": [],
        "a.png": [],
        "other classes.png": ["palette"],
    }
    assert files["a.png"]["redundant"] and files["mask again.png"]["redundant"]


def test_a_conversion_to_more_bits_comes_after_its_source(akin, photos):
    source = save(photo(1), photos / "source.jpg", quality=88)
    subprocess.run(["vips", "colourspace", source, f"{photos}/a.png[strip]", "rgb16"], check=True)
    assert only_group(akin, photos)[0]["files"][0]["path"] == str(source)


def test_the_same_coded_data_with_fewer_tags_is_redundant(akin, photos):
    cut_out = photo(1).convert("RGBA")
    cut_out.putalpha(ImageOps.expand(Image.new("L", (400, 280), 255), 40))
    titled = PngImagePlugin.PngInfo()
    titled.add_text("Title", "Dawn")
    save(cut_out, photos / "cut-out.png", pnginfo=titled)
    save(photo(2), photos / "wide.jpg", icc_profile=display_p3())
    stripped = {save(cut_out, photos / "a.png"), save(photo(2), photos / "b.jpg")}
    assert redundant(akin, photos) == stripped


def test_a_crop_of_half_the_area_beside_an_edge_is_no_part_of_a_collage(akin, photos):
    whole = photo(11)
    window = whole.crop((60, 45, 420, 315))
    whole = whole.point(lambda level: level // 2)
    whole.paste(window, (60, 45))
    save(whole, photos / "whole.jpg", quality=90)
    save(whole.crop((72, 54, 408, 306)), photos / "a.jpg", quality=90)

    (group,) = akin.json("dupes", photos)
    assert Path(group["files"][0]["path"]).name == "whole.jpg"
