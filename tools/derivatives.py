"""Pairs of files of which the second can, or cannot, be made again from the first."""

from __future__ import annotations

import io
import random
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

FILTERS = (Image.LANCZOS, Image.BICUBIC, Image.BILINEAR, Image.HAMMING, Image.BOX, Image.NEAREST)
WORDS = "total due account paid on the of invoice number balance date order item and for".split()


@dataclass
class Pair:
    """Draws one pair, under names that start with `stem`."""

    scene: Image.Image
    stem: Path
    rng: random.Random

    def save(self, picture: Image.Image, name: str, codec: str, quality: int = 0) -> Path:
        path = Path(f"{self.stem}-{name}.{codec}")
        if codec == "jpg":
            picture.save(path, quality=quality, subsampling=self.rng.choice((0, 1, 2, 2)))
        elif codec in ("png", "webp"):
            picture.save(path, quality=quality, compress_level=1)
        else:
            plain = self.save(picture, "plain", "png")
            kind = ["--avif", "-p", "speed=9"] if codec == "avif" else ["-p", "preset=fast"]
            run("heif-enc", *kind, "-q", quality * 2 // 3, "-o", path, plain)
            plain.unlink()
        return path

    def original(self) -> tuple[Path, Image.Image]:
        path = self.save(self.scene, "a", "jpg", self.rng.randint(88, 96))
        return path, load(path)

    def shrunk(self, picture: Image.Image, low: float = 0.3, high: float = 0.9) -> Image.Image:
        factor, rounding = self.rng.uniform(low, high), self.rng.choice((0, 0.5, 0.99))
        width, height = (int(side * factor + rounding) for side in picture.size)
        return picture.resize((width, height), self.rng.choice(FILTERS[:3] + FILTERS))

    def maybe_shrunk(self, picture: Image.Image, low: float = 0.3) -> Image.Image:
        return self.shrunk(picture, low) if self.rng.random() < 0.5 else picture

    def shared(self, picture: Image.Image, least_quality: int = 70) -> Path:
        codec = self.rng.choice(("jpg", "jpg", "jpg", "webp", "png"))
        return self.save(picture, "b", codec, self.rng.randint(least_quality, 95))

    def place(self, picture: Image.Image) -> tuple[int, int]:
        x, y = (int(side * self.rng.uniform(0.15, 0.7)) for side in picture.size)
        return x, y


Files = tuple[Path, Path]
Kind = Callable[[Pair], Files]


def run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, capture_output=True)


def load(path: Path | io.BytesIO) -> Image.Image:
    return Image.fromarray(np.asarray(Image.open(path).convert("RGB")))


def through_jpeg(picture: Image.Image, quality: int) -> Image.Image:
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=quality)
    return load(buffer)


def font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype("DejaVuSans.ttf", size)


def page(seed: float, digit: str) -> Image.Image:
    rng = random.Random(seed)
    paper, ink = rng.choice((("white", "black"), ("#202428", "#d0d0d0"), ("#f4f0e0", "#204080")))
    picture = Image.new("RGB", (640, 480), paper)
    draw, size = ImageDraw.Draw(picture), rng.randint(14, 24)
    draw.rectangle((0, 0, 640, 40), fill=rng.choice(("#075e54", "#c03020", "#3050c0")))
    for line in range(rng.randint(2, 400 // (size + 8))):
        text = f"{rng.randint(10, 99)}{digit if line == 1 else 0} {' '.join(rng.sample(WORDS, 7))}"
        draw.text((20, 60 + line * (size + 8)), text, font=font(size), fill=ink)
    return picture


def icon(rng: random.Random) -> Image.Image:
    picture = Image.new("RGB", (256, 256), "white")
    for _ in range(5):
        circle = (rng.randint(70, 186), rng.randint(70, 186), rng.randint(30, 70))
        color = (rng.randrange(256), rng.randrange(256), rng.randrange(256))
        ImageDraw.Draw(picture).regular_polygon(circle, rng.randint(3, 9), fill=color)
    side = rng.choice((32, 48, 64, 128))
    return picture.resize((side, side), Image.LANCZOS)


def encoded(codec: str, low: int, high: int, pair: Pair) -> Files:
    first, picture = pair.original()
    return first, pair.save(pair.maybe_shrunk(picture), "b", codec, pair.rng.randint(low, high))


def thumbnail(pair: Pair) -> Files:
    first, _ = pair.original()
    picture, side = Image.open(first), pair.rng.choice((96, 128, 160))
    picture.thumbnail((side, side))
    return first, pair.shared(picture)


def by_program(program: str, pair: Pair) -> Files:
    first, picture = pair.original()
    second, quality = f"{pair.stem}-b.jpg", pair.rng.randint(60, 95)
    side = int(max(picture.size) * pair.rng.uniform(0.15, 0.9))
    if program == "vips":
        run("vips", "thumbnail", first, f"{second}[Q={quality}]", side)
    else:
        how = pair.rng.choice(("-resize", "-thumbnail", "-scale"))
        run(program, first, how, f"{side}x{side}", "-quality", quality, second)
    return first, Path(second)


def aliased(pair: Pair) -> Files:
    """Interpolated without smoothing, as by OpenCV and by browsers."""
    first, picture = pair.original()
    step = pair.rng.uniform(1.1, 5)
    width, height = (round(side / step) for side in picture.size)
    steps = (picture.width / width, 0, 0, 0, picture.height / height, 0)
    return first, pair.shared(
        picture.transform((width, height), Image.AFFINE, steps, Image.BILINEAR)
    )


def two_generations(pair: Pair) -> Files:
    first, picture = pair.original()
    factor = pair.rng.choice((1, pair.rng.uniform(0.6, 0.9)))
    size = [round(side * factor) for side in picture.size]
    between = through_jpeg(
        picture.resize(size, pair.rng.choice(FILTERS[:3])), pair.rng.randint(65, 92)
    )
    return first, pair.shared(pair.maybe_shrunk(between, 0.5), 60)


def tagged(pair: Pair) -> Files:
    """One of the two is stored on its side."""
    exif, path = Image.Exif(), Path(f"{pair.stem}-turned.jpg")
    exif[0x0112], turn = pair.rng.choice(((6, 90), (8, 270), (3, 180)))
    if pair.rng.random() < 0.5:
        pair.scene.rotate(turn, expand=True).save(path, quality=92, exif=exif)
        return path, pair.shared(pair.maybe_shrunk(ImageOps.exif_transpose(Image.open(path))), 50)
    first, picture = pair.original()
    pair.maybe_shrunk(picture).rotate(turn, expand=True).save(path, quality=60, exif=exif)
    return first, path


def siblings(pair: Pair) -> Files:
    large = pair.scene.resize([side * 4 // 5 for side in pair.scene.size], Image.LANCZOS)
    first = pair.save(large, "a", "jpg", pair.rng.randint(75, 92))
    factor = pair.rng.uniform(0.2, 0.4)
    small = pair.scene.resize([round(side * factor) for side in pair.scene.size], Image.BICUBIC)
    return first, pair.shared(small)


def document(digit: str, pair: Pair) -> Files:
    seed = pair.rng.random()
    second = pair.shared(pair.maybe_shrunk(page(seed, digit), 0.5), 30)
    return pair.save(page(seed, "3"), "a", "png"), second


def small_icon(pair: Pair) -> Files:
    picture = icon(pair.rng)
    return pair.save(picture, "a", "png"), pair.shared(pair.maybe_shrunk(picture, 0.5))


DERIVED: dict[str, Kind] = {
    "jpeg 30-60": partial(encoded, "jpg", 30, 60),
    "jpeg 60-100": partial(encoded, "jpg", 60, 100),
    "png": partial(encoded, "png", 0, 0),
    "webp": partial(encoded, "webp", 50, 95),
    "avif": partial(encoded, "avif", 60, 95),
    "heic": partial(encoded, "heic", 60, 95),
    "thumbnail": thumbnail,
    "vips": partial(by_program, "vips"),
    "aliased": aliased,
    "two generations": two_generations,
    "orientation tag": tagged,
    "siblings": siblings,
    "document": partial(document, "3"),
    "icon": small_icon,
}
if magick := shutil.which("magick") or shutil.which("convert-im6"):
    DERIVED["imagemagick"] = partial(by_program, magick)


def edited(edit: Callable[[Image.Image, Pair], Image.Image], least: float, pair: Pair) -> Files:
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


def enhanced(how: type, low: float, high: float) -> Callable[[Image.Image, Pair], Image.Image]:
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


def trimmed(picture: Image.Image, pair: Pair) -> Image.Image:
    x, y = (round(side * 0.01 + 1) for side in picture.size)
    return picture.crop((x, y, picture.width - x, picture.height - y))


def grainy(picture: Image.Image, pair: Pair, sigma: float = 6) -> Image.Image:
    levels, noise = np.asarray(picture, float), np.random.default_rng(pair.rng.randrange(2**32))
    levels = levels + noise.normal(0, sigma, levels.shape)
    return Image.fromarray(np.rint(levels).clip(0, 255).astype(np.uint8))


def second_exposure(pair: Pair) -> Files:
    sigma, quality = pair.rng.uniform(2, 5), pair.rng.randint(85, 95)
    first, second = (
        pair.save(grainy(pair.scene, pair, sigma), name, "jpg", quality) for name in "ab"
    )
    return first, second


def dithered(pair: Pair) -> Files:
    second, picture = pair.original()
    first = Path(f"{pair.stem}-b.gif")
    picture.quantize(palette=picture.quantize()).save(first)
    return first, second


def poorer(spoil: Callable[[Image.Image, Pair], Image.Image], pair: Pair) -> Files:
    """The first was made from the second."""
    second, picture = pair.original()
    return pair.save(spoil(picture, pair), "b", "jpg", pair.rng.randint(80, 95)), second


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
    "softened": partial(
        edited, lambda picture, _: picture.filter(ImageFilter.GaussianBlur(0.8)), 1
    ),
    "trimmed": partial(edited, trimmed, 0.5),
    "mirrored": partial(edited, lambda picture, _: ImageOps.mirror(picture), 0.3),
    "second exposure": second_exposure,
    "first enlarged": partial(poorer, enlarged),
    "first blurred": partial(
        poorer, lambda picture, _: picture.filter(ImageFilter.GaussianBlur(0.8))
    ),
    "first sharpened": partial(poorer, enhanced(ImageEnhance.Sharpness, 1.4, 2)),
    "first grainy": partial(poorer, grainy),
    "first dithered": dithered,
    "first crushed": crushed,
    "first cut short": cut_short,
}


def can_show_edits(path: Path) -> bool:
    photo = Image.open(path)
    colors = np.asarray(photo.convert("RGB").resize((16, 16)), float)
    return min(photo.size) >= 200 and bool(colors.std(2).mean() > 6)


def pairs(
    photos: list[Path], count: int, folder: Path, seed: int
) -> Iterator[tuple[str, Path, Path]]:
    """Draws `count` pairs of each kind, each in a folder of its own."""
    rng = random.Random(seed)
    photos = list(filter(can_show_edits, photos))
    for kind, draw in (DERIVED | OWN).items():
        for number in range(count):
            photo = ImageOps.exif_transpose(Image.open(rng.choice(photos))).convert("RGB")
            # Takes the scene off the grid of its own JPEG blocks.
            scene = photo.crop((3, 3, photo.width, photo.height))
            scene.info.clear()
            place = folder / f"{kind}-{number}"
            place.mkdir(parents=True)
            yield kind, *draw(Pair(scene, place / "p", rng))
