"""What it takes to show two files in step: their exact pixels, and where one lies in the other."""

import base64
import random

import pytest
from drawing import draw, scene
from PIL import Image


def result(daemon, op, **fields):
    return daemon.ask(op, **fields)[-1]["result"]


def test_a_region_has_the_very_pixels_of_the_file(daemon, photos):
    rng = random.Random(1)
    image = Image.frombytes("RGB", (2500, 300), rng.randbytes(2500 * 300 * 3))
    image.save(photos / "wide.png")

    for _ in range(20):
        left, top = rng.randrange(2600), rng.randrange(320)
        region = {"left": left, "top": top, "width": rng.randrange(400), "height": 200}
        answer = result(
            daemon, "thumbnail", example=str(photos / "wide.png"), side=9999, region=region
        )
        pixels = answer["pixels"]
        width, height = max(0, min(region["width"], 2500 - left)), max(0, min(200, 300 - top))
        assert (pixels["width"], pixels["height"]) == (width, height)
        expected = image.crop((left, top, left + width, top + height))
        assert base64.b64decode(pixels["rgb"]) == expected.tobytes()


def test_a_region_counts_pixels_at_the_side_asked_for_and_has_a_limit(daemon, photos):
    example = str(draw(photos / "a.jpg", 1, (640, 480)))
    region = {"left": 100, "top": 0, "width": 2000, "height": 4000}
    pixels = result(daemon, "thumbnail", example=example, side=320, region=region)["pixels"]
    sizes = [pixels[name] for name in ("width", "height", "scaled_width", "scaled_height")]
    assert sizes == [220, 240, 320, 240]

    [refusal] = daemon.ask("thumbnail", example=example, region=region | {"height": 4001})
    assert refusal["error"]["code"] == "bad-request"


@pytest.mark.parametrize(
    "edit, to_original",
    [
        (lambda image: image.resize((800, 600), Image.LANCZOS), lambda x, y: (2 * x, 2 * y)),
        (lambda image: image.crop((213, 101, 1500, 1111)), lambda x, y: (x + 213, y + 101)),
        (lambda image: image.transpose(Image.FLIP_LEFT_RIGHT), lambda x, y: (1600 - x, y)),
        (lambda image: image.transpose(Image.ROTATE_90), lambda x, y: (1600 - y, x)),
    ],
    ids=["smaller", "cropped", "mirrored", "turned"],
)
def test_a_copy_is_placed_in_its_original_to_within_a_pixel(daemon, photos, edit, to_original):
    original = draw(photos / "a.jpg", 1, (1600, 1200))
    copy = edit(scene(1, (1600, 1200)))
    copy.save(photos / "b.jpg", quality=80)

    files = {"a": str(original), "b": str(photos / "b.jpg")}
    assert "placement" not in result(daemon, "compare", **files)
    m = result(daemon, "compare", **files, align=True)["placement"]
    for x, y in (0, 0), (copy.width, 0), (0, copy.height), copy.size:
        placed = (m["xx"] * x + m["xy"] * y + m["dx"], m["yx"] * x + m["yy"] * y + m["dy"])
        assert placed == pytest.approx(to_original(x, y), abs=1)


def test_unrelated_pictures_have_no_placement(daemon, photos):
    a, b = (str(draw(photos / f"{seed}.jpg", seed)) for seed in (1, 2))
    assert "placement" not in result(daemon, "compare", a=a, b=b, align=True)
