"""Sound files that some versions of the codecs cannot read. None of them is called damaged."""

import ctypes
import struct
import zlib

import encoding
import numpy
import pytest
from drawing import draw, scene
from encoding import encoded, save
from PIL import Image
from viewing import assert_shows, difference, seen, skipped


def grey_tiff(size, bits, data, kind=1, compression=1):
    """In one strip. `kind` is 1 for whole numbers, and 3 for fractions."""
    fields = {256: size[0], 257: size[1], 258: bits, 259: compression, 262: 1, 273: 256}
    fields |= {277: 1, 278: size[1], 279: len(data), 339: kind}
    return (b"II*\0\x08\0\0\0" + encoding.tiff_directory(fields)).ljust(256, b"\0") + data


def flat_jpeg(frame, bits, side):
    """Every sample is mid-grey. The one Huffman code, a zero bit, says "no change"."""

    def segment(marker, content):
        return struct.pack(">2BH", 0xFF, marker, 2 + len(content)) + content

    is_lossless = frame == 0xC3
    return b"".join(
        [
            b"\xff\xd8",
            segment(0xDB, b"\0" + b"\1" * 64),
            segment(frame, struct.pack(">B2H4B", bits, side, side, 1, 1, 0x11, 0)),
            *(segment(0xC4, bytes([table, 1]) + bytes(16)) for table in (0, 0x10)),
            segment(0xDA, bytes([1, 1, 0, 1, 0, 0] if is_lossless else [1, 1, 0, 0, 63, 0])),
            bytes(side * side // (8 if is_lossless else 256)),
            b"\xff\xd9",
        ]
    )


def test_a_sound_file_is_read_rightly_or_called_unsupported(akin, photos):
    grey = scene(1).convert("L")
    levels = numpy.asarray(grey)
    twelve = levels.astype(int).reshape(-1, 2) @ [1 << 16, 1 << 4]
    png = encoded(grey, "PNG")
    heic = save(grey, photos.parent / "plain.heic").read_bytes()
    files = {
        "half.tif": grey_tiff(grey.size, 16, (levels / 255).astype("<f2").tobytes(), kind=3),
        "12-bit.tif": grey_tiff(grey.size, 12, b"".join(int(n).to_bytes(3) for n in twelve)),
        "jpeg-2000.tif": grey_tiff(grey.size, 8, encoded(grey, "JPEG2000"), compression=34712),
        "apple.png": png[:8] + encoding.png_chunk(b"CgBI", b"\x50\0\x20\2") + png[8:],
        "no-header.raf": levels.astype(">u2").tobytes(),
        "later-codec.heic": heic.replace(b"hvc1", b"evc1").replace(b"hvcC", b"evcC"),
    }
    for name, content in files.items():
        (photos / name).write_bytes(content)
    akin.watch(photos)

    refused = skipped(akin)
    assert {name: why for name, why in refused.items() if why[0] != "unsupported"} == {}
    for name in files.keys() - refused.keys():
        # Fractions may be light, or sRGB's values.
        as_light = grey.point(lambda level: 255 * (level / 255) ** (1 / 2.2))
        shown = seen(akin, photos / name)[1]
        assert min(difference(shown, grey), difference(shown, as_light)) < 4, name


@pytest.mark.parametrize("side", [64, 1024], ids=["small", "by its DC terms"])
def test_a_deep_or_lossless_jpeg_is_unsupported(akin, photos, side):
    for name, frame, bits in [("plain", 0xC1, 8), ("deep", 0xC1, 12), ("lossless", 0xC3, 8)]:
        (photos / f"{name}.jpg").write_bytes(flat_jpeg(frame, bits, side))
    akin.watch(photos)

    assert skipped(akin) == {
        "deep.jpg": ("unsupported", "is a 12-bit JPEG, which akin does not read"),
        "lossless.jpg": (
            "unsupported",
            "is a lossless or hierarchical JPEG, which akin does not read",
        ),
    }


def test_a_tiff_in_one_strip_of_64_mb_is_read(daemon, photos):
    image = scene(2).convert("L").resize((8000, 8000), Image.NEAREST)
    file = grey_tiff(image.size, 8, zlib.compress(image.tobytes(), 0), compression=8)
    (photos / "scan.tif").write_bytes(file)

    size, shown = seen(daemon, photos / "scan.tif")
    assert size == image.size and difference(shown, scene(2).convert("L")) < 4


def test_a_heic_of_over_a_thousand_tiles_is_read(daemon, photos):
    tile = save(Image.new("RGB", (64, 64), "teal"), photos.parent / "tile.heic").read_bytes()
    (photos / "wide.heic").write_bytes(encoding.phone_heic([tile] * 1024, 32))

    assert seen(daemon, photos / "wide.heic")[0] == (2048, 2048)


@pytest.mark.parametrize("orientation", [1, 3, 6])
@pytest.mark.parametrize("size", [(400, 400), (600, 338), (300, 400)])
def test_a_raw_file_has_the_shape_of_its_preview(daemon, photos, size, orientation):
    stored = scene(3, size)
    (photos / "cut.dng").write_bytes(encoding.dng(stored, orientation, sensor_size=(600, 400)))

    turn = {3: Image.ROTATE_180, 6: Image.ROTATE_270}.get(orientation)
    assert_shows(daemon, photos / "cut.dng", stored.transpose(turn) if turn else stored)


def test_a_preview_that_is_turned_already_is_not_turned_again(daemon, photos):
    upright = scene(4, (400, 600))
    (photos / "turned.dng").write_bytes(encoding.dng(upright, 6, sensor_size=(600, 400)))

    assert_shows(daemon, photos / "turned.dng", upright)


@pytest.mark.parametrize("folder", ["lib", "diaries"])
def test_a_decoder_may_read_the_loader_s_folders_of_libraries(akin, photos, tmp_path, folder):
    """An empty library shows whether the loader got at it."""
    create_ruleset, version = 444, 1
    if ctypes.CDLL(None).syscall(create_ruleset, None, 0, version) < 0:
        pytest.skip("this kernel has no Landlock")
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "libwebpdemux.so.2").touch()
    akin.env["LD_LIBRARY_PATH"] = str(tmp_path / folder)
    draw(photos / "a.webp", 1)
    akin.watch(photos)

    assert ("libwebpdemux" in str(skipped(akin))) == (folder == "lib")
