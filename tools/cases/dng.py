"""Writes a small RAW file."""

from __future__ import annotations

import io
import struct
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

# TIFF's types of field.
BYTE, TEXT, SHORT, LONG, RATIO = 1, 2, 3, 4, 10
PACKING = {BYTE: "B", TEXT: "B", SHORT: "H", LONG: "I", RATIO: "i"}

# From XYZ to linear sRGB, in thousandths.
COLOUR_MATRIX = (3241, -1537, -499, -969, 1876, 42, 56, -204, 1057)

Fields = dict[int, tuple[int, Sequence[int]]]


def append(file: bytearray, chunk: bytes) -> int:
    """Returns where the chunk went."""
    offset = len(file)
    file.extend(chunk + bytes(len(chunk) % 2))
    return offset


def append_directory(file: bytearray, fields: Fields) -> int:
    rows = b""
    for tag, (kind, values) in sorted(fields.items()):
        body = struct.pack(f"<{len(values)}{PACKING[kind]}", *values)
        rows += struct.pack("<HHI", tag, kind, len(values) // 2 if kind == RATIO else len(values))
        rows += body.ljust(4, b"\0") if len(body) <= 4 else struct.pack("<I", append(file, body))
    return append(file, struct.pack("<H", len(fields)) + rows + bytes(4))


def bayer_mosaic(photo: Image.Image) -> bytes:
    light = (np.asarray(photo, float) / 255) ** 2.2 * 65535
    mosaic = light[..., 1].copy()
    mosaic[0::2, 0::2] = light[0::2, 0::2, 0]
    mosaic[1::2, 1::2] = light[1::2, 1::2, 2]
    return bytes(mosaic.astype("<u2").tobytes())


def write_dng(path: Path, photo: Image.Image) -> None:
    """A JPEG preview in the first directory, and a Bayer mosaic below it."""
    photo = photo.crop((0, 0, photo.width // 2 * 2, photo.height // 2 * 2))
    mosaic = bayer_mosaic(photo)
    preview = io.BytesIO()
    photo.save(preview, "JPEG", quality=85)

    file = bytearray(b"II*\0\0\0\0\0")
    size: Fields = {
        256: (LONG, [photo.width]),
        257: (LONG, [photo.height]),
        278: (LONG, [photo.height]),
    }
    sensor: Fields = {
        254: (LONG, [0]),
        258: (SHORT, [16]),
        259: (SHORT, [1]),
        262: (SHORT, [32803]),
        273: (LONG, [append(file, mosaic)]),
        277: (SHORT, [1]),
        279: (LONG, [len(mosaic)]),
        33421: (SHORT, [2, 2]),
        33422: (BYTE, [0, 1, 1, 2]),
    }
    below = append_directory(file, size | sensor)
    first: Fields = {
        254: (LONG, [1]),
        258: (SHORT, [8, 8, 8]),
        259: (SHORT, [7]),
        262: (SHORT, [6]),
        271: (TEXT, b"Example\0"),
        272: (TEXT, b"Model 1\0"),
        273: (LONG, [append(file, preview.getvalue())]),
        277: (SHORT, [3]),
        279: (LONG, [preview.tell()]),
        330: (LONG, [below]),
        50706: (BYTE, [1, 4, 0, 0]),
        50721: (RATIO, [part for entry in COLOUR_MATRIX for part in (entry, 1000)]),
    }
    file[4:8] = struct.pack("<I", append_directory(file, size | first))
    path.write_bytes(file)
