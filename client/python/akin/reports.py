"""What the daemon sends about its index: records, changes, its status and what it has learned.

As in messages.py, each class has the fields of one of the protocol's structs.
"""

from pathlib import Path
from typing import Literal

from .messages import Count, File
from .wire import EXACT_SUFFIX, Message, StrPath, path_to_wire

# A word that this release does not know is read as the last one.
FolderState = Literal["polled", "offline", "watched"]
Origin = Literal["borrowed", "imported", "watched"]


class Record(File):
    """All that akin knows of one file, in a form that another index can load."""

    content: str
    extractor: str
    model: str
    color: str
    texture: str
    shape: str
    hash: str
    wide: str
    properties: list[str]
    data: bytes
    info: bytes
    meaning: bytes

    def with_path(self, path: StrPath) -> "Record":
        """The same under another name, which a picture that was in memory needs for an import."""
        wire = {name: value for name, value in self._wire.items() if name != "path" + EXACT_SUFFIX}
        given = path_to_wire(path)
        named = {"path": given} if isinstance(given, str) else {"path": "\ufffd", **given}
        return Record(wire | named, self._client)


class ExportSummary(Count):
    pending: int
    skipped: int
    borrowed: list[Path]
    offline: list[Path]
    omitted: list[Path]
    uncovered: int


class SearchKeys(Message):
    """What a database narrows a search by."""

    look: bytes
    meaning: bytes
    meaning_scale: float
    hash: str
    keypoints: list[int]
    date: int
    camera: str


class Change(Message):
    """Store `record` under `id`. Without a record, drop `id`, if you have it."""

    id: int
    origin: Origin
    record: Record | None
    keys: SearchKeys | None


class ChangesSummary(Count):
    cursor: str
    more: bool
    start_over: bool
    pending: int
    space: str


class VectorsSummary(Count):
    by: str
    dimensions: int
    space: str
    pending: int
    skipped: int
    uncovered: int
    borrowed: list[Path]
    offline: list[Path]


class FolderStatus(Message):
    path: Path
    state: FolderState
    borrowed: bool
    indexed: int
    drives: list[str]


class SkippedFile(Message):
    path: Path
    cause: str
    reason: str
    searchable: bool


class CauseCount(Message):
    cause: str
    count: int


class MeaningStatus(Message):
    covered: int
    left: int
    seconds_left: int | None
    paused: bool


class DaemonStatus(Message):
    pid: int
    version: str
    indexed: int
    pending: int
    skipped: int
    decoded: int
    index_bytes: int
    model: str
    folders: list[FolderStatus]
    skipped_causes: list[CauseCount]
    problems: list[str]
    skipped_files: list[SkippedFile]
    damaged: int
    links: int
    meaning: MeaningStatus | None


class CheckReport(Message):
    rows: int
    damage: str


class Training(Message):
    method: str
    labelled: int
    unlabelled: int
    held_out: int
    k: int
    before: float
    after: float
    hash_before: float
    hash_after: float
    adopted: bool
    missing: list[Path]
    borrowed: list[Path]


class PrecisionAt(Message):
    k: int
    precision: float


class CurvePoint(Message):
    recall: float
    precision: float


class RankingQuality(Message):
    by: str
    precision: list[PrecisionAt]
    map: float
    curve: list[CurvePoint]


class Evaluation(Message):
    queries: int
    pictures: int
    rankings: list[RankingQuality]
    missing: list[Path]
    borrowed: list[Path]
