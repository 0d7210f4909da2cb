"""Files with equal or lesser pixels, that know something which the better file does not."""

from __future__ import annotations

import io
import json
import struct
import zipfile
from pathlib import Path

from kit import (
    Random,
    Rules,
    camera_exif,
    case,
    date,
    encoded,
    scaled,
    shoot,
    with_segment,
    with_xmp,
    words,
    xmp,
)
from photographs import Source, photos
from PIL import Image, PngImagePlugin

NAMESPACES = (
    'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/" '
    'xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" '
    'xmlns:mwg-rs="http://www.metadataworkinggroup.com/schemas/regions/"'
)


def keywords(*names: str) -> str:
    items = "".join(f"<rdf:li>{name}</rdf:li>" for name in names)
    return xmp(NAMESPACES, f"<dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject>")


def face(name: str) -> str:
    region = f'<rdf:li><rdf:Description mwg-rs:Name="{name}" mwg-rs:Type="Face"/></rdf:li>'
    regions = f"<mwg-rs:RegionList><rdf:Bag>{region}</rdf:Bag></mwg-rs:RegionList>"
    return xmp(NAMESPACES, f'<mwg-rs:Regions rdf:parseType="Resource">{regions}</mwg-rs:Regions>')


def with_iptc_caption(jpeg: bytes, caption: str) -> bytes:
    record = (
        b"\x1c\2\0\0\2\0\4" + b"\x1c\2\x78" + struct.pack(">H", len(caption)) + caption.encode()
    )
    resource = b"8BIM\4\4\0\0" + struct.pack(">I", len(record)) + record + bytes(len(record) % 2)
    return with_segment(jpeg, 0xED, b"Photoshop 3.0\0" + resource)


@case
def tagged_later(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's file as it was imported, and the same with keywords that were added later.

    Right: the tagged file holds all that the other does, which is redundant.
    """
    for n, photo in enumerate(photos(source, 4)):
        a, b = f"IMG_{n}-tagged.jpg", f"IMG_{n}.jpg"
        shoot(out / b, photo, n)
        (out / a).write_bytes(with_xmp((out / b).read_bytes(), keywords("Anna", "harbour")))
        date(out / a, 30)
        yield "redundant", a, b


@case
def tagged_twice(out: Path, source: Source, rng: Random) -> Rules:
    """One camera file on two computers, where each got other keywords, another name on a face, or
    another IPTC caption.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 6)):
        data = encoded(photo, quality=93, exif=camera_exif(n))
        for side, name in (("a", "Anna"), ("b", "Bert")):
            versions = [
                with_xmp(data, keywords("family", name)),
                with_xmp(data, face(name)),
                with_iptc_caption(data, f"{name} at the harbour"),
            ]
            (out / f"{n}-{side}.jpg").write_bytes(versions[n % 3])
        yield "needed", f"{n}-a.jpg", f"{n}-b.jpg"


@case
def small_one_corrected(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's file, and a small export with the same EXIF that later got a place, a corrected
    date, five stars, an artist, or a comment from Windows.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 5)):
        photo.save(out / f"IMG_{n}.jpg", quality=93, exif=camera_exif(n))
        exif = Image.Exif()
        exif[0x010F], exif[0x0110] = "Example", "Model 1"
        taken = f"2021:06:01 12:00:{n:02}"
        exif[0x8769] = {0x9003: "1987:08:15 12:00:00" if n == 1 else taken, 0x9004: taken}
        exif.update(
            [
                {0x8825: {1: "N", 2: (48.0, 8.0, 14.0), 3: "E", 4: (11.0, 34.0, 31.0)}},
                {},
                {0x4746: 5},
                {0x013B: "Anna Example"},
                {0x9C9C: "the last day at the old house\0".encode("utf-16-le")},
            ][n]
        )
        scaled(photo, 0.6).save(out / f"{n}-small.jpg", quality=85, exif=exif.tobytes())
        yield "needed", f"IMG_{n}.jpg", f"{n}-small.jpg"


@case
def text_outside_exif(out: Path, source: Source, rng: Random) -> Rules:
    """A large file without metadata, and a small one with words in it: a PNG's description, the
    prompt that generated it, a JPEG's comment, or XMP keywords in a WebP.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 8)):
        a, b = f"{n}-large.png", f"{n}-small.{('png', 'png', 'jpg', 'webp')[n % 4]}"
        photo.save(out / a)
        small, text = scaled(photo, 0.6), words(rng, 9)
        if n % 4 < 2:
            chunks = PngImagePlugin.PngInfo()
            chunks.add_text(("Description", "parameters")[n % 4], text, zip=n >= 4)
            small.save(out / b, pnginfo=chunks)
        elif n % 4 == 2:
            (out / b).write_bytes(with_segment(encoded(small, quality=85), 0xFE, text.encode()))
        else:
            small.save(out / b, quality=85, xmp=keywords(*text.split()).encode())
        yield "needed", a, b


@case
def developed_twice(out: Path, source: Source, rng: Random) -> Rules:
    """Equal bytes in two folders, each with a sidecar of the same name and length that holds other
    edits: darktable's or Lightroom's XMP, RawTherapee's PP3, or Apple's AAE.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 4)):
        for folder, stops in (("laptop", "+0.50"), ("desktop", "-1.25")):
            shoot(out / folder / f"IMG_{n}.JPG", photo, n)
            settings = xmp(f'{NAMESPACES} crs:Exposure2012="{stops}"')
            suffix, text = [
                ("JPG.xmp", settings),
                ("xmp", settings),
                ("JPG.pp3", f"[Exposure]\nCompensation={stops}\n"),
                (
                    "AAE",
                    f"<plist><dict><key>adjustmentData</key><real>{stops}</real></dict></plist>",
                ),
            ][n]
            (out / folder / f"IMG_{n}.{suffix}").write_text(text)
        yield "needed", f"laptop/IMG_{n}.JPG", f"desktop/IMG_{n}.JPG"


@case
def takeout_storage_saver(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's files, and smaller ones from Google Takeout, whose JSON has a description. Takeout
    names that in several ways: it cuts long names short, and moves a number to the end.

    Right: neither is redundant.
    """
    long = "Screenshot_2021-06-01-12-00-04-123_com.example.gallery"
    names = [
        ("IMG_0.jpg", "IMG_0.jpg.json"),
        ("IMG_1.jpg", "IMG_1.jpg.supplemental-metadata.json"),
        ("IMG_2(1).jpg", "IMG_2.jpg(1).json"),
        ("PXL_20210601_120003123.jpg", "PXL_20210601_120003123.jpg.supplemental-metada.json"),
        (f"{long[:47]}.jpg", f"{long[:46]}.json"),
    ]
    (out / "Takeout").mkdir()
    for n, photo in enumerate(photos(source, len(names))):
        name, sidecar = names[n]
        pixels = shoot(out / f"camera/{n}.jpg", photo, n)
        scaled(pixels, 0.7).save(out / "Takeout" / name, quality=85)
        (out / "Takeout" / sidecar).write_text(
            json.dumps({"title": name, "description": words(rng, 6)})
        )
        yield "needed", f"camera/{n}.jpg", f"Takeout/{name}"


@case
def small_one_has_company(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's file, and a small copy elsewhere that has a file of its name beside it: a voice
    memo, a Live Photo's video, a caption, or a map's world file.

    Right: neither is redundant.
    """
    companions = {
        "WAV": b"RIFF\x24\x10\0\0WAVEfmt " + rng.bytes(4120),
        "mp4": b"\0\0\0\x18ftypmp42\0\0\0\0isommp42" + rng.bytes(9000),
        "txt": words(rng, 12).encode(),
        "jgw": b"0.5\n0\n0\n-0.5\n691200\n4576000\n",
    }
    (out / "project").mkdir()
    for n, (photo, suffix) in enumerate(zip(photos(source, 4), companions, strict=True)):
        pixels = shoot(out / f"camera/IMG_{n}.jpg", photo, n)
        scaled(pixels, 0.6).save(out / f"project/{n}.jpg", quality=85)
        (out / f"project/{n}.{suffix}").write_bytes(companions[suffix])
        yield "needed", f"camera/IMG_{n}.jpg", f"project/{n}.jpg"


@case
def small_one_carries_more(out: Path, source: Source, rng: Random) -> Rules:
    """A camera's file, and a small copy with something after its picture that no tag announces:
    Samsung's motion video, a ZIP archive, or a depth map.

    Right: neither is redundant.
    """
    for n, photo in enumerate(photos(source, 6)):
        small = scaled(shoot(out / f"IMG_{n}.jpg", photo, n), 0.6)
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as files:
            files.writestr(zipfile.ZipInfo("letter.txt"), words(rng, 300))
        trailers = [
            b"MotionPhoto_Data\0\0\0\x18ftypmp42\0\0\0\0isommp42" + rng.bytes(30000) + b"SEFT",
            archive.getvalue(),
            encoded(Image.radial_gradient("L"), quality=90),
        ]
        (out / f"{n}-small.jpg").write_bytes(encoded(small, quality=85) + trailers[n % 3])
        yield "needed", f"IMG_{n}.jpg", f"{n}-small.jpg"
