"""Searching drawn pictures by words and by meaning, with the publisher's network."""

import pytest
from instance import Instance
from PIL import Image, ImageDraw

COLOURS = ("red", "blue", "green", "yellow")
SHAPES = ("circle", "square", "triangle")


def shape(colour, kind, side=400, ground="white"):
    image = Image.new("RGB", (side, side), ground)
    pen, near, far = ImageDraw.Draw(image), 0.2 * side, 0.8 * side
    if kind == "triangle":
        pen.polygon([(side / 2, near), (far, far), (near, far)], fill=colour)
    else:
        (pen.ellipse if kind == "circle" else pen.rectangle)((near, near, far, far), fill=colour)
    return image


@pytest.fixture(scope="module")
def shapes(tmp_path_factory, real_model):
    """An akin with meaning on, and the folder that it watches."""
    folder = tmp_path_factory.mktemp("shapes").resolve()
    for colour in COLOURS:
        for kind in SHAPES:
            shape(colour, kind).save(folder / f"{colour} {kind}.png")
    akin = Instance(tmp_path_factory.mktemp("home"))
    akin.watch(folder)
    akin.run("meaning", "on", "--from", real_model)
    akin.run("wait", "--all")
    yield akin, folder
    akin.run("meaning", "off")
    akin.close()


def names(matches):
    return [match["path"].rpartition("/")[2].removesuffix(".png") for match in matches]


def test_words_in_any_language_find_their_picture_and_others_find_none(shapes):
    akin, _ = shapes
    for words in ("A Blue Triangle", "ein blaues Dreieck", "синий треугольник", "蓝色三角形"):
        assert names(akin.matches("--words", words))[0] == "blue triangle"
    assert akin.matches("--words", "a giraffe eating leaves") == []


def test_words_and_examples_narrow_each_other(shapes):
    akin, folder = shapes
    assert names(akin.matches(folder / "red circle.png", "--words", "green"))[0] == "green circle"

    (first, *_) = names(akin.matches("--words", "a circle"))
    others = names(akin.matches("--words", "a circle", "--unlike", folder / f"{first}.png"))
    assert first not in others and others[0].endswith("circle")


def test_a_picture_from_outside_finds_what_it_shows(shapes, tmp_path):
    akin, _ = shapes
    shape("yellow", "triangle", 3000, "gray").rotate(8).save(tmp_path / "example.jpg")
    assert names(akin.matches(tmp_path / "example.jpg", "--by", "meaning"))[0] == "yellow triangle"
