"""Runs inspect() in the decoders' sandbox, and makes the files that its tests share."""

import json
import subprocess

import numpy as np
from drawing import scene
from encoding import convert
from instance import BIN
from PIL import Image


def inspect(*paths):
    """Each result's "has" is what the first file lacks of that one."""
    output = subprocess.run([BIN / "akin-inspect", *paths], check=True, capture_output=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def lacks(kept, other):
    return set(inspect(kept, other)[1]["has"])


def photo(seed=0, size=(320, 240)):
    """With a sensor's noise, so that no coding of it has plain stretches."""
    values = np.asarray(scene(seed, size), float)
    values += np.random.default_rng(seed).normal(0, 6, values.shape)
    return Image.fromarray(values.clip(1, 255).astype(np.uint8))


def write(image, path, flags=(), **options):
    if path.suffix in (".heic", ".avif", ".jxl"):
        source = path.with_name(path.name + ".png")
        image.save(source)
        convert(source, path, flags)
    else:
        image.save(path, **options)
    return path


def written(path, data):
    path.write_bytes(data)
    return path


def tagged(source, name, *tags):
    """A copy with `tags` as ExifTool takes them: "XMP:Title=Heron"."""
    return tagged_many(source, {name: tags})[0]


def tagged_many(source, tags_by_name):
    """In one run, since ExifTool is slow to start."""
    copies, arguments = [], []
    for name, tags in tags_by_name.items():
        copies.append(written(source.with_name(name + source.suffix), source.read_bytes()))
        arguments += ["-overwrite_original", *(f"-{tag}" for tag in tags), copies[-1], "-execute"]
    subprocess.run(["exiftool", *arguments[:-1]], check=True, capture_output=True)
    return copies
