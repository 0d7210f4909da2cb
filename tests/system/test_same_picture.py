"""Pictures that each have something of their own: other words, other noise, another meaning."""

import random

import pytest
from drawing import scene
from editing import save, scaled
from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps
from test_copies import copies_of
from test_dupes import groups
from test_full_size_check import grainy, relation


def meme(image, words):
    result = image.copy()
    font = ImageFont.truetype("DejaVuSans-Bold.ttf", 26)
    place = (image.width / 2, image.height * 0.88)
    ImageDraw.Draw(result).text(place, words, "white", font, "mm", stroke_width=2, stroke_fill=0)
    return result


def exposed(image, seed, light=1.0):
    """With a sensor's noise."""
    noise = Image.frombytes("L", image.size, random.Random(seed).randbytes(len(image.getdata())))
    noise = noise.point(lambda level: level // 20).convert("RGB")
    return ImageChops.add(image.point(lambda level: level * light), noise, offset=-6)


def with_thing(image, left, colour):
    result = image.copy()
    ImageDraw.Draw(result).rectangle((left, 200, left + 24, 270), fill=colour)
    return result


def arrow(colour):
    icon = Image.new("RGBA", (384, 384))
    pen = ImageDraw.Draw(icon)
    pen.polygon([(30, 170), (190, 30), (190, 310)], fill=colour)
    pen.arc((40, 130, 360, 370), 260, 100, fill=colour, width=60)
    return icon.resize((96, 96), Image.LANCZOS)


@pytest.mark.parametrize("zoom", [1, 0.75])
@pytest.mark.parametrize("seed", range(3))
def test_memes_with_other_words_are_copies_of_their_template_only(akin, photos, seed, zoom):
    template = save(grainy(seed), photos / "template.jpg")
    first = save(meme(grainy(seed), "ONE MORE BUG"), photos / "first.jpg")
    second = save(scaled(meme(grainy(seed), "RAIN ON MONDAY"), zoom), photos / "second.jpg")
    akin.watch(photos)

    of_template, of_first = copies_of(akin, [template, first])
    assert "marked" in of_template[first] & of_template[second]
    assert of_first == {template: {"unmarked"}}


def test_one_thing_with_other_prints_forms_no_group(akin, photos):
    for seed in range(8):
        image = scene(20, (600, 600))
        image.paste(scene(seed, (120, 90)), (240, 170))
        save(image, photos / f"{seed}.jpg")
    akin.watch(photos)
    assert groups(akin) == []


@pytest.mark.parametrize("light", [1, 0.9, 0.5])
def test_two_exposures_differ_by_their_noise_and_a_copy_does_not(akin, photos, light):
    first = save(exposed(grainy(1), 1), photos / "first.jpg")
    second = save(exposed(grainy(1), 2, light), photos / "second.jpg")
    edited = save(Image.open(first).point(lambda level: level * 0.9), photos / "edited.jpg")
    Image.open(first).save(photos / "coarse.jpg", quality=50)

    assert relation(akin, first, second) == "similar"
    assert relation(akin, first, edited) == relation(akin, first, photos / "coarse.jpg") == "copy"


@pytest.mark.parametrize("quality", [40, 75])
@pytest.mark.parametrize("seed", range(3))
def test_frames_stay_apart_when_their_noise_was_compressed_away(akin, photos, seed, quality):
    frames = [exposed(grainy(seed), n, light) for n, light in enumerate((1, 1, 0.97))]
    for n, frame in enumerate([*frames, with_thing(exposed(grainy(seed), 3), 100, "navy")]):
        frame.reduce(2).save(photos / f"{n}.jpg", quality=quality)

    assert groups(akin, photos) == []


def test_a_subject_that_enters_a_fixed_view_is_no_sticker(akin, photos):
    empty = save(exposed(grainy(2), 1), photos / "empty.jpg")
    entered = save(exposed(with_thing(grainy(2), 90, "red"), 2), photos / "entered.jpg")
    stuck = save(with_thing(Image.open(empty), 90, "red"), photos / "stuck.jpg")
    assert (relation(akin, empty, entered), relation(akin, empty, stuck)) == ("similar", "copy")


def test_each_frame_of_a_webcam_keeps_its_own_copy(akin, photos):
    rng = random.Random(1)
    view = grainy(3)
    frames = [
        save(
            exposed(with_thing(view, rng.randrange(450), tuple(rng.randbytes(3))), n),
            photos / f"{n:02}.jpg",
        )
        for n in range(30)
    ]
    pairs = [
        [frames[n], save(scaled(Image.open(frames[n]), 0.6), photos / f"small {n}.jpg")]
        for n in (0, 11, 23)
    ]
    akin.watch(photos)
    assert sorted(groups(akin)) == pairs


def test_an_icon_must_agree_as_it_stands(akin, photos):
    icon = arrow((20, 60, 160, 255))
    variants = [
        icon,
        ImageOps.mirror(icon),
        icon.rotate(90),
        ImageOps.expand(icon, 16).resize(icon.size, Image.LANCZOS),
        arrow((20, 60, 160, 100)),
        arrow((160, 20, 20, 255)),
    ]
    paths = [save(image, photos / f"{n}.png") for n, image in enumerate(variants)]
    small = save(icon.resize((48, 48), Image.LANCZOS), photos / "small.png")
    akin.watch(photos)
    assert groups(akin) == [[paths[0], small]]


@pytest.mark.parametrize("seed", range(4))
def test_a_few_pixels_make_another_sprite(akin, photos, seed):
    rng = random.Random(seed)
    sprite = Image.frombytes("RGB", (8, 8), rng.randbytes(192)).resize((32, 32), Image.NEAREST)
    other = sprite.copy()
    other.paste(sprite.crop((12, 12, 15, 14)).point(lambda level: level ^ 16), (12, 12))
    first, second = save(sprite, photos / "first.png"), save(other, photos / "second.png")
    large = save(sprite.resize((256, 256), Image.NEAREST), photos / "large.png")

    assert relation(akin, first, second) == "similar"
    assert relation(akin, first, large) == "copy"
