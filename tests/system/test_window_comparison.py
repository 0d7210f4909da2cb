"""What the real window's comparison puts on the screen."""

import numpy as np
import pytest
from drawing import scene
from instance import until
from PIL import Image, ImageDraw

SIZE = (2400, 1800)
GREEN = (0, 255, 0)
PINK = (255, 64, 160)


def marked(mark):
    """A scene with a green square, and otherwise no such green."""
    image = scene(3, SIZE).point(lambda level: 40 + level * 2 // 3)
    ImageDraw.Draw(image).rectangle(mark, fill=GREEN)
    return image


def boxes(window, colour):
    """Left, top, right and bottom of each patch of a colour on the screen, from the left."""
    is_it = (np.abs(np.asarray(window.look()).astype(int) - colour) < 30).all(axis=2)
    # The list and the strip have thumbnails.
    is_it[:200] = is_it[:, :310] = False
    columns = np.flatnonzero(is_it.any(axis=0))
    patches = np.split(columns, np.flatnonzero(np.diff(columns) > 20) + 1) if len(columns) else []
    rows = [np.flatnonzero(is_it[:, patch].any(axis=1)) for patch in patches]
    return [(xs[0], ys[0], xs[-1] + 1, ys[-1] + 1) for xs, ys in zip(patches, rows, strict=True)]


def open_pair(show, photos, first, second):
    first.save(photos / "a.png", compress_level=1)
    second.save(photos / "b.jpg", quality=95, subsampling=0)
    window = show("dupes", photos)
    until(lambda: window.title().startswith("Duplicates 1 of 1"))
    return window


def test_at_100_percent_a_pixel_is_a_pixel_and_both_pan_in_step(photos, show):
    original = marked((1160, 880, 1239, 919))
    stripes = np.tile(np.array([[[90] * 3, [110] * 3]], np.uint8), (10, 30, 1))
    original.paste(Image.fromarray(stripes), (1170, 930))
    window = open_pair(show, photos, original, original.resize((1200, 900), Image.LANCZOS))

    window.press("z")
    until(lambda: stripes[0].tobytes() in window.look().tobytes())

    def marks():
        found = boxes(window, GREEN)
        is_sharp = len(found) == 2 and all(76 <= box[2] - box[0] <= 80 for box in found)
        return is_sharp and found

    before = np.array(until(marks))
    window.press("shift+Right", "shift+Down")
    after = np.array(until(lambda: (found := marks()) and found[0][1] != before[0][1] and found))
    left, right = before - after
    assert left[0] > 50 and left[1] > 30 and left == pytest.approx(right, abs=1)


@pytest.mark.parametrize(
    "edit",
    [
        lambda image: image.crop((300, 200, 2200, 1700)),
        lambda image: image.transpose(Image.FLIP_LEFT_RIGHT),
    ],
    ids=["cropped", "mirrored"],
)
def test_flicking_leaves_the_scene_in_place(photos, show, edit):
    original = marked((600, 500, 799, 699))
    window = open_pair(show, photos, original, edit(original))
    until(lambda: len(boxes(window, GREEN)) == 2)

    window.press("f", "f")
    window.copies([photos / "a.png"])
    [first] = until(lambda: len(found := boxes(window, GREEN)) == 1 and found)
    seen = window.look()
    window.press("f")
    window.copies([photos / "b.jpg"])

    def lies_on_the_first():
        found = boxes(window, GREEN)
        is_other = window.look() != seen
        return is_other and len(found) == 1 and found[0] == pytest.approx(first, abs=1)

    until(lies_on_the_first)


def test_the_difference_shows_a_caption_and_not_the_shrinking(photos, show):
    original = scene(3, SIZE).point(lambda level: 40 + level // 2)
    copy = original.resize((1200, 900), Image.LANCZOS)
    ImageDraw.Draw(copy).rectangle((1000, 800, 1059, 819), fill="white")
    window = open_pair(show, photos, original, copy)

    window.press("d")

    def shows_only_the_caption():
        found = boxes(window, PINK)
        sides = [(right - left, bottom - top) for left, top, right, bottom in found]
        return len(sides) == 1 and 2 < sides[0][0] / sides[0][1] < 3.5 and sides[0][0] < 60

    until(shows_only_the_caption)
