"""Pairs of pictures that a small print cannot judge, each with whether it is one picture."""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator
from pathlib import Path

import edits
from PIL import Image, ImageDraw, ImageFont

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "system"))

import paperwork  # noqa: E402
from editing import cropped, scaled  # noqa: E402

# The kind, whether it is a copy, and each picture with its JPEG quality, or 0 for PNG.
Pair = tuple[str, bool, tuple[Image.Image, int], tuple[Image.Image, int]]

LIKE_DIGITS = ["38", "56", "08", "17", "68", "49", "27", "89"]
COLOURS = [(200, 60, 50), (60, 100, 220), (40, 140, 60), (170, 60, 190)]


def documents(rng: random.Random) -> Iterator[Pair]:
    for template in paperwork.TEMPLATES:
        seed, start, end = rng.randrange(10**6), rng.randrange(1000), rng.randrange(100)
        page, other = (template(seed, f"{start}{d}{end}") for d in rng.choice(LIKE_DIGITS))
        yield "page, other digit", False, (other, 0), (page, 0)
        for name, copy, quality in [
            ("quality 30", page, 30),
            ("three quarters", scaled(page, 0.75), 85),
            ("half", scaled(page, 0.5), 80),
            ("cropped", cropped(page, 0, 0.02, 0.93, 0.97), 85),
        ]:
            yield f"page, {name}", True, (page, 0), (copy, quality)
            yield f"page, {name}, other digit", False, (other, 0), (copy, quality)
        scans = (paperwork.scanned(image, seed + n) for n, image in enumerate((page, other)))
        yield "scans, other digit", False, (next(scans), 85), (next(scans), 85)


def variants(rng: random.Random) -> Iterator[Pair]:
    first, second, third = rng.sample(COLOURS, 3)
    mug = paperwork.product(first)
    yield "product, other colour", False, (mug, 85), (paperwork.product(second), 85)
    yield "product, filtered", True, (mug, 85), (edits.EDITS["filter"](mug, rng), 85)
    for bars in (True, False):
        seed = rng.randrange(10**6)
        chart = paperwork.chart(seed, [first, second, third], bars)
        swapped = paperwork.chart(seed, [second, first, third], bars)
        yield "chart, colours swapped", False, (chart, 0), (swapped, 0)


def photographs(photo: Image.Image, rng: random.Random) -> Iterator[Pair]:
    width, height = photo.size
    side = min(photo.size) * rng.uniform(0.13, 0.27)
    x, y = rng.uniform(0, width - side), rng.uniform(0, height - side)

    stuck = photo.copy()
    ImageDraw.Draw(stuck).ellipse((x, y, x + side, y + side), fill=tuple(rng.randbytes(3)))
    yield "photo, sticker", True, (photo, 95), (stuck, 85)

    signed = photo.copy()
    font = ImageFont.truetype(paperwork.FACES[0], rng.choice((11, 16)))
    ImageDraw.Draw(signed).text((x / 2, height - 24), paperwork.words(rng, 2), "white", font)
    yield "photo, watermark", True, (photo, 95), (signed, 85)

    figure = photo.rotate(180).resize((12, 20))
    frames = [photo.copy(), photo.copy()]
    for frame, step in zip(frames, (0, rng.choice((4, 10, 30))), strict=True):
        frame.paste(figure, (int(x) + step, int(y)))
    yield "photo, small figure moved", False, (frames[0], 90), (frames[1], 90)

    mugs = [paperwork.product(c, photo.resize((600, 600))) for c in rng.sample(COLOURS, 2)]
    yield "photo, one thing recoloured", False, (mugs[0], 85), (scaled(mugs[1], 0.7), 85)


def pairs(photos: list[Path], rounds: int, rng: random.Random) -> Iterator[Pair]:
    for _ in range(rounds):
        yield from documents(rng)
    for _ in range(3 * rounds):
        yield from variants(rng)
    for path in rng.sample(photos, 15 * rounds):
        yield from photographs(Image.open(path).convert("RGB"), rng)


def crowd(count: int, rng: random.Random) -> Iterator[tuple[Image.Image, Image.Image | None]]:
    """Bills that differ only in a serial number. One in twenty comes with an edited copy."""
    form = paperwork.bill(rng.randrange(10**6), "")
    font = ImageFont.truetype(paperwork.FACES[0], 14)
    for number in range(count):
        page = form.copy()
        ImageDraw.Draw(page).text((640, 700), str(100_000 + number), "black", font)
        edit = edits.EDITS[rng.choice(("mirror", "trim", "grey", "turn"))]
        yield page, None if number % 20 else scaled(edit(page, rng), rng.uniform(0.75, 1))
