"""Copies that look unlike their originals: on another ground, squeezed, or scanned anew."""

import random
from pathlib import Path

import numpy
import pytest
from drawing import scene
from editing import cropped, line_drawing, save, scaled
from PIL import Image, ImageDraw, ImageOps
from viewing import copies_of

GROUNDS = {"black": (0, 0, 0), "red": (200, 30, 40), "sky": (150, 200, 240)}


def groups(akin):
    found = akin.json("dupes")
    return {frozenset(Path(file["path"]) for file in group["files"]) for group in found}


def assert_pairs(akin, photos, pairs):
    """The two of each pair find each other and nothing else, and make a group."""
    akin.watch(photos)
    for first, second in pairs:
        assert copies_of(akin, first) == {second}
        assert copies_of(akin, second) == {first}
    assert groups(akin) == {frozenset(pair) for pair in pairs}


def cut_out(seed):
    image = scene(seed, (400, 300))
    outline = Image.new("L", image.size)
    ImageDraw.Draw(outline).regular_polygon((200, 150, 140), 5 + seed % 4, fill=255)
    image.putalpha(outline)
    return image


def inked(seed, colour):
    mask = line_drawing(seed).getchannel("A")
    image = Image.new("RGBA", mask.size, colour)
    image.putalpha(mask)
    return image


def flattened(image, ground):
    return Image.alpha_composite(Image.new("RGBA", image.size, ground), image).convert("RGB")


def with_grain(levels, seed):
    noise = numpy.random.default_rng(seed).normal(0, 2, levels.shape)
    return Image.fromarray((levels + noise).clip(0, 255).astype(numpy.uint8))


def askew(seed, side):
    """The levels of a scene, framed a little to one side or the other."""
    shift = 0.015 * side
    image = scene(seed, (600, 450)).rotate(0.4 * side, Image.BICUBIC)
    left, top = round(600 * (0.05 + shift)), round(450 * (0.05 - shift))
    return numpy.asarray(image.crop((left, top, left + 540, top + 405)), float)


@pytest.mark.parametrize("ground", GROUNDS)
def test_a_cut_out_and_its_copy_on_a_plain_ground_find_each_other(akin, photos, ground):
    images = [cut_out(1), cut_out(2), cut_out(3), inked(4, "white"), inked(5, "orange")]
    flat = [flattened(image, GROUNDS[ground]) for image in images]
    flat[1], flat[2] = scaled(flat[1], 0.7), ImageOps.mirror(flat[2])
    pairs = [
        (save(image, photos / f"{n}.png"), save(flat[n], photos / f"{n}.jpg"))
        for n, image in enumerate(images)
    ]
    assert_pairs(akin, photos, pairs)


def test_white_artwork_is_grouped_with_its_own_smaller_copy(akin, photos):
    images = [inked(seed, "white") for seed in range(4)]
    pairs = [
        (save(image, photos / f"{n}.png"), save(scaled(image, 0.6), photos / f"{n} small.png"))
        for n, image in enumerate(images)
    ]
    save(inked(0, "black"), photos / "0 in black.png")
    assert_pairs(akin, photos, pairs)


@pytest.mark.parametrize("suffix", [".png", ".webp", ".tif"])
def test_pictures_that_are_equal_on_white_but_not_in_alpha_stay_apart(akin, photos, suffix):
    for seed in range(3):
        image = inked(6, "navy")
        pen, rng = ImageDraw.Draw(image), random.Random(seed)
        for _ in range(3 * seed):
            x, y = rng.randrange(250), rng.randrange(250)
            pen.rectangle((x, y, x + 40, y + 15), fill="white")
        image.alpha_composite(inked(6, "navy"))
        image.save(photos / f"{seed}{suffix}", lossless=True)
    akin.watch(photos)

    assert groups(akin) == set()


def test_dark_files_of_16_bits_are_grouped_by_what_they_show(akin, photos):
    pairs = []
    for seed in range(4):
        levels = numpy.asarray(scene(seed).convert("L"), numpy.uint16) * (4 if seed < 2 else 16)
        pairs.append((photos / f"{seed}.tif", photos / f"{seed}.png"))
        for path in pairs[-1]:
            Image.fromarray(levels).save(path)
    assert_pairs(akin, photos, pairs)


def test_a_crop_that_was_squeezed_to_a_square_and_its_whole_find_each_other(akin, photos):
    pairs = []
    for seed, size in enumerate([(480, 360), (540, 360), (360, 540), (640, 360), (360, 640)]):
        image = scene(seed, size)
        square = cropped(image, 0.05, 0.2, 0.8, 0.95).resize((224, 224), Image.LANCZOS)
        pairs.append((save(image, photos / f"{seed}.jpg"), save(square, photos / f"{seed}s.jpg")))
    assert_pairs(akin, photos, pairs)


def test_two_scans_of_a_print_are_copies_and_two_exposures_by_hand_are_not(akin, photos):
    pairs = []
    for seed in range(3):
        faded = (askew(seed, -1) / 255) ** 0.8 * (235, 225, 215) + 15
        scans = [with_grain(askew(seed, 1), 0), with_grain(faded, 1)]
        pairs.append([save(scan, photos / f"{seed} scan {n}.jpg") for n, scan in enumerate(scans)])
    for seed, gain in enumerate([1, 0.92, 0.7], 10):
        save(with_grain(askew(seed, 1), 0), photos / f"{seed} shot 0.jpg")
        save(with_grain(askew(seed, -1) * gain, 1), photos / f"{seed} shot 1.jpg")
    assert_pairs(akin, photos, pairs)
