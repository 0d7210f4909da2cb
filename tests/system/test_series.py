"""Bursts and repeated shots: what is one, what is not, and which frame comes first."""

import random
import shutil
from pathlib import Path

import paperwork
import pytest
from bursts import (
    BIAS,
    EXPOSURE,
    after,
    burst,
    defocused,
    exposed,
    framed,
    shaken,
    shoot,
    view,
)
from editing import EDITS
from encoding import dng
from PIL import Image, ImageDraw

CANON, NIKON = ("Canon", "Canon EOS R6"), ("NIKON CORPORATION", "NIKON Z 6")


@pytest.fixture
def rng():
    return random.Random(1)


def series_in(akin, folder):
    return [[Path(f["path"]) for f in group["files"]] for group in akin.json("series", folder)]


def assert_found(akin, folder, bursts):
    """Just these, each with its first frame first."""
    found = {(frames[0], frozenset(frames)) for frames in series_in(akin, folder)}
    assert found == {(frames[0], frozenset(frames)) for frames in bursts}


@pytest.mark.parametrize("sway", [0, 0.03])
@pytest.mark.parametrize("step", [None, 0, 1, 20])
def test_each_burst_is_one_series_with_its_sharp_frame_first(akin, photos, rng, step, sway):
    bursts = []
    for seed in range(4):
        # One follows at once upon another.
        start = None if step is None else seed * (1 + 6 * step)
        bursts.append(burst(photos / str(seed), view(seed), rng, start, None, step, sway))
    assert_found(akin, photos, bursts)


def test_noise_and_blocks_do_not_pass_for_sharpness(akin, photos, rng):
    bursts = [burst(photos / str(n), view(n), rng, 600 * n, CANON, is_harsh=True) for n in range(8)]
    assert_found(akin, photos, bursts)


def test_nothing_in_a_series_is_redundant_and_every_form_shows_it(akin, photos, rng):
    frames = burst(photos / "<b>", view(1), rng, 0, CANON)
    akin.watch(photos)

    (group,) = akin.json("series")
    assert (group["kind"], group["reclaimable"], group["why"]) == ("burst", 0, "the sharpest frame")
    assert "redundant" not in group["files"][0]
    for frame in group["files"][1:]:
        assert (frame["relation"], frame["redundant"]) == ("similar", False) and frame["score"] < 1
        assert {"blurred", "less sharp"} & set(frame["differences"])
    assert f"burst, {len(frames)} frames\n  best" in akin.run("series").stdout.decode()
    page = akin.run("series", "--html", "-").stdout.decode()
    assert page.count("<img") == len(frames) and "<b>" not in page


def test_a_series_that_is_kept_is_shown_again_only_with_a_new_frame(akin, photos, rng):
    frames = burst(photos, view(1), rng, 0, CANON)
    akin.watch(photos)
    akin.run("keep", *frames)
    assert b"no series" in akin.run("series", codes=(1,)).stderr

    late = shoot(photos / "late.jpg", defocused(framed(view(1), rng), 2), after(9), CANON)
    assert_found(akin, photos, [[*frames, late]])


@pytest.mark.parametrize("taken", [None, after(0)])
def test_copies_of_one_frame_are_no_series(akin, photos, rng, taken):
    for seed in range(3):
        image = exposed(view(seed), rng)
        shutil.copy(shoot(photos / f"{seed}.jpg", image, taken), photos / f"{seed} (1).jpg")
        shoot(photos / f"{seed} poor.jpg", image, taken, quality=40)
        for name, (edit, _) in EDITS.items():
            shoot(photos / f"{seed} {name}.jpg", edit(image).convert("RGB"), taken, quality=85)
    assert series_in(akin, photos) == []


@pytest.mark.parametrize("start, step", [(None, 0), (0, 0), (0, 1)])
def test_a_frame_counts_once_with_its_raw_file_and_its_copies(akin, photos, rng, start, step):
    frames = burst(photos / "camera", view(1), rng, start, CANON, step)
    shutil.copytree(photos / "camera", photos / "camera backup")
    for path in frames:
        image = Image.open(path)
        path.with_suffix(".dng").write_bytes(dng(image))
        small = image.resize((image.width * 3 // 4, image.height * 3 // 4), Image.LANCZOS)
        shoot(photos / "sent" / path.name, small)
        small.save(photos / f"export {path.name}", exif=image.getexif())
    assert_found(akin, photos, [frames])


def test_two_cameras_at_one_scene_each_have_their_series(akin, photos, rng):
    bursts = [burst(photos / name[0], view(1), rng, 0, name) for name in (CANON, NIKON)]
    assert_found(akin, photos, bursts)


def test_a_view_that_is_shot_again_later_is_another_series(akin, photos, rng):
    bursts = [burst(photos / str(start), view(1), rng, start, CANON) for start in (0, 600, 86400)]
    assert_found(akin, photos, bursts)


@pytest.mark.parametrize("interval", [None, 2, 30])
def test_a_time_lapse_is_no_series(akin, photos, rng, interval):
    image = view(1, 1, 1)
    for at in range(70):
        frame = image.copy()
        ImageDraw.Draw(frame).ellipse((3 * at, 20, 3 * at + 30, 50), "white")
        taken = interval and after(at * interval)
        shoot(photos / f"{at}.jpg", exposed(frame, rng, -at / 100), taken, CANON)
    assert series_in(akin, photos) == []


@pytest.mark.parametrize("is_dated", [False, True])
def test_a_walk_does_not_chain_into_one_series(akin, photos, rng, is_dated):
    street = view(1, 10, 1)
    second = 0
    for left in range(0, street.width - 240, 48):
        second += rng.randint(1, 9)
        frame = exposed(street.crop((left, 0, left + 240, 180)), rng)
        shoot(photos / f"{left}.jpg", frame, is_dated and after(second), CANON)

    lefts = [[int(path.stem) for path in frames] for frames in series_in(akin, photos)]
    assert lefts and all(max(each) - min(each) <= 120 for each in lefts)


@pytest.mark.parametrize("count", [6, 40])
def test_scans_that_all_carry_one_time_go_by_their_look(akin, photos, rng, count):
    scanner = ("EPSON", "V600")
    for seed in range(count):
        shoot(photos / f"{seed}.jpg", view(10 + seed, 1, 1), after(0), scanner)
    assert_found(akin, photos, [burst(photos / "roll", view(1), rng, 0, scanner, step=0)])


def test_scenes_that_share_only_straight_edges_are_no_series(akin, photos, rng):
    for seed in range(8):
        fence = Image.blend(view(20 + seed), Image.new("RGB", (480, 360), "olive"), 0.7)
        for left in range(10, 480, 47):
            ImageDraw.Draw(fence).rectangle((left, 0, left + 9 + left % 13, 360), "#e0d8b0")
        shoot(photos / f"{seed}.jpg", exposed(framed(fence, rng), rng, noise=8))
    assert series_in(akin, photos) == []


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_screenshots_are_no_series(akin, photos, suffix):
    for template in paperwork.slide, paperwork.terminal, paperwork.chat, paperwork.post:
        for at in range(4):
            screen = template(at // 2, 1000 + at)
            scrolled = screen.crop((0, 20 * at, screen.width, screen.height - 80 + 20 * at))
            for name, image in ("still", screen), ("scrolled", scrolled):
                shoot(photos / f"{template.__name__} {name} {at}.{suffix}", image)
    assert series_in(akin, photos) == []


@pytest.mark.parametrize("camera", [None, CANON])
def test_the_pages_of_a_document_are_no_series(akin, photos, rng, camera):
    for at in range(8):
        page = paperwork.scanned((paperwork.letter, paperwork.bill)[at // 4](at // 2, at), at)
        if camera:
            desk = Image.new("RGB", (page.width * 5 // 4, page.height * 5 // 4), (120, 80, 40))
            desk.paste(page, (page.width // 8, page.height // 8))
            page = exposed(framed(desk, rng), rng, -0.7)
        shoot(photos / f"{at}.jpg", page, after(4 * at), camera, camera and {EXPOSURE: 0.02})
    assert series_in(akin, photos) == []


def with_subject(background, subject):
    outline = Image.new("L", background.size)
    ImageDraw.Draw(outline).ellipse((150, 80, 330, 300), 255)
    return Image.composite(subject, background, outline)


def test_a_sharp_subject_outweighs_a_sharp_background(akin, photos, rng):
    behind, subject = view(1), view(2)
    images = [
        with_subject(defocused(behind, 3), subject),
        with_subject(behind, defocused(subject, 3)),
        with_subject(defocused(behind, 1.2), defocused(subject, 1.2)),
        shaken(with_subject(defocused(behind, 3), subject), 4, 0.5),
    ]
    frames = [
        shoot(photos / f"{9 - at}.jpg", exposed(framed(image, rng), rng), after(9 - at), CANON)
        for at, image in enumerate(images)
    ]
    assert_found(akin, photos, [frames])


@pytest.mark.parametrize("told_by", [BIAS, EXPOSURE, None])
def test_a_bracket_is_named_and_its_middle_exposure_comes_first(akin, photos, rng, told_by):
    frames = []
    for stops in 0, -2, 2:
        tags = {BIAS: {BIAS: float(stops)}, EXPOSURE: {EXPOSURE: 2**stops / 100}}.get(told_by)
        frame = exposed(framed(view(1), rng, 0 if told_by else 0.03), rng, stops)
        frames.append(shoot(photos / f"{stops}.jpg", frame, told_by and after(0), CANON, tags))
    assert_found(akin, photos, [frames])
    assert akin.json("series", photos)[0]["kind"] == "bracket"


def test_of_equally_sharp_frames_the_well_exposed_one_comes_first(akin, photos, rng):
    frames = [
        shoot(photos / f"{at}.jpg", exposed(framed(view(1), rng), rng, stops), after(at), CANON)
        for at, stops in ((2, 0), (0, -2), (1, -2), (3, 2))
    ]
    assert_found(akin, photos, [frames])


@pytest.mark.parametrize("is_dated", [False, True])
def test_a_focus_stack_is_named(akin, photos, rng, is_dated):
    image = view(1)
    for at in range(4):
        frame = image.copy()
        for band in range(4):
            box = (0, 90 * band, image.width, 90 * band + 90)
            frame.paste(defocused(image, 1.2 * abs(band - at)).crop(box), box)
        shoot(photos / f"{at}.jpg", exposed(frame, rng), is_dated and after(at), CANON)

    (group,) = akin.json("series", photos)
    assert (group["kind"], len(group["files"])) == ("focus stack", 4)
    assert [file["differences"] for file in group["files"][1:]] == [["other focus"]] * 3


def test_a_damaged_frame_is_not_first_and_one_that_has_gone_is_left_out(akin, photos, rng):
    sharp, gone, *others = burst(photos, view(1), rng, 0, CANON)
    sharp.write_bytes(sharp.read_bytes()[: sharp.stat().st_size * 9 // 10])
    akin.watch(photos)
    assert series_in(akin, photos)[0][-1] == sharp

    gone.unlink()
    assert set(series_in(akin, photos)[0]) == {sharp, *others}
    akin.run("unwatch", photos)
    assert not (akin.home / "frames").exists()
