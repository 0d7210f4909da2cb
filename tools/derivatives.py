"""Pairs of files of which the second can be made again from the first."""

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
from PIL import Image, ImageCms, ImageDraw, ImageFont, ImageOps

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

    def original(self, least_quality: int = 88) -> tuple[Path, Image.Image]:
        path = self.save(self.scene, "a", "jpg", self.rng.randint(least_quality, 96))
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


def by_phone(pair: Pair) -> Files:
    """Decoded at half its size and then interpolated, as messengers on Android do."""
    first, _ = pair.original()
    half, step = Image.open(first), pair.rng.uniform(1.05, 1.9)
    half.draft("RGB", (half.width // 2, half.height // 2))
    width, height = (round(side / step) for side in half.size)
    steps = (half.width / width, 0, 0, 0, half.height / height, 0)
    small = half.transform((width, height), Image.AFFINE, steps, Image.BILINEAR)
    return first, pair.save(small, "b", "jpg", pair.rng.randint(70, 87))


def two_generations(pair: Pair) -> Files:
    first, picture = pair.original()
    factor = pair.rng.choice((1, pair.rng.uniform(0.6, 0.9)))
    size = [round(side * factor) for side in picture.size]
    between = through_jpeg(
        picture.resize(size, pair.rng.choice(FILTERS[:3])), pair.rng.randint(65, 92)
    )
    return first, pair.shared(pair.maybe_shrunk(between, 0.5), 60)


def two_codecs(pair: Pair) -> Files:
    """Saved from a web page that served it as WebP."""
    first, picture = pair.original()
    between = pair.save(
        pair.maybe_shrunk(picture, 0.5), "between", "webp", pair.rng.randint(75, 92)
    )
    picture = load(between)
    between.unlink()
    return first, pair.save(picture, "b", pair.rng.choice(("jpg", "png")), pair.rng.randint(75, 95))


def in_linear_light(pair: Pair) -> Files:
    """As GIMP, darktable and Lightroom resize."""
    first, picture = pair.original()
    second = Path(f"{pair.stem}-b.jpg")
    side = int(max(picture.size) * pair.rng.uniform(0.25, 0.9))
    run("vips", "thumbnail", first, f"{second}[Q={pair.rng.randint(75, 95)}]", side, "--linear")
    return first, second


def wide_gamut(pair: Pair) -> Files:
    """A phone's picture in Display P3. The copy keeps the profile, drops it, or is converted."""
    plain, _ = pair.original()
    first, second = Path(f"{pair.stem}-p3.jpg"), Path(f"{pair.stem}-b.jpg")
    run("vips", "icc_transform", plain, f"{first}[Q=93]", "p3", "--input-profile", "srgb")
    plain.unlink()
    picture = Image.open(first)
    profile = picture.info["icc_profile"]
    how = pair.rng.choice(("kept", "dropped", "converted"))
    if how == "converted":
        srgb = ImageCms.createProfile("sRGB")
        picture = ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb)
    kept = profile if how == "kept" else None
    pair.maybe_shrunk(picture).save(second, quality=pair.rng.randint(70, 95), icc_profile=kept)
    return first, second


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


def two_exports(pair: Pair) -> Files:
    """Both come from one picture that is lost, and have its size."""
    first, _ = pair.original(92)
    return first, pair.save(pair.scene, "b", "jpg", pair.rng.randint(60, 85))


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
    "phone": by_phone,
    "two generations": two_generations,
    "two codecs": two_codecs,
    "linear light": in_linear_light,
    "wide gamut": wide_gamut,
    "orientation tag": tagged,
    "siblings": siblings,
    "two exports": two_exports,
    "document": partial(document, "3"),
    "icon": small_icon,
}
if magick := shutil.which("magick") or shutil.which("convert-im6"):
    DERIVED["imagemagick"] = partial(by_program, magick)


def can_show_edits(path: Path) -> bool:
    photo = Image.open(path)
    colors = np.asarray(photo.convert("RGB").resize((16, 16)), float)
    return min(photo.size) >= 200 and bool(colors.std(2).mean() > 6)


def pairs(
    kinds: dict[str, Kind], photos: list[Path], count: int, folder: Path, seed: int
) -> Iterator[tuple[str, Path, Path]]:
    """Draws `count` pairs of each kind, each in a folder of its own."""
    photos = list(filter(can_show_edits, photos))
    for kind, draw in kinds.items():
        rng = random.Random(f"{seed} {kind}")
        for number in range(count):
            photo = ImageOps.exif_transpose(Image.open(rng.choice(photos))).convert("RGB")
            # Takes the scene off the grid of its own JPEG blocks.
            scene = photo.crop((3, 3, photo.width, photo.height))
            scene.info.clear()
            place = folder / f"{kind}-{number}"
            place.mkdir(parents=True)
            yield kind, *draw(Pair(scene, place / "p", rng))
