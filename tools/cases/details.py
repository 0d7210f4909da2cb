"""Files that look like lesser copies at a glance, but show something of their own."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from kit import Random, Rules, camera_exif, case, font, grain, page, scaled, shoot, to_image
from photographs import Source, photos
from PIL import Image, ImageDraw, ImageFilter, ImageOps


@case
def retouched_export(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's file, and a smaller export in which red eyes were fixed (even n), or a small thing
    was cloned away.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 8)):
        x, y = (rng.uniform(0.3, 0.7, 2) * photo.size).astype(int)
        r = max(photo.size) // 110
        eyes = [(x + k * r, y, x + (k + 2) * r, y + 2 * r) for k in (0, 7)]
        flawed = photo.copy()
        for eye in eyes:
            ImageDraw.Draw(flawed).ellipse(eye, fill=(200, 30, 40))
        fixed = shoot(out / f"IMG_{n}.jpg", flawed, n)
        for left, top, right, bottom in eyes:
            if n % 2:
                fixed.paste(
                    fixed.crop((left, top + 3 * r, right + 1, bottom + 3 * r + 1)), (left, top)
                )
            else:
                ImageDraw.Draw(fixed).ellipse((left, top, right, bottom), fill=(35, 30, 40))
        scaled(fixed, 0.7).save(out / f"{n}-export.jpg", quality=88)
        yield "needed", f"IMG_{n}.jpg", f"{n}-export.jpg"


@case
def gently_developed(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's file, and a smaller export with a warmer white balance, a vignette, lifted shadows
    or a blurred background.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 8)):
        pixels = shoot(out / f"IMG_{n}.jpg", photo, n)
        values = np.asarray(pixels, float)
        rim = np.asarray(Image.radial_gradient("L").resize(photo.size), float)[..., None] / 255
        soft = np.asarray(pixels.filter(ImageFilter.GaussianBlur(photo.width / 150)), float)
        edits = [
            values * (1.05, 1, 0.93),
            values * (1 - 0.25 * rim**2),
            values + 22 * (1 - values / 255) ** 4,
            values + (soft - values) * np.clip(4 * rim - 1.6, 0, 1),
        ]
        scaled(to_image(edits[n % 4]), 0.7).save(out / f"{n}-export.jpg", quality=88)
        yield "needed", f"IMG_{n}.jpg", f"{n}-export.jpg"


@case
def scan_put_right(out: Path, source: Source, rng: Random) -> Rules:
    """A scan of a slide that lay upside down (even n) or back to front, and a smaller copy that
    someone has put right.

    Right: neither is redundant. Shrinking and re-encoding do not make one from the other.
    """
    for n, photo in enumerate(photos(source, 4)):
        photo.transpose(Image.FLIP_LEFT_RIGHT if n % 2 else Image.ROTATE_180).save(
            out / f"scan-{n}.png"
        )
        scaled(photo, 0.7).save(out / f"slide-{n}.jpg", quality=88)
        yield "needed", f"scan-{n}.png", f"slide-{n}.jpg"


@case
def form_filled_in(out: Path, source: Source, rng: Random) -> Rules:
    """A form as a PNG, and a smaller JPEG of it that has a tick, a pencilled signature, a line in
    pale highlighter, or another digit in the sum.

    Right: neither is redundant.
    """
    for n in range(8):
        blank = page(rng)
        draw = ImageDraw.Draw(blank)
        draw.rectangle((60, 980, 80, 1000), outline="black", width=2)
        draw.line((450, 1120, 820, 1120), "black", 2)
        filled = blank.copy()
        plain = font(20, "DejaVuSans.ttf")
        draw.text((100, 980), "Total: 1,630.00", "black", plain)
        draw = ImageDraw.Draw(filled, "RGBA")
        draw.text((100, 980), f"Total: 1,{8 if n % 4 == 3 else 6}30.00", "black", plain)
        if n % 4 == 0:
            draw.line((64, 990, 69, 996, 77, 983), "black", 2)
        elif n % 4 == 1:
            stroke = [(470 + 9 * k, int(rng.integers(1085, 1118))) for k in range(22)]
            draw.line(stroke, (170, 170, 175), 1)
        elif n % 4 == 2:
            draw.rectangle((58, 300, 260, 324), fill=(255, 240, 0, 60))
        blank.save(out / f"form-{n}.png")
        scaled(filled, 0.75).save(out / f"sent-{n}.jpg", quality=85)
        yield "needed", f"form-{n}.png", f"sent-{n}.jpg"


@case
def faxes_with_one_cover(out: Path, source: Source, rng: Random) -> Rules:
    """TIFF files of three pages, of which only the last differs (even n), and a larger PNG of such
    a file's first page.

    Right: the two documents stay apart, and the single page is not kept in place of a document.
    """
    for n in range(4):
        cover, second, third, other = (page(rng).convert("L") for _ in range(4))
        options = {"save_all": True, "compression": "tiff_lzw"}
        shrunk = [scaled(sheet, 0.8) for sheet in (cover, second, third, other)]
        shrunk[0].save(out / f"{n}-a.tif", append_images=shrunk[1:3], **options)
        if n % 2:
            cover.save(out / f"{n}-cover.png")
            yield "not-after", f"{n}-a.tif", f"{n}-cover.png"
        else:
            shrunk[0].save(out / f"{n}-b.tif", append_images=shrunk[1::2], **options)
            yield "apart", f"{n}-a.tif", f"{n}-b.tif"


@case
def animation_reworked(out: Path, source: Source, rng: Random) -> Rules:
    """An animation of twelve frames, and a smaller one with a word on one frame in the middle (even
    n), or played at a third of the speed.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 4)):
        kind = "gif" if n < 2 else "webp"
        wide = ImageOps.fit(photo, (320, 180))
        frames = [wide.crop((6 * k, 0, 6 * k + 240, 180)) for k in range(12)]
        small = [scaled(frame, 0.75) for frame in frames]
        if n % 2 == 0:
            ImageDraw.Draw(small[7]).text(
                (20, 100), "oops", "white", font(22), stroke_width=1, stroke_fill="black"
            )
        for name, (first, *later), time in (("a", frames, 80), ("b", small, 240 if n % 2 else 80)):
            first.save(
                out / f"{n}-{name}.{kind}", save_all=True, append_images=later, duration=time
            )
        yield "needed", f"{n}-a.{kind}", f"{n}-b.{kind}"


@case
def mask_refined(out: Path, source: Source, rng: Random) -> Rules:
    """A product on a white ground, as a large opaque file and as a small cut-out (even n); or two
    cut-outs of one size, in one of which a white part was erased too.

    Right: neither is redundant, although they look the same on white.
    """
    for n, photo in enumerate(photos(source, 4)):
        mask = Image.new("L", (400, 400))
        ImageDraw.Draw(mask).ellipse((30, 30, 370, 370), fill=255)
        flat = Image.composite(
            ImageOps.fit(photo, mask.size), Image.new("RGB", mask.size, "white"), mask
        )
        ImageDraw.Draw(flat).ellipse((170, 70, 230, 130), fill="white")
        cut = flat.copy()
        cut.putalpha(mask)
        if n % 2:
            cut.save(out / f"{n}-a.png")
            ImageDraw.Draw(cut).ellipse((170, 70, 230, 130), fill=(255, 255, 255, 0))
        else:
            flat.save(out / f"{n}-a.png")
            cut = scaled(cut, 0.6)
        cut.save(out / f"{n}-b.png")
        yield "needed", f"{n}-a.png", f"{n}-b.png"


@case
def burst_within_a_second(out: Path, source: Source, rng: Random) -> Rules:
    """Two frames from a tripod, each with its own noise. Their EXIF differs only in the fraction of
    the second (even n), or the focus moved from the top of the picture to the bottom.

    Right: no group.
    """
    for n, photo in enumerate(photos(source, 6)):
        soft = photo.filter(ImageFilter.GaussianBlur(photo.width / 300))
        depth = Image.linear_gradient("L").resize(photo.size)
        for k, mask in enumerate((depth, ImageOps.flip(depth))):
            frame = Image.composite(soft, photo, mask) if n % 2 else photo
            exif = camera_exif(n, None if n % 2 else {0x9291: f"{120 + 100 * k}"})
            grain(frame, rng).save(out / f"{n}-{k}.jpg", quality=93, exif=exif)
        yield "apart", f"{n}-0.jpg", f"{n}-1.jpg"


@case
def only_colour_copy_is_small(out: Path, source: Source, rng: Random) -> Rules:
    """A large export in black and white (even n) or cut to a square, and a small copy of the whole
    picture in colour, which is all that is left of the original.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 6)):
        side = min(photo.size) * 9 // 10
        large = photo.crop((0, 0, side, side)) if n % 2 else ImageOps.grayscale(photo)
        large.save(out / f"{n}-large.jpg", quality=95, exif=camera_exif(n, place=True))
        scaled(photo, 0.5).save(out / f"{n}-small.jpg", quality=75)
        yield "needed", f"{n}-large.jpg", f"{n}-small.jpg"


@case
def original_cut_short(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's JPEG or a PNG that lost its last tenth, and a whole copy of half the size.

    Right: the whole copy does not come second, and neither is redundant: one has the bottom of the
    picture, and the other the detail.
    """
    for n, photo in enumerate(photos(source, 6)):
        a, b = f"{n}-small.jpg", f"IMG_{n}.{'png' if n % 2 else 'jpg'}"
        small = scaled(shoot(out / b, photo, n), 0.5)
        small.save(out / a, quality=85)
        whole = (out / b).read_bytes()
        (out / b).write_bytes(whole[: len(whole) * 9 // 10])
        yield "not-after", a, b
        yield "needed", a, b


@case
def measurements_in_low_bits(out: Path, source: Source, rng: Random) -> Rules:
    """Two 16-bit height maps of one place, in the second of which a patch has sunk by less than an
    8-bit picture can show.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 4)):
        heights = np.asarray(photo.convert("L"), np.uint16) * 256 + 180
        Image.fromarray(heights).save(out / f"{n}-before.png")
        heights[60:140, 80:190] -= 100
        Image.fromarray(heights).save(out / f"{n}-after.png")
        yield "needed", f"{n}-before.png", f"{n}-after.png"
