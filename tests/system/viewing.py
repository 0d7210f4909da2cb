"""What akin sees in a picture, by way of its thumbnails."""

import base64
import io
from pathlib import Path

import numpy
from PIL import Image

# Out of 255. Lossy coding accounts for most of it.
ALIKE = 4


def seen(akin, path):
    """The size that akin gives a file, and a small picture of what it sees in it."""
    (reply,) = akin.ask("thumbnail", example=str(path), side=128)
    assert "result" in reply, f"{path.name}: {reply}"
    preview = reply["result"]
    image = Image.open(io.BytesIO(base64.b64decode(preview["jpeg"])))
    return (preview["width"], preview["height"]), image


def difference(first, second):
    first, second = (
        numpy.asarray(image.convert("RGB").resize((32, 32), Image.BOX), float)
        for image in (first, second)
    )
    return abs(first - second).mean()


def assert_shows(akin, path, image):
    """Both go through akin, so that the losses of a thumbnail cancel. Unit tests cover the PNG."""
    plain = path.parents[1] / "plain.png"
    image.convert("RGB").save(plain, compress_level=1, icc_profile=None)
    size, thumbnail = seen(akin, path)
    assert size == image.size, path.name
    assert difference(thumbnail, seen(akin, plain)[1]) < ALIKE, path.name


def copies_of(akin, example):
    matches = akin.matches(example, "-n", 100)
    return {Path(match["path"]) for match in matches if match["relation"] != "similar"}


def skipped(akin):
    files = akin.status("--skipped")["skipped_files"]
    return {Path(file["path"]).name: (file["cause"], file["reason"]) for file in files}
