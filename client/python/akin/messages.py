"""What the daemon sends about pictures: a class for each struct, with the same fields.

docs/protocol.md explains them. A field that the daemon leaves out is empty, zero or None.
"""

import os
from pathlib import Path
from typing import Literal

from . import notebook
from .errors import Error, error_for
from .wire import Message

# A word that this release does not know is read as the last one.
Relation = Literal["identical", "copy", "similar"]


class Progress(Message):
    """How far a slow request is. `total` may grow."""

    stage: str
    done: int
    total: int


class Failure(Message):
    """An error as a value."""

    code: str
    reason: str

    def exception(self) -> Error:
        return error_for(self.code, self.reason)


class Count(Message):
    count: int


class File(Message):
    """An indexed file, as it was when it was read. It serves wherever a path does."""

    path: Path
    width: int
    height: int
    size: int
    #: Nanoseconds since 1970.
    modified: int

    def __fspath__(self) -> str:
        return os.fspath(self.path)


class Match(File):
    """A file of an answer or of a group. Only a `redundant` one can go without loss."""

    relation: Relation
    score: float
    differences: list[str]
    damage: str
    names: list[Path]
    redundant: bool | None
    has: list[str]
    content: str
    copies: list[File]
    companions: list[Path]
    instead: Path | None
    stays: str
    drive: str
    host: str

    def _repr_html_(self) -> str:
        return notebook.matches_html([self], self._client)


class Answer(Message):
    """The `matches` of a query: identical files, then copies, then look-alikes."""

    examples: list[Path]
    pending: int
    matches: list[Match]
    borrowed: list[Path]
    offline: list[Path]
    uncovered: int | None
    cursor: str | None

    def _repr_html_(self) -> str:
        return notebook.answer_html(self, self._client)


class Finding(Message):
    """How one query of several went. It has either an answer or an error."""

    answer: Answer | None
    error: Failure | None

    def result(self) -> Answer:
        """The answer, or else raises the error."""
        if self.answer is None:
            raise (self.error or Failure({})).exception()
        return self.answer


class Group(Message):
    """Files that hold one picture, or shots of one moment. The one to keep comes first."""

    files: list[Match]
    reclaimable: int
    why: str
    kind: str

    def _repr_html_(self) -> str:
        return notebook.groups_html([self], self._client)


class DupesSummary(Message):
    groups: int
    reclaimable: int
    pending: int
    borrowed: list[Path]
    offline: list[Path]
    keep: list[Path]
    skipped: int


class KeptFile(Message):
    path: Path
    found: bool


class FamilyComparison(Message):
    family: str
    distance: int
    only_a: list[str]
    only_b: list[str]


class Placement(Message):
    """Takes the point (x, y) of `b` to (xx x + xy y + dx, yx x + yy y + dy) of `a`."""

    xx: float
    xy: float
    dx: float
    yx: float
    yy: float
    dy: float


class Comparison(Message):
    a: File
    b: File
    relation: Relation
    score: float
    differences: list[str]
    hash_distance: int
    families: list[FamilyComparison]
    look: float | None
    meaning: float | None
    placement: Placement | None


class Region(Message):
    left: int
    top: int
    width: int
    height: int


class Pixels(Region):
    """Part of a picture, three bytes a pixel."""

    scaled_width: int
    scaled_height: int
    rgb: bytes


class Preview(Message):
    """A thumbnail. `width` and `height` are those of the file."""

    jpeg: bytes
    width: int
    height: int
    pixels: Pixels | None
    stored: bool

    def _repr_jpeg_(self) -> bytes | None:
        return self.jpeg or None


class Facts(File):
    """What a file is. If it has a `problem`, only its path is known."""

    problem: str
    format: str
    quality: int | None
    bits: int | None
    frames: int | None
    color_model: str
    chroma: str
    damage: str
    taken: str
    camera: str
    software: str
    exposure: float | None
    f_number: float | None
    iso: int | None
    bias: float | None
    latitude_e7: int | None
    longitude_e7: int | None
    rating: int | None
    holds: list[str]


class Description(Message):
    files: list[Facts]
