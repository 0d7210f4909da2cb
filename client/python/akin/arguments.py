"""Arguments as the fields of requests."""

import datetime
import itertools
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from .errors import BadRequestError
from .pictures import Picture, Pictures, each_of, example_of
from .wire import Json, Paths, StrPath, absolute_name, encode, path_to_wire, paths_to_wire

#: "2019", "2019-05", "27 May 2019", a year or a date.
Date = str | int | datetime.date
#: The label of each file, or its labels.
Labels = Mapping[Any, object]

T = TypeVar("T")

# A request of this size costs little more for each entry than a larger one.
_BATCH_BYTES = 16 << 20
_BATCH_ENTRIES = 10_000


def examples_of(*groups: Pictures) -> list[str | Json]:
    return [example_of(picture) for group in groups for picture in each_of(group)]


def texts_of(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def query_fields(options: Json) -> Json:
    """From the keywords of `Client.find`."""
    fields = {name: value for name, value in options.items() if value is not None}
    if "within" in fields:
        fields["in"] = folders_of(fields.pop("within"))
    if "unlike" in fields:
        fields["unlike"] = examples_of(fields["unlike"])
    for name in "after", "before":
        if isinstance(date := fields.get(name), datetime.datetime):
            fields[name] = date.strftime("%Y-%m-%d %H:%M:%S")
        elif date is not None:
            fields[name] = str(date)
    return fields


def folders_of(*groups: Paths) -> list[str | Json]:
    """The daemon takes no folder for all that it watches, which an empty glob does not mean."""
    folders = paths_to_wire(*groups)
    if groups and not folders:
        raise BadRequestError("the list of folders is empty")
    return folders


def vector_requests(
    sources: tuple[Pictures, ...], words: list[str] | None, folders: Paths | None
) -> Iterator[Json]:
    named = [] if folders is None else folders_of(folders)

    def pictures() -> Iterator[Picture]:
        for source in itertools.chain.from_iterable(map(each_of, sources)):
            if isinstance(source, str | os.PathLike) and os.path.isdir(absolute_name(source)):
                named.append(path_to_wire(source))
            else:
                yield source

    yield from ({"examples": batch} for batch in batches(pictures(), example_of))
    if words or named or (not sources and words is None):
        yield {"words": words, "folders": named}


def label_fields(folder: StrPath | None, labels: Labels | None, queries: Paths) -> Json:
    asked = {encode(path) for path in paths_to_wire(queries)}
    files = []
    for file, names in () if labels is None else labels.items():
        path = path_to_wire(file)
        files.append({"path": path, "labels": _names_of(names), "query": encode(path) in asked})

    # Otherwise a picture that was to be set aside would be learned from under another spelling.
    if unknown := asked - {encode(entry["path"]) for entry in files}:
        raise BadRequestError(f"each of queries must be a key of labels, and {min(unknown)} is not")
    return {"folder": None if folder is None else path_to_wire(folder), "labels": files}


def _names_of(names: object) -> list[str]:
    """Classes are often numbers. A table's empty cell is None or NaN, and no class."""
    if hasattr(names, "tolist"):  # from NumPy or PyTorch
        names = names.tolist()
    if isinstance(names, Iterable) and not isinstance(names, str | bytes):
        return [name for each in names for name in _names_of(each)]
    is_empty = names is None or (isinstance(names, float) and math.isnan(names))
    return [] if is_empty else [str(names)]


def batches(values: Iterable[T], convert: Callable[[T], Any]) -> Iterator[list[Any]]:
    """Takes no more of `values` at a time than one request should hold."""
    batch: list[Any] = []
    size = 0
    for entry in map(convert, values):
        own = _size_of(entry)
        if batch and (size + own > _BATCH_BYTES or len(batch) == _BATCH_ENTRIES):
            yield batch
            batch, size = [], 0
        batch.append(entry)
        size += own
    if batch:
        yield batch


def _size_of(entry: object) -> int:
    if isinstance(entry, dict):
        return sum(map(_size_of, entry.values()))
    return len(entry) if isinstance(entry, str) else 0
