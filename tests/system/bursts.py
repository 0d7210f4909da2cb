"""The frames that a camera would make of a drawn view, with a hand's movement and a lens's blur."""

import datetime
import math

import numpy as np
from drawing import scene
from PIL import Image, ImageFilter

NOON = datetime.datetime(2021, 6, 5, 12)
MAKE, MODEL, EXIF_FOLDER = 0x010F, 0x0110, 0x8769
TAKEN, SUBSECONDS, EXPOSURE, BIAS = 0x9003, 0x9291, 0x829A, 0x9204


def view(seed, across=2, down=2):
    """Crisp, and with detail everywhere."""
    whole = Image.new("RGB", (240 * across, 180 * down))
    for at in range(across * down):
        whole.paste(scene(1000 * seed + at, (240, 180)), (at % across * 240, at // across * 180))
    return whole


def framed(image, rng, sway=0.03):
    """Nine tenths of it, a little shifted and tilted."""
    width, height = (round(0.9 * side) for side in image.size)
    left, top = ((0.05 + rng.uniform(-sway, sway)) * side for side in image.size)
    tilted = image.rotate(rng.uniform(-30, 30) * sway, Image.BICUBIC)
    return tilted.crop((round(left), round(top), round(left) + width, round(top) + height))


def defocused(image, sigma):
    return image.filter(ImageFilter.GaussianBlur(sigma))


def shaken(image, length, angle):
    """Moved by so many pixels while the shutter was open."""
    pixels = np.pad(
        np.asarray(image, np.float32), ((length, length), (length, length), (0, 0)), "edge"
    )
    total = 0
    for step in np.arange(length) - (length - 1) / 2:
        x, y = (length + math.floor(0.5 + step * way(angle)) for way in (math.cos, math.sin))
        total = total + pixels[y : y + image.height, x : x + image.width]
    return Image.fromarray((total / length + 0.5).astype(np.uint8))


def blurred(image, rng, scale=1):
    if rng.random() < 0.5:
        return defocused(image, scale * rng.uniform(0.7, 2.5))
    return shaken(image, round(scale * rng.uniform(3, 10)), rng.uniform(0, math.pi))


def exposed(image, rng, stops=0.0, noise=2.0):
    grain = np.random.default_rng(rng.getrandbits(32)).standard_normal(
        (image.height, image.width, 1), np.float32
    )
    levels = np.asarray(image, np.float32) * 2 ** (stops / 2.2) + noise * grain
    return Image.fromarray((levels + 0.5).clip(0, 255).astype(np.uint8))


def shoot(path, image, taken=None, camera=None, tags=None, quality=90):
    """`camera` is a make and a model, and `tags` are of EXIF's own folder."""
    exif = Image.Exif()
    if camera:
        exif[MAKE], exif[MODEL] = camera
    tags = ({TAKEN: taken.strftime("%Y:%m:%d %H:%M:%S")} if taken else {}) | (tags or {})
    if tags:
        exif[EXIF_FOLDER] = tags
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, quality=quality, exif=exif)
    return path


def after(seconds):
    return NOON + datetime.timedelta(seconds=seconds)


def burst(folder, image, rng, start=None, camera=None, step=1, sway=0.03, is_harsh=False, scale=1):
    """Three to six frames, of which the sharp one is given first. In a harsh burst the others are
    also noisier and more compressed, which a naive measure takes for sharpness."""
    count = rng.randint(3, 6)
    sharp = rng.randrange(count)
    paths = []
    for at in range(count):
        frame = framed(image, rng, sway)
        frame = frame if at == sharp else blurred(frame, rng, scale)
        is_spoilt = is_harsh and at != sharp
        frame = exposed(frame, rng, rng.uniform(-0.2, 0.2), rng.uniform(2, 12) if is_spoilt else 2)
        taken = None if start is None else after(start + at * step)
        quality = rng.choice((20, 50, 75, 97)) if is_spoilt else 90
        paths.append(shoot(folder / f"{at}.jpg", frame, taken, camera, quality=quality))
    return [paths.pop(sharp), *paths]
