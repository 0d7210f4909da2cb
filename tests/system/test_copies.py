"""What `akin find` calls a copy, and what it does not."""

import shutil
from pathlib import Path

import pytest
from drawing import draw, draw_many, scene
from editing import (
    EDITS,
    burst_frame,
    cropped,
    form_letter,
    invoice,
    line_drawing,
    night,
    page,
    save,
    scaled,
)
from PIL import Image


def copies_of(akin, examples):
    """For each example, the differences of each copy that is found."""
    answers = akin.json("find", "--each", "-n", 50, *examples)
    return [
        {
            Path(match["path"]): set(match.get("differences", []))
            for match in answer["matches"]
            if match["relation"] == "copy"
        }
        for answer in answers
    ]


@pytest.mark.parametrize("seed", [101, 102])
def test_an_edited_copy_and_its_original_find_each_other(akin, photos, seed):
    draw_many(photos / "others", 10)
    image = scene(seed, (480, 360))
    original = save(image, photos / "original.jpg")
    edited = {name: save(edit(image), photos / f"{name}.jpg") for name, (edit, _) in EDITS.items()}
    akin.watch(photos)

    from_original, *from_edits = copies_of(akin, [original, *edited.values()])
    assert set(from_original) == set(edited.values())
    for (name, (_, words)), found in zip(EDITS.items(), from_edits, strict=True):
        assert original in found, name
        assert all(path.parent == photos for path in found), name
        assert words <= from_original[edited[name]], name
    assert from_original[edited["half"]] == {"smaller"}
    assert from_original[edited["mirrored"]] == {"mirrored"}
    assert from_edits[list(EDITS).index("cropped")][original] == {"fuller"}


def test_identical_files_come_first_and_then_copies(akin, photos):
    draw_many(photos, 5)
    example = draw(photos / "example.jpg", 50)
    save(scaled(Image.open(example), 0.6), photos / "a small one.jpg")
    shutil.copy(example, photos / "the same.jpg")
    akin.watch(photos)

    relations = [match["relation"] for match in akin.matches(example)]
    assert relations == ["identical", "copy", *["similar"] * 5]


def test_a_tiny_thumbnail_finds_its_original(akin, photos, tmp_path):
    original = draw(photos / "original.jpg", 7, (1600, 1200))
    draw_many(photos, 5, first_seed=20)
    thumbnail = save(scaled(Image.open(original), 0.05), tmp_path / "thumbnail.jpg")
    assert thumbnail.stat().st_size < 4096
    akin.watch(photos)

    assert list(copies_of(akin, [thumbnail])[0]) == [original]


def test_drawings_on_transparency_stay_apart_and_find_their_copies_on_white(akin, photos, tmp_path):
    drawings = [save(line_drawing(seed), photos / f"{seed}.png") for seed in range(8)]
    akin.watch(photos)
    assert copies_of(akin, drawings) == [{}] * 8

    white = Image.new("RGBA", (300, 300), "white")
    flat = [Image.alpha_composite(white, line_drawing(seed)).convert("RGB") for seed in range(8)]
    flattened = [save(scaled(image, 0.6), tmp_path / f"{n}.jpg") for n, image in enumerate(flat)]
    assert [list(found) for found in copies_of(akin, flattened)] == [[path] for path in drawings]

    red_underneath = save(line_drawing(0, under=(255, 0, 0)), tmp_path / "red.png")
    assert copies_of(akin, [red_underneath]) == [{drawings[0]: set()}]


def test_flat_and_dark_pictures_form_no_group_unless_their_bytes_are_equal(akin, photos):
    slope = Image.linear_gradient("L")
    images = [Image.new("RGB", (320, 240), (level, level, level)) for level in (0, 1, 128, 255)]
    images += [slope, slope.rotate(90), slope.point(lambda level: level // 2)]
    images += [night(seed) for seed in range(12)]
    paths = [save(image, photos / f"{n}.png") for n, image in enumerate(images)]
    twin = shutil.copy(paths[0], photos / "0 again.png")
    akin.watch(photos)

    assert copies_of(akin, paths) == [{}] * len(paths)
    groups = [[Path(file["path"]) for file in group["files"]] for group in akin.json("dupes")]
    assert groups == [[paths[0], twin]]


@pytest.mark.parametrize("template", [page, invoice])
def test_pages_from_one_template_stay_apart_and_a_resized_one_finds_its_source(
    akin, photos, tmp_path, template
):
    pages = [save(template(seed), photos / f"{seed}.png") for seed in range(8)]
    akin.watch(photos)
    assert copies_of(akin, pages) == [{}] * 8

    resized = [
        save(scaled(Image.open(path), 0.55), tmp_path / f"{path.stem}.jpg") for path in pages
    ]
    assert [list(found) for found in copies_of(akin, resized)] == [[path] for path in pages]


def test_letters_that_differ_in_one_name_stay_apart(akin, photos):
    letters = [save(form_letter(seed), photos / f"{seed}.png") for seed in range(6)]
    akin.watch(photos)
    assert copies_of(akin, letters) == [{}] * 6


@pytest.mark.parametrize(
    "next_frame",
    [{"subject_at": 0.35}, {"subject_at": 0.65}, {"pan": 0.02}, {"subject_at": 0.33, "pan": 0.03}],
    ids=["a step", "a leap", "a pan", "parallax"],
)
def test_the_next_frame_of_a_burst_is_similar_and_no_copy(akin, photos, next_frame):
    bursts = [
        [
            save(burst_frame(seed, **how), photos / f"{seed}-{n}.jpg")
            for n, how in enumerate(({}, next_frame))
        ]
        for seed in range(4)
    ]
    akin.watch(photos)

    for first, second in bursts:
        best = akin.matches(first)[0]
        assert (Path(best["path"]), best["relation"]) == (second, "similar")
    assert akin.json("dupes") == []


def test_two_crops_are_copies_only_while_they_share_most_of_a_picture(akin, photos):
    image = scene(3, (640, 480))
    left = save(cropped(image, 0, 0, 0.6, 0.9), photos / "left.jpg")
    near = save(cropped(image, 0.06, 0.04, 0.7, 0.84), photos / "near.jpg")
    save(cropped(image, 0.24, 0, 0.9, 0.85), photos / "far.jpg")
    akin.watch(photos)
    assert list(copies_of(akin, [left])[0]) == [near]


def test_collages_with_one_part_in_common_are_no_copies(akin, photos):
    paths = []
    for seed in range(4):
        part = scene(seed, (330, 330))
        close, wide = scene(seed + 10, (420, 420)), scene(seed + 20, (400, 300))
        close.paste(part, (90, 90))
        wide.paste(part.resize((165, 165), Image.LANCZOS), (0, 0))
        paths += [save(close, photos / f"{seed} close.jpg"), save(wide, photos / f"{seed}.jpg")]
    akin.watch(photos)
    assert copies_of(akin, paths) == [{}] * len(paths)


def test_training_changes_no_copy_and_no_group(akin, photos):
    for label in range(3):
        draw_many(photos / f"class {label}", 12, first_seed=100 * label)
    original = photos / "class 0" / "0000.jpg"
    edited = save(EDITS["cropped"][0](Image.open(original)), photos / "class 1" / "edited.jpg")
    akin.watch(photos)
    before = copies_of(akin, [original, edited]), akin.json("dupes")
    assert list(before[0][0]) == [edited]

    akin.run("train", photos, "--method", "lsh")
    assert akin.status()["model"] == "trained"
    assert (copies_of(akin, [original, edited]), akin.json("dupes")) == before
