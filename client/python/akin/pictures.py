"""Whatever a caller may hold a picture in, as an example of the protocol.

NumPy and Pillow are imported only for a value that came from them.
"""

import io
import math
import os
from collections.abc import Iterable
from typing import Any, Protocol

from .errors import BadRequestError, TooLargeError
from .wire import Json, StrPath, base64_of, path_to_wire

#: The daemon's limit.
MAX_REQUEST_BYTES = 256 << 20

_PATH_OR_BYTES = (str, bytes, bytearray, memoryview, os.PathLike)
_MAX_CHANNELS = 4
_ORIENTATION_TAG = 0x0112

# Bicubic resampling, and noise that was added, take floats this far past black and white.
_OVERSHOOT = 0.25

# ImageNet's mean and deviation take white to 2.64, which on a scale to 255 would pass for black.
_NORMALISED_WHITE = 3


class _Array(Protocol):
    def __array__(self) -> Any: ...


class _Image(Protocol):
    def getbands(self) -> Any: ...


class _Readable(Protocol):
    def read(self) -> bytes: ...


#: A path, a file's bytes, an open file, a Pillow image, or an array or tensor of pixels.
Picture = StrPath | bytes | bytearray | memoryview | _Readable | _Image | _Array
#: One picture, or any number. An array of them has them along its first axis.
Pictures = Picture | Iterable[Picture]


def each_of(pictures: Any) -> Iterable[Picture]:
    several: Iterable[Picture] = [pictures] if _is_one(pictures) else pictures
    return several


def _is_one(value: Any) -> bool:
    if isinstance(value, _PATH_OR_BYTES):
        return True
    if hasattr(value, "read") or hasattr(value, "getbands"):
        return True
    if hasattr(value, "__array__"):
        # An array or a column of a table may also hold paths.
        array = _as_array(value)
        return array.ndim == 0 or not (array.dtype.kind in "OUST" or _is_batch(array.shape))
    return not (hasattr(value, "__iter__") or hasattr(value, "__getitem__"))


def _is_batch(shape: tuple[int, ...]) -> bool:
    return len(shape) > 3 or (len(shape) == 3 and min(shape[0], shape[2]) > _MAX_CHANNELS)


def example_of(picture: Any) -> str | Json:
    if isinstance(picture, str | os.PathLike):
        return path_to_wire(picture)
    if isinstance(picture, bytes | bytearray | memoryview):
        return {"bytes": _encoded(bytes(picture))}
    if hasattr(picture, "getbands"):
        return _example_of_image(picture)
    if hasattr(picture, "__array__"):
        return _example_of_array(_as_array(picture))
    if hasattr(picture, "read") and not isinstance(picture, io.TextIOBase):
        return {"bytes": _encoded(picture.read())}
    raise TypeError(
        "a picture is a path, bytes, a binary file, a Pillow image or an array, "
        f"not {type(picture).__name__}"
    )


def _as_array(value: Any) -> Any:
    import numpy

    return numpy.asarray(value)


def _check_size(count: int) -> None:
    most = MAX_REQUEST_BYTES * 3 // 4
    if count > most:
        raise TooLargeError(
            f"a picture in memory may take {most >> 20} MiB at most; shrink it, or give its path"
        )


def _encoded(data: bytes) -> str:
    _check_size(len(data))
    return base64_of(data)


def _raster(size: tuple[int, int], channels: int, bits: int, samples: bytes) -> Json:
    fields = {"width": size[0], "height": size[1], "channels": channels, "bits": bits}
    return {"pixels": fields | {"samples": _encoded(samples)}}


def _white_level(least: float, greatest: float, is_float: bool) -> int:
    """The smallest of the usual scales that holds these samples."""
    margin = _OVERSHOOT if is_float else 0
    is_normalised = least < -margin * max(greatest, 1) or (
        1 + margin < greatest < _NORMALISED_WHITE and not float(greatest).is_integer()
    )
    for white in (1, 255, 65535) if is_float else (255, 65535):
        if greatest <= white * (1 + margin) and not is_normalised:
            return white
    raise BadRequestError(
        f"the samples run from {least:g} to {greatest:g}, but must lie between 0 and "
        f"{'1, ' if is_float else ''}255 or 65535; undo any normalisation first"
    )


def _example_of_array(pixels: Any) -> str | Json:
    if pixels.dtype.kind not in "buif":
        raise TypeError(f"pixels must be real numbers, not {pixels.dtype}")
    if pixels.ndim == 1 and pixels.dtype == "uint8":  # a file's bytes, as cv2.imencode gives them
        return example_of(pixels.tobytes())

    shape = pixels.shape
    if len(shape) == 4 and shape[0] == 1:
        pixels = pixels[0]
    if pixels.ndim == 2:
        pixels = pixels[:, :, None]
    if pixels.ndim != 3 or _is_batch(pixels.shape) or pixels.size == 0:
        raise BadRequestError(
            f"an array of shape {shape} is not one picture, which has a height, a width, "
            "and 1 to 4 channels first or last; find_each and vectors take batches"
        )
    if pixels.shape[2] > _MAX_CHANNELS:
        pixels = pixels.transpose(1, 2, 0)
    _check_size(pixels.size)

    samples = _whole_samples(pixels)
    height, width, channels = samples.shape
    return _raster((width, height), channels, 8 * samples.itemsize, samples.tobytes())


def _whole_samples(pixels: Any) -> Any:
    """As unsigned numbers of 8 or 16 bits."""
    if pixels.dtype == "uint8":
        return pixels
    if pixels.dtype.kind == "b":
        return pixels.astype("uint8") * 255

    is_float = pixels.dtype.kind == "f"
    white = _white_level(float(pixels.min()), float(pixels.max()), is_float)
    if is_float:
        pixels = (pixels.astype("float32").clip(0, white) * (255 if white == 1 else 1)).round()
    return pixels.astype("<u2" if white == 65535 else "uint8")


def _example_of_image(image: Any) -> Json:
    _check_size(math.prod(image.size) * len(image.getbands()))
    # Pillow turns a TIFF as it loads it, and some versions leave the tag.
    image.load()
    if image.format != "TIFF" and image.getexif().get(_ORIENTATION_TAG, 1) != 1:
        from PIL import ImageOps

        image = ImageOps.exif_transpose(image)

    if image.mode == "F" or image.mode.startswith("I"):
        # Pillow's own conversions cut these off at 255.
        image = image.convert("I").convert("F") if image.mode != "F" else image
        least, greatest = image.getextrema()
        white = _white_level(least, greatest, is_float=True)
        if white == 65535:
            return _raster(image.size, 1, 16, image.convert("I").convert("I;16").tobytes())
        image = image.point(lambda sample: sample * (255 / white) + 0.5).convert("L")
    elif "transparency" in image.info or image.mode in ("P", "PA", "RGBa"):
        image = image.convert("RGBA")
    elif image.mode not in ("L", "LA", "RGB", "RGBA"):
        image = image.convert("LA" if image.mode == "La" else "RGB")
    return _raster(image.size, len(image.getbands()), 8, image.tobytes())
