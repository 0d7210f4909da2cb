"""Pages, slides and screenshots in real fonts. Those of one seed differ only in their `number`."""

import random

import numpy
from drawing import scene
from PIL import Image, ImageDraw, ImageFilter, ImageFont

FACES = ["DejaVuSans.ttf", "DejaVuSerif.ttf", "DejaVuSans-Bold.ttf"]


def words(rng, count):
    letters = "eeettaaooiinnsshrdlucmwfgypb"
    return " ".join("".join(rng.choices(letters, k=rng.randint(2, 8))) for _ in range(count))


def _begin(seed, size, ground):
    rng = random.Random(seed)
    image = Image.new("RGB", size, ground)
    return rng, rng.choice(FACES), image, ImageDraw.Draw(image)


def letter(seed, number):
    """A4 at 150 dots an inch, in 10 point type."""
    rng, face, image, pen = _begin(seed, (1240, 1754), "white")
    font = ImageFont.truetype(face, 21)
    pen.text((120, 100), words(rng, 2).title(), (30, 60, 120), ImageFont.truetype(face, 54))
    place = rng.randrange(36)
    for line in range(36):
        text = f"{words(rng, 4)} {number} {words(rng, 5)}" if line == place else words(rng, 13)
        pen.text((120, 260 + 36 * line), text, "black", font)
    return image


def bill(seed, number):
    """A ruled form, A4 at 100 dots an inch."""
    rng, face, image, pen = _begin(seed, (827, 1169), "white")
    font = ImageFont.truetype(face, 14)
    pen.ellipse((70, 60, 160, 150), fill=(200, 60, 30))
    for line in range(5):
        pen.text((480, 60 + 20 * line), words(rng, 4), "black", font)
    for line in range(10):
        top = 260 + 40 * line
        pen.rectangle((70, top, 760, top + 40), (235, 235, 240) if line % 2 else None, "grey")
        pen.text((80, top + 12), words(rng, rng.randint(2, 7)), "black", font)
        pen.text((660, top + 12), f"{rng.uniform(1, 900):.2f}", "black", font)
    pen.text((560, 700), f"Total {number}", "black", font)
    pen.text((70, 1080), words(rng, 12), "grey", font)
    return image


def slide(seed, number):
    rng, face, image, pen = _begin(seed, (1280, 720), "white")
    for y in range(720):
        pen.line((0, y, 1280, y), (20 + y // 12, 40 + y // 8, 90 + y // 6))
    pen.text((80, 50), words(rng, 3).title(), "white", ImageFont.truetype(face, 56))
    font = ImageFont.truetype(face, 30)
    for line in range(4):
        pen.text((110, 200 + 80 * line), "• " + words(rng, rng.randint(4, 8)), "white", font)
    pen.text((110, 520), f"• {number}", (255, 220, 120), font)
    return image


def terminal(seed, number):
    rng, _, image, pen = _begin(seed, (1366, 768), (30, 30, 36))
    font = ImageFont.truetype("DejaVuSansMono.ttf", 14)
    pen.rectangle((0, 0, 1366, 28), fill=(70, 70, 76))
    place = rng.randrange(38)
    for line in range(38):
        text = words(rng, rng.randint(2, 22))
        colour = rng.choice([(210, 210, 210), (210, 210, 210), (110, 200, 110)])
        pen.text((2, 36 + 19 * line), f"{number} {text}" if line == place else text, colour, font)
    return image


def chat(seed, number):
    rng, face, image, pen = _begin(seed, (750, 1334), (226, 218, 206))
    font = ImageFont.truetype(face, 26)
    pen.rectangle((0, 0, 750, 120), fill=(10, 100, 90))
    pen.text((90, 56), words(rng, 2).title(), "white", font)
    place = rng.randrange(11)
    for line in range(11):
        text = f"{words(rng, 2)} {number}" if line == place else words(rng, rng.randint(2, 5))
        left, colour = rng.choice([(20, "white"), (170, (214, 248, 190))])
        top = 150 + 104 * line
        pen.rounded_rectangle((left, top, left + 560, top + 80), 16, colour)
        pen.text((left + 18, top + 24), text, (20, 20, 20), font)
    return image


def post(seed, number):
    """A screenshot that is mostly a picture."""
    rng, face, image, pen = _begin(seed, (750, 1000), "white")
    grain = Image.frombytes("RGB", (150, 160), rng.randbytes(3 * 150 * 160))
    photo = Image.blend(scene(seed, (750, 800)), grain.resize((750, 800), Image.BICUBIC), 0.3)
    image.paste(photo, (0, 70))
    font = ImageFont.truetype(face, 22)
    pen.text((20, 20), words(rng, 2), "black", font)
    pen.text((20, 890), f"{words(rng, 2)} {number}", "black", font)
    pen.text((20, 930), words(rng, 6), "grey", font)
    return image


TEMPLATES = [letter, bill, slide, terminal, chat, post]


def scanned(image, seed):
    """Slightly askew, soft and grainy, and differently so for each seed."""
    rng = random.Random(seed)
    shift = (rng.uniform(-2, 2), rng.uniform(-2, 2))
    laid = image.rotate(rng.uniform(-0.4, 0.4), Image.BICUBIC, translate=shift, fillcolor="white")
    levels = numpy.asarray(laid.convert("L").filter(ImageFilter.GaussianBlur(0.6))) * 0.85 + 20
    grain = numpy.random.default_rng(seed).normal(0, 4, levels.shape)
    return Image.fromarray((levels + grain).clip(0, 255).astype("uint8")).convert("RGB")


def product(colour, ground="white"):
    """A shaded mug."""
    shade = Image.new("L", (600, 600))
    pen = ImageDraw.Draw(shade)
    pen.ellipse((370, 210, 520, 400), outline=200, width=28)
    for x in range(130, 410):
        pen.line((x, 140, x, 480), round(255 - abs(x - 220) * 0.6))
    pen.ellipse((130, 110, 410, 170), fill=110)
    pen.polygon([(200, 400), (270, 240), (340, 400)], fill=60)
    pen.ellipse((170, 220, 220, 270), fill=90)
    body = Image.merge("RGB", [shade.point(lambda v, c=c: v * c // 255) for c in colour])
    image = Image.new("RGB", shade.size, ground) if isinstance(ground, str) else ground.copy()
    image.paste(body, (0, 0), shade.point(lambda level: 255 * (level > 0)))
    return image.filter(ImageFilter.GaussianBlur(0.8))


def chart(seed, colours, bars=True):
    """A series in each of `colours`, as bars or as lines."""
    rng, face, image, pen = _begin(seed, (900, 600), "white")
    font = ImageFont.truetype(face, 16)
    pen.text((300, 20), words(rng, 4), "black", font)
    for step in range(6):
        pen.line((70, 540 - 90 * step, 860, 540 - 90 * step), "grey")
        pen.text((25, 530 - 90 * step), str(20 * step), "black", font)
    for series, colour in enumerate(colours):
        points = [(100 + 125 * step + 30 * series, rng.randint(100, 480)) for step in range(6)]
        if bars:
            for x, y in points:
                pen.rectangle((x, y, x + 26, 540), fill=colour)
        else:
            pen.line(points, colour, 3)
    return image
