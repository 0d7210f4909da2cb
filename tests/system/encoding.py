"""Writes a picture in each format, through Pillow, the codecs' own tools, or byte by byte."""

import io
import re
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

import numpy
from PIL import Image, ImageCms

ORIENTATION_TAG = 274
# What stores an upright picture so that each EXIF orientation shows it upright again.
STORING = {
    2: Image.FLIP_LEFT_RIGHT,
    3: Image.ROTATE_180,
    4: Image.FLIP_TOP_BOTTOM,
    5: Image.TRANSPOSE,
    6: Image.ROTATE_90,
    7: Image.TRANSVERSE,
    8: Image.ROTATE_270,
}
# The same as quarter turns anticlockwise, and then a mirroring: 0 is top to bottom.
TURNS = {2: (0, [1]), 3: (2, []), 4: (0, [0]), 5: (1, [0]), 6: (3, []), 7: (3, [0]), 8: (1, [])}
HEIC = ["heif-enc", "--quality", "80", "-p", "preset=ultrafast"]
AVIF = ["heif-enc", "--quality", "80", "-p", "speed=9"]
# The curves of high dynamic range, as ITU-T H.273 numbers them.
PQ, HLG = 16, 18


def encoded(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def save(image, path, orientation=1, profile=None, flags=()):
    """Saves `image` so that it shows as it is, in the format that the suffix names."""
    options = {"icc_profile": profile} if profile else {}
    if orientation != 1:
        image = image.transpose(STORING[orientation])
        options["exif"] = Image.Exif()
        options["exif"][ORIENTATION_TAG] = orientation

    if path.suffix == ".dng":
        path.write_bytes(dng(image, orientation))
    elif path.suffix in (".heic", ".avif", ".jxl"):
        with tempfile.TemporaryDirectory() as scratch:
            # These tools take EXIF only from a JPEG.
            source = Path(scratch, "source.png" if orientation == 1 else "source.jpg")
            image.save(source, quality=95, **options)
            convert(source, path, flags)
        # Later versions of heif-enc add these themselves.
        file = path.read_bytes()
        if path.suffix != ".jxl" and orientation != 1 and not re.search(b"irot|imir", file):
            path.write_bytes(with_properties(file, turns(orientation)))
    else:
        image.save(path, **options, **({"quality": 90} if path.suffix != ".tif" else {}))
    return path


def convert(source, path, flags=()):
    command = {
        ".heic": [*HEIC, *flags, source, "-o", path],
        ".avif": [*AVIF, *flags, source, "-o", path],
        ".jxl": ["cjxl", "--effort=3", *flags, source, path],
    }[path.suffix]
    subprocess.run(command, check=True, capture_output=True)


def box(kind, content):
    return struct.pack(">I", 8 + len(content)) + kind + content


def turns(orientation):
    """The boxes that turn a HEIC or AVIF, which a phone writes beside the EXIF tag."""
    quarters, mirror = TURNS.get(orientation, (0, []))
    return [box(b"irot", bytes([quarters])), *(box(b"imir", bytes([axis])) for axis in mirror)]


def with_properties(file, boxes):
    properties, count, offset = box_content(file, b"ipco"), 0, 0
    while offset < len(properties):
        offset += int.from_bytes(properties[offset : offset + 4])
        count += 1

    # Every item gets them, as essential properties.
    added = bytes(0x81 + count + n for n in range(len(boxes)))
    old = box_content(file, b"ipma")
    links, offset = old[:8], 8
    while offset < len(old):
        end = offset + 3 + old[offset + 2]
        links += old[offset : offset + 2] + bytes([old[offset + 2] + len(added)])
        links += old[offset + 3 : end] + added
        offset = end

    # The longer description goes at the end, so that the offsets of the pixels stay right.
    turned = box(b"ipco", properties + b"".join(boxes)) + box(b"ipma", links)
    unturned = box(b"iprp", box_content(file, b"iprp"))
    meta = box_content(file, b"meta").replace(unturned, box(b"iprp", turned))
    return file.replace(b"meta", b"free", 1) + box(b"meta", meta)


def full_box(kind, content, version=0):
    return box(kind, bytes([version, 0, 0, 0]) + content)


def box_content(file, kind):
    start = file.index(kind)
    return file[start + 4 : start - 4 + int.from_bytes(file[start - 4 : start])]


def phone_heic(tiles, columns, references=(), size=None, orientation=1, is_overlay=False):
    """Joins HEIC files of one size into a grid, which is item 1. As on an iPhone, item 2 is a
    recipe for high dynamic range, 3 a gain map and 4 EXIF. A reference is a kind and its items."""
    width, height = struct.unpack(">II", box_content(tiles[0], b"ispe")[4:])
    rows = -(-len(tiles) // columns)
    size = size or (columns * width, rows * height)
    pixels = [box_content(tile, b"mdat") for tile in tiles]
    corners = [
        struct.pack(">2H", n % columns * width, n // columns * height) for n in range(len(tiles))
    ]
    items = [
        (b"iovl", bytes(10) + struct.pack(">2H", *size) + b"".join(corners))
        if is_overlay
        else (b"grid", struct.pack(">4B2H", 0, 0, rows - 1, columns - 1, *size)),
        (b"tmap", bytes(62)),
        (b"hvc1", pixels[0]),
        (b"Exif", bytes(4) + b"II*\0\x08\0\0\0" + tiff_directory({})),
        *((b"hvc1", data) for data in pixels),
    ]
    tile_items = range(5, len(items) + 1)
    properties = [
        full_box(b"ispe", struct.pack(">II", *size)),
        full_box(b"ispe", struct.pack(">II", width, height)),
        box(b"hvcC", box_content(tiles[0], b"hvcC")),
        full_box(b"auxC", b"urn:com:apple:photo:2020:aux:hdrgainmap\0"),
        *turns(orientation),
    ]
    links = {1: [1, *range(5, len(properties) + 1)], 2: [1], 3: [2, 3, 4]} | dict.fromkeys(
        tile_items, [2, 3]
    )

    start = box(b"ftyp", b"heic\0\0\0\0mif1heictmap")
    offset, places, kinds = len(start) + 8, b"", b""
    for item, (kind, data) in enumerate(items, 1):
        places += struct.pack(">3H2I", item, 0, 1, offset, len(data))
        kinds += full_box(b"infe", struct.pack(">2H4sx", item, 0, kind), version=2)
        offset += len(data)
    linked = b"".join(
        struct.pack(">HB", item, len(own)) + bytes(own) for item, own in links.items()
    )
    referred = b"".join(
        box(kind, struct.pack(f">{2 + len(targets)}H", item, len(targets), *targets))
        for kind, item, *targets in [(b"dimg", 1, *tile_items), (b"dimg", 2, 1, 3), *references]
    )
    meta = [
        full_box(b"hdlr", bytes(4) + b"pict" + bytes(13)),
        full_box(b"pitm", b"\0\1"),
        full_box(b"iinf", struct.pack(">H", len(items)) + kinds),
        full_box(b"iref", referred),
        box(
            b"iprp",
            box(b"ipco", b"".join(properties))
            + full_box(b"ipma", struct.pack(">I", len(links)) + linked),
        ),
        full_box(b"iloc", struct.pack(">2BH", 0x44, 0, len(items)) + places),
    ]
    content = b"".join(data for _, data in items)
    return start + box(b"mdat", content) + full_box(b"meta", b"".join(meta))


def display_p3():
    """An ICC profile: sRGB's, with wider primaries."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, primary in {
        b"rXYZ": (0.5151, 0.2412, -0.0011),
        b"gXYZ": (0.2920, 0.6922, 0.0419),
        b"bXYZ": (0.1571, 0.0666, 0.7841),
    }.items():
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(65536 * part) for part in primary))
    return bytes(profile)


def light_of(image):
    """The light of each sample of an sRGB picture, where 1 is white."""
    value = numpy.asarray(image) / 255
    return numpy.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def high_dynamic_range(image, transfer):
    """The values that show `image` in BT.2100's colours, with its white at 203 candelas."""
    to_wide = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]]
    candelas = 203 * light_of(image) @ numpy.transpose(to_wide)
    if transfer == PQ:
        root = (candelas / 10000) ** (2610 / 16384)
        value = ((3424 + 2413 * 32 * root) / (4096 + 2392 * 32 * root)) ** (2523 / 32)
    else:
        luminance = (candelas / 1000 @ [0.2627, 0.678, 0.0593])[..., None] + 1e-9
        scene = candelas / 1000 * luminance ** (1 / 1.2 - 1)
        upper = 0.17883277 * numpy.log(numpy.maximum(12 * scene, 1) - 0.28466892) + 0.55991073
        value = numpy.where(scene <= 1 / 12, numpy.sqrt(3 * scene), upper)
    return Image.fromarray(numpy.uint8(255 * value + 0.5))


def tiff_directory(fields, following=0):
    """Fields are single longs, or up to four bytes with their type and count."""
    entries = [
        struct.pack("<HHII", tag, 4, 1, value)
        if isinstance(value, int)
        else struct.pack("<HHI4s", tag, *value)
        for tag, value in sorted(fields.items())
    ]
    return struct.pack("<H", len(entries)) + b"".join(entries) + struct.pack("<I", following)


def dng(image, orientation=1, has_preview=True, sensor_size=None):
    """A RAW file. With a preview its sensor is blank, which shows which of the two was read."""
    width, height = sensor_size or image.size
    preview = encoded(image, "JPEG", quality=90)
    pixels = image.load()
    sensor = (
        bytes(2 * width * height)
        if has_preview
        else b"".join(
            struct.pack("<H", pixels[x, y][x % 2 + y % 2] ** 2)
            for y in range(height)
            for x in range(width)
        )
    )

    def short(value):
        return (3, 1, struct.pack("<H", value))

    data = 1024
    both = {256: width, 257: height, 271: (2, 4, b"Cam\0"), 272: (2, 4, b"One\0"), 278: height}
    both |= {ORIENTATION_TAG: short(orientation), 50706: (1, 4, b"\1\4\0\0")}
    raw = both | {254: 0, 258: short(16), 259: short(1), 262: short(32803), 277: short(1)}
    raw |= {273: data, 279: len(sensor), 33421: (3, 2, b"\2\0\2\0"), 33422: (1, 4, b"\0\1\1\2")}
    small = both | {254: 1, 258: short(8), 259: short(7), 262: short(6), 277: short(3)}
    small |= {256: image.width, 257: image.height, 278: image.height}
    small |= {273: data + len(sensor), 279: len(preview), 330: data // 2}

    first = tiff_directory(small if has_preview else raw)
    head = (b"II*\0\x08\0\0\0" + first).ljust(data // 2, b"\0") + tiff_directory(raw)
    return head.ljust(data, b"\0") + sensor + (preview if has_preview else b"")


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(size, pixel_data, interlaced=False):
    """An RGB file around `pixel_data`, which is compressed already."""
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 8, 2, 0, 0, interlaced))
    return b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", pixel_data) + png_chunk(b"IEND", b"")


def huge_png(image, side, interlaced):
    """`image` enlarged to a square of `side`, which its height times 8 must divide."""
    steps = [(8, 8), (8, 8), (4, 8), (4, 4), (2, 4), (2, 2), (1, 2)] if interlaced else [(1, 1)]
    data = [b"\x78\x01"]
    for across, down in steps:
        rows = image.resize((side // across, image.height), Image.NEAREST).tobytes()
        length = 3 * side // across
        # Each row once, and then its repeats as no change from the row above.
        repeats = deflated((b"\2" + bytes(length)) * (side // image.height // down - 1))
        for start in range(0, len(rows), length):
            data += [deflated(b"\0" + rows[start : start + length]), repeats]
    # No Adler-32 follows the last block: working it out would take longer than the test.
    return png((side, side), b"".join(data) + b"\1\0\0\xff\xff", interlaced)


def deflated(data):
    compressor = zlib.compressobj(1, wbits=-15)
    return compressor.compress(data) + compressor.flush(zlib.Z_FULL_FLUSH)


def huge_jpeg(image, side):
    """`image` enlarged to a square of `side`, which its height times 16 must divide."""
    intervals = []
    for y in range(image.height):
        band = image.crop((0, y, image.width, y + 1)).resize((side, 16), Image.NEAREST)
        file = encoded(band, "JPEG")
        scan = file.index(b"\xff\xda")
        intervals += [file[scan + 14 : -2]] * (side // 16 // image.height)

    header = bytearray(file[:scan])
    struct.pack_into(">H", header, header.index(b"\xff\xc0") + 5, side)
    header += struct.pack(">2sHH", b"\xff\xdd", 4, side // 16) + file[scan : scan + 14]
    body = b"".join(data + bytes([0xFF, 0xD0 + n % 8]) for n, data in enumerate(intervals))
    return bytes(header) + body[:-2] + b"\xff\xd9"
