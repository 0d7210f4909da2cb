#!/usr/bin/python3
"""Makes many distinct pictures from few, as mosaics, to fill an index for a benchmark.

Each is cut in four at a random point, and each part is a random piece of a source picture. The
same sources and seed give the same files, a thousand to a folder.
"""

import argparse
import random
from pathlib import Path

from PIL import Image

SIZES = ((256, 192), (256, 192), (192, 256), (256, 170))
FILES_A_FOLDER = 1000


def piece(source: Image.Image, size: tuple[int, int], rng: random.Random) -> Image.Image:
    """A window of `source`, with the shape of `size` and brought to it."""
    zoom = min(source.width / size[0], source.height / size[1]) * rng.uniform(0.6, 1)
    width, height = size[0] * zoom, size[1] * zoom
    left, top = rng.uniform(0, source.width - width), rng.uniform(0, source.height - height)
    return source.resize(size, Image.BILINEAR, (left, top, left + width, top + height))


def mosaic(sources: list[Image.Image], rng: random.Random) -> Image.Image:
    width, height = rng.choice(SIZES)
    x, y = (round(side * rng.uniform(0.35, 0.65)) for side in (width, height))
    result = Image.new("RGB", (width, height))
    for left, right in ((0, x), (x, width)):
        for top, bottom in ((0, y), (y, height)):
            size = (right - left, bottom - top)
            result.paste(piece(rng.choice(sources), size, rng), (left, top))
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder to fill")
    parser.add_argument("sources", type=Path, nargs="+", help="folders of JPEG files")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    paths = sorted(path for folder in args.sources for path in folder.rglob("*.jpg"))
    if not paths:
        parser.error("the source folders hold no .jpg file")
    sources = [Image.open(path).convert("RGB") for path in paths]

    rng = random.Random(args.seed)
    for number in range(args.count):
        folder = args.output / f"{number // FILES_A_FOLDER:03}"
        folder.mkdir(parents=True, exist_ok=True)
        mosaic(sources, rng).save(folder / f"{number:06}.jpg", quality=75)


if __name__ == "__main__":
    main()
