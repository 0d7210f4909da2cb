"""Every form in which a Python program may hold a picture."""

import io

import akin as package
import numpy as np
import pytest
from drawing import draw_many, scene
from instance import BIN, Instance
from PIL import Image

IMAGE = scene(3, (160, 120))
RGB = np.array(IMAGE)
GRAY = np.array(IMAGE.convert("L"))


class Tensor:
    def __array__(self, *_, **__):
        return RGB.transpose(2, 0, 1) / np.float32(255)


def encoded(image, format="PNG", **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def sideways():
    exif = Image.Exif()
    exif[0x0112] = 6
    return Image.open(io.BytesIO(encoded(IMAGE.transpose(Image.ROTATE_90), exif=exif)))


COLOR = {
    **{name: RGB.astype(name) for name in "u1 i2 u2 >u2 i4 u4 i8 u8 f2 f4 f8".split()},
    **{f"{name} to 1": (RGB / 255).astype(name) for name in ("f2", "f4", "f8", ">f4")},
    **{f"{name} to 65535": (RGB * 257.0).astype(name) for name in ("u2", ">u2", "i4", "f4")},
    "channels first": RGB.transpose(2, 0, 1),
    "batch of one": RGB.transpose(2, 0, 1)[None],
    "Fortran order": np.asfortranarray(RGB),
    "strided": RGB[::-1, :, ::-1].copy()[::-1, :, ::-1],
    "with alpha": np.array(IMAGE.convert("RGBA")),
    "tensor": Tensor(),
    "bytes": encoded(IMAGE),
    "bytearray": bytearray(encoded(IMAGE)),
    "memoryview": memoryview(encoded(IMAGE)),
    "encoded array": np.frombuffer(encoded(IMAGE), np.uint8),
    "file": io.BytesIO(encoded(IMAGE)),
    "image turned by its tag": sideways(),
    **{mode: IMAGE.convert(mode) for mode in ("RGB", "RGBA", "RGBX", "CMYK", "YCbCr", "HSV")},
}

GRAYS = {
    "plane": GRAY,
    "one channel last": GRAY[:, :, None],
    "one channel first": GRAY[None] / 255,
    "gray with alpha": np.array(IMAGE.convert("LA")),
    **{mode: IMAGE.convert("L").convert(mode) for mode in ("L", "LA", "P", "PA", "I", "F")},
    "F to 1": Image.fromarray(GRAY / np.float32(255)),
    "I to 65535": Image.fromarray(GRAY * np.int32(257)),
    "I;16": Image.fromarray(GRAY * np.uint16(257)),
    "I;16B": Image.frombytes("I;16B", IMAGE.size, (GRAY * 257.0).astype(">u2").tobytes()),
}

FORMS = {
    **{name: (form, RGB) for name, form in COLOR.items()},
    **{name: (form, GRAY[:, :, None]) for name, form in GRAYS.items()},
    "bool": (GRAY > 128, (GRAY[:, :, None] > 128) * 255),
    "1": (Image.fromarray(GRAY > 128), (GRAY[:, :, None] > 128) * 255),
    "overshooting": (RGB / 255 * 1.2 - 0.1, np.clip(RGB * 1.2 - 25.5, 0, 255)),
}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    draw_many(folder / "photos", 6)
    with package.Client(home=folder / "home", daemon=BIN / "akind") as opened:
        opened.watch(folder / "photos", wait=True)
        yield opened
    Instance(folder / "home").close()


@pytest.mark.parametrize("name", FORMS)
def test_the_daemon_sees_the_pixels_that_were_meant(client, name):
    form, meant = FORMS[name]
    seen = client.thumbnail(form, side=160, region=(0, 0, 160, 120)).pixels
    levels = np.frombuffer(seen.rgb, np.uint8).reshape(120, 160, 3).astype(int)
    # Pillow's way to those two and back loses some levels.
    assert np.abs(levels - meant).max() <= (6 if name in ("YCbCr", "HSV") else 1)


def test_pixels_find_the_file_that_they_came_from(client):
    for form in RGB, IMAGE, Tensor():
        best = client.find(form).matches[0]
        assert (best.path.name, best.relation) == ("0003.jpg", "copy")
    assert client.signature(RGB).hash == client.signature(encoded(IMAGE)).hash


def test_a_batch_is_told_from_one_picture(client):
    batch = np.stack([np.array(scene(seed)) for seed in (4, 1, 5, 2, 0)])
    for form in (
        batch,
        batch.transpose(0, 3, 1, 2) / 255,
        batch @ [0.299, 0.587, 0.114],
        list(batch),
    ):
        best = [finding.answer.matches[0].path.stem for finding in client.find_each(form)]
        assert best == ["0004", "0001", "0005", "0002", "0000"]
    for one in RGB, GRAY, Tensor():
        assert len(list(client.find_each(one))) == 1
    names = np.array([str(path) for path in client.vectors()[0]])
    assert (
        client.vectors(names)[1].shape == client.vectors(names.astype(object))[1].shape == (6, 256)
    )


@pytest.mark.parametrize(
    "form, kind, words",
    [
        ((RGB / 255 - 0.45) / 0.225, ValueError, "undo any normalisation"),
        (RGB / 255 + 1.64, ValueError, "undo any normalisation"),
        (RGB / 127.5 - 1, ValueError, "undo any normalisation"),
        (RGB.astype("i1"), ValueError, "must lie between"),
        (RGB * 1e6, ValueError, "must lie between"),
        (np.where(RGB > 9, RGB, np.nan), ValueError, "nan"),
        (np.zeros(768, "f4"), ValueError, r"shape \(768,\)"),
        (np.zeros((0, 5, 3), "u1"), ValueError, "shape"),
        (np.zeros((2, 9, 9, 3), "u1"), ValueError, "find_each"),
        (RGB.astype(complex), TypeError, "real numbers"),
        (np.broadcast_to(np.uint8(0), (20_000, 20_000, 3)), package.TooLargeError, "its path"),
        (Image.new("RGB", (0, 0)), ValueError, "each side"),
        (b"", package.NotAPictureError, "empty"),
        (io.StringIO(), TypeError, "binary file"),
        (None, TypeError, "not NoneType"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_picture_is_refused_with_the_cause(client, form, kind, words):
    with pytest.raises(kind, match=words):
        client.signature(form)


@pytest.mark.parametrize(
    "fields, words",
    [
        ({"width": 2}, "take 6 bytes, but 3"),
        ({"channels": 5}, "1 to 4 channels"),
        ({"bits": 4}, "8 or 16 bits"),
        ({"width": 2**32 - 1, "height": 2**32 - 1}, "each side"),
    ],
)
def test_the_daemon_refuses_pixels_whose_fields_disagree(daemon, fields, words):
    pixels = {"width": 1, "height": 1, "samples": "AAAA"} | fields
    [*_, reply] = daemon.ask("signature", example={"pixels": pixels})
    assert reply["error"]["code"] == "bad-request" and words in reply["error"]["reason"]


def test_what_is_no_picture_stops_no_other_query(client, photos):
    paths = draw_many(photos, 2)
    cut = Image.open(io.BytesIO(paths[0].read_bytes()[:2000]))
    examples = ["", paths[0], float("nan"), RGB / 50 - 2, cut, paths[1]]
    codes = [one.error and one.error.code for one in client.find_each(examples, within=photos)]
    assert codes == ["bad-request", None, "bad-request", "bad-request", "unreadable", None]


def test_a_tiff_is_turned_once(client, photos):
    tags = Image.Exif()
    tags[0x0112] = 6
    IMAGE.transpose(Image.ROTATE_90).save(photos / "a.tif", exif=tags)
    assert client.signature(Image.open(photos / "a.tif")).hash == client.signature(IMAGE).hash
