"""HEIC and AVIF in all their layouts: thumbnails, grids, crops, depths and transparency."""

import struct
import subprocess

import encoding
import numpy
import pytest
from drawing import scene
from encoding import box, save
from PIL import Image, ImageDraw
from viewing import ALIKE, assert_shows, copies_of, difference, seen, skipped


def avif(image, path, *flags):
    source = save(image, path.parents[1] / "source.png")
    command = ["avifenc", "--speed", "10", "--min", "4", "--max", "8", *flags, source, path]
    subprocess.run(command, check=True, capture_output=True)
    return path


def tiles_of(image, folder):
    return [
        save(image.crop((x, y, x + 128, y + 128)), folder / "tile.heic").read_bytes()
        for y in range(0, image.height, 128)
        for x in range(0, image.width, 128)
    ]


def vivid(seed, size=(320, 240)):
    return scene(seed, size).point(lambda level: 240 if level > 128 else 20)


def test_a_heic_s_own_thumbnail_serves_only_when_it_is_large_enough(akin, photos):
    image = scene(6, (960, 720))
    original = save(image, photos / "original.png")
    files = {
        save(image, photos / f"{side}-{turn}.heic", turn, flags=["--thumb", str(side)])
        for side in (32, 320)
        for turn in (1, 6)
    }
    akin.watch(photos)

    assert copies_of(akin, original) == files
    for file in files:
        assert_shows(akin, file, image)


@pytest.mark.parametrize(
    "references",
    [
        [(b"auxl", 3, 1), (b"cdsc", 4, 1)],
        [(b"auxl", 3, 1, 2), (b"cdsc", 4, 1, 2)],
        [(b"auxl", 3, 2), (b"cdsc", 4, 2)],
    ],
    ids=["as in iOS 17", "shared as in iOS 18", "for the recipe alone"],
)
def test_a_phone_s_tiled_heic_is_read_with_whatever_is_attached(daemon, photos, references):
    image = scene(19, (384, 256))
    tiles = tiles_of(image, photos.parent)
    (photos / "phone.heic").write_bytes(encoding.phone_heic(tiles, 3, references))

    assert_shows(daemon, photos / "phone.heic", image)


@pytest.mark.parametrize("orientation", [1, 5, 6])
def test_a_grid_is_cut_to_its_size_and_turned(daemon, photos, orientation):
    padded = scene(21, (384, 256))
    tiles = tiles_of(padded, photos.parent)
    file = encoding.phone_heic(tiles, 3, size=(301, 203), orientation=orientation)
    (photos / "grid.heic").write_bytes(file)

    shown = padded.crop((0, 0, 301, 203))
    if orientation != 1:
        shown = shown.transpose({5: Image.TRANSPOSE, 6: Image.ROTATE_270}[orientation])
    assert_shows(daemon, photos / "grid.heic", shown)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_crop_applies_to_the_picture_as_turned_so_far(daemon, photos, orientation):
    image = scene(22)
    stored = image.transpose(encoding.STORING[orientation]) if orientation > 1 else image
    path = save(stored, photos / "cropped.heic")
    aperture = box(b"clap", struct.pack(">8i", 200, 1, 150, 1, 100, 2, -35, 1))
    path.write_bytes(
        encoding.with_properties(path.read_bytes(), [*encoding.turns(orientation), aperture])
    )

    assert_shows(daemon, path, image.crop((110, 10, 310, 160)))


@pytest.mark.parametrize(
    "flags",
    [
        "--yuv 420 --range limited --cicp 1/13/1",
        "--yuv 422 --range limited --cicp 1/13/9 --depth 10",
        "--yuv 444 --cicp 1/13/0",
        # Beyond libheif's own conversion, so this also shows that deep frames take the plugin.
        "--yuv 444 --cicp 1/13/8 --depth 12",
        "--yuv 420 --grid 2x2",
    ],
)
def test_every_coding_of_colour_gives_the_same_picture(daemon, photos, flags):
    image = vivid(24)
    assert_shows(daemon, avif(image, photos / "coded.avif", *flags.split()), image)


def test_grey_in_the_limited_range_reaches_black_and_white(daemon, photos):
    image = vivid(25).convert("L")
    assert_shows(daemon, avif(image, photos / "grey.avif", "-y", "400", "-r", "limited"), image)


@pytest.mark.parametrize(
    "flags", ["--yuv 420 --range limited", "--premultiply", "--grid 2x2 --depth 10"]
)
def test_every_coding_of_transparency_is_laid_on_white(daemon, photos, flags):
    image = scene(26).convert("RGBA")
    ImageDraw.Draw(image).rectangle((0, 0, 159, 240), fill=(200, 0, 0, 0))
    ImageDraw.Draw(image).rectangle((0, 0, 320, 79), fill=(250, 200, 0, 100))
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)

    assert_shows(daemon, avif(image, photos / "clear.avif", *flags.split()), on_white)


@pytest.mark.parametrize("transfer", [encoding.PQ, encoding.HLG])
def test_high_dynamic_range_shows_as_the_ordinary_picture(daemon, photos, transfer):
    image = scene(27)
    coded = encoding.high_dynamic_range(image, transfer)
    assert difference(coded, image) > 3 * ALIKE

    path = avif(coded, photos / "bright.avif", "--depth", "10", "--cicp", f"9/{transfer}/9")
    assert_shows(daemon, path, image)


def test_highlights_above_paper_white_are_white(daemon, photos):
    glare = Image.new("RGB", (64, 64), (230, 230, 230))
    path = avif(glare, photos / "glare.avif", "--cicp", f"9/{encoding.PQ}/9")
    assert numpy.asarray(seen(daemon, path)[1]).min() >= 254


def test_an_overlay_of_pictures_is_read(daemon, photos):
    image = scene(28, (256, 128))
    file = encoding.phone_heic(tiles_of(image, photos.parent), 2, is_overlay=True)
    (photos / "overlay.heic").write_bytes(file)

    assert_shows(daemon, photos / "overlay.heic", image)


@pytest.mark.parametrize("suffix", [".heic", ".avif"])
def test_a_large_picture_is_decoded_by_the_plugin(daemon, photos, suffix):
    """libheif's own decoders would stand in unnoticed, but for the filters that they run."""
    path = save(scene(30, (640, 528)), photos / f"coarse{suffix}", flags=["--quality", "10"])
    filtered = photos.parent / "filtered.png"
    subprocess.run(["heif-convert", path, filtered], check=True, capture_output=True)

    ours, theirs = (numpy.asarray(seen(daemon, file)[1], float) for file in (path, filtered))
    assert 0.5 < abs(ours - theirs).mean() < ALIKE


def test_damaged_and_oversized_files_are_refused_with_the_cause(akin, photos):
    tiles = tiles_of(scene(29, (256, 256)), photos.parent)
    whole = save(scene(29), photos.parent / "whole.heic").read_bytes()
    (photos / "cut.heic").write_bytes(whole[:-500])
    (photos / "no-tile.heic").write_bytes(encoding.phone_heic(tiles[:3], 2))
    (photos / "huge.heic").write_bytes(encoding.phone_heic(tiles, 2, size=(30000, 30000)))
    akin.watch(photos)

    causes = {name: cause for name, (cause, _) in skipped(akin).items()}
    assert causes == {"cut.heic": "damaged", "no-tile.heic": "damaged", "huge.heic": "too-large"}
