"""Untagged frames of a fixed camera are no copies, and copies that resemble such frames are."""

import io
import random

import pytest
from bursts import exposed, view
from PIL import Image, ImageDraw

SCENES = range(3)


@pytest.fixture
def are_copies(akin, tmp_path):
    def compare(first, second, suffixes=("jpg", "jpg")):
        paths = [tmp_path / f"{n}.{suffix}" for n, suffix in enumerate(suffixes)]
        first.save(paths[0], quality=85)
        second.save(paths[1], quality=85)
        return akin.json("compare", *paths)[0]["relation"] == "copy"

    return compare


def with_figure(frame, left, color):
    ImageDraw.Draw(frame).rectangle((left, 150, left + 20, 200), fill=color)
    return frame


def smaller(frame):
    return frame.resize((frame.width * 3 // 4, frame.height * 3 // 4), Image.LANCZOS)


def through(image, codec, quality):
    file = io.BytesIO()
    image.save(file, codec, quality=quality)
    return Image.open(file).convert("RGB")


@pytest.mark.parametrize("seed", SCENES)
def test_another_size_and_light_do_not_excuse_a_figure_in_each(are_copies, seed):
    rng, scene = random.Random(seed), view(seed)
    first = with_figure(exposed(scene, rng), 80, "yellow")
    second = with_figure(exposed(scene, rng, -0.5), 300, "navy")
    assert not are_copies(first, smaller(second))


@pytest.mark.parametrize("seed", SCENES)
def test_a_figure_counts_though_it_is_as_light_as_its_ground(are_copies, seed):
    rng, scene = random.Random(seed), view(seed)
    wall = (260, 110, 360, 240)
    scene.paste((120, 120, 120), wall)
    first = with_figure(exposed(scene, rng), 80, "yellow")
    second = with_figure(exposed(scene, rng), 300, (190, 90, 90))
    assert not are_copies(first, smaller(second))


@pytest.mark.parametrize("seed", SCENES)
def test_two_webp_frames_are_no_copies_but_one_that_was_saved_again_is(are_copies, seed):
    rng, scene, webp = random.Random(seed), view(seed), ("webp", "webp")
    frame = exposed(scene, rng, noise=2.5)
    assert not are_copies(frame, exposed(scene, rng, -0.1, 2.5), webp)
    assert are_copies(frame, through(frame, "WEBP", 85), webp)


@pytest.mark.parametrize("seed", SCENES)
def test_the_blocks_of_a_crushed_copy_are_not_another_frames_noise(are_copies, seed):
    frame = exposed(view(seed), random.Random(seed), noise=6)
    assert are_copies(frame, through(through(frame, "JPEG", 85), "JPEG", 15))
