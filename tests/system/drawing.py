"""Pictures that the tests draw for themselves."""

import random

from PIL import Image, ImageDraw, ImageFilter


def scene(seed, size=(320, 240)):
    """A busy picture of shapes, unlike that of any other seed."""
    rng = random.Random(seed)

    def colour():
        return tuple(rng.randrange(256) for _ in range(3))

    backdrop = Image.frombytes("RGB", (5, 4), rng.randbytes(60))
    image = backdrop.resize(size, Image.BICUBIC)
    pen = ImageDraw.Draw(image)
    for _ in range(60):
        x, y = rng.uniform(-0.1, 1) * size[0], rng.uniform(-0.1, 1) * size[1]
        box = (x, y, x + rng.uniform(0.03, 0.2) * size[0], y + rng.uniform(0.03, 0.2) * size[1])
        rng.choice((pen.ellipse, pen.rectangle))(box, fill=colour())
    return image.filter(ImageFilter.GaussianBlur(size[0] / 500))


def draw(path, seed, size=(320, 240)):
    """Saves a scene in the format that the suffix names, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scene(seed, size).save(path, quality=90)
    return path


def draw_many(folder, count, first_seed=0):
    return [draw(folder / f"{n:04}.jpg", n) for n in range(first_seed, first_seed + count)]
