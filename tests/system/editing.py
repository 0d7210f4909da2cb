"""Everyday edits, which leave a picture the same picture, and pictures that only seem the same."""

import io
import random

from drawing import scene
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps


def scaled(image, factor):
    return image.resize((round(image.width * factor), round(image.height * factor)), Image.LANCZOS)


def cropped(image, left, top, right, bottom):
    width, height = image.size
    return image.crop((left * width, top * height, right * width, bottom * height))


def recompressed(image):
    saved = io.BytesIO()
    image.save(saved, "JPEG", quality=15)
    return Image.open(saved)


def captioned(image):
    letters = Image.new("L", (100, 12))
    ImageDraw.Draw(letters).text((0, 0), "WISH YOU WERE HERE", fill=255)
    mask = letters.resize((image.width * 4 // 5, image.height // 7), Image.BICUBIC)
    result = image.copy()
    result.paste("white", (image.width // 10, image.height * 4 // 5), mask)
    return result


def with_sticker(image):
    result = image.copy()
    x, y = image.width * 0.7, image.height * 0.1
    ImageDraw.Draw(result).ellipse((x, y, x + image.width / 6, y + image.width / 6), fill="white")
    return result


def screenshot(image):
    screen = Image.new("RGB", (image.width, image.width * 8 // 5), "black")
    screen.paste(image, (0, (screen.height - image.height) // 2))
    pen = ImageDraw.Draw(screen)
    pen.rectangle((0, 0, screen.width, 30), fill=(60, 70, 110))
    pen.text((10, screen.height - 20), "Share     Edit     Delete", fill="white")
    return screen


def straightened(image):
    return cropped(image.rotate(3, Image.BICUBIC), 0.06, 0.06, 0.94, 0.94)


# Each edit, and the words that must be among the differences reported for it.
EDITS = {
    "half": (lambda image: scaled(image, 0.5), {"smaller"}),
    "enlarged": (lambda image: scaled(image, 1.7), {"larger"}),
    "recompressed": (recompressed, set()),
    "grey": (lambda image: image.convert("L"), {"grey"}),
    "sepia": (lambda image: ImageOps.colorize(image.convert("L"), "#281400", "#fff0c8"), set()),
    "darker": (lambda image: image.point(lambda level: 255 * (level / 255) ** 1.6), set()),
    "vivid": (lambda image: ImageEnhance.Color(image).enhance(1.5), set()),
    "blurred": (lambda image: image.filter(ImageFilter.GaussianBlur(3)), {"softer"}),
    "mirrored": (ImageOps.mirror, {"mirrored"}),
    "turned": (lambda image: image.rotate(90, expand=True), {"turned"}),
    "upside down": (lambda image: image.rotate(180), {"turned"}),
    "stretched": (lambda image: image.resize((300, 300)), {"stretched"}),
    "cropped": (lambda image: cropped(image, 0.25, 0.05, 0.97, 0.78), {"cropped"}),
    "square": (lambda image: cropped(image, 0.125, 0, 0.875, 1), {"cropped"}),
    "straightened": (straightened, {"tilted", "cropped"}),
    "framed": (lambda image: ImageOps.expand(image, (20, 20, 20, 70), "teal"), {"framed"}),
    "screenshot": (screenshot, set()),
    "captioned": (captioned, {"marked"}),
    "sticker": (with_sticker, set()),
    "reposted": (
        lambda image: scaled(captioned(ImageOps.mirror(cropped(image, 0.1, 0, 1, 0.9))), 0.7),
        {"smaller", "mirrored", "cropped"},
    ),
}


def page(seed):
    """Small print under a letterhead, with the same lines on every page."""
    rng = random.Random(seed)
    sheet = Image.new("RGB", (620, 877), "white")
    pen = ImageDraw.Draw(sheet)
    pen.rectangle((50, 40, 570, 90), fill=(30, 60, 120))
    for line in range(45):
        words = ("".join(rng.choices("etaoinshrdlumwg", k=rng.randint(2, 9))) for _ in range(30))
        pen.text((50, 120 + 16 * line), " ".join(words), fill="black")
    pen.rectangle((571, 100, 620, 877), fill="white")
    return sheet


def invoice(seed):
    """A ruled form in which only the items differ."""
    rng = random.Random(seed)
    sheet = Image.new("RGB", (620, 877), "white")
    pen = ImageDraw.Draw(sheet)
    pen.ellipse((50, 40, 130, 120), fill=(200, 60, 30))
    for line in range(6):
        pen.text(
            (200, 40 + 14 * line), f"Example Trading Company, line {line} of its address", "black"
        )
    for line in range(12):
        pen.rectangle((50, 200 + 36 * line, 570, 236 + 36 * line), outline="black")
    for line in range(5):
        item = "".join(rng.choices("ETAOIN SHRDLU MW", k=rng.randint(10, 40)))
        pen.text((60, 212 + 36 * line), item, fill="black")
    return sheet


def form_letter(seed):
    """One text, with another name in it each time."""
    sheet = page(0)
    name = "".join(random.Random(seed).choices("ETAOIN SHRDLU MW il", k=14 + 2 * seed))
    ImageDraw.Draw(sheet).text((50, 100), f"Dear {name},", fill="black")
    return sheet


def line_drawing(seed, under=(0, 0, 0)):
    """Black lines on transparency, whose hidden colour is `under`."""
    rng = random.Random(seed)
    image = Image.new("RGBA", (300, 300), (*under, 0))
    points = [(rng.randrange(300), rng.randrange(300)) for _ in range(10)]
    ImageDraw.Draw(image).line(points, fill=(0, 0, 0, 255), width=5)
    return image


def night(seed):
    """A dark, noisy sky with a moon somewhere."""
    rng = random.Random(seed)
    sky = Image.frombytes("L", (320, 240), rng.randbytes(320 * 240)).point(
        lambda level: level // 32
    )
    x, y = rng.randrange(290), rng.randrange(210)
    ImageDraw.Draw(sky).ellipse((x, y, x + 20, y + 20), fill=220)
    return sky


def burst_frame(seed, subject_at=0.3, pan=0.0):
    """A figure before a scene. Both positions are shares of the width."""
    view = scene(seed, (520, 360))
    figure = scene(seed + 1000, (70, 130))
    outline = Image.new("L", figure.size)
    ImageDraw.Draw(outline).ellipse((0, 0, *figure.size), fill=255)
    view.paste(figure, (round(480 * subject_at), 130), outline)
    return view.crop((round(480 * pan), 0, round(480 * pan) + 480, 360))


def save(image, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, quality=88)
    return path
