"""What the cases are made with. A case writes files into `out`, and yields rules: see `check`."""

from __future__ import annotations

import io
import os
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from photographs import Source
from PIL import Image, ImageDraw, ImageFont

Random = np.random.Generator
# A kind of rule, and the two files that it is about, relative to the case's folder.
Rule = tuple[str, str, str]
Rules = Iterator[Rule]
Case = Callable[[Path, Source, Random], Rules]

CASES: dict[str, Case] = {}

VOCABULARY = (
    "when the build is green but nobody knows why my cat reads all mail on monday after lunch "
    "we find one more bug in old code and then it rains again so stay home"
).split()


class MissingTool(Exception):
    """A case cannot be drawn on this machine."""


def case(function: Case) -> Case:
    CASES[function.__name__] = function
    return function


def date(path: Path, days: int) -> None:
    """Sets a file's date to so many days after a fixed one."""
    seconds = 1.6e9 + 86400 * days
    os.utime(path, (seconds, seconds))


def camera_exif(second: int = 0, more: dict[int, Any] | None = None, place: bool = False) -> bytes:
    """Make, model and time of capture. `more` holds further tags of the Exif directory."""
    exif = Image.Exif()
    exif[0x010F] = "Example"
    exif[0x0110] = "Model 1"
    taken = f"2021:06:01 12:{second // 60:02}:{second % 60:02}"
    exif[0x8769] = {0x9003: taken, 0x9004: taken, **(more or {})}
    if place:
        exif[0x8825] = {1: "N", 2: (10.0, 20.0, 30.0), 3: "E", 4: (40.0, 50.0, 10.0)}
    return bytes(exif.tobytes())


def xmp(attributes: str, elements: str = "") -> str:
    """A packet with one description."""
    end = f">{elements}</rdf:Description>" if elements else "/>"
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f"<rdf:Description {attributes}{end}</rdf:RDF></x:xmpmeta>"
    )


def with_segment(jpeg: bytes, marker: int, body: bytes) -> bytes:
    return jpeg[:2] + struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body + jpeg[2:]


def with_xmp(jpeg: bytes, packet: str) -> bytes:
    return with_segment(jpeg, 0xE1, b"http://ns.adobe.com/xap/1.0/\0" + packet.encode())


def to_image(values: NDArray[Any]) -> Image.Image:
    return Image.fromarray(np.clip(np.rint(values), 0, 255).astype(np.uint8))


def grain(picture: Image.Image, rng: Random, sigma: float = 2.0) -> Image.Image:
    values = np.asarray(picture, float)
    return to_image(values + rng.normal(0, sigma, values.shape))


def font(size: float, name: str = "DejaVuSans-Bold.ttf") -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, int(size))


def words(rng: Random, count: int) -> str:
    return " ".join(rng.choice(VOCABULARY, count))


def inked(mask: Image.Image, colour: str | tuple[int, int, int]) -> Image.Image:
    """One colour, with the mask as its alpha."""
    picture = Image.new("RGBA", mask.size, colour)
    picture.putalpha(mask)
    return picture


def emblem(rng: Random, side: int = 512) -> Image.Image:
    """The mask of a made-up logo."""
    mask = Image.new("L", (side, side))
    draw = ImageDraw.Draw(mask)
    for k in range(7):
        x, y = rng.uniform(0.25, 0.75, 2) * side
        r = rng.uniform(0.08, 0.22) * side
        if k % 2:
            corners = int(rng.integers(3, 6))
            angle = float(rng.uniform(0, 90))
            draw.regular_polygon((x, y, r), corners, angle, fill=0 if k == 5 else 255)
        else:
            draw.ellipse((x - r, y - r, x + r, y + r), outline=255, width=side // 24)
    return mask


def scaled(picture: Image.Image, share: float, method: int = Image.LANCZOS) -> Image.Image:
    return picture.resize((round(picture.width * share), round(picture.height * share)), method)


def shoot(path: Path, photo: Image.Image, second: int) -> Image.Image:
    """Saves a camera's file with its date and place. Returns the pixels that a program reads."""
    path.parent.mkdir(parents=True, exist_ok=True)
    photo.save(path, quality=93, exif=camera_exif(second, place=True))
    date(path, 0)
    return Image.fromarray(np.asarray(Image.open(path)))


def encoded(picture: Image.Image, **options: object) -> bytes:
    file = io.BytesIO()
    picture.save(file, "JPEG", **options)
    return file.getvalue()


def page(rng: Random, size: tuple[int, int] = (900, 1200)) -> Image.Image:
    sheet = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(sheet)
    draw.rectangle((0, 0, size[0], 90), fill=tuple(rng.integers(30, 160, 3).tolist()))
    draw.text((60, 24), words(rng, 3).title(), "white", font(36))
    for y in range(130, size[1] - 260, 34):
        draw.text(
            (60, y), words(rng, int(rng.integers(4, 13))), "black", font(20, "DejaVuSans.ttf")
        )
    return sheet
