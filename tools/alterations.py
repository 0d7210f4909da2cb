"""Pairs of files of which the second holds something of its own, however little."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from derivatives import FILTERS, Files, Kind, Pair, document, font, icon, load
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageOps

Edit = Callable[[Image.Image, Pair], Image.Image]


def edited(edit: Edit, least: float, pair: Pair) -> Files:
    """The edit may then be shrunk, down to `least` of its size."""
    first, picture = pair.original()
    changed = edit(picture, pair)
    return first, pair.shared(pair.maybe_shrunk(changed, least) if least < 1 else changed)


def red_eye(picture: Image.Image, pair: Pair) -> Image.Image:
    x, y = pair.place(picture)
    red, green, blue = picture.getpixel((x, y))
    color = (red + 90 if red < 150 else red - 90, green, blue)
    ImageDraw.Draw(picture).ellipse((x, y, x + 7, y + 7), fill=color)
    return picture


def blemish(pair: Pair) -> Files:
    """The first has a spot, which the second has lost."""
    x, y = pair.place(pair.scene)
    mask = Image.new("L", pair.scene.size)
    ImageDraw.Draw(mask).ellipse((x, y, x + 6, y + 6), fill=255)
    shift = -40 if pair.scene.convert("L").getpixel((x, y)) > 100 else 40
    spot = pair.scene.point(lambda level: level + shift)
    spotted = Image.composite(spot, pair.scene, mask.filter(ImageFilter.GaussianBlur(1)))
    first = pair.save(spotted, "a", "jpg", 92)
    healed = Image.composite(pair.scene, load(first), mask.filter(ImageFilter.MaxFilter(5)))
    return first, pair.shared(pair.maybe_shrunk(healed, 0.7))


def watermark(is_tiled: bool, picture: Image.Image, pair: Pair) -> Image.Image:
    mask = Image.new("L", picture.size)
    grid = [(x, y) for x in range(0, mask.width, 110) for y in range(0, mask.height, 40)]
    for place in grid if is_tiled else [pair.place(picture)]:
        ImageDraw.Draw(mask).text(place, "© A. Name", font=font(18), fill=pair.rng.randint(25, 40))
    ink = picture.convert("L").point(lambda level: 255 if level < 140 else 0).convert("RGB")
    return Image.composite(ink, picture, mask)


def clock(pair: Pair) -> Files:
    place, pictures = pair.place(pair.scene), [pair.scene.copy(), pair.scene.copy()]
    for picture, time in zip(pictures, ("12:45:03", "12:45:08"), strict=True):
        ImageDraw.Draw(picture).text(
            place, time, font=font(14), stroke_width=1, stroke_fill="black"
        )
    return pair.save(pictures[0], "a", "jpg", 92), pair.shared(pictures[1], 50)


def sprite(pair: Pair) -> Files:
    picture = icon(pair.rng)
    first = pair.save(picture, "a", "png")
    for _ in range(pair.rng.randint(1, 3)):
        place, step = pair.place(picture), pair.rng.randint(8, 60)
        color = list(picture.getpixel(place))
        channel = pair.rng.randrange(3)
        color[channel] += step if color[channel] < 128 else -step
        picture.putpixel(place, tuple(color))
    return first, pair.save(picture, "b", "png")


def enhanced(how: type, low: float, high: float) -> Edit:
    return lambda picture, pair: how(picture).enhance(pair.rng.uniform(low, high))


def warmed(picture: Image.Image, pair: Pair) -> Image.Image:
    gain = pair.rng.uniform(1.025, 1.05)
    gains = (gain, 1, 1 / gain)
    return picture.point([min(255, round(level * by)) for by in gains for level in range(256)])


def dodged(picture: Image.Image, pair: Pair) -> Image.Image:
    x, y = pair.place(picture)
    mask = Image.new("L", picture.size)
    ImageDraw.Draw(mask).ellipse((x, y, x + 70, y + 70), fill=255)
    lighter = picture.point(lambda level: level + (10 if level < 200 else -10))
    return Image.composite(lighter, picture, mask.filter(ImageFilter.GaussianBlur(12)))


def within(patch: Image.Image, picture: Image.Image, side: int, pair: Pair) -> Image.Image:
    """Lays a round part of `patch` on the picture, where the two clearly differ."""
    gaps = np.abs(np.asarray(patch, float) - np.asarray(picture, float))
    places = [pair.place(picture) for _ in range(200)]
    means = [float(gaps[y : y + side, x : x + side].mean()) for x, y in places]
    _, (x, y) = max(zip(means, places, strict=True), key=lambda one: min(one[0], 8))
    mask = Image.new("L", picture.size)
    ImageDraw.Draw(mask).ellipse((x, y, x + side, y + side), fill=255)
    return Image.composite(patch, picture, mask.filter(ImageFilter.GaussianBlur(side / 12)))


def brushed(edit: Edit, side: int) -> Edit:
    return lambda picture, pair: within(edit(picture, pair), picture, side, pair)


def blurred(radius: float) -> Edit:
    return lambda picture, _: picture.filter(ImageFilter.GaussianBlur(radius))


def moved(x: int, y: int) -> Edit:
    return lambda picture, _: ImageChops.offset(picture, x, y)


def initials(picture: Image.Image, pair: Pair) -> Image.Image:
    """Tiny and half transparent, in a corner."""
    mask = Image.new("L", picture.size)
    ImageDraw.Draw(mask).text((mask.width - 22, mask.height - 12), "A.N.", 128, font(9))
    ink = picture.convert("L").point(lambda level: 255 if level < 140 else 0).convert("RGB")
    return Image.composite(ink, picture, mask)


def outlined(picture: Image.Image, pair: Pair) -> Image.Image:
    ink = "white" if picture.convert("L").getpixel((0, 0)) < 128 else "black"
    ImageDraw.Draw(picture).rectangle((0, 0, picture.width - 1, picture.height - 1), outline=ink)
    return picture


def curved(picture: Image.Image, pair: Pair) -> Image.Image:
    """Moves the middle tones by two or three levels."""
    gamma = pair.rng.uniform(1.022, 1.035) ** pair.rng.choice((-1, 1))
    return picture.point([round(255 * (level / 255) ** gamma) for level in range(256)] * 3)


def tinted(picture: Image.Image, pair: Pair) -> Image.Image:
    """Adds three or four levels to one colour."""
    shifts = pair.rng.sample((0, 0, pair.rng.choice((-4, -3, 3, 4))), 3)
    return picture.point([min(255, max(0, level + by)) for by in shifts for level in range(256)])


def other_hue(picture: Image.Image, pair: Pair) -> Image.Image:
    """Turns every hue by four to seven degrees."""
    grey, blue, red = np.moveaxis(np.asarray(picture.convert("YCbCr"), float) - 128, 2, 0)
    chroma = (blue + 1j * red) * np.exp(1j * np.radians(pair.rng.uniform(4, 7)))
    planes = np.rint(np.dstack((grey, chroma.real, chroma.imag)) + 128).clip(0, 255)
    return Image.frombytes("YCbCr", picture.size, planes.astype(np.uint8).tobytes()).convert("RGB")


def vignetted(picture: Image.Image, pair: Pair) -> Image.Image:
    rim = Image.radial_gradient("L").resize(picture.size).point(lambda far: far**3 // 255**2)
    return Image.composite(picture.point(lambda level: round(level * 0.92)), picture, rim)


def shaved(picture: Image.Image, pair: Pair) -> Image.Image:
    """One line of pixels is cut off."""
    left, top, right, bottom = pair.rng.sample((1, 0, 0, 0), 4)
    return picture.crop((left, top, picture.width - right, picture.height - bottom))


def trimmed(picture: Image.Image, pair: Pair) -> Image.Image:
    x, y = (round(side * 0.01 + 1) for side in picture.size)
    return picture.crop((x, y, picture.width - x, picture.height - y))


def grainy(picture: Image.Image, pair: Pair, sigma: float = 0) -> Image.Image:
    sigma = sigma or pair.rng.uniform(3, 6)
    levels, noise = np.asarray(picture, float), np.random.default_rng(pair.rng.randrange(2**32))
    levels = levels + noise.normal(0, sigma, (*levels.shape[:2], pair.rng.choice((1, 3))))
    return Image.fromarray(np.rint(levels).clip(0, 255).astype(np.uint8))


def second_exposure(pair: Pair) -> Files:
    sigma, quality = pair.rng.uniform(2, 5), pair.rng.randint(85, 95)
    first, second = (
        pair.save(grainy(pair.scene, pair, sigma), name, "jpg", quality) for name in "ab"
    )
    return first, second


def meteor(codec: str, pair: Pair) -> Files:
    """A dark frame, and the same with a thin, faint line across its calmest part."""
    pair.scene = grainy(pair.scene.point(lambda level: level // 4), pair, 2)
    first, picture = pair.original()
    levels = np.asarray(picture.convert("L"))
    places = [pair.place(picture) for _ in range(20)]
    _, x, y = min((float(levels[y : y + 60, x : x + 60].std()), x, y) for x, y in places)
    trail, across = Image.new("RGB", picture.size), pair.rng.randint(0, 70)
    line = (x, y, x + across, y + 60 - across * 2 // 3)
    ImageDraw.Draw(trail).line(line, fill=(pair.rng.randint(16, 24),) * 3)
    copy = pair.maybe_shrunk(ImageChops.add(picture, trail), 0.7)
    # Below this, AVIF leaves little or nothing of the line.
    least = 120 if codec == "avif" else 85
    return first, pair.save(copy, "b", codec, pair.rng.randint(least, least + 10))


def dithered(pair: Pair) -> Files:
    second, picture = pair.original()
    first = Path(f"{pair.stem}-b.gif")
    picture.quantize(palette=picture.quantize()).save(first)
    return first, second


def poorer(spoil: Edit, pair: Pair) -> Files:
    """The first was made from the second."""
    second, picture = pair.original(70)
    return pair.save(spoil(picture, pair), "b", "jpg", pair.rng.randint(80, 95)), second


def poorer_than_webp(spoil: Edit, pair: Pair) -> Files:
    """The first was made from the second, which came from a web page."""
    second = pair.save(pair.scene, "a", "webp", pair.rng.randint(60, 95))
    codec = pair.rng.choice(("jpg", "png"))
    return pair.save(spoil(load(second), pair), "b", codec, pair.rng.randint(75, 95)), second


def enlarged(picture: Image.Image, pair: Pair) -> Image.Image:
    zoom = pair.rng.choice((1.15, 1.5, 2))
    return picture.resize(
        [round(side * zoom) for side in picture.size], pair.rng.choice(FILTERS[:3])
    )


def crushed(pair: Pair) -> Files:
    first = pair.save(pair.scene, "a", "jpg", pair.rng.randint(10, 40))
    return first, pair.save(pair.shrunk(pair.scene, 0.7), "b", "jpg", 92)


def cut_short(pair: Pair) -> Files:
    second, _ = pair.original()
    first = Path(shutil.copy(second, f"{pair.stem}-cut.jpg"))
    first.write_bytes(second.read_bytes()[: second.stat().st_size * 97 // 100])
    return first, second


OWN: dict[str, Kind] = {
    "sprite": sprite,
    "digit": partial(document, "8"),
    "clock": clock,
    "blemish": blemish,
    "red eye": partial(edited, red_eye, 0.7),
    "signature": partial(edited, partial(watermark, False), 0.6),
    "tiled watermark": partial(edited, partial(watermark, True), 0.6),
    "brightened": partial(edited, enhanced(ImageEnhance.Brightness, 1.02, 1.06), 0.3),
    "contrast": partial(edited, enhanced(ImageEnhance.Contrast, 1.04, 1.1), 0.3),
    "saturated": partial(edited, enhanced(ImageEnhance.Color, 1.1, 1.2), 0.3),
    "white balance": partial(edited, warmed, 0.3),
    "dodged": partial(edited, dodged, 0.3),
    "sharpened": partial(edited, enhanced(ImageEnhance.Sharpness, 1.4, 2), 1),
    "softened": partial(edited, blurred(0.8), 1),
    "denoised": partial(edited, lambda picture, _: picture.filter(ImageFilter.MedianFilter(3)), 1),
    "grainy": partial(edited, grainy, 1),
    "initials": partial(edited, initials, 0.7),
    "outlined": partial(edited, outlined, 0.7),
    "cloned": partial(edited, brushed(moved(17, 11), 12), 0.7),
    "liquified": partial(edited, brushed(moved(2, 0), 40), 0.7),
    "blurred in part": partial(edited, brushed(blurred(2), 30), 0.7),
    "whitened in part": partial(edited, brushed(enhanced(ImageEnhance.Color, 0.2, 0.4), 16), 0.7),
    "curved": partial(edited, curved, 0.3),
    "tinted": partial(edited, tinted, 0.3),
    "other hue": partial(edited, other_hue, 0.3),
    "vignetted": partial(edited, vignetted, 0.3),
    "levelled": partial(edited, lambda picture, _: picture.rotate(0.2, Image.BICUBIC), 0.5),
    "shaved": partial(edited, shaved, 1),
    "trimmed": partial(edited, trimmed, 0.5),
    "mirrored": partial(edited, lambda picture, _: ImageOps.mirror(picture), 0.3),
    **{f"meteor in {codec}": partial(meteor, codec) for codec in ("jpg", "webp", "avif", "heic")},
    "second exposure": second_exposure,
    "first enlarged": partial(poorer, enlarged),
    "first blurred": partial(poorer, blurred(0.8)),
    "first denoised": partial(
        poorer, lambda picture, _: picture.filter(ImageFilter.MedianFilter(3))
    ),
    "first sharpened": partial(poorer, enhanced(ImageEnhance.Sharpness, 1.4, 2)),
    "first grainy": partial(poorer, grainy),
    "first grainy, of a webp": partial(poorer_than_webp, grainy),
    "first sharpened, of a webp": partial(
        poorer_than_webp, enhanced(ImageEnhance.Sharpness, 1.2, 1.6)
    ),
    "first dithered": dithered,
    "first crushed": crushed,
    "first cut short": cut_short,
}
