"""Files that look like lesser copies, and that their owners would miss."""

from __future__ import annotations

import os
from pathlib import Path

import numpy as np
from kit import (
    MissingTool,
    Random,
    Rules,
    camera_exif,
    case,
    date,
    emblem,
    encoded,
    font,
    grain,
    page,
    scaled,
    shoot,
    to_image,
    with_xmp,
    words,
    xmp,
)
from photographs import Source, photos
from PIL import Image, ImageChops, ImageDraw, ImageFilter, PngImagePlugin, TiffImagePlugin


@case
def upscaled_by_an_editor(out: Path, source: Source, rng: Random) -> Rules:
    """An old camera's small file, and an upscaler's work: twice the size, with made-up fine detail
    that shrinks back to the original, the same EXIF, and the program's name.

    Right: the camera's file is not redundant.
    """
    for n, photo in enumerate(photos(source, 4)):
        pixels = shoot(out / f"IMG_{n}.jpg", scaled(photo, 0.7), n)
        large = grain(scaled(pixels, 2).filter(ImageFilter.UnsharpMask(1, 60, 0)), rng, 4)
        for _ in range(3):
            error = np.asarray(pixels, float) - np.asarray(scaled(large, 0.5), float)
            large = to_image(np.asarray(large, float) + error.repeat(2, 0).repeat(2, 1))
        exif = Image.open(out / f"IMG_{n}.jpg").getexif()
        exif[0x0131] = "Topaz Gigapixel AI 6.3"
        name = f"IMG_{n}-2x.{('jpg', 'png')[n % 2]}"
        large.save(out / name, quality=97, exif=exif.tobytes())
        date(out / name, 900)
        yield "kept", name, f"IMG_{n}.jpg"


@case
def tagged_in_the_file_manager(out: Path, source: Source, rng: Random) -> Rules:
    """Equal bytes twice, each with other tags, stars or a comment from Dolphin, which keeps them in
    extended attributes; or a camera's file, and a small copy that has them.

    Right: neither is redundant.
    """
    names = ("user.xdg.tags", "user.baloo.rating", "user.xdg.comment")
    for n, photo in enumerate(photos(source, 4)):
        a, b = out / f"a/{n}.jpg", out / f"b/{n}.jpg"
        pixels = shoot(a, photo, n)
        shoot(b, photo, n)
        try:
            if n < len(names):
                os.setxattr(a, names[n], b"6")
            else:
                scaled(pixels, 0.6).save(b, quality=85)
            os.setxattr(b, names[n % len(names)], b"10")
        except OSError as error:
            raise MissingTool("no extended attributes") from error
        yield "needed", f"a/{n}.jpg", f"b/{n}.jpg"


@case
def notes_in_a_hidden_folder(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's file, and a small copy whose caption or edits a program keeps in a folder beside
    it: gThumb, Geeqie, Capture One or Nikon's NX Studio.

    Right: neither is redundant.
    """
    sidecars = (
        ".comments/{}.xml",
        ".metadata/{}.gq.xmp",
        "CaptureOne/Settings153/{}.cos",
        "NKSC_PARAM/{}.nksc",
    )
    for n, photo in enumerate(photos(source, len(sidecars))):
        pixels = shoot(out / f"camera/IMG_{n}.jpg", photo, n)
        sidecar = out / "album" / sidecars[n].format(f"{n}.jpg")
        sidecar.parent.mkdir(parents=True)
        sidecar.write_text(f"<comment><note>{words(rng, 8)}</note></comment>")
        scaled(pixels, 0.6).save(out / f"album/{n}.jpg", quality=85)
        yield "needed", f"camera/IMG_{n}.jpg", f"album/{n}.jpg"


@case
def picture_under_the_mask(out: Path, source: Source, rng: Random) -> Rules:
    """Two cut-outs that look the same. One still has the whole photograph under its mask, and an
    optimiser has blanked that in the other, which is as large (even n) or larger.

    Right: the one with the photograph is not redundant.
    """
    for n, photo in enumerate(photos(source, 4)):
        mask = Image.new("L", photo.size)
        ImageDraw.Draw(mask).ellipse((30, 30, photo.width - 30, photo.height - 30), fill=255)
        blanked = Image.composite(photo, Image.new("RGB", photo.size), mask)
        blanked.putalpha(mask)
        blanked.save(out / f"{n}.png")
        date(out / f"{n}.png", 0)
        whole = scaled(photo, 1 - n % 2 / 2).convert("RGBA")
        whole.putalpha(scaled(mask, 1 - n % 2 / 2))
        whole.save(out / f"{n}-masked.png")
        yield "kept", f"{n}.png", f"{n}-masked.png"


@case
def turned_by_its_tag(out: Path, source: Source, rng: Random) -> Rules:
    """One JPEG twice. A viewer has set one upright, or mirrored it, by its orientation tag alone.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 3)):
        exif = Image.Exif()
        exif.load(camera_exif(n))
        for name, orientation in (("a", 1), ("b", (6, 3, 2)[n])):
            exif[0x0112] = orientation
            photo.save(out / f"{n}-{name}.jpg", quality=92, exif=exif.tobytes())
        yield "needed", f"{n}-a.jpg", f"{n}-b.jpg"


@case
def small_one_is_placed(out: Path, source: Source, rng: Random) -> Rules:
    """A large picture, and a small one that says how to show it: a GeoTIFF's tie points, a
    panorama's projection, or a PNG's gamma of 1.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 3)):
        photo.save(out / f"{n}.png")
        small, name = scaled(photo, 0.6), f"{n}-small.{('tif', 'jpg', 'png')[n]}"
        if n == 0:
            tags = TiffImagePlugin.ImageFileDirectory_v2()
            tags[33550] = (0.5, 0.5, 0.0)
            tags[33922] = (0.0, 0.0, 0.0, 691200.0, 4576000.0, 0.0)
            tags[34735] = (1, 1, 0, 1, 3072, 0, 1, 32632)
            small.save(out / name, tiffinfo=tags)
        elif n == 1:
            panorama = 'xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" '
            packet = xmp(panorama + 'GPano:ProjectionType="equirectangular"')
            (out / name).write_bytes(with_xmp(encoded(small, quality=88), packet))
        else:
            chunks = PngImagePlugin.PngInfo()
            chunks.add(b"gAMA", (100_000).to_bytes(4, "big"))
            small.save(out / name, pnginfo=chunks)
        yield "needed", f"{n}.png", name


@case
def animation_retimed(out: Path, source: Source, rng: Random) -> Rules:
    """The same frames twice, as GIF, WebP or APNG: once at an even pace, and once with a pause.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 3)):
        first, *rest = (ImageChops.offset(scaled(photo, 0.4), 9 * k, 0) for k in range(5))
        names = [f"{n}-{name}.{('gif', 'webp', 'png')[n]}" for name in "ab"]
        for name, last in zip(names, (100, 2000), strict=True):
            first.save(out / name, save_all=True, append_images=rest, duration=[100] * 4 + [last])
        yield "needed", names[0], names[1]


@case
def sprite_and_its_preview(out: Path, source: Source, rng: Random) -> Rules:
    """Pixel art, and the same with each pixel 4 or 8 times as wide, for showing it.

    Right: the artist's own file is not redundant.
    """
    for n in range(4):
        palette = rng.integers(256, size=(4, 3), dtype=np.uint8)
        art = Image.fromarray(palette[np.asarray(emblem(rng).resize((48, 48))) // 64])
        art.save(out / f"{n}.png")
        scaled(art, 4 << n % 2, Image.NEAREST).save(out / f"{n}-preview.png")
        yield "kept", f"{n}-preview.png", f"{n}.png"


@case
def marked_in_colour_alone(out: Path, source: Source, rng: Random) -> Rules:
    """A page, and a smaller JPEG or WebP in which one short word has a pale highlight (even n), or
    has turned from grey to a red that is as dark.

    Right: neither is redundant.
    """
    for n in range(6):
        sheets = [page(rng)] * 2
        for at, name in enumerate((f"{n}.png", f"{n}-sent.{('jpg', 'jpg', 'webp')[n % 3]}")):
            sheet = sheets[at].copy()
            draw = ImageDraw.Draw(sheet)
            if at and n % 2 == 0:
                draw.rectangle((98, 1000, 130, 1022), fill=(255, 255, 215))
            ink = (170, 55, 55) if at and n % 2 else (90, 90, 90)
            draw.text((100, 1000), "due", ink, font(16, "DejaVuSans.ttf"))
            scaled(sheet, 1 - 0.3 * at).save(out / name, quality=80)
        yield "needed", f"{n}.png", name


@case
def meteor_in_the_small_one(out: Path, source: Source, rng: Random) -> Rules:
    """Two untagged frames of the night sky. The one with a faint meteor survives only as a smaller
    JPEG or WebP.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 4)):
        sky = photo.point(lambda level: level // 5)
        for x, y in rng.uniform(0, 1, (150, 2)) * sky.size:
            ImageDraw.Draw(sky).ellipse((x, y, x + 1, y + 1), fill=(200, 200, 220))
        grain(sky, rng).save(out / f"{n}.jpg", quality=92)
        trail = Image.new("RGB", sky.size)
        ImageDraw.Draw(trail).line((80, 50, 150, 85), fill=(16, 18, 16))
        name = f"{n}-meteor.{('jpg', 'webp')[n % 2]}"
        scaled(grain(ImageChops.add(sky, trail), rng), 0.7).save(out / name, quality=88)
        yield "needed", f"{n}.jpg", name


@case
def fringes_removed(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's file with coloured fringes (even n) or blotches, and an export without them.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 4)):
        grey, blue, red = photo.convert("YCbCr").split()
        if n % 2:
            blotches = to_image(rng.normal(128, 6, (photo.height // 6, photo.width // 6)))
            flaw = blotches.resize(photo.size, Image.BICUBIC)
        else:
            flaw = ImageChops.subtract(grey, ImageChops.offset(grey, 2, 0), 4, 128)
        flawed = Image.merge("YCbCr", (grey, ImageChops.add(blue, flaw, 1, -128), red))
        shoot(out / f"IMG_{n}.jpg", flawed.convert("RGB"), n)
        scaled(photo, 0.8).save(out / f"{n}-export.jpg", quality=92)
        yield "needed", f"IMG_{n}.jpg", f"{n}-export.jpg"


@case
def master_beside_its_export(out: Path, source: Source, rng: Random) -> Rules:
    """A painter's lossless file, and a JPEG or WebP of quality 100 that was exported from it, and
    later got a title.

    Right: the lossless file is not redundant.
    """
    title = xmp('xmlns:dc="http://purl.org/dc/elements/1.1/" dc:title="Harbour"')
    for n, photo in enumerate(photos(source, 4)):
        master, name = scaled(photo, 0.9), f"{n}.{('jpg', 'webp')[n % 2]}"
        master.save(out / f"{n}-master.{('png', 'tif')[n // 2]}")
        if n % 2:
            master.save(out / name, quality=100, xmp=title.encode())
        else:
            (out / name).write_bytes(with_xmp(encoded(master, quality=100, subsampling=0), title))
        date(out / name, 0)
        yield "kept", name, f"{n}-master.{('png', 'tif')[n // 2]}"
