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


def with_segment(jpeg, marker, content):
    data = jpeg.read_bytes()
    segment = struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content
    return written(jpeg.with_name("odd.jpg"), data[:2] + segment + data[2:])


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
        tuple(f"XMP:DateCreated=2021:06:01 12:30:45+0{hours}:00" for hours in (1, 2)),
        ("XMP-tiff:Model=Leica M3", "XMP-tiff:Model=Leica M6"),
        ("IPTC:SpecialInstructions=one", "IPTC:SpecialInstructions=two"),
        ("EXIF:ImageHistory=one", "EXIF:ImageHistory=two"),
        ("EXIF:GPSAltitude=10", "EXIF:GPSAltitude=90"),
        ("EXIF:FocalLength=50", "EXIF:FocalLength=85"),
        ("Photoshop:URL=one", "Photoshop:URL=two"),
        ("Comment=Created with GIMP by Ann", "Comment=Created with GIMP 1987"),
    ]
    camera = tagged(bare, "camera", *CAMERA)
    copies = tagged_many(camera, {str(n): [tag] for n, tag in enumerate(sum(pairs, ()))})
    for pair, first, second in zip(pairs, copies[::2], copies[1::2], strict=True):
        assert lacks(camera, first) and lacks(camera, second) and lacks(first, second), pair
        assert lacks(first, camera) == set(), pair


def test_the_first_moment_of_1970_is_a_date_too(bare):
    assert lacks(bare, tagged(bare, "scan", "XMP:DateCreated=1970"))


def test_a_turn_of_a_later_page_is_missed(tmp_path):
    pages = write(photo(1), tmp_path / "pages.tif", save_all=True, append_images=[photo(2)])
    turned, titled = tagged_many(pages, {"turned": ["IFD1:Orientation#=6"], "titled": ["Title=A"]})
    assert (lacks(titled, turned), lacks(titled, pages)) == ({"frames"}, set())


def test_more_values_cover_fewer(bare):
    def keywords(count):
        return [f"XMP:Subject=word {n}" for n in range(count)]

    few, more, many, many_again, edit, edits = tagged_many(
        bare,
        {
            "few": keywords(2),
            "more": [*keywords(12), "XMP:Label=Red"],
            "many": keywords(40),
            "many again": [*reversed(keywords(40)), "XMP:Title=Dawn"],
            "edit": ["XMP-crs:Exposure2012=1"],
            "edits": ["XMP-crs:Exposure2012=1", "XMP-crs:Contrast2012=9"],
        },
    )
    assert lacks(more, few) == lacks(many_again, many) == set()
    assert lacks(few, more) == lacks(more, many) == lacks(many, more) == {"keywords"}
    assert lacks(edits, edit) == {"edits"}

    # As when jpegtran keeps a phone's segments and drops its trailer.
    copy = with_segment(bare, 0xE5, b"a maker's own")
    original = written(bare.with_name("original.jpg"), copy.read_bytes() + b"and its trailer")
    assert (lacks(original, copy), lacks(copy, original)) == (set(), {"extra data"})


def test_an_offset_that_exiftool_makes_up_for_iptc_is_not_missed(bare):
    dated = tagged(bare, "dated", "EXIF:DateTimeOriginal=2021:06:01 12:30:45")
    copy = tagged(dated, "copy", "IPTC:DateCreated=2021:06:01", "IPTC:TimeCreated=12:30:45")
    assert lacks(dated, copy) == set()


def test_numbers_count_in_any_type_and_rounding(bare):
    def with_exif(name, time, subseconds, bias=-1):
        exif = Image.Exif()
        exif[0x8769] = {0x829A: time, 0x9204: bias, 0x9003: "2021:06:01", 0x9291: subseconds}
        return write(Image.open(bare), bare.with_name(name), exif=exif)

    double = with_exif("double.jpg", 1 / 20_000, "123")
    assert inspect(double)[0]["exposure"] == [50, 0, 0, -100]

    exact = with_exif("exact.jpg", 10 / 1234, "123")
    rounded = with_exif("rounded.jpg", 1 / 123, "12")
    assert (lacks(exact, rounded), lacks(rounded, exact)) == (set(), {"date"})
    assert lacks(exact, with_exif("another.jpg", 1 / 100, "13")) == {"exposure", "date"}


def test_what_imagemagick_repeats_is_not_missed(bare):
    """As version 6.9 writes it."""

    def png(name, texts, **options):
        chunks = PngImagePlugin.PngInfo()
        for keyword, text in texts.items():
            chunks.add_text(keyword, text)
        return write(Image.open(bare), bare.with_name(name), pnginfo=chunks, **options)

    camera = tagged(bare, "camera", *CAMERA, "IPTC:Keywords=a grey heron", "XMP:Title=Dawn")
    repeated = {"exif:Model": "NIKON D90", "exif:FNumber": "28/5", "exif:ExifOffset": "186"}
    repeated["exif:UserComment"] = "65, 83, 67, 73, 73, 0, 0, 0, 32, 32"
    thumbnail = png("a.png", repeated | {"Thumb::Size": "9B", "tiff:endian": "lsb"})
    assert (lacks(camera, thumbnail), lacks(bare, thumbnail)) == (set(), {"camera", "exposure"})

    exif = Image.open(camera).info["exif"]
    signed = png("b.png", {"unknown": "1", "exif:Artist": "Ann"}, exif=exif)
    assert lacks(camera, signed) == {"creator"}

    webp = write(Image.open(bare), bare.with_name("a.webp"))
    webp = tagged(webp, "b", "XMP:Title=Dawn")
    assert lacks(bare, written(webp, webp.read_bytes().replace(b"XMP ", b"XMP\0"))) == {"title"}

    records = b"\x1c\x02\x19\0\x0ca grey heron"
    gif = encoded(Image.open(bare), "GIF")
    gif = gif[:-1] + b"!\xff\x0bMGKIPTC0000" + bytes([len(records)]) + records + b"\0;"
    assert lacks(bare, written(bare.with_name("a.gif"), gif)) == {"keywords"}

    resources = b"8BIM\x04\x04\0\0" + struct.pack(">I", len(records)) + records + b"\0"
    fields = {0x8649: resources, 0x83BB: records[:8]}
    tiff = write(Image.open(bare), bare.with_name("a.tif"), tiffinfo=fields)
    assert lacks(camera, tiff) == set()


def test_copies_of_real_photographs_add_nothing(shared_data, tmp_path):
    photographs = sorted((shared_data / "camera").glob("*.jpg"))
    assert photographs
    for photograph in photographs:
        part = tmp_path / "part.jpg"
        crop = ["jpegtran", "-copy", "all", "-crop", "96x64+0+0", "-outfile", part, photograph]
        subprocess.run(crop, check=True)
        image = Image.open(part)
        exif = image.getexif()
        # Pillow would give a TIFF the width and height that these tell.
        exif.pop(0x100, None)
        exif.pop(0x101, None)
        copies = [
            write(image, tmp_path / f"copy.{suffix}", exif=exif)
            for suffix in ("jpg", "png", "webp", "tif")
        ]
        for info in inspect(photograph, part, *copies):
            assert (info["has"], info["damage"]) == ([], ""), photograph


def test_what_converters_add_is_not_missed(bare):
    camera = tagged(bare, "camera", *CAMERA)
    image = Image.open(camera)
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    resaved = write(image, bare.with_name("resaved.jpg"), dpi=(300, 300), icc_profile=srgb)
    additions = {
        "gd": ["Comment=CREATOR: gd-jpeg v1.0 (using IJG JPEG v62), quality = 82\n"],
        "turned": ["Orientation#=6", "ExifImageWidth=96", "EXIF:XResolution=72"],
        "repeated": [
            "XMP:InteropIndex#=R98",
            "XMP-aux:FlashCompensation=0",
            "XMP-pmi:SequenceNumber=0",
        ],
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
    xmp = b"http://ns.adobe.com/xap/1.0/\0"
    entities = b'<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><x>&b;</x>'
    for content in (xmp + b"<x><unclosed>", xmp + entities, xmp + b"<a>" * 9000, b"Exif\0\0junk"):
        assert lacks(bare, with_segment(bare, 0xE1, content)) == {"other tags"}
    for name, missed in (b"GPSPosition", {"other tags"}), (b"GPSVersionID", set()):
        packet = b'<e:%s xmlns:e="http://ns.adobe.com/exif/1.0/">2</e:%s>' % (name, name)
        assert lacks(bare, with_segment(bare, 0xE1, xmp + packet)) == missed
    assert lacks(bare, with_segment(bare, 0xE7, b"a maker's own")) == {"extra data"}
    old_caption = b"Adobe_Photoshop2.5:" + bytes(8) + b"a grey heron"
    assert lacks(bare, with_segment(bare, 0xED, old_caption)) == {"extra data"}

    # A keyword of extended length, and then a record that has lost its marker.
    records = b"Photoshop 3.0\0\x1c\x02\x19\x80\x02\0\x04lake" + b"\x02\x78\0\x05heron"
    assert lacks(bare, with_segment(bare, 0xED, records)) == {"keywords", "other tags"}
    assert lacks(bare, tagged(bare, "flagged", "Photoshop:CopyrightFlag=True")) == {"copyright"}

    utf8_caption = struct.pack("<HHHI4sI", 1, 0x10E, 129, 4, "é!".encode(), 0)
    assert lacks(bare, with_segment(bare, 0xE1, b"Exif\0\0II*\0\x08\0\0\0" + utf8_caption)) == {
        "caption"
    }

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


def test_a_lesser_tag_that_is_the_only_record_is_missed(bare):
    cases = [
        (["EXIF:OffsetTime=+09:00"], "date"),
        (["EXIF:OffsetTimeDigitized=+09:00"], "date"),
        (["EXIF:GPSAltitudeRef#=1"], "place"),
        (["EXIF:GPSDateStamp=2004:06:01"], "place"),
        (["EXIF:GPSTimeStamp=10:00:00"], "camera settings"),
        (["XMP:GPSSpeed=80"], "camera settings"),
        (["EXIF:Flash#=0"], "camera settings"),
        (["EXIF:SubjectDistance=0.3"], "camera settings"),
        (["EXIF:LensInfo=50 50 2 2"], "camera settings"),
        (["EXIF:LensMake=Leica"], "lens"),
        (["EXIF:LensSerialNumber=123"], "lens"),
        (["EXIF:FocalLengthIn35mmFormat=50"], "lens"),
        (["EXIF:ApertureValue=2"], "exposure"),
        (["EXIF:ShutterSpeedValue=1/125"], "exposure"),
        (["EXIF:LightSource#=0", "EXIF:SceneCaptureType#=0"], None),
        (["EXIF:ModifyDate=2024:01:01 00:00:00", "EXIF:OffsetTime=+09:00"], None),
    ]
    plain = tagged(bare, "plain", CAMERA[2], "EXIF:GPSAltitude=430", "EXIF:GPSAltitudeRef#=0")
    copies = tagged_many(plain, {str(n): tags for n, (tags, _) in enumerate(cases)})
    for (tags, word), info in zip(cases, inspect(plain, *copies)[1:], strict=True):
        assert info["has"] == ([word] if word else []), tags


def test_the_earliest_date_of_change_counts_where_there_is_no_other(bare):
    early, late, export = tagged_many(
        bare,
        {
            "early": ["EXIF:ModifyDate=2004:06:01 12:00:00"],
            "late": ["EXIF:ModifyDate=2024:06:01 12:00:00"],
            "export": ["EXIF:ModifyDate=2024:06:01 12:00:00", "Software=GIMP 2.10"],
        },
    )
    assert lacks(bare, early) == lacks(late, early) == {"date"}
    assert lacks(early, late) == lacks(bare, export) == set()


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "bmp"])
def test_a_resolution_counts_unless_a_program_made_it_up(bare, suffix):
    screen, preset, scan, fax = (
        write(Image.open(bare), bare.with_name(f"{n}.{suffix}"), dpi=dpi)
        for n, dpi in enumerate([(96, 96), (300, 300), (2400, 2400), (204, 98)])
    )
    found = [info["has"] for info in inspect(bare, screen, preset, scan, fax)[1:]]
    assert found == [[], ["print size"], ["print size"], ["print size", "other tags"]]

    camera = write(Image.open(bare), bare.with_name("camera.jpg"), exif=exif_of({0x110: "D90"}))
    assert (lacks(camera, preset), lacks(camera, scan)) == (set(), {"print size"})
    metric = exif_of({0x11A: 945, 0x11B: 945, 0x128: 3})
    assert lacks(write(Image.open(bare), bare.with_name("a.webp"), exif=metric), scan) == set()


def exif_of(fields):
    exif = Image.Exif()
    exif.update(fields)
    return exif.tobytes()


def test_a_maker_note_counts_with_its_texts_while_its_offsets_hold(bare):
    def with_note(name, owner, moved_by=0, is_mended=False):
        """As Canon writes it: no header, and offsets from the start of EXIF."""
        start = 26 + moved_by
        values = (start if is_mended else 26) + 30
        note = struct.pack("<HHHIIHHIII", 2, 6, 2, 8, values, 9, 2, 8, values + 8, 0)
        note += b"EOS 450\0" + owner.ljust(8, b"\0")
        block = b"II*\0" + struct.pack("<IHHHIII", 8, 1, 0x927C, 7, len(note), start, 0)
        exif = b"Exif\0\0" + block + bytes(moved_by) + note
        return write(Image.open(bare), bare.with_name(name), exif=exif)

    original = with_note("a.jpg", b"")
    broken = with_note("b.jpg", b"", 12)
    mended = with_note("c.jpg", b"", 12, True)
    assert lacks(broken, original) == lacks(original, with_note("d.jpg", b"Ann")) == {"maker note"}
    assert lacks(original, broken) == lacks(original, mended) == lacks(mended, original) == set()
