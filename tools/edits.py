"""The everyday edits that leave a picture the same picture, and the pictures that only seem so."""

from __future__ import annotations

import io
import random
from collections.abc import Callable

from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

Edit = Callable[[Image.Image, random.Random], Image.Image]

# The bitmap font, which was Pillow's default until 10.1. With another the edits would differ.
_FONT = getattr(ImageFont, "load_default_imagefont", ImageFont.load_default)()


def _scaled(image: Image.Image, factor: float) -> Image.Image:
    size = (max(1, round(image.width * factor)), max(1, round(image.height * factor)))
    return image.resize(size, Image.LANCZOS)


def _window(image: Image.Image, width: float, height: float, x: float, y: float) -> Image.Image:
    """Keeps width x height (fractions); x and y place it, 0.5 being the centre."""
    w, h = round(image.width * width), round(image.height * height)
    left, top = round((image.width - w) * x), round((image.height - h) * y)
    return image.crop((left, top, left + w, top + h))


def _text(size: tuple[int, int], rng: random.Random) -> Image.Image:
    mask = Image.new("L", (110, 14))
    ImageDraw.Draw(mask).text(
        (2, 1), "".join(rng.choices("ABDEGHKMNRSW ", k=17)), fill=255, font=_FONT
    )
    return mask.resize(size, Image.BICUBIC)


def _recompress(image: Image.Image, rng: random.Random) -> Image.Image:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=rng.randint(10, 25))
    return Image.open(buffer).convert("RGB")


def _exposure(image: Image.Image, rng: random.Random) -> Image.Image:
    gamma = rng.uniform(1.3, 1.7) ** rng.choice((-1, 1))
    return image.point([round(255 * (v / 255) ** gamma) for v in range(256)] * 3)


def _filter(image: Image.Image, rng: random.Random) -> Image.Image:
    image = ImageEnhance.Color(image).enhance(rng.uniform(0.6, 1.6))
    image = ImageEnhance.Contrast(image).enhance(rng.uniform(0.8, 1.3))
    gains = [rng.uniform(0.85, 1.15) for _ in range(3)]
    return image.point([min(255, round(v * gain)) for gain in gains for v in range(256)])


def _caption(image: Image.Image, rng: random.Random) -> Image.Image:
    image = image.copy()
    size = (round(image.width * 0.8), round(image.height * 0.14))
    place = (round(image.width * 0.1), round(image.height * rng.choice((0.03, 0.43, 0.83))))
    image.paste(rng.choice(("white", "yellow", "black")), place, _text(size, rng))
    return image


def _frame(image: Image.Image, rng: random.Random) -> Image.Image:
    side = round(max(image.size) * rng.uniform(0.04, 0.15))
    border = rng.choice(((side, side), (0, side), (side, 0)))
    return ImageOps.expand(image, border, rng.choice(("white", "black")))


def _reshape(image: Image.Image, rng: random.Random) -> Image.Image:
    """To a square or to 16:9, whichever the picture is not."""
    aspect = image.width / image.height
    target = 16 / 9 if 0.9 < aspect < 1.1 else 1.0
    return _window(image, min(1, target / aspect), min(1, aspect / target), 0.5, 0.5)


def _crop(low: float, high: float) -> Edit:
    def edit(image: Image.Image, rng: random.Random) -> Image.Image:
        width, height = rng.uniform(low, high), rng.uniform(low, high)
        return _window(image, width, height, rng.random(), rng.random())

    return edit


def _straighten(image: Image.Image, rng: random.Random) -> Image.Image:
    angle = rng.uniform(1.5, 4) * rng.choice((-1, 1))
    return _window(image.rotate(angle, Image.BICUBIC), 0.88, 0.88, 0.5, 0.5)


def _repost(image: Image.Image, rng: random.Random) -> Image.Image:
    return _scaled(_caption(_filter(_crop(0.85, 0.95)(image, rng), rng), rng), 0.7)


EDITS: dict[str, Edit] = {
    "half-size": lambda image, rng: _scaled(image, 0.5),
    "thumbnail": lambda image, rng: _scaled(image, 120 / max(image.size)),
    "recompress": _recompress,
    "grey": lambda image, rng: image.convert("L").convert("RGB"),
    "exposure": _exposure,
    "filter": _filter,
    "blur": lambda image, rng: image.filter(ImageFilter.GaussianBlur(max(image.size) / 200)),
    "mirror": lambda image, rng: ImageOps.mirror(image),
    "turn": lambda image, rng: image.rotate(rng.choice((90, 180, 270)), expand=True),
    "caption": _caption,
    "frame": _frame,
    "reshape": _reshape,
    "trim": _crop(0.88, 0.96),
    "crop": _crop(0.68, 0.82),
    "straighten": _straighten,
    "repost": _repost,
}


def lookalikes(rng: random.Random) -> dict[str, Image.Image]:
    """Different pictures that coarse hashes take for copies of each other."""
    made = {}
    for n in range(20):
        page = Image.new("RGB", (620, 877), "white")
        ImageDraw.Draw(page).rectangle((50, 40, 570, 100), fill=(30, 60, 120))
        for line in range(28):
            size = (rng.randint(380, 520), 18)
            page.paste("black", (50, 130 + 25 * line), _text(size, rng))
        made[f"page-{n}"] = page

        made[f"flat-{n}"] = Image.new("RGB", (400, 300), (n % 5 * 60, n // 5 * 80, n % 3 * 120))

        night = Image.new("RGB", (400, 300), (3, 3, 6))
        for _ in range(6):
            x, y = rng.randrange(390), rng.randrange(290)
            ImageDraw.Draw(night).ellipse((x, y, x + 8, y + 8), fill=(230, 210, 160))
        made[f"night-{n}"] = night

        drawing = Image.new("RGBA", (300, 300), (0, 0, 0, 0))
        points = [(rng.randrange(300), rng.randrange(300)) for _ in range(9)]
        ImageDraw.Draw(drawing).line(points, fill=(0, 0, 0, 255), width=6)
        made[f"drawing-{n}"] = drawing
    return made
