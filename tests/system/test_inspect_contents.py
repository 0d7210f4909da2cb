"""Frames, depth, transparency, and what travels with a picture."""

import random
import struct
import subprocess

import numpy as np
import pytest
from encoding import box, convert, display_p3, encoded, phone_heic
from inspecting import inspect, lacks, photo, tagged, write, written
from PIL import Image, TiffImagePlugin

SMALL = (96, 64)
VIDEO = box(b"ftyp", b"mp42\0\0\0\0") + box(b"mdat", random.Random(0).randbytes(5000))


def animation(path, seeds):
    frames = [photo(seed, SMALL) for seed in seeds]
    if path.suffix in (".avif", ".heic"):
        stills = [write(frame, path.with_name(f"{n}.png")) for n, frame in enumerate(frames)]
        tool = ["avifenc", "-s", "10"] if path.suffix == ".avif" else ["heif-enc"]
        subprocess.run([*tool, *stills, "-o", path], check=True, capture_output=True)
    elif path.suffix == ".jxl":
        convert(animation(path.with_suffix(".png"), seeds), path, ["-e", "1"])
    else:
        frames[0].save(path, save_all=True, append_images=frames[1:], duration=100)
    return path


@pytest.mark.parametrize("suffix", ["gif", "png", "webp", "tif", "avif", "heic", "jxl"])
def test_every_frame_counts(tmp_path, suffix):
    first = animation(tmp_path / f"a.{suffix}", [1, 2, 3])
    same = animation(tmp_path / f"b.{suffix}", [1, 2, 3])
    other = animation(tmp_path / f"c.{suffix}", [1, 2, 4])
    still = write(photo(1, SMALL), tmp_path / f"d.{suffix}")

    results = inspect(first, same, other, still)
    assert [info["frames"] for info in results] == [3, 3, 3, 1]
    assert [info["has"] for info in results] == [[], [], ["frames"], []]
    assert [info["damage"] for info in results] == [""] * 4
    assert lacks(still, first) == {"frames"}


@pytest.mark.parametrize("suffix", ["png", "webp", "tif", "avif", "heic", "jxl"])
def test_only_alpha_that_is_used_is_missed(tmp_path, suffix):
    image = photo(size=SMALL).convert("RGBA")
    flat = write(image.convert("RGB"), tmp_path / "flat.jpg")
    opaque = write(image, tmp_path / f"opaque.{suffix}")
    image.paste((0, 0, 0, 0), (90, 60, 96, 64))
    cut_out = write(image, tmp_path / f"cut.{suffix}")
    assert [info["has"] for info in inspect(flat, opaque, cut_out)] == [[], [], ["transparency"]]


def test_how_pixels_are_stored(tmp_path):
    image = photo(size=SMALL)
    deep = Image.fromarray(np.asarray(image)[..., 0].astype(np.uint16) * 257)
    own_tables = [list(range(1, 65))] * 2
    gray, palette, colour, cmyk = 1, 2, 3, 4
    for name, source, options, expected in [
        ("a.jpg", image, {"subsampling": 0}, (8, colour, 1, ["standard tables"])),
        ("b.jpg", image, {"subsampling": 1, "qtables": own_tables}, (8, colour, 2, [])),
        ("c.jpg", image.convert("CMYK"), {"quality": 3}, (8, cmyk, 1, ["standard tables"])),
        ("a.png", deep, {}, (16, gray, 0, ["lossless"])),
        ("b.png", image.quantize(4), {}, (8, palette, 0, ["lossless"])),
        ("c.png", image, {"icc_profile": display_p3()}, (8, colour, 0, ["lossless", "wide gamut"])),
        ("a.tif", deep, {}, (16, gray, 0, ["lossless"])),
        ("b.tif", image, {"compression": "jpeg"}, (8, colour, 0, [])),
        ("a.webp", image, {}, (8, colour, 3, [])),
        ("b.webp", image, {"lossless": True}, (8, colour, 1, ["lossless"])),
        ("a.jxl", deep, {"flags": ["-d", "0"]}, (16, gray, 0, ["lossless"])),
    ]:
        info = inspect(write(source, tmp_path / name, **options))[0]
        assert (info["bits"], info["model"], info["chroma"], info["flags"]) == expected, name

    bright = tmp_path / "bright.avif"
    options = ["-s", "10", "-d", "10", "-y", "422", "--cicp", "9/16/9"]
    subprocess.run(
        ["avifenc", *options, tmp_path / "a.jpg", bright], check=True, capture_output=True
    )
    info = inspect(tmp_path / "a.jpg", bright)[1]
    assert (info["bits"], info["chroma"], info["has"]) == (10, 2, ["depth", "wide gamut", "HDR"])


def test_a_motion_photo_has_its_video(tmp_path):
    still = write(photo(size=SMALL), tmp_path / "still.jpg")
    heic = write(photo(size=SMALL), tmp_path / "still.heic").read_bytes()
    google = written(tmp_path / "google.jpg", still.read_bytes() + VIDEO)
    longer = written(tmp_path / "longer.jpg", still.read_bytes() + VIDEO + box(b"moov", b"more"))
    samsung = written(tmp_path / "samsung.jpg", still.read_bytes() + b"MotionPhoto_Data" + VIDEO)
    boxed = written(tmp_path / "google.heic", heic + box(b"mpvd", VIDEO))

    for moving in (google, samsung, boxed):
        assert "video" in lacks(still, moving)
    assert lacks(google, boxed) == lacks(google, still) == set()
    assert lacks(google, longer) == {"video"}


def test_views_and_gain_maps_count_and_previews_do_not(tmp_path):
    image = photo(size=SMALL)
    still = write(image, tmp_path / "still.jpg")
    stereo = encoded(image, "MPO", save_all=True, append_images=[photo(1, SMALL)])
    assert lacks(still, written(tmp_path / "a.mpo", stereo)) == {"further views"}

    second = stereo.index(b"\xff\xd9") + 2
    entry = stereo.index(struct.pack("<II", 0, len(stereo) - second))
    for kind, words in [(0x010001, set()), (0x020002, {"further views"}), (0x050000, {"gain map"})]:
        data = stereo[:entry] + struct.pack("<I", kind) + stereo[entry + 4 :]
        assert lacks(still, written(tmp_path / "b.mpo", data)) == words

    dropped = inspect(still, written(tmp_path / "c.jpg", stereo[:second]))[1]
    assert (dropped["has"], dropped["damage"]) == ([], "")


def test_a_phones_grid_is_one_picture_with_a_gain_map(tmp_path):
    tiles = [write(photo(n, (64, 64)), tmp_path / f"{n}.heic").read_bytes() for n in range(4)]
    references = [(b"auxl", 3, 1, 2), (b"cdsc", 4, 1, 2)]
    grid = written(tmp_path / "grid.heic", phone_heic(tiles, 2, references))
    info = inspect(tmp_path / "0.heic", grid)[1]
    assert (info["frames"], info["has"], info["damage"]) == (1, ["gain map"], "")

    with_thumbnail = write(photo(), tmp_path / "small.heic", ["--thumb", "64"])
    info = inspect(tmp_path / "0.heic", with_thumbnail)[1]
    assert (info["frames"], info["has"]) == (1, [])


def test_layers_depth_maps_and_sound(tmp_path):
    image = photo(size=SMALL)
    still = write(image, tmp_path / "still.jpg")
    fields = TiffImagePlugin.ImageFileDirectory_v2()
    fields[37724] = b"Adobe Photoshop Document Data Block\0 8BIMLayr"
    assert lacks(still, write(image, tmp_path / "a.tif", tiffinfo=fields)) == {"layers"}

    # Too large for one segment, so it is written as extended XMP.
    depth = write(photo(), tmp_path / "depth.png")
    portrait = tagged(still, "portrait", f"XMP-GDepth:DepthImage<={depth}")
    assert lacks(still, portrait) == {"depth map"}

    sound = written(tmp_path / "b.jpg", still.read_bytes() + b"RIFF\x24\0\0\0WAVEfmt sound")
    assert lacks(still, sound) == {"audio"}


def test_of_what_is_no_picture_nothing_is_known(tmp_path):
    still = write(photo(size=SMALL), tmp_path / "still.jpg")
    results = inspect(still, written(tmp_path / "a.jpg", b"text"), tmp_path)[1:]
    assert [(info["known"], info["has"]) for info in results] == [(False, ["unread data"])] * 2


def with_xmp(jpeg, space, name):
    packet = f'http://ns.adobe.com/xap/1.0/\0<a:{name} xmlns:a="http://{space}">1</a:{name}>'
    return jpeg[:2] + struct.pack(">HH", 0xFFE1, len(packet) + 2) + packet.encode() + jpeg[2:]


@pytest.mark.parametrize(
    ("space", "name", "trailer", "word"),
    [
        ("ns.google.com/photos/1.0/camera/", "MicroVideoOffset", VIDEO, "video"),
        ("ns.google.com/photos/1.0/container/", "Directory", VIDEO, "video"),
        ("ns.adobe.com/hdr-gain-map/1.0/", "Version", b"hdr-gain-map", "gain map"),
    ],
    ids=["motion", "container", "HDR"],
)
def test_what_locates_a_payload_counts_while_that_is_there(tmp_path, space, name, trailer, word):
    still = encoded(photo(size=SMALL), "JPEG")
    whole = written(tmp_path / "a.jpg", with_xmp(still, space, name) + trailer)
    stripped = written(tmp_path / "b.jpg", still + trailer)
    stale = written(tmp_path / "c.jpg", with_xmp(still, space, name))
    assert lacks(stripped, whole) == {word}
    assert lacks(whole, stripped) == lacks(written(tmp_path / "d.jpg", still), stale) == set()


def test_how_often_an_animation_plays_counts(tmp_path):
    first, second = photo(1, SMALL), photo(2, SMALL)
    for suffix in "gif", "png", "webp":
        files = [
            write(first, tmp_path / f"{n}.{suffix}", save_all=True, append_images=[second], loop=n)
            for n in (0, 3)
        ]
        assert lacks(*files) == {"frames"}, suffix

    data = bytearray(animation(tmp_path / "a.avif", [1, 2]).read_bytes())
    header = data.index(b"tkhd") + 4
    data[header + (35 if data[header] else 23)] ^= 1
    assert lacks(tmp_path / "a.avif", written(tmp_path / "b.avif", data)) == {"frames"}


def test_a_reduced_directory_is_a_preview_only_if_it_shows_its_page(tmp_path):
    image = photo()

    def with_reduced(name, reduced):
        with TiffImagePlugin.AppendingTiffWriter(tmp_path / name, True) as file:
            for picture, kind in (image, 0), (reduced, 1):
                picture.copy().save(file, "TIFF", tiffinfo={254: kind})
                file.newFrame()
        return tmp_path / name

    plain = write(image, tmp_path / "plain.tif")
    preview = with_reduced("a.tif", image.resize((80, 60), Image.NEAREST))
    label = with_reduced("b.tif", photo(1, (80, 60)))
    pyramid = tmp_path / "c.tif"
    options = "[tile,pyramid,compression=jpeg,tile-width=32,tile-height=32]"
    subprocess.run(["vips", "copy", plain, f"{pyramid}{options}"], check=True)
    found = [info["has"] for info in inspect(plain, preview, pyramid, label)[1:]]
    assert found == [[], [], ["further views"]]
