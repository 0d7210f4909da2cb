"""Whether a file is whole."""

import random
import struct
import subprocess

import pytest
from encoding import dng, encoded, phone_heic
from inspecting import inspect, photo, write, written
from PIL import Image

CUT = "is cut short"
ZEROED = "has zeros in place of some of its data"

CODINGS = {
    "plain.jpg": {"quality": 92},
    "optimised.jpg": {"quality": 92, "optimize": True},
    "progressive.jpg": {"quality": 92, "progressive": True},
    "plain.png": {},
    "plain.gif": {},
    "lossy.webp": {"quality": 90},
    "lossless.webp": {"lossless": True, "method": 0},
    "plain.heic": {},
    "plain.avif": {},
    "plain.jxl": {"flags": ["-e", "3"]},
    "boxed.jxl": {"flags": ["-e", "3", "--container=1"]},
    "lzw.tif": {"compression": "tiff_lzw"},
    "deflate.tif": {"compression": "tiff_adobe_deflate"},
    "rows.tif": {},
    "rows.bmp": {},
}
each_coding = pytest.mark.parametrize("name", CODINGS)


def variants(path, contents):
    paths = [written(path.with_name(f"{n}-{path.name}"), data) for n, data in enumerate(contents)]
    return inspect(*paths)


def zeroed(data, start, count):
    return data[:start] + bytes(count) + data[start + count :]


@each_coding
def test_a_cut_anywhere_is_named(tmp_path, name):
    path = write(photo(), tmp_path / name, **CODINGS[name])
    data = path.read_bytes()
    rng = random.Random(name)
    lengths = [len(data) * 9 // 10, len(data) * 97 // 100, len(data) - 5]
    lengths += [rng.randrange(100, len(data) - 5) for _ in range(20)]

    whole, *cut = variants(path, [data, *(data[:length] for length in lengths)])
    assert whole["damage"] == ""
    assert [info["damage"] for info in cut] == [CUT] * len(lengths)


@each_coding
def test_zeros_are_named_or_measured(tmp_path, name):
    path = write(photo(), tmp_path / name, **CODINGS[name])
    data = path.read_bytes()
    rng = random.Random(name)
    tails = [len(data) * 8 // 100, *(rng.randrange(512, len(data) // 2) for _ in range(8))]
    holes = [(rng.randrange(1024, len(data) - 2048), rng.choice([512, 1024])) for _ in range(12)]
    stretches = [(len(data) - count, count) for count in tails] + holes

    whole, *spoilt = variants(path, [data, *(zeroed(data, *stretch) for stretch in stretches)])
    assert (whole["damage"], whole["tail"], whole["run"]) == ("", 0, 0)
    for info, (start, count) in zip(spoilt, stretches, strict=True):
        if name.startswith("rows"):
            tail = count if start + count == len(data) else 0
            assert (info["damage"], info["tail"], info["run"]) == ("", tail, count)
        elif name == "progressive.jpg" and start + count < len(data):
            # A scan that only refines can take zeros in its stride.
            assert info["damage"] != "" or info["run"] >= count, (start, count)
        else:
            assert info["damage"] != "", (start, count)


@each_coding
def test_plain_areas_and_trailers_are_not_damage(tmp_path, name):
    contents = []
    layouts = [("black", (0, 60)), ("black", (0, -200)), ("gray", (0, 0)), ("white", None)]
    for colour, box in layouts:
        image = Image.new("RGB", (960, 720), colour)
        if box:
            image.paste(photo(), box)
        contents.append(write(image, tmp_path / name, **CODINGS[name]).read_bytes())
    padded = [contents[0] + bytes(5000), contents[0] + b"\xff" * 3]
    trailer = random.Random(1).randbytes(3000)

    *plain, extended = variants(tmp_path / name, [*contents, *padded, contents[0] + trailer])
    assert [info["damage"] for info in [*plain, extended]] == [""] * 7
    assert [info["has"] for info in plain] == [[]] * 6
    assert extended["has"] == ["extra data"]


@pytest.mark.parametrize("name", [name for name in CODINGS if name.endswith("jpg")])
def test_a_jpeg_needs_its_data_and_not_its_end_marker(tmp_path, name):
    busy = encoded(photo(), "JPEG", **CODINGS[name])
    plain = encoded(Image.new("RGB", (1600, 1200), "gray"), "JPEG", **CODINGS[name])
    sound = [
        busy[:-2],
        busy[:-1],
        plain[:-2],
        busy[:-2] + bytes(999),
        busy[:-2] + bytes(99) + b"\xff\xd9",
    ]
    assert [info["damage"] for info in variants(tmp_path / name, sound)] == [""] * 5

    last_scan = busy.rindex(b"\xff\xda")
    spoilt = [busy[:-4], plain[:-40], busy[:last_scan], busy[:-3000] + b"\xff\xd9"]
    assert all(info["damage"] for info in variants(tmp_path / name, spoilt))


def test_a_large_jpeg_is_checked_though_only_a_part_of_it_is_decoded(tmp_path):
    source = write(photo(size=(1280, 1040)), tmp_path / "large.jpg", quality=90)
    progressive = encoded(Image.open(source), "JPEG", progressive=True)
    for data in (source.read_bytes(), progressive):
        spoilt = [data[:-2], data[:-9], zeroed(data, len(data) * 3 // 4, 4096)]
        assert [info["damage"] for info in variants(source, spoilt)] == ["", CUT, ZEROED]


def test_one_wrong_bit_fails_a_png(tmp_path):
    data = bytearray(encoded(photo(), "PNG"))
    data[len(data) // 2] ^= 4
    assert inspect(written(tmp_path / "a.png", data))[0]["damage"] == "fails its checksum"


def test_damage_after_the_first_picture_counts(tmp_path):
    frames = [photo(seed, (160, 120)) for seed in range(2)]
    kinds = ("GIF", "PNG", "WEBP", "TIFF", "MPO")
    files = [encoded(frames[0], kind, save_all=True, append_images=frames[1:]) for kind in kinds]
    video = b"\0\0\0\x10ftypmp42\0\0\0\0" + struct.pack(">I", 9008) + b"mdat" + b"video" * 1800
    files.append(encoded(frames[0], "JPEG") + video)

    assert [info["damage"] for info in variants(tmp_path / "whole", files)] == [""] * 6
    cut = [data[: len(data) * 9 // 10] for data in files]
    assert [info["damage"] for info in variants(tmp_path / "cut", cut)] == [CUT] * 6


def test_a_raw_file_is_cut_short_though_its_preview_is_whole(tmp_path):
    data = dng(photo())
    whole, cut = variants(tmp_path / "a.dng", [data, data[:-1000]])
    assert (whole["damage"], cut["damage"]) == ("", CUT)
    assert "raw data" in whole["has"]


def test_strips_that_overlap_are_not_read_without_end(tmp_path):
    count, size = 100_000, 1_000_000
    fields = [(256, 1, 8), (257, 1, 8), (273, count, 200), (279, count, 200 + 4 * count)]
    directory = b"".join(struct.pack("<HHII", tag, 4, n, value) for tag, n, value in fields)
    header = b"II*\0\x08\0\0\0\x04\0" + directory + struct.pack("<I", 8)
    data = header.ljust(200, b"\0") + bytes(4 * count) + struct.pack("<I", size) * count
    assert "unread data" in inspect(written(tmp_path / "a.tif", data.ljust(size)))[0]["has"]


def test_no_sound_sample_is_called_damaged(shared_data):
    folders = ("camera", "formats", "holidays")
    paths = [path for name in folders for path in (shared_data / name).rglob("*.*")]
    damaged = [path for path, info in zip(paths, inspect(*paths), strict=True) if info["damage"]]
    assert damaged
    assert all(path.match("pngsuite/x*.png") for path in damaged)


def test_a_tile_that_does_not_decode_is_damage_and_a_wrong_orientation_is_not(tmp_path):
    source = write(photo(size=(640, 480)), tmp_path / "a.png")
    options = "tile,compression=deflate"
    subprocess.run(["vips", "copy", source, tmp_path / f"a.tif[{options}]"], check=True)
    sound = (tmp_path / "a.tif").read_bytes()
    last_tile = Image.open(tmp_path / "a.tif").tag_v2[324][-1]
    spoilt = sound[:last_tile] + b"\xff\xff" + sound[last_tile + 2 :]
    upright = struct.pack("<HHIH", 274, 3, 1, 1)
    assert upright in sound
    unturned = sound.replace(upright, upright[:-2] + bytes(2))

    found = variants(tmp_path / "b.tif", [spoilt, unturned])
    assert [bool(info["damage"]) for info in found] == [True, False]


def test_a_grid_without_pixels_is_damage(tmp_path):
    tile = write(photo(size=(128, 128)), tmp_path / "tile.heic").read_bytes()
    sound = phone_heic([tile, tile], 2)
    layout = b"\0\0\0\1" + struct.pack(">HH", 256, 128)
    assert sound.count(layout) == 1
    sizes = [(256, 128), (0, 128), (256, 0)]
    files = [sound.replace(layout, layout[:4] + struct.pack(">HH", *size)) for size in sizes]

    found = variants(tmp_path / "a.heic", files)
    assert [bool(info["damage"]) for info in found] == [False, True, True]


def test_tiles_and_pyramids_are_one_whole_page(tmp_path):
    source = write(photo(size=(640, 480)), tmp_path / "a.png")
    for options in ("tile,pyramid,compression=jpeg", "tile,pyramid,subifd", "bigtiff"):
        subprocess.run(["vips", "copy", source, tmp_path / f"a.tif[{options}]"], check=True)
        info = inspect(source, tmp_path / "a.tif")[1]
        assert (info["damage"], info["frames"], info["has"]) == ("", 1, [])
