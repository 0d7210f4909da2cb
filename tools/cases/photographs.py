"""The photographs that the cases start from: those of a folder, or drawn ones."""

from __future__ import annotations

import functools
import itertools
import os
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

DRAWN_SIZES = [(640, 480), (640, 426), (480, 640), (640, 360)]
# Enough for detail at every scale.
LEAVES = 2500


@dataclass(frozen=True)
class Source:
    """Without a folder, the photographs are drawn."""

    folder: Path | None
    seed: int


def data_folder(name: str) -> Path | None:
    """One of the research sets, if AKIN_DATA says where they are."""
    return Path(os.environ["AKIN_DATA"], name) if "AKIN_DATA" in os.environ else None


@functools.cache
def dead_leaves(seed: int, number: int) -> Image.Image:
    """Overlapping shapes whose sizes follow a power law, as the things in a photograph do.

    Shading, fine texture, a lens's blur and a sensor's noise give it a photograph's spectrum.
    """
    rng = np.random.default_rng([seed, number])
    size = DRAWN_SIZES[number % len(DRAWN_SIZES)]
    canvas = (2 * size[0], 2 * size[1])
    palette = rng.uniform(40, 215, (6, 1)) + rng.normal(0, 35, (6, 3))

    picture = Image.new("RGB", canvas, "grey")
    draw = ImageDraw.Draw(picture)
    calm = rng.uniform(0, 1, 2) * canvas
    radii = np.minimum(7 * rng.uniform(0, 1, LEAVES) ** -0.65, canvas[0] / 3)
    # The large ones tend to lie behind.
    for radius in radii[np.argsort(-radii * rng.lognormal(0, 1, LEAVES))]:
        centre = rng.uniform(0, 1, 2) * canvas
        # A photograph has calm parts too, such as sky or a wall.
        if radius < canvas[0] / 12 and np.hypot(*(centre - calm)) < canvas[0] / 2.5:
            continue
        angles = np.sort(rng.uniform(0, 2 * np.pi, rng.integers(4, 14)))
        outline = centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
        colour = np.clip(rng.choice(palette) + rng.normal(0, 22), 0, 255)
        draw.polygon(outline.ravel().tolist(), fill=tuple(colour.astype(int).tolist()))

    values = np.asarray(picture.filter(ImageFilter.GaussianBlur(1)).reduce(2), float)
    for cells, strength in ((4, 0.22), (16, 0.08), (64, 0.04), (256, 0.03)):
        field = Image.fromarray(rng.normal(0, strength, (cells, cells)).astype(np.float32))
        values *= np.exp(np.asarray(field.resize(size, Image.BICUBIC)))[..., None]
    values += rng.normal(0, 1, values.shape)
    return Image.fromarray(np.clip(np.rint(values), 0, 255).astype(np.uint8))


def candidates(source: Source, side: int) -> Iterator[Image.Image]:
    if source.folder is None:
        for number in itertools.count():
            yield dead_leaves(source.seed, number).copy()
    else:
        paths = sorted(p for p in source.folder.rglob("*") if p.suffix.lower() in (".jpg", ".jpeg"))
        random.Random(source.seed).shuffle(paths)
        for path in paths:
            picture = Image.open(path)
            picture.draft("RGB", (side, side))
            yield ImageOps.exif_transpose(picture).convert("RGB")


def photos(source: Source, count: int, side: int = 1600) -> list[Image.Image]:
    """A seeded choice of colourful, detailed photographs, at most `side` pixels long."""
    chosen = []
    for picture in candidates(source, side):
        picture.thumbnail((side, side), Image.LANCZOS)
        picture.info.clear()
        small = np.asarray(picture.resize((32, 32)), float)
        if min(picture.size) >= 200 and small.mean(2).std() > 30 and small.std(2).mean() > 6:
            chosen.append(picture)
        if len(chosen) == count:
            return chosen
    raise SystemExit(f"{source.folder} has fewer than {count} colourful, detailed JPEG files")
