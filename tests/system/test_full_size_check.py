"""Pictures that only their files can tell apart: documents, tripod frames and colour variants."""

import io
import json
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from drawing import scene
from editing import EDITS, save, scaled
from instance import TOP, Instance, until
from paperwork import TEMPLATES, bill, chart, letter, post, product, scanned, slide, terminal, words
from PIL import Image, ImageDraw, ImageFont, ImageOps
from test_copies import copies_of
from test_dupes import groups

RED, BLUE, GREEN = (200, 60, 50), (60, 100, 220), (40, 140, 60)


def relation(akin, a, b):
    return akin.json("compare", a, b)[0]["relation"]


def grainy(seed):
    """A scene with detail down to its pixels, as a photograph has."""
    fine = scene(seed + 500, (1920, 1440)).resize((60, 45), Image.LANCZOS)
    grain = Image.new("RGB", (480, 360))
    for at in range(64):
        grain.paste(fine.rotate(at * 37, fillcolor="grey"), (at % 8 * 60, at // 8 * 45))
    return Image.blend(scene(seed, (480, 360)), grain, 0.3)


@pytest.mark.parametrize("template", TEMPLATES)
def test_one_digit_makes_another_document(akin, photos, tmp_path, template):
    images = [template(5, number) for number in ("204318", "204818", "204316")]
    pages = [save(image, photos / "kept" / f"{n}.png") for n, image in enumerate(images)]
    akin.watch(photos)
    assert copies_of(akin, pages) == [{}] * 3
    assert relation(akin, *pages[:2]) == "similar"
    assert groups(akin) == []

    resized = save(scaled(images[1], 0.75), photos / "new" / "resized.jpg")
    resaved = save(images[2], photos / "new" / "resaved.jpg")
    save(template(5, "204918"), photos / "new" / "another.jpg")
    akin.run("wait")
    pairs = [[pages[1], resized], [pages[2], resaved]]
    assert sorted(groups(akin)) == pairs
    assert sorted(groups(akin, photos / "new", "--against", photos / "kept", "--any")) == pairs
    assert relation(akin, pages[1], resized) == "copy"

    given = save(scaled(images[0], 0.8), tmp_path / "given.jpg").read_bytes()
    matches = json.loads(akin.run("find", "--json", "-", input=given).stdout)["matches"]
    assert [Path(m["path"]) for m in matches if m["relation"] == "copy"] == [pages[0]]


def test_the_last_line_of_a_cropped_page_counts(akin, photos):
    def page(number):
        image = letter(4, "")
        font = ImageFont.truetype("DejaVuSans-Bold.ttf", 21)
        ImageDraw.Draw(image).text((120, 1556), f"{number} " + "minimum " * 9, "black", font)
        return image

    whole, other = (save(page(number), photos / f"{number}.png") for number in (130, 180))
    crop = save(page(130).crop((0, 35, 1153, 1701)), photos / "crop.jpg")
    assert (relation(akin, whole, crop), relation(akin, other, crop)) == ("copy", "similar")


def test_scans_of_two_pages_stay_apart(akin, photos):
    scans = [scanned(letter(3, number), seed) for seed, number in enumerate(("1930", "1980"))]
    paths = [save(scan, photos / f"{n}.jpg") for n, scan in enumerate(scans)]
    small = save(scaled(scans[1], 0.6), photos / "small.jpg")
    akin.watch(photos)
    assert groups(akin) == [[paths[1], small]]


def test_a_slide_with_one_more_line_is_not_a_marked_copy(akin, photos):
    before = save(slide(1, ""), photos / "before.png")
    after = save(slide(1, "and this is what we decided to do about it"), photos / "after.png")
    assert relation(akin, before, after) == relation(akin, after, before) == "similar"


def test_words_in_a_screenshot_are_no_watermark(akin, photos):
    texts = ["", "sold to the first bidder", "kept for the time being"]
    paths = [save(post(1, text), photos / f"{n}.png") for n, text in enumerate(texts)]
    akin.watch(photos)
    assert copies_of(akin, paths) == [{}] * 3


def test_each_copy_finds_its_page_among_many_and_nothing_is_read_twice(akin, photos):
    images = [bill(2, f"{4100 + 7 * n}.00") for n in range(40)]
    pages = [save(image, photos / "kept" / f"{n:02}.png") for n, image in enumerate(images)]
    pairs = [
        [pages[n], save(edit(images[n]), photos / "new" / f"{n}.jpg")]
        for n, edit in [
            (3, lambda image: scaled(image, 0.8)),
            (17, EDITS["mirrored"][0]),
            (29, lambda image: image.crop((0, 30, 800, 1169))),
            (38, lambda image: image),
        ]
    ]
    save(bill(2, "9999.99"), photos / "new" / "another.jpg")
    akin.watch(photos)
    decoded = akin.status()["decoded"]

    assert sorted(groups(akin)) == pairs
    assert sorted(groups(akin, photos / "new", "--against", photos / "kept", "--any")) == pairs
    assert [list(found) for found in copies_of(akin, [copy for _, copy in pairs])] == [
        [page] for page, _ in pairs
    ]
    assert akin.status()["decoded"] == decoded

    record = akin.home / "checks"
    written = record.stat()
    assert written.st_mode & 0o777 == 0o600
    assert written.st_size < 416 * 8 * len(pages), "far fewer checks than there are pairs"
    assert sorted(groups(akin)) == pairs
    assert record.stat().st_ino == written.st_ino, "no check was new"
    record.write_bytes(record.read_bytes()[::-1])
    assert sorted(groups(akin)) == pairs


@pytest.mark.parametrize("kind", ["webcam", "screens"])
def test_a_crowd_is_read_about_once_and_its_copies_are_found(akin, photos, kind):
    count = {"webcam": 60, "screens": 24}[kind]
    subprocess.run([TOP / "tools/cases/crowd", kind, str(count), photos], check=True)
    crowd = sorted(photos.iterdir())

    def edited(number, name, edit, **options):
        copy = photos / f"{name}{crowd[number].suffix}"
        edit(Image.open(crowd[number])).save(copy, **options)
        return {crowd[number], copy}

    pairs = [
        edited(3, "saved again", lambda image: image, quality=80, compress_level=9),
        edited(11, "darker", lambda image: image.point(lambda level: 0.9 * level), quality=80),
        edited(17, "smaller", lambda image: scaled(image, 0.75)),
    ]
    akin.watch(photos)

    found = [set(group) for group in groups(akin)]
    assert all(pair in found for pair in pairs)
    assert len(found) == len(pairs)
    assert (akin.home / "checks").stat().st_size < 416 * (1.5 * count + 8 * len(pairs))
    assert [set(found) for found in copies_of(akin, [crowd[3]])] == [pairs[0] - {crowd[3]}]


def test_find_picks_the_copies_of_a_screenshot_out_of_many_of_its_screen(akin, photos):
    screen = terminal(1, "").resize((683, 384), Image.LANCZOS)
    shots = []
    for number in range(90):
        shots.append(screen.copy())
        pen = ImageDraw.Draw(shots[-1])
        pen.rectangle((0, 350, 683, 384), fill="black")
        pen.text((10, 360), words(random.Random(number), 9), "white")
        shots[-1].save(photos / f"{number}.png", compress_level=1)
    lossy = io.BytesIO()
    shots[40].save(lossy, "JPEG", quality=92)
    copies = {
        save(shots[40], photos / "saved again.png"),
        save(Image.open(lossy), photos / "once a JPEG.png"),
        save(scaled(shots[40], 0.8), photos / "smaller.png"),
    }
    akin.watch(photos)

    matches = akin.matches(photos / "40.png", "-n", 5)
    assert {Path(match["path"]) for match in matches if match["relation"] == "copy"} == copies


def test_a_dated_time_lapse_is_not_read_again(akin, photos):
    subprocess.run([TOP / "tools/cases/crowd", "webcam", "12", photos], check=True)
    for hour, frame in enumerate(sorted(photos.iterdir())):
        tags = Image.Exif()
        tags[0x8769] = {0x9003: f"2020:01:01 {hour:02}:00:00"}
        Image.open(frame).save(frame, exif=tags)
    corrected = photos / "corrected.jpg"
    corrected.write_bytes(frame.read_bytes().replace(b"01 11:00", b"01 18:00"))
    akin.watch(photos)

    assert [set(group) for group in groups(akin)] == [{frame, corrected}]
    assert (akin.home / "checks").stat().st_size < 416 * 4


def test_groups_do_not_depend_on_when_dupes_ran_before(akin, photos):
    subprocess.run([TOP / "tools/cases/crowd", "webcam", "20", photos / "all"], check=True)
    for seed in range(8):
        image = scene(seed)
        save(image, photos / "all" / f"{seed}.jpg")
        for name in random.Random(seed).sample(sorted(EDITS), 3):
            save(EDITS[name][0](image), photos / "all" / f"{seed} {name}.jpg")
    waiting = sorted((photos / "all").iterdir())
    random.Random(1).shuffle(waiting)
    (photos / "in").mkdir()

    for start in range(0, len(waiting), 13):
        for path in waiting[start : start + 13]:
            path.rename(photos / "in" / path.name)
        (photos / "in" / waiting[start].name).unlink()
        remembered = groups(akin, photos / "in")

    akin.run("stop")
    for name in ("clusters", "checks"):
        (akin.home / name).unlink()
    assert groups(akin, photos / "in") == remembered != []


def test_what_the_index_erases_is_forgotten_and_the_rest_is_not(akin, photos):
    pairs = {}
    for seed, name in enumerate(("kept", "secret")):
        page = bill(seed, "1.00")
        pairs[name] = [save(page, photos / name / "a.png"), save(page, photos / name / "b.jpg")]
    akin.watch(photos / "kept", photos / "secret")
    assert sorted(groups(akin)) == list(pairs.values())
    before = {name: (akin.home / name).read_bytes() for name in ("clusters", "checks")}

    akin.run("unwatch", photos / "secret")
    for name, size in (("clusters", 24), ("checks", 416)):
        assert (akin.home / name).stat().st_size - 8 == (len(before[name]) - 8) // 2 >= size
    written = (akin.home / "checks").stat().st_ino
    assert groups(akin) == [pairs["kept"]]
    assert (akin.home / "checks").stat().st_ino == written, "what is left is what was needed"

    akin.run("unwatch", photos / "kept")
    assert not any((akin.home / name).exists() for name in before)


def test_other_tags_make_a_copy(akin, photos):
    def with_twin(image, name):
        first = save(image, photos / f"{name}.jpg")
        twin = photos / f"{name}-tagged.jpg"
        twin.write_bytes(first.read_bytes() + b"rated five stars")
        akin.watch(photos)
        return {first, twin}

    photographs = with_twin(grainy(1), "photograph")
    assert list(map(set, groups(akin))) == [photographs]

    pages = with_twin(bill(1, "1.00"), "page")
    assert pages in map(set, groups(akin))


def test_a_page_whose_file_cannot_be_read_is_no_copy(akin, photos, tmp_path):
    page = save(bill(1, "12.00"), photos / "page.png")
    photo = save(scene(1), photos / "photo.jpg")
    akin.watch(photos)
    exported = tmp_path / "exported"
    exported.write_bytes(akin.run("export").stdout)
    examples = [
        save(scaled(Image.open(path), 0.8), tmp_path / f"{path.stem}.jpg") for path in (page, photo)
    ]
    assert [list(found) for found in copies_of(akin, examples)] == [[page], [photo]]

    page.unlink()
    photo.unlink()
    elsewhere = Instance(tmp_path / "elsewhere")
    try:
        elsewhere.run("import", exported)
        assert [list(found) for found in copies_of(elsewhere, examples)] == [[], [photo]]
    finally:
        elsewhere.close()


def test_something_small_that_moved_makes_another_frame_and_a_watermark_does_not(akin, photos):
    def frame(x):
        image = grainy(4).resize((1440, 1080), Image.BICUBIC)
        ImageDraw.Draw(image).ellipse((x, 300, x + 14, 310), fill="black")
        return image

    first = save(frame(700), photos / "first.jpg")
    save(frame(716), photos / "second.jpg")
    marked = frame(700)
    font = ImageFont.truetype("DejaVuSans.ttf", 20)
    ImageDraw.Draw(marked).text((1200, 1040), "© A. Photographer", "white", font)
    marked = save(marked, photos / "marked.jpg")
    akin.watch(photos)
    assert groups(akin) == [[first, marked]]
    assert copies_of(akin, [first]) == [{marked: {"marked"}}]


@pytest.mark.parametrize(
    "variants",
    [
        lambda: [product(colour) for colour in (RED, BLUE, GREEN)],
        lambda: [
            scaled(product(c, grainy(1).resize((600, 600))), f) for c, f in ((RED, 1), (BLUE, 0.7))
        ],
        lambda: [chart(1, colours) for colours in ([RED, BLUE, GREEN], [BLUE, RED, GREEN])],
        lambda: [chart(1, colours, bars=False) for colours in ([RED, BLUE], [BLUE, RED])],
    ],
    ids=["a product", "one thing in a scene", "bars", "lines"],
)
def test_colour_variants_are_no_copies(akin, photos, variants):
    paths = [save(image, photos / f"{n}.jpg") for n, image in enumerate(variants())]
    small = save(scaled(Image.open(paths[0]), 0.6), photos / "small.jpg")
    akin.watch(photos)
    assert groups(akin) == [[paths[0], small]]


def test_a_change_of_all_colours_is_a_copy_with_a_word_for_it(akin, photos):
    image = grainy(2)
    hue, saturation, value = image.convert("HSV").split()
    turned = Image.merge("HSV", (hue.point(lambda h: (h + 14) % 256), saturation, value))
    original = save(image, photos / "original.jpg")
    edits = [
        save(turned.convert("RGB"), photos / "turned.jpg"),
        save(EDITS["sepia"][0](image), photos / "sepia.jpg"),
    ]
    mug = save(product(BLUE), photos / "mug.jpg")
    toned = save(EDITS["sepia"][0](product(BLUE)), photos / "toned.jpg")
    akin.watch(photos)

    of_original, of_mug = copies_of(akin, [original, mug])
    assert all("recoloured" in of_original[edit] for edit in edits)
    assert "recoloured" in of_mug[toned]
    assert sorted(group[0] for group in groups(akin)) == [mug, original]


def test_a_sticker_as_light_as_what_it_covers_hides_no_copy(akin, photos):
    box = (300, 80, 380, 160)
    for seed in range(6):
        image = grainy(seed)
        original = save(image, photos / f"{seed}.jpg")
        grey = image.crop(box).convert("L").resize((1, 1), Image.BOX).getpixel((0, 0))
        colour = Image.new("YCbCr", (1, 1), (grey, 190, 190)).convert("RGB").getpixel((0, 0))
        ImageDraw.Draw(image).ellipse(box, fill=colour)
        assert relation(akin, original, save(image, photos / f"{seed} stuck.jpg")) == "copy", seed


def test_one_picture_in_two_frames_is_a_copy(akin, photos):
    white = save(ImageOps.expand(grainy(2), 20, "white"), photos / "white.png")
    black = save(ImageOps.expand(grainy(2), 45, "black"), photos / "black.png")
    assert relation(akin, white, black) == "copy"


@pytest.mark.parametrize("zoom", [1.3, 2, 3])
def test_an_enlarged_copy_comes_after_its_original(akin, photos, zoom):
    # Written first, so that age is no help.
    enlarged = save(scaled(grainy(3), zoom), photos / "a.jpg")
    small = save(scaled(grainy(3), 0.6), photos / "b.jpg")
    original = save(grainy(3), photos / "c.jpg")
    akin.watch(photos)
    assert groups(akin) == [[original, enlarged, small]]


@pytest.mark.parametrize("edit", ["mirrored", "turned", "vivid"])
@pytest.mark.parametrize("older", [0, 1])
def test_where_either_could_be_the_edit_the_older_comes_first(akin, photos, edit, older):
    pair = [save(scene(8), photos / "a.jpg"), save(EDITS[edit][0](scene(8)), photos / "b.jpg")]
    os.utime(pair[older], (1e9, 1e9))
    akin.watch(photos)
    assert groups(akin) == [[pair[older], pair[1 - older]]]


def test_a_kill_during_dupes_loses_only_the_last_of_its_work(akin, photos):
    for number in range(100):
        save(bill(1, f"{number}.00"), photos / f"{number}.png")
    akin.watch(photos)
    pid = akin.status()["pid"]

    # The daemon is held up between its steps, so that it is still at work when a save is due.
    def is_saved():
        os.kill(pid, signal.SIGSTOP)
        time.sleep(0.4)
        saved = (akin.home / "checks").exists()
        os.kill(pid, signal.SIGKILL if saved else signal.SIGCONT)
        return saved

    with akin.connect() as connection, connection.makefile("rb") as replies:
        connection.sendall(b'{"v":1,"op":"dupes"}\n')
        until(is_saved)
        assert b'"result"' not in replies.read()

    saved = (akin.home / "checks").stat().st_size
    assert groups(akin) == []
    assert 8 < saved < (akin.home / "checks").stat().st_size
