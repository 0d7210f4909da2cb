"""The folders that the indexing benchmark reads, made from the research sets."""

import io
import random
import string
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pillow_heif
from PIL import Image, ImageDraw, ImageFont

SCREEN = (2560, 1440)
# What an iPhone writes beside each picture.
HEIC_THUMBNAIL = 320


def camera(data: Path) -> list[bytes]:
    return [path.read_bytes() for path in sorted((data / "camera").glob("*.jpg"))]


def progressive(data: Path) -> list[bytes]:
    return [
        saved(Image.open(io.BytesIO(file)), "JPEG", quality="keep", progressive=True)
        for file in camera(data)
    ]


def small(data: Path) -> list[bytes]:
    return [path.read_bytes() for path in sorted((data / "wang").rglob("*.jpg"))]


def screenshots(data: Path) -> list[bytes]:
    """Desktops with overlapping windows of text and a photo; two have an alpha channel."""
    photos = camera(data)
    return [
        saved(screenshot(seed, photos[seed]).convert(mode), "PNG")
        for seed, mode in enumerate(("RGB", "RGBA", "RGB", "RGBA"))
    ]


def screenshot(seed: int, photo: bytes) -> Image.Image:
    rng = random.Random(seed)
    font = ImageFont.load_default(16)
    screen = Image.linear_gradient("L").resize(SCREEN).convert("RGB")
    for _ in range(4):
        paper, ink = rng.choice((("white", "black"), ("#202428", "#c0d0e0")))
        window = Image.new("RGB", (1100, 800), paper)
        pen = ImageDraw.Draw(window)
        pen.rectangle((0, 0, window.width, 30), fill="#3060a0")
        for top in range(40, window.height, 22):
            line = rng.choices(string.ascii_lowercase + " " * 6, k=rng.randrange(20, 130))
            pen.text((12, top), "".join(line), fill=ink, font=font)
        screen.paste(window, (rng.randrange(1460), rng.randrange(640)))
    screen.paste(reduced(photo, 640), (rng.randrange(1900), rng.randrange(900)))
    return screen


def heic_with_thumbnail(data: Path) -> list[bytes]:
    return heic(data, [HEIC_THUMBNAIL])


def heic_alone(data: Path) -> list[bytes]:
    return heic(data, [])


def heic(data: Path, thumbnails: list[int]) -> list[bytes]:
    pillow_heif.register_heif_opener()
    photo = Image.open(io.BytesIO(camera(data)[0]))
    photo.info["thumbnails"] = thumbnails
    return [saved(photo, "HEIF", quality=50, enc_params={"preset": "ultrafast"})]


def reduced(file: bytes, side: int) -> Image.Image:
    image = Image.open(io.BytesIO(file))
    image.thumbnail((side, side))
    return image


def saved(image: Image.Image, kind: str, **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@dataclass(frozen=True)
class Input:
    name: str
    suffix: str
    originals: Callable[[Path], list[bytes]]
    # How many times akin gets each original: enough to keep it busy for a second or more.
    rounds: int

    def write(self, originals: list[bytes], rounds: int, folder: Path) -> Path:
        """Fills `folder` with files that all differ, since akin decodes equal bytes only once."""
        folder.mkdir()
        for number, original in enumerate(originals * rounds):
            # An empty box to a HEIC reader; the others ignore what follows the picture.
            tail = b"\0\0\0\x10free" + number.to_bytes(8)
            (folder / f"{number:05}{self.suffix}").write_bytes(original + tail)
        return folder


CAMERA = Input("camera JPEG", ".jpg", camera, 40)
PROGRESSIVE = Input("progressive JPEG", ".jpg", progressive, 40)
SMALL = Input("small JPEG", ".jpg", small, 3)
SCREENSHOTS = Input("PNG screenshot", ".png", screenshots, 20)
HEIC = Input("HEIC with thumbnail", ".heic", heic_with_thumbnail, 100)
HEIC_ALONE = Input("HEIC, no thumbnail", ".heic", heic_alone, 8)
