"""Answers that are a list and a summary."""

import array
import binascii
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Generic, TypeVar, overload

from . import notebook
from .errors import BadRequestError, OtherModelError
from .messages import DupesSummary, Group
from .reports import Change, ChangesSummary, VectorsSummary
from .wire import EXACT_SUFFIX, Json, brief, name_from_base64, name_from_wire

Item = TypeVar("Item")
Summary = TypeVar("Summary")

_EXACT_PATH = "path" + EXACT_SUFFIX


class Stream(Generic[Item, Summary]):
    """Items as they arrive. The request is made at the first, and cancelled by `close`."""

    def __init__(self, items: Generator[Item, None, Summary]) -> None:
        self._items = items
        self._summary: Summary | None = None

    def __iter__(self) -> Iterator[Item]:
        return self

    def __next__(self) -> Item:
        try:
            return next(self._items)
        except StopIteration as end:
            self._summary = self._summary if end.value is None else end.value
            raise StopIteration from None

    def close(self) -> None:
        self._items.close()

    @property
    def summary(self) -> Summary:
        if self._summary is None:
            raise RuntimeError("the summary comes after the last item")
        return self._summary


class Groups(list[Group]):
    """Its `summary` says what was not searched."""

    def __init__(self, groups: Iterable[Group], summary: DupesSummary) -> None:
        super().__init__(groups)
        self.summary = summary

    def _repr_html_(self) -> str:
        return notebook.groups_html(self, self.summary._client) + notebook.gaps_html(self.summary)


class Changes(list[Change]):
    """One page of the feed. Its `summary` has the cursor for the next."""

    def __init__(self, changes: Iterable[Change], summary: ChangesSummary) -> None:
        super().__init__(changes)
        self.summary = summary


class PathList(Sequence[Path]):
    """Makes each `Path` when it is read: making them all takes a third as long as the request."""

    def __init__(self, names: list[str]) -> None:
        self._names = names

    def __len__(self) -> int:
        return len(self._names)

    @overload
    def __getitem__(self, index: int) -> Path: ...

    @overload
    def __getitem__(self, index: slice) -> list[Path]: ...

    def __getitem__(self, index: int | slice) -> Path | list[Path]:
        names = self._names[index]
        return Path(names) if isinstance(names, str) else list(map(Path, names))

    def __iter__(self) -> Iterator[Path]:
        return map(Path, self._names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PathList | list) and list(self) == list(other)

    def __repr__(self) -> str:
        return brief(list(self))


class Vectors(tuple[PathList, Any]):
    """Paths, and a row of unit length for each: a NumPy array of float32, or else a list of
    `array.array`. Its `summary` says what they measure, and what was left out.
    """

    summary: VectorsSummary


def gather_vectors(answers: Iterable[Stream[Json, Json]]) -> Vectors:
    """Of several requests, of which only the last may name folders."""
    names = []
    values = bytearray()
    summary: Json = {}
    for items in answers:
        with closing(items):
            for item in items:
                exact = item.get(_EXACT_PATH)
                names.append(name_from_base64(exact) if exact else name_from_wire(item["path"]))
                values += binascii.a2b_base64(item["values"])
        if summary and summary["space"] != items.summary["space"]:
            raise OtherModelError("the model changed while the vectors were made; ask again")
        summary = items.summary
    if not summary:
        raise BadRequestError("the list of pictures is empty")

    vectors = Vectors((PathList(names), _rows(values, summary["dimensions"])))
    vectors.summary = VectorsSummary(summary | {"count": len(names)})
    return vectors


def _rows(values: bytearray, dimensions: int) -> Any:
    try:
        import numpy
    except ImportError:
        floats = array.array("f", values)
        return [floats[at : at + dimensions] for at in range(0, len(floats), dimensions)]
    return numpy.frombuffer(values, numpy.float32).reshape(-1, dimensions)
