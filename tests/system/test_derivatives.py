"""The pairs of tools/derivatives.py and tools/alterations.py, on drawn photographs."""

import os
import sys

import pytest
from drawing import scene as drawn_scene
from instance import TOP
from PIL import Image, ImageDraw, ImageFilter

sys.path += [str(TOP / "tools"), str(TOP / "tools" / "cases")]

import alterations  # noqa: E402
import derivatives  # noqa: E402
from photographs import Source, photos  # noqa: E402

SEED = 3
PAIRS_A_KIND = 3


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    for n, photo in enumerate(photos(Source(None, SEED), 6, 440)):
        photo.save(folder / f"{n}.png")
    return sorted(folder.iterdir())


def redundant(akin, *arguments):
    files = [file for group in akin.json("dupes", *arguments) for file in group["files"]]
    return {file["path"] for file in files if file.get("redundant")}


def judged(akin, kinds, scenes, folder):
    """Each pair's kind, and whether its first and its second file are redundant."""
    for kind, *files in derivatives.pairs(kinds, scenes, PAIRS_A_KIND, folder, SEED):
        found = redundant(akin, files[0].parent)
        yield kind, *(str(file) in found for file in files)


def test_neither_a_slight_edit_nor_its_source_is_redundant(akin, scenes, tmp_path):
    lost = [
        kind
        for kind, first, second in judged(akin, alterations.OWN, scenes, tmp_path / "pairs")
        if second or (first and not kind.startswith("first"))
    ]
    assert lost == []


@pytest.mark.parametrize(
    "kind", ["jpeg 30-60", "png", "webp", "heic", "aliased", "phone", "linear light", "wide gamut"]
)
def test_a_plain_derivative_is_redundant_and_its_source_is_not(akin, scenes, tmp_path, kind):
    verdicts = list(judged(akin, {kind: derivatives.DERIVED[kind]}, scenes, tmp_path / "pairs"))
    assert verdicts == [(kind, False, True)] * PAIRS_A_KIND


@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_a_copy_of_a_copy_is_redundant(akin, scenes, tmp_path, suffix):
    source, copy = tmp_path / "in" / "a.jpg", tmp_path / "in" / f"b.{suffix}"
    source.parent.mkdir()
    Image.open(scenes[0]).save(source, quality=93)
    derivatives.through_jpeg(derivatives.load(source), 60).save(copy, quality=90)

    assert redundant(akin, source.parent) == {str(copy)}


@pytest.mark.parametrize("orientation", [1, 3, 6])
def test_a_webp_may_differ_by_its_rounding_and_no_more(akin, scenes, tmp_path, orientation):
    """Its size is no multiple of 16, so turning it moves its grid."""
    folder = tmp_path / "in"
    folder.mkdir()
    exif = Image.Exif()
    exif[0x0112] = orientation
    scene = Image.open(scenes[1]).crop((0, 0, 301, 203))
    ImageDraw.Draw(scene).rectangle((40, 40, 150, 120), fill=(90, 100, 120))
    scene.save(folder / "a.png", exif=exif)
    scene.save(folder / "plain.webp", quality=80, exif=exif)
    ImageDraw.Draw(scene).line((60, 60, 120, 95), fill=(102, 112, 132))
    scene.save(folder / "line.webp", quality=88, exif=exif)

    assert redundant(akin, folder) == {str(folder / "plain.webp")}


def test_a_jpeg_of_sharp_colours_is_redundant(akin, tmp_path):
    """Its halved chroma blurs their edges, and the decoder's interpolation does so once more."""
    folder = tmp_path / "in"
    folder.mkdir()
    for seed in (10, 15, 19):
        drawn_scene(seed, (640, 480)).save(folder / f"{seed}.png")
        drawn_scene(seed, (640, 480)).resize((320, 240)).save(folder / f"{seed}.jpg", quality=85)

    assert redundant(akin, folder) == {str(path) for path in folder.glob("*.jpg")}


def test_a_faint_vignette_in_a_lossless_copy_is_kept(akin, scenes, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    Image.open(scenes[2]).save(folder / "a.jpg", quality=92)
    copy = derivatives.load(folder / "a.jpg").reduce(2)
    rim = Image.radial_gradient("L").resize(copy.size).point(lambda far: 255 * (far > 200))
    Image.composite(copy.point(lambda level: level - 2), copy, rim).save(folder / "b.png")

    assert redundant(akin, folder) == set()


@pytest.mark.parametrize("corner_alpha", [255, 0])
def test_an_edit_of_colours_beyond_srgb_is_kept(akin, scenes, tmp_path, corner_alpha):
    folder = tmp_path / "in"
    folder.mkdir()
    wide = tmp_path / "wide.jpg"
    derivatives.run("vips", "icc_transform", scenes[0], wide, "p3", "--input-profile", "srgb")
    picture = Image.open(wide).convert("RGBA")
    ImageDraw.Draw(picture).rectangle((0, 0, 20, 20), fill=(0, 0, 0, corner_alpha))
    ImageDraw.Draw(picture).rectangle((100, 100, 180, 160), fill=(0, 255, 0))
    picture.save(folder / "a.png", icc_profile=picture.info["icc_profile"])
    # In sRGB, both greens are its greenest.
    ImageDraw.Draw(picture).rectangle((120, 120, 160, 140), fill=(60, 255, 0))
    picture.save(folder / "b.png", icc_profile=picture.info["icc_profile"])

    assert redundant(akin, folder) == set()


def save_lossless(picture, path):
    plain = path.parents[1] / "plain.png"
    picture.save(plain)
    derivatives.run("vips", "copy", plain, f"{path}[lossless]")


@pytest.mark.parametrize("suffix", ["jxl", "webp"])
def test_one_changed_pixel_is_kept_in_any_lossless_format(akin, scenes, tmp_path, suffix):
    folder = tmp_path / "in"
    folder.mkdir()
    picture = derivatives.load(scenes[3])
    picture.save(folder / "a.png")
    save_lossless(picture, folder / f"plain.{suffix}")
    picture.putpixel((90, 90), tuple(level ^ 8 for level in picture.getpixel((90, 90))))
    save_lossless(picture, folder / f"touched.{suffix}")

    assert redundant(akin, folder) == {str(folder / f"plain.{suffix}")}


def test_a_picture_under_a_mask_is_kept_in_jpeg_xl(akin, scenes, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    cut_out = derivatives.load(scenes[3])
    mask = Image.new("L", cut_out.size)
    ImageDraw.Draw(mask).ellipse((20, 20, cut_out.width - 20, cut_out.height - 20), fill=255)
    cut_out.putalpha(mask)
    (tmp_path / "kept").mkdir()
    Image.composite(cut_out, Image.new("RGBA", mask.size), mask).save(tmp_path / "kept" / "a.png")
    save_lossless(cut_out, folder / "masked.jxl")

    assert redundant(akin, folder, "--against", tmp_path / "kept") == set()


def test_colour_detail_that_halved_chroma_loses_is_kept(akin, scenes, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    picture = derivatives.load(scenes[4])
    for x in range(96, 192):
        # These two are equally bright.
        ImageDraw.Draw(picture).line((x, 96, x, 191), fill=[(180, 100, 128), (78, 152, 128)][x % 2])
    picture.save(folder / "striped.jpg", quality=95, subsampling="4:4:4")
    picture.save(folder / "a.jpg", quality=95, subsampling="4:2:0")
    os.utime(folder / "a.jpg", (0, 0))

    assert str(folder / "striped.jpg") not in redundant(akin, folder)


def test_a_jpeg_with_finer_chroma_than_its_source_is_redundant(akin, scenes, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    derivatives.load(scenes[4]).save(folder / "a.jpg", quality=95, subsampling="4:2:0")
    for name in ("4:4:4", "4:2:2"):
        Image.open(folder / "a.jpg").save(folder / f"{name}.jpg", quality=80, subsampling=name)

    assert redundant(akin, folder) == {str(path) for path in folder.glob("4*")}


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_a_small_picture_is_kept_beside_its_great_enlargement(akin, scenes, tmp_path, suffix):
    folder = tmp_path / "in"
    folder.mkdir()
    small = folder / f"small.{suffix}"
    soft = derivatives.load(scenes[5]).resize((160, 128)).filter(ImageFilter.GaussianBlur(1))
    soft.save(small, quality=90)
    Image.open(small).resize((1280, 1024), Image.Resampling.LANCZOS).save(folder / "large.png")

    assert str(small) not in redundant(akin, folder)


def test_a_faint_line_along_the_edge_is_kept(akin, scenes, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    picture = derivatives.load(scenes[0])
    ImageDraw.Draw(picture).rectangle((0, 0, picture.width, 180), fill=(90, 100, 120))
    picture.save(folder / "a.png")
    picture = picture.reduce(2)
    ImageDraw.Draw(picture).line((0, 3, picture.width, 3), fill=(93, 103, 123))
    picture.save(folder / "lined.jpg", quality=95)

    assert redundant(akin, folder) == set()
