"""What programs leave behind, and can go."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

import numpy as np
from kit import Random, Rules, camera_exif, case, date, page, scaled, shoot, xmp
from photographs import Source, photos
from PIL import Image, ImageFilter, ImageOps


@case
def sent_and_forwarded(out: Path, source: Source, rng: Random) -> Rules:
    """A phone's file, stored sideways with an orientation tag. A messenger turned it upright,
    shrank it and dropped its metadata; a friend sent that back, compressed again.

    Right: both are redundant.
    """
    for n, photo in enumerate(photos(source, 6)):
        a = f"PXL_{n}.jpg"
        exif = Image.Exif()
        exif[0x010F], exif[0x0110], exif[0x0112] = "Example", "Model 1", 6
        exif[0x8769] = {0x9003: f"2021:06:01 12:00:{n:02}"}
        photo.transpose(Image.ROTATE_90).save(out / a, quality=93, exif=exif.tobytes())
        date(out / a, 0)
        picture = scaled(ImageOps.exif_transpose(Image.open(out / a)), 0.78, Image.BILINEAR)
        for b, quality in ((f"IMG-WA{n}0.jpg", 80), (f"IMG-WA{n}1.jpg", 65)):
            picture.save(out / b, quality=quality, progressive=True)
            picture = Image.open(out / b)
            date(out / b, 3)
            yield "redundant", a, b


@case
def stripped_and_optimised(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's file, and its JPEG data without metadata: as it was (even n), or made progressive
    without loss, as `jpegtran` does.

    Right: the stripped file is redundant.
    """
    for n, photo in enumerate(photos(source, 6)):
        shoot(out / f"DSC_{n}.jpg", photo, n)
        photo.save(out / f"{n}.jpg", quality=93, progressive=n % 2 == 1)
        date(out / f"{n}.jpg", 30)
        yield "redundant", f"DSC_{n}.jpg", f"{n}.jpg"


@case
def gallery_sizes(out: Path, source: Source, rng: Random) -> Rules:
    """The sizes that a web gallery makes of an upload, each with the upload's own EXIF.

    Right: each is redundant.
    """
    for n, photo in enumerate(photos(source, 5)):
        pixels = shoot(out / f"upload-{n}.jpg", photo, n)
        for side, method in ((360, Image.BICUBIC), (240, Image.BOX), (150, Image.LANCZOS)):
            b = f"upload-{n}-{side}.jpg"
            small = scaled(pixels, side / max(pixels.size), method)
            small.save(out / b, quality=82, exif=camera_exif(n, place=True))
            date(out / b, 30)
            yield "redundant", f"upload-{n}.jpg", b


@case
def converted_for_the_web(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's JPEG, and a smaller AVIF, HEIC or lossless WebP of it without metadata.

    Right: each is redundant, although a phone's originals have such formats too.
    """
    for n, photo in enumerate(photos(source, 6)):
        small = scaled(shoot(out / f"IMG_{n}.jpg", photo, n), 0.75)
        b = f"web-{n}.{('avif', 'heic', 'webp')[n % 3]}"
        if n % 3 == 2:
            small.save(out / b, lossless=True, method=0)
        else:
            small.save(out / "scratch.png")
            command = (
                ["heif-enc", "-q", "60"]
                if n % 3
                else ["avifenc", "-s", "10", "--min", "20", "--max", "24"]
            )
            subprocess.run(
                [*command, "-o", b, "scratch.png"], cwd=out, check=True, capture_output=True
            )
            (out / "scratch.png").unlink()
        date(out / b, 30)
        yield "redundant", f"IMG_{n}.jpg", b


@case
def screenshot_sent(out: Path, source: Source, rng: Random) -> Rules:
    """A PNG screenshot of text and a photograph, and the JPEG that a chat made of it, at the same
    size (even n) or smaller.

    Right: the JPEG is redundant.
    """
    for n, photo in enumerate(photos(source, 4)):
        screen = page(rng)
        screen.paste(ImageOps.fit(photo, (400, 230)), (60, 950))
        screen.save(out / f"Screenshot_{n}.png")
        scaled(screen, 0.7 if n % 2 else 1).save(out / f"photo_{n}.jpg", quality=85)
        date(out / f"Screenshot_{n}.png", 0)
        date(out / f"photo_{n}.jpg", 1)
        yield "redundant", f"Screenshot_{n}.png", f"photo_{n}.jpg"


@case
def scan_and_its_proof(out: Path, source: Source, rng: Random) -> Rules:
    """A grey 16-bit TIFF from a film scanner, and an 8-bit JPEG of it at the same size.

    Right: the JPEG is redundant.
    """
    for n, photo in enumerate(photos(source, 4)):
        grey = np.asarray(photo, float) @ (0.3, 0.59, 0.11) * 257
        values = np.clip(grey + rng.normal(0, 200, grey.shape), 0, 65535).astype(np.uint16)
        Image.fromarray(values).save(out / f"scan-{n}.tif")
        Image.fromarray((values >> 8).astype(np.uint8)).save(out / f"proof-{n}.jpg", quality=90)
        yield "redundant", f"scan-{n}.tif", f"proof-{n}.jpg"


@case
def pasted_with_opaque_alpha(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's JPEG that went through the clipboard, and was saved as a PNG with an alpha channel
    that hides nothing (even n), or as a BMP.

    Right: the pasted file is redundant.
    """
    for n, photo in enumerate(photos(source, 4)):
        b = f"image-{n}.{'bmp' if n % 2 else 'png'}"
        shoot(out / f"IMG_{n}.jpg", photo, n).convert("RGB" if n % 2 else "RGBA").save(out / b)
        date(out / b, 30)
        yield "redundant", f"IMG_{n}.jpg", b


@case
def backup_with_its_sidecars(out: Path, source: Source, rng: Random) -> Rules:
    """A library in which each photograph has a sidecar, and an older backup of half of it, with
    equal sidecars.

    Right: the backup's files are redundant.
    """
    (out / "old").mkdir()
    for n, photo in enumerate(photos(source, 8)):
        a, b = f"pictures/IMG_{n}.jpg", f"old/IMG_{n}.jpg"
        shoot(out / a, photo, n)
        rating = f'xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="{1 + n % 5}"'
        (out / f"{a}.xmp").write_text(xmp(rating))
        if n < 4:
            shutil.copy2(out / a, out / b)
            shutil.copy2(out / f"{a}.xmp", out / f"{b}.xmp")
            yield "redundant", a, b


@case
def recovered_from_a_card(out: Path, source: Source, rng: Random) -> Rules:
    """A library, and what a recovery tool carved from the card: the same bytes without their names
    and dates, and for odd n with zeros up to the end of a cluster.

    Right: the recovered files are redundant.
    """
    (out / "recup").mkdir()
    for n, photo in enumerate(photos(source, 8)):
        a, b = f"holiday/IMG_{n}.jpg", f"recup/f{n}048.jpg"
        shoot(out / a, photo, n)
        if n < 4:
            data = (out / a).read_bytes()
            (out / b).write_bytes(data + bytes(-len(data) % 32768 if n % 2 else 0))
            date(out / b, 300)
            yield "redundant", a, b


@case
def padded_to_a_square(out: Path, source: Source, rng: Random) -> Rules:
    """A dim picture without metadata, and a later file with black bars on either side of it.

    Right: the picture comes first. Bars show no more of the scene.
    """
    for n, photo in enumerate(photos(source, 6)):
        a, b = f"{n}.jpg", f"{n}-square.jpg"
        dim = photo.point(lambda level: level**3 // 255**2)
        dim.save(out / a, quality=90)
        ImageOps.expand(dim, (dim.width // 8, 0), "black").save(out / b, quality=90)
        yield "not-after", a, b


@case
def blurred_for_a_backdrop(out: Path, source: Source, rng: Random) -> Rules:
    """A small picture without metadata, and a blurred file of its size.

    Right: the sharp one comes first. It is no sharpened copy of the other.
    """
    for n, photo in enumerate(photos(source, 8)):
        a, b = f"{n}-b.jpg", f"{n}-a.jpg"
        small = ImageOps.contain(photo, (180, 180), Image.BILINEAR)
        small.save(out / a, quality=85)
        Image.open(out / a).filter(ImageFilter.GaussianBlur(0.9)).save(out / b, quality=85)
        yield "not-after", a, b


@case
def enlarged_for_print(out: Path, source: Source, rng: Random) -> Rules:
    """A picture without metadata, and a later file of twice its size that was made from it (even
    n), or from a thumbnail of it.

    Right: the picture comes first. The large file has more pixels, and no more detail.
    """
    for n, photo in enumerate(photos(source, 6)):
        a, b = f"{n}.jpg", f"{n}-print.jpg"
        photo.save(out / a, quality=90)
        start = scaled(Image.open(out / a), 0.5 if n % 2 else 1)
        start.resize((2 * photo.width, 2 * photo.height), Image.BICUBIC).save(out / b, quality=95)
        date(out / a, 0)
        date(out / b, 30)
        yield "first", a, b
