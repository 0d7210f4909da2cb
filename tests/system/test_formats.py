"""Every ordinary picture is read, upright and in its true colours; the rest are accounted for."""

import contextlib
import io
import re
import shutil
import struct
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import encoding
import numpy
import pytest
from contents import children
from drawing import draw, draw_many, scene
from encoding import encoded, save
from instance import BIN, until
from PIL import Image, ImageCms, ImageDraw
from viewing import ALIKE, assert_shows, copies_of, difference, skipped

SUFFIXES = [".jpg", ".png", ".gif", ".webp", ".tif", ".bmp", ".heic", ".avif", ".jxl", ".dng"]
PROFILES = Path("/usr/share/color/icc/ghostscript")
PRESS = PROFILES / "default_cmyk.icc"


def test_the_same_picture_in_any_two_formats_is_a_copy_and_alike_by_colour(akin, photos):
    image = scene(100, (640, 480))
    files = {save(image, photos / f"same{suffix}") for suffix in SUFFIXES}
    draw_many(photos, 30)
    akin.watch(photos)

    for file in files:
        assert copies_of(akin, file) == files - {file}
        by_colour = akin.matches(file, "--by", "color", "-n", len(files) - 1)
        assert {Path(match["path"]) for match in by_colour} == files - {file}


@pytest.mark.parametrize("suffix", sorted({*SUFFIXES} - {".gif", ".bmp"}))
def test_all_eight_orientations_give_the_upright_picture(daemon, photos, suffix):
    image = scene(1, (256, 192))
    for orientation in range(1, 9):
        assert_shows(daemon, save(image, photos / f"{orientation}{suffix}", orientation), image)


def test_a_large_turned_jpeg_has_the_upright_one_s_signature(akin, photos):
    image = scene(2, (400, 300)).resize((1600, 1200))
    files = [save(image, photos / f"{turn}.jpg", turn) for turn in range(1, 9)]
    akin.watch(photos)

    matches = akin.matches(files[0], "--by", "color+texture+shape")
    assert len(matches) == 7
    assert all(match["score"] > 0.95 and not match.get("differences") for match in matches)


def test_a_png_s_orientation_may_follow_its_pixels(daemon, photos):
    image = scene(3)
    file = save(image, photos / "late.png", 6).read_bytes()
    start, end = file.index(b"eXIf") - 4, file.index(b"IDAT") - 4
    (photos / "late.png").write_bytes(file[:start] + file[end:-12] + file[start:end] + file[-12:])

    assert_shows(daemon, photos / "late.png", image)


def test_a_jpeg_s_stale_exif_thumbnail_is_not_used(daemon, photos):
    stale = encoded(scene(4, (160, 128)), "JPEG")
    first = encoding.tiff_directory({encoding.ORIENTATION_TAG: 1}, following=26)
    second = encoding.tiff_directory({513: 56, 514: len(stale)})
    image = scene(5, (400, 300)).resize((1600, 1200))
    image.save(photos / "edited.jpg", exif=b"Exif\0\0II*\0\x08\0\0\0" + first + second + stale)

    assert_shows(daemon, photos / "edited.jpg", image)


@pytest.mark.parametrize("maker", ["EPSON", "Canon", "Kodak"])
def test_a_scan_that_names_its_scanner_is_not_taken_for_a_raw_file(daemon, photos, maker):
    colour = scene(20, (640, 480))
    grey = colour.convert("L")
    names = {271: maker, 272: "Canon EOS 5D Mark III" if maker == "Canon" else "Scanner"}
    for mode in ("1", "L", "RGB", "CMYK"):
        colour.convert(mode).save(photos / f"{mode}.tif", tiffinfo=names)
        assert_shows(daemon, photos / f"{mode}.tif", colour.convert(mode))
    for order in "<>":
        deep = Image.fromarray((numpy.asarray(grey, int) * 257).astype(f"{order}u2"))
        deep.save(photos / f"deep{order}.tif", tiffinfo=names)
        assert_shows(daemon, photos / f"deep{order}.tif", grey)


def test_a_raw_file_without_a_preview_is_developed(akin, photos):
    image = scene(7, (480, 360))
    (photos / "bare.dng").write_bytes(encoding.dng(image, has_preview=False))
    akin.watch(photos)

    assert copies_of(akin, save(image, photos.parent / "same.png")) == {photos / "bare.dng"}


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif", ".heic", ".avif", ".jxl"])
@pytest.mark.parametrize("space", ["Adobe RGB", "Display P3"])
def test_wide_gamut_copies_have_the_original_s_colours(daemon, photos, suffix, space):
    profile = (
        encoding.display_p3() if space == "Display P3" else (PROFILES / "a98.icc").read_bytes()
    )
    image = scene(8).point(lambda level: 240 if level > 128 else 50)
    wide = ImageCms.profileToProfile(image, ImageCms.createProfile("sRGB"), io.BytesIO(profile))
    assert difference(wide, image) > 2 * ALIKE

    assert_shows(daemon, save(wide, photos / f"wide{suffix}", profile=profile), image)
    if (suffix, space) == (".heic", "Display P3"):
        wide.info.clear()
        path = save(wide, photos / "by-numbers.heic")
        numbers = encoding.box(b"colr", b"nclx" + struct.pack(">3HB", 12, 13, 6, 0x80))
        path.write_bytes(encoding.with_properties(path.read_bytes(), [numbers]))
        assert_shows(daemon, path, image)


def test_a_camera_s_adobe_rgb_needs_no_profile(daemon, photos):
    image = scene(8).point(lambda level: 240 if level > 128 else 50)
    wide = ImageCms.profileToProfile(
        image, ImageCms.createProfile("sRGB"), str(PROFILES / "a98.icc")
    )

    # An editor that converts to sRGB corrects the colour space, and may leave the other tag.
    for space, stored in {0xFFFF: wide, 1: image}.items():
        directories = [{0x8769: 26}, {0xA001: space, 0xA005: 56}, {1: (2, 4, b"R03\0")}]
        exif = b"Exif\0\0II*\0\x08\0\0\0" + b"".join(map(encoding.tiff_directory, directories))
        stored.save(photos / f"{space}.jpg", exif=exif, quality=90, icc_profile=None)
        assert_shows(daemon, photos / f"{space}.jpg", image)


@pytest.mark.parametrize("suffix", [".jpg", ".tif"])
def test_cmyk_copies_have_the_original_s_colours(daemon, photos, suffix):
    # Colours that a press can print.
    image = Image.blend(scene(9), Image.new("RGB", (320, 240), "grey"), 0.6)
    inks = ImageCms.profileToProfile(
        image,
        ImageCms.createProfile("sRGB"),
        str(PRESS),
        renderingIntent=ImageCms.Intent.RELATIVE_COLORIMETRIC,
        outputMode="CMYK",
        flags=0x2000,  # black point compensation, whose name differs between Pillow 9 and 12
    )
    assert difference(inks, image) > 2 * ALIKE

    assert_shows(daemon, save(inks, photos / f"press{suffix}", profile=PRESS.read_bytes()), image)
    assert_shows(daemon, save(image.convert("CMYK"), photos / f"ideal{suffix}"), image)


def test_a_broken_or_unfitting_profile_is_passed_over(daemon, photos):
    image = scene(10)
    for name, profile in {"broken": b"no profile" * 20, "unfitting": PRESS.read_bytes()}.items():
        assert_shows(daemon, save(image, photos / f"{name}.jpg", profile=profile), image)


@pytest.mark.parametrize("suffix", [".png", ".gif", ".webp", ".tif", ".heic", ".avif", ".jxl"])
def test_transparency_is_laid_on_white(daemon, photos, suffix):
    image = scene(11).convert("RGBA")
    ImageDraw.Draw(image).rectangle((0, 0, 160, 240), fill=(200, 0, 0, 0))
    if suffix != ".gif":
        ImageDraw.Draw(image).rectangle((0, 0, 320, 80), fill=(0, 0, 90, 100))
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)

    assert_shows(daemon, save(image, photos / f"clear{suffix}"), on_white)


@pytest.mark.parametrize("suffix", [".png", ".gif", ".webp", ".tif", ".heic", ".avif", ".jxl"])
def test_white_artwork_is_laid_on_black(daemon, photos, suffix):
    mask = scene(12).convert("L").point(lambda level: 255 * (level > 128))
    image = Image.merge("RGBA", (*Image.new("RGB", mask.size, "white").split(), mask))

    assert_shows(daemon, save(image, photos / f"white{suffix}"), mask)


def test_a_jpeg_xl_file_whose_sections_are_out_of_order_is_read(daemon, photos):
    """The sample is this scene, as libjxl 0.11.2 encodes it at distance 2 and effort 5."""
    path = Path(shutil.copy(Path(__file__).parent / "samples/wide.jxl", photos))
    assert_shows(daemon, path, scene(14, (2100, 128)))


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_a_file_of_16_bits_that_uses_few_is_shown_in_their_range(daemon, photos, bits):
    image = scene(13).convert("L")
    levels = numpy.asarray(image, numpy.uint16) << (bits - 8)
    shown = Image.fromarray((levels >> 8).astype(numpy.uint8)) if bits > 12 else image
    Image.fromarray(levels).save(photos / "deep.png")
    for name in ("deep.tif", "laced.png[interlace]"):
        subprocess.run(["vips", "copy", photos / "deep.png", photos / name], check=True)

    command = ["cjxl", "--effort=1", "--distance=0", photos / "deep.png", photos / "deep.jxl"]
    subprocess.run(command, check=True, capture_output=True)

    for name in ("deep.png", "deep.tif", "laced.png", "deep.jxl"):
        assert_shows(daemon, photos / name, shown)


@pytest.mark.parametrize("options", ["", "[bigtiff]"])
def test_only_a_tiff_s_channel_that_says_so_is_transparency(daemon, photos, options):
    image, selection = scene(21), scene(22).convert("L")
    clear = Image.merge("RGBA", (*image.split(), selection))
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), clear)
    save(clear, photos.parent / "clear.png")

    # libvips calls its first extra channel transparency, so rewrite what it says of them.
    for extras, shown in {(0,): image, (0, 0): image, (2, 0): on_white, (0, 2): image}.items():
        path = photos / f"{len(extras)}{extras[0]}{extras[-1]}.tif"
        operation = ["bandjoin_const", "255"] if len(extras) == 2 else ["copy"]
        command = ["vips", operation[0], photos.parent / "clear.png", f"{path}{options}"]
        subprocess.run([*command, *operation[1:]], check=True)
        file = bytearray(path.read_bytes())
        field = struct.pack("<HHQ" if options else "<HHI", 338, 3, len(extras))
        struct.pack_into(f"<{len(extras)}H", file, file.rindex(field) + len(field), *extras)
        path.write_bytes(file)
        assert_shows(daemon, path, shown)


def test_a_png_s_colour_may_be_described_by_numbers(daemon, photos):
    image = scene(23).point(lambda level: 240 if level > 128 else 50)
    srgb = ImageCms.createProfile("sRGB")
    wide = ImageCms.profileToProfile(image, srgb, io.BytesIO(encoding.display_p3()))
    linear = Image.fromarray(numpy.uint8(255 * encoding.light_of(image) + 0.5))
    p3_points = struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
    grey = image.getchannel("G")

    for stored, chunks, shown in [
        (linear, {b"gAMA": struct.pack(">I", 100000)}, image),
        (linear.getchannel("G"), {b"gAMA": struct.pack(">I", 100000)}, grey),
        (wide, {b"gAMA": struct.pack(">I", 45455), b"cHRM": p3_points}, image),
        (wide, {b"cICP": bytes([12, 13, 0, 1]), b"sRGB": b"\0"}, image),
        (encoding.high_dynamic_range(image, encoding.PQ), {b"cICP": bytes([9, 16, 0, 1])}, image),
        (image, {b"sRGB": b"\0", b"gAMA": struct.pack(">I", 100000)}, image),
    ]:
        file = encoded(stored, "PNG")
        pixels = file.index(b"IDAT") - 4
        added = b"".join(encoding.png_chunk(*chunk) for chunk in chunks.items())
        path = photos / f"{len(list(photos.iterdir()))}.png"
        path.write_bytes(file[:pixels] + added + file[pixels:])
        assert_shows(daemon, path, shown)


@pytest.mark.parametrize(("mode", "bits"), [("P", 2), ("P", 4), ("P", 8), ("L", 8), ("RGB", 8)])
def test_a_png_s_one_transparent_colour_is_white(daemon, photos, mode, bits):
    image = scene(24).quantize(4)
    image = image if mode == "P" else image.convert(mode)
    image.save(photos / "keyed.png", bits=bits, transparency=image.getpixel((0, 0)))
    clear = Image.open(photos / "keyed.png").convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), clear)
    assert difference(on_white, image) > 2 * ALIKE

    assert_shows(daemon, photos / "keyed.png", on_white)


def test_deep_grey_and_unusual_samples_show_as_plain_ones(daemon, photos):
    colour = scene(12, (640, 480))
    grey = colour.convert("L")
    plain = save(colour, photos / "plain.png")

    def by_vips(operation, name, *arguments):
        subprocess.run(["vips", operation, plain, photos / name, *arguments], check=True)
        return photos / name.partition("[")[0]

    for options in (
        ".heic[bitdepth=10,Q=80]",
        ".avif[bitdepth=12,effort=0,Q=80]",
        ".jxl[effort=3]",
    ):
        assert_shows(daemon, by_vips("colourspace", f"deep{options}", "rgb16"), colour)
    for suffix in (".heic", ".avif", ".jxl"):
        assert_shows(daemon, save(grey, photos / f"grey{suffix}"), grey)
    for space in ("rgb16", "scrgb", "lab", "labs"):
        assert_shows(daemon, by_vips("colourspace", f"{space}.tif", space), colour)
    assert_shows(daemon, by_vips("copy", "tiled.tif[tile,compression=jpeg,Q=90]"), colour)
    for mode in ("1", "L", "LA", "P"):
        for suffix in (".png", ".tif"):
            image = colour.convert(mode)
            assert_shows(daemon, save(image, photos / f"{mode}{suffix}"), image)


def test_an_animation_is_its_first_frame_and_a_large_webp_is_whole(daemon, photos):
    for suffix in (".gif", ".webp", ".png", ".tif"):
        scene(13).save(photos / f"film{suffix}", save_all=True, append_images=[scene(14)])
        assert_shows(daemon, photos / f"film{suffix}", scene(13))

    # The encoder cuts a frame down to the part that is not transparent.
    sticker = Image.new("RGBA", (320, 240))
    sticker.paste(scene(13, (150, 100)), (100, 60))
    sticker.save(photos / "sticker.webp", save_all=True, append_images=[scene(14).convert("RGBA")])
    on_white = Image.alpha_composite(Image.new("RGBA", sticker.size, "white"), sticker)
    assert_shows(daemon, photos / "sticker.webp", on_white)

    large = scene(13).resize((1500, 1100))
    large.save(photos / "large.webp", method=0)
    assert_shows(daemon, photos / "large.webp", large)


def test_content_decides_the_format_whatever_the_name(akin, photos):
    image = scene(15)
    names = {"png.jpg": "PNG", "jpeg.PNG": "JPEG", "webp.JpEg": "WEBP", "gif.txt": "GIF"}
    for name, kind in (names | {"no-suffix": "JPEG", "tiff.dng": "TIFF"}).items():
        image.save(photos / name, kind)
    akin.watch(photos)

    assert copies_of(akin, save(image, photos.parent / "example.png")) == set(photos.iterdir())


def test_a_jpeg_that_viewers_show_is_indexed(akin, photos):
    image = scene(16, (400, 300)).resize((1400, 1050))
    file = encoded(image, "JPEG", quality=90)
    scan = file.index(b"\xff\xda")
    progressive = encoded(image, "JPEG", quality=90, progressive=True)
    for name, content in {
        "no-end.jpg": file[:-2],
        "last-rows-missing.jpg": file[:-1000],
        "stray-bytes.jpg": file[:scan] + b"\0\0\0" + file[scan:],
        "video-appended.jpg": file + b"\0\0\0\x18ftypmp42" + bytes(5000),
        "half-progressive.jpg": progressive[: len(progressive) // 2],
    }.items():
        (photos / name).write_bytes(content)
    akin.watch(photos)

    assert copies_of(akin, save(image, photos.parent / "example.png")) == set(photos.iterdir())


def test_a_4_kb_thumbnail_finds_its_original(akin, photos):
    original = draw(photos / "original.jpg", 100, (1600, 1200))
    draw_many(photos, 20)
    Image.open(original).resize((120, 90), Image.LANCZOS).save(photos / "tiny.jpg", quality=70)
    akin.watch(photos)

    assert (photos / "tiny.jpg").stat().st_size < 4096
    assert copies_of(akin, photos / "tiny.jpg") == {original}


def peak_megabytes_of_children(pid):
    peak = 0
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        for child in children(pid):
            status = Path(f"/proc/{child}/status").read_text()
            if "akin-decoder" in status and (found := re.search(r"VmHWM:\s*(\d+)", status)):
                peak = max(peak, int(found[1]) / 1024)
    return peak


def test_400_megapixels_are_indexed_within_256_mb(akin, photos):
    image = scene(17, (250, 250))
    (photos / "huge.jpg").write_bytes(encoding.huge_jpeg(image, 20000))
    (photos / "left-to-libjpeg.jpg").write_bytes((photos / "huge.jpg").read_bytes()[:-1000])
    (photos / "huge.png").write_bytes(encoding.huge_png(image, 20000, interlaced=False))
    (photos / "interlaced.png").write_bytes(encoding.huge_png(image, 20000, interlaced=True))
    pid = akin.status()["pid"]

    peaks = []
    with ThreadPoolExecutor() as background:
        indexing = background.submit(akin.watch, photos)
        until(lambda: peaks.append(peak_megabytes_of_children(pid)) or indexing.done())
        indexing.result()

    assert 0 < max(peaks) < 256
    assert copies_of(akin, save(image, photos.parent / "small.png")) == set(photos.iterdir())


def test_bad_files_are_listed_by_cause_and_not_retried_until_they_change(akin, photos):
    good = draw_many(photos, 5)
    for suffix in SUFFIXES:
        whole = save(scene(18), photos.parent / f"whole{suffix}").read_bytes()
        (photos / f"stump{suffix}").write_bytes(whole[:40])
    (photos / "scan.png").write_bytes(encoding.png((30000, 30000), zlib.compress(bytes(1000))))
    (photos / "layers.psd").write_bytes(b"8BPS\0\1" + bytes(100))
    (photos / "notes.txt").write_text("BMW service on Tuesday\n")
    (photos / "film.mp4").write_bytes(b"\0\0\0\x18ftypisom\0\0\2\0isommp41" + bytes(100))
    akin.watch(photos)

    listed = skipped(akin)
    assert listed.pop("scan.png") == ("too-large", "is 900 megapixels; the limit is 500")
    assert listed.pop("layers.psd") == ("unsupported", "is in a format that akin does not read")
    assert {name: cause for name, (cause, _) in listed.items()} == {
        f"stump{suffix}": "damaged" for suffix in SUFFIXES
    }
    counts = {entry["cause"]: entry["count"] for entry in akin.status()["skipped_causes"]}
    assert counts == {"damaged": len(SUFFIXES), "too-large": 1, "unsupported": 1}
    assert b"scan.png" in akin.run("status", "--skipped").stdout
    assert "is 900 megapixels; the limit is 500" in akin.error("find", photos / "scan.png")

    akin.run("stop")
    akin.run("wait")
    assert (akin.status()["decoded"], akin.status()["indexed"]) == (0, len(good))
    draw(photos / "stump.jpg", 18)
    akin.run("wait")
    assert (akin.status()["decoded"], akin.status()["indexed"]) == (1, len(good) + 1)


def test_a_missing_codec_is_named_and_its_files_are_tried_again_once_it_is_there(
    akin, photos, tmp_path
):
    prefix = tmp_path / "prefix"
    (prefix / "bin").mkdir(parents=True)
    for program in ("akin", "akind"):
        shutil.copy(BIN / program, prefix / "bin")
    draw(photos / "a.jpg", 1)
    draw(photos / "b.webp", 2)

    def run_installed(*arguments):
        subprocess.run([prefix / "bin/akin", *arguments], env=akin.env, check=True)

    run_installed("watch", "--wait", photos)
    ((cause, reason),) = skipped(akin).values()
    assert cause == "unsupported" and "lib/akin/webp.so" in reason

    shutil.copytree(BIN.parent / "lib/akin", prefix / "lib/akin")
    akin.run("stop")
    run_installed("wait")
    assert (akin.status()["indexed"], akin.status()["skipped"]) == (2, 0)


def test_every_sample_of_the_formats_set_is_indexed(akin, shared_data):
    folder = shared_data / "formats"
    pictures = {path.name for path in folder.rglob("*.*")}
    invalid = {name for name in pictures if re.fullmatch(r"x.*\.png", name)}
    akin.watch(folder)

    assert set(skipped(akin)) == invalid | {"testorig12.jpg"}
    assert akin.status()["indexed"] == len(pictures) - len(invalid) - 1
