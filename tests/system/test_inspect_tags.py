"""What a file's tags say, and what another file lacks of them. ExifTool writes them."""

import calendar
import struct
import subprocess
import zlib

import pytest
from encoding import box, convert, dng, encoded, png_chunk
from inspecting import inspect, lacks, photo, tagged, tagged_many, write, written
from PIL import Image, ImageCms, PngImagePlugin

CAMERA = [
    "EXIF:Make=NIKON CORPORATION",
    "EXIF:Model=NIKON D90",
    "EXIF:DateTimeOriginal=2021:06:01 12:30:45",
    "EXIF:SubSecTimeOriginal=25",
    "EXIF:OffsetTimeOriginal=-05:30",
    "EXIF:ExposureTime=1/250",
    "EXIF:FNumber=5.6",
    "EXIF:ISO=400",
    "EXIF:ExposureCompensation=-2",
    "EXIF:ExposureMode#=2",
    "EXIF:GPSLatitude=33.8568",
    "EXIF:GPSLatitudeRef=S",
    "EXIF:GPSLongitude=151.2153",
    "EXIF:GPSLongitudeRef=E",
]
TAKEN = calendar.timegm((2021, 6, 1, 12, 30, 45))

# Ways to say one thing. Each must be missed when it is gone, and each must stand in for the others.
SYNONYMS = {
    "caption": [
        ["EXIF:ImageDescription=Héron  gris"],
        ["XMP-dc:Description=Héron gris "],
        ["IPTC:Caption-Abstract=Héron gris"],
        ["IPTC:CodedCharacterSet=UTF8", "IPTC:Caption-Abstract=Héron gris"],
        ["EXIF:XPSubject=Héron gris", "XMP-dc:Description=Héron gris"],
    ],
    "keywords": [
        ["XMP:Subject=lake", "XMP:Subject=鳥"],
        ["EXIF:XPKeywords=鳥;lake"],
        ["IPTC:CodedCharacterSet=UTF8", "IPTC:Keywords=鳥", "IPTC:Keywords=lake"],
    ],
    "title": [["XMP:Title=Dawn"], ["IPTC:ObjectName=Dawn"], ["EXIF:XPTitle=Dawn"]],
    "creator": [["EXIF:Artist=Ann"], ["XMP:Creator=Ann"], ["IPTC:By-line=Ann"]],
    "copyright": [["EXIF:Copyright=Ann"], ["XMP:Rights=Ann"], ["IPTC:CopyrightNotice=Ann"]],
    "comment": [["Comment=Où?"], ["EXIF:UserComment=Où?"], ["XMP:UserComment=Où?"]],
    "rating": [["XMP:Rating=4"], ["EXIF:Rating=4"]],
    "date": [
        ["EXIF:DateTimeOriginal=1965:07:04 10:00:00", "EXIF:OffsetTimeOriginal=+01:00"],
        ["XMP:DateCreated=1965:07:04 10:00:00+01:00"],
        ["IPTC:DateCreated=1965:07:04", "IPTC:TimeCreated=10:00:00+01:00"],
    ],
    "place": [CAMERA[-4:], ["XMP:GPSLatitude=-33.8568", "XMP:GPSLongitude=151.2153"]],
}


@pytest.fixture
def bare(tmp_path):
    return write(photo(size=(96, 64)), tmp_path / "bare.jpg")


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "heic", "avif", "jxl"])
def test_every_format_gives_its_tags(tmp_path, suffix):
    flags = ["--container=1"] if suffix == "jxl" else []
    plain = write(photo(size=(96, 64)), tmp_path / f"plain.{suffix}", flags)
    rich = tagged(plain, "rich", *CAMERA, "XMP:Rating=3", "XMP:Subject=heron")
    before, info = inspect(plain, rich)

    assert info["taken"] == [TAKEN, 250_000, -330]
    assert info["exposure"] == [4000, 560, 400, -200]
    assert info["place"] == [-338_568_000, 1_512_153_000]
    assert (info["camera"], info["rating"], info["damage"]) == ("NIKON D90", 3, "")
    assert "bracketed" in info["flags"]
    assert set(info["has"]) == {"date", "place", "rating", "camera", "exposure", "keywords"}
    assert info["digest"] == before["digest"]
    assert lacks(rich, plain) == set()


def test_gif_raw_and_blocks_in_png_text_give_their_tags(tmp_path):
    gif = write(photo(size=(96, 64)), tmp_path / "a.gif")
    assert lacks(gif, tagged(gif, "b", "XMP:Title=Dawn", "Comment=Cold")) == {"title", "comment"}

    png = write(photo(size=(96, 64)), tmp_path / "a.png")
    described = tagged(png, "b", "IPTC:Keywords=heron", "PNG:Description=Dawn")
    assert lacks(png, described) == {"keywords", "caption"}

    raw = tagged(written(tmp_path / "a.dng", dng(photo())), "b", "m", *CAMERA)
    assert inspect(raw)[0]["taken"][0] == TAKEN


@pytest.mark.parametrize("word", SYNONYMS)
def test_the_standards_are_one_language(bare, word):
    copies = tagged_many(bare, {str(n): tags for n, tags in enumerate(SYNONYMS[word])})
    assert [info["has"] for info in inspect(bare, *copies)[1:]] == [[word]] * len(copies)
    for kept in copies:
        assert [info["has"] for info in inspect(kept, *copies)] == [[]] * (1 + len(copies))


def test_whatever_a_person_entered_is_missed(bare):
    region = "XMP-mwg-rs:RegionInfo={RegionList=[{Name=%s,Area={X=0.2}},{Name=%s,Area={X=0.7}}]}"
    pairs = [
        (region % ("Ann", "Bob"), region % ("Bob", "Ann")),
        ("XMP:Label=Red", "XMP:Label=Blue"),
        ("XMP:Rating=-1", "XMP:Rating=1"),
        ("XMP:City=Oslo", "XMP:City=Rome"),
        ("XMP-iptcExt:Event=Wedding", "XMP-iptcExt:Event=Funeral"),
        ("XMP-acdsee:Notes=one", "XMP-acdsee:Notes=two"),
        ("XMP-crs:Exposure2012=1", "XMP-crs:Exposure2012=2"),
        ("XMP:DateCreated=1975", "XMP:DateCreated=1976"),
        ("IPTC:SpecialInstructions=one", "IPTC:SpecialInstructions=two"),
        ("EXIF:ImageHistory=one", "EXIF:ImageHistory=two"),
        ("EXIF:GPSAltitude=10", "EXIF:GPSAltitude=90"),
        ("Photoshop:URL=one", "Photoshop:URL=two"),
        ("Comment=Created with GIMP by Ann", "Comment=Created with GIMP 1987"),
    ]
    camera = tagged(bare, "camera", *CAMERA)
    copies = tagged_many(camera, {str(n): [tag] for n, tag in enumerate(sum(pairs, ()))})
    for pair, first, second in zip(pairs, copies[::2], copies[1::2], strict=True):
        assert lacks(camera, first) and lacks(camera, second) and lacks(first, second), pair
        assert lacks(first, camera) == set(), pair


def test_what_converters_add_is_not_missed(bare):
    camera = tagged(bare, "camera", *CAMERA)
    image = Image.open(camera)
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    resaved = write(image, bare.with_name("resaved.jpg"), dpi=(300, 300), icc_profile=srgb)
    additions = {
        "gd": ["Comment=CREATOR: gd-jpeg v1.0 (using IJG JPEG v62), quality = 82\n"],
        "turned": ["Orientation#=6", "ExifImageWidth=96", "EXIF:XResolution=72"],
        "thumbnail": [f"ThumbnailImage<={bare}"],
        "gimp": ["Software=GIMP 2.10", "ModifyDate=2024:01:01 00:00:00", "XMP:DocumentID=1"],
    }
    copies = [resaved, *tagged_many(resaved, additions)]
    for suffix in ("jpg", "png", "webp", "tif", "gif", "avif", "jxl"):
        copies.append(bare.with_name(f"vips.{suffix}"))
        subprocess.run(["vips", "copy", camera, copies[-1]], check=True)
    for suffix in ("heic", "avif", "jxl"):
        copies.append(bare.with_name(f"converted.{suffix}"))
        convert(camera, copies[-1])

    results = inspect(camera, *copies)[1:]
    found = {path.name: info["has"] for path, info in zip(copies, results, strict=True)}
    assert {name: words for name, words in found.items() if words} == {}


def test_signs_of_an_export(bare):
    camera = tagged(
        bare, "camera", *CAMERA, "Software=Ver.1.00", "ExifImageWidth=96", "ExifImageHeight=64"
    )
    edits = ["XMP:CreatorTool=darktable 4", "XMP:HistoryAction=saved", "ExifImageWidth=4000"]
    export = tagged(camera, "export", *edits, "EXIF:ModifyDate=2022:01:01 00:00:00")
    before, after = inspect(camera, export)
    signs = set(after["flags"]) - set(before["flags"])
    assert signs == {"editor", "history", "modified", "resized"}
    assert (before["software"], after["software"]) == ("Ver.1.00", "darktable 4")


def test_jpeg_xl_gives_packed_tags_and_those_of_the_jpeg_in_it(bare):
    source = tagged(bare, "source", "Comment=Cold", "IPTC:Keywords=heron", "XMP:Title=Dawn")
    convert(source, bare.with_name("a.jxl"))
    assert lacks(bare, bare.with_name("a.jxl")) == {"comment", "keywords", "title"}
    assert lacks(source, bare.with_name("a.jxl")) == set()

    # Brotli can store bytes as they are: a header with their number, and an empty last block.
    packet = subprocess.check_output(["exiftool", "-b", "-XMP", source])
    stored = ((len(packet) - 1) << 4 | 1 << 20).to_bytes(3, "little") + packet + b"\x03"
    boxed = write(photo(size=(96, 64)), bare.with_name("b.jxl"), ["--container=1"])
    packed = written(bare.with_name("c.jxl"), boxed.read_bytes() + box(b"brob", b"xml " + stored))
    assert lacks(boxed, packed) == {"title"}


def test_tags_that_cannot_be_understood_are_missed(bare):
    def with_segment(marker, content):
        data = bare.read_bytes()
        segment = struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content
        return written(bare.with_name("odd.jpg"), data[:2] + segment + data[2:])

    xmp = b"http://ns.adobe.com/xap/1.0/\0"
    entities = b'<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><x>&b;</x>'
    for content in (xmp + b"<x><unclosed>", xmp + entities, xmp + b"<a>" * 9000, b"Exif\0\0junk"):
        assert lacks(bare, with_segment(0xE1, content)) == {"other tags"}
    assert lacks(bare, with_segment(0xE7, b"a maker's own")) == {"extra data"}

    utf8_caption = struct.pack("<HHHI4sI", 1, 0x10E, 129, 4, "é!".encode(), 0)
    assert lacks(bare, with_segment(0xE1, b"Exif\0\0II*\0\x08\0\0\0" + utf8_caption)) == {"caption"}

    texts = PngImagePlugin.PngInfo()
    texts.add_itxt("parameters", "a heron at dawn", zip=True)
    prompted = write(Image.open(bare), bare.with_name("a.png"), pnginfo=texts)
    assert lacks(bare, prompted) == {"other tags"}

    data = encoded(Image.open(bare), "PNG")
    swelling = png_chunk(b"zTXt", b"Title\0\0" + zlib.compress(b"a" * 40_000_000))
    swollen = written(bare.with_name("b.png"), data[:-12] + swelling + data[-12:])
    assert lacks(bare, swollen) == {"other tags"}


def test_a_phone_names_its_live_photo(shared_data):
    live = shared_data / "formats/other/IMG_5195.HEIC"
    assert "Live Photo link" in lacks(shared_data / "formats/jpeg/testorig.jpg", live)
