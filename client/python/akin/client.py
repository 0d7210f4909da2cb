"""A method for each request."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from . import messages as m
from . import reports as r
from .arguments import (
    Date,
    Labels,
    batches,
    examples_of,
    folders_of,
    label_fields,
    query_fields,
    texts_of,
    vector_requests,
)
from .errors import Error
from .lists import Changes, Groups, Stream, Vectors, gather_vectors
from .pictures import Picture, Pictures, each_of, example_of
from .requester import Requester
from .session import OnProgress
from .wire import Json, Message, Paths, StrPath, path_to_wire, paths_to_wire


def _example_or_refusal(picture: Picture) -> object:
    try:
        return example_of(picture)
    except (Error, OSError, TypeError, ValueError) as error:
        code = "unreadable" if isinstance(error, OSError) else getattr(error, "code", "bad-request")
        return m.Finding({"error": {"code": code, "reason": str(error)}})


class Client(Requester):
    """A way to akin's daemon, which it starts if none runs. Threads and processes may share one.

    `home` is a folder for an index of its own, in place of the user's. `daemon` is the program to
    start, in place of the installed `akind`. `progress` is called with a `Progress` while a request
    is slow; if it raises, the request is cancelled. A refusal raises a kind of `akin.Error`.
    """

    # Searching.

    def find(
        self,
        *examples: Pictures,
        words: str | None = None,
        unlike: Pictures | None = None,
        within: Paths | None = None,
        count: int = 20,
        by: str | None = None,
        wait: bool = True,
        stack: bool = False,
        after: Date | None = None,
        before: Date | None = None,
        camera: str | None = None,
        min_side: int | None = None,
        min_score: float | None = None,
        offline: bool = False,
        cursor: str | None = None,
        progress: OnProgress | None = None,
    ) -> m.Answer:
        """One query for pictures like all the examples, or that show what the words say.

        The options are those of `akin find`. `within` is its `--in`: folders, which need not be
        watched. `cursor` asks for a page: "" for the first, then that of the last answer.
        """
        options = dict(
            examples=examples_of(*examples),
            words=words,
            unlike=unlike,
            within=within,
            count=count,
            by=by,
            wait=wait,
            stack=stack,
            after=after,
            before=before,
            camera=camera,
            min_side=min_side,
            min_score=min_score,
            offline=offline,
            cursor=cursor,
        )
        return m.Answer(self._call("find", query_fields(options), progress), self)

    def find_each(
        self,
        examples: Pictures = (),
        *,
        words: str | Iterable[str] = (),
        progress: OnProgress | None = None,
        **query: Any,
    ) -> Iterator[m.Finding]:
        """A query for each example, and then for each text, with the options of `find`.

        It takes the examples a batch at a time. One that is refused stops no other.
        """
        fields = query_fields(query)
        done = 0

        def report(step: m.Progress) -> None:
            if step.stage == "searching":
                counts = {"done": done + step.done, "total": done + step.total}
                step = m.Progress(step.to_json() | counts)
            if (callback := self._progress if progress is None else progress) is not None:
                callback(step)

        for name, batch in itertools.chain(
            (("examples", batch) for batch in batches(each_of(examples), _example_or_refusal)),
            (("words", batch) for batch in batches(texts_of(words), str)),
        ):
            for is_refused, run in itertools.groupby(batch, lambda one: isinstance(one, m.Finding)):
                entries = list(run)
                if is_refused:
                    yield from entries
                else:
                    request = {"query": fields, name: entries}
                    yield from self._items("find-each", request, m.Finding, m.Count, report)
                done += len(entries)

    def compare(self, a: Picture, b: Picture, *, align: bool = False) -> m.Comparison:
        fields = {"a": example_of(a), "b": example_of(b), "align": align}
        return m.Comparison(self._call("compare", fields), self)

    def vectors(
        self,
        *sources: Pictures,
        words: str | Iterable[str] | None = None,
        folders: Paths | None = None,
        by: str | None = None,
        progress: OnProgress | None = None,
    ) -> Vectors:
        """The vectors of the pictures given, then of the words, then of the folders' files by path.

        `sources` are pictures or folders; with no argument, all that is watched or imported.
        `by` is "look" or "meaning"; by default meaning while that is on.
        """
        texts = None if words is None else texts_of(words)
        by = by or ("meaning" if texts else None)
        return gather_vectors(
            Stream(self._exchange("vectors", fields | {"by": by}, progress))
            for fields in vector_requests(sources, texts, folders)
        )

    def thumbnail(
        self,
        example: Picture,
        *,
        side: int = 256,
        region: tuple[int, int, int, int] | None = None,
        content: str = "",
    ) -> m.Preview:
        """A JPEG, or the exact pixels of a `region`: its left, top, width and height."""
        content = content or (example.content if isinstance(example, m.Match) else "")
        area = region and dict(zip(("left", "top", "width", "height"), region, strict=True))
        fields = {"example": example_of(example), "side": side, "region": area, "content": content}
        return m.Preview(self._call("thumbnail", fields))

    def describe(self, *files: Paths) -> list[m.Facts]:
        return m.Description(self._call("describe", {"files": paths_to_wire(*files)})).files

    # Duplicates.

    def dupes(
        self,
        *folders: Paths,
        against: StrPath | None = None,
        any: bool = False,
        identical: bool = False,
        keep: Paths = (),
        progress: OnProgress | None = None,
    ) -> Groups:
        """Groups of files that hold one picture, within `folders` or all that is watched.

        With `against`, a group starts with a file of that folder, and lists those that it makes
        redundant; with `any` too, all its copies. Files below `keep` are never redundant.
        """
        fields = {
            "folders": folders_of(*folders),
            "against": None if against is None else path_to_wire(against),
            "any": any,
            "identical": identical,
            "keep": paths_to_wire(keep),
        }
        return Groups(*self._list("dupes", fields, m.Group, m.DupesSummary, progress))

    def series(self, *folders: Paths, progress: OnProgress | None = None) -> Groups:
        """Groups of shots of one moment, with the best frame first."""
        fields = {"folders": folders_of(*folders)}
        return Groups(*self._list("series", fields, m.Group, m.DupesSummary, progress))

    def keep(self, *files: Paths, forget: bool = False) -> None:
        """Decides that files are never redundant, or takes that back."""
        self._call("keep", {"files": paths_to_wire(*files), "forget": forget})

    def kept(self) -> list[m.KeptFile]:
        return self._list("kept", {}, m.KeptFile, Message)[0]

    # The index.

    def watch(
        self, *folders: Paths, wait: bool = False, progress: OnProgress | None = None
    ) -> None:
        """Keeps the folders indexed from now on, until `unwatch`."""
        self._call("watch", {"folders": paths_to_wire(*folders)})
        if wait:
            self.wait(progress=progress)

    def unwatch(self, *folders: Paths) -> None:
        """Returns once what the folders held is erased from the index."""
        self._call("unwatch", {"folders": paths_to_wire(*folders)})

    def wait(self, *, all: bool = False, progress: OnProgress | None = None) -> None:
        """Returns once every change so far is searchable; with `all`, by meaning too."""
        self._call("wait", {"all": all}, progress)

    def status(self, *, skipped: bool = False) -> r.DaemonStatus:
        return r.DaemonStatus(self._call("status", {"skipped": skipped}))

    def check(self, *, progress: OnProgress | None = None) -> r.CheckReport:
        return r.CheckReport(self._call("check", {}, progress))

    def stop(self, *, replace: bool = False) -> None:
        """Returns once the daemon has exited. It starts none."""
        self._session.stop(replace)

    # Records.

    def signature(self, example: Picture) -> r.Record:
        return r.Record(self._call("signature", {"example": example_of(example)}))

    def export(
        self, *folders: Paths, progress: OnProgress | None = None
    ) -> Stream[r.Record, r.ExportSummary]:
        fields = {"folders": folders_of(*folders)}
        return Stream(self._items("export", fields, r.Record, r.ExportSummary, progress))

    def import_records(self, records: r.Record | Json | Iterable[r.Record | Json]) -> int:
        """Loads them some thousands at a time, each batch whole or not at all. Gives the count."""
        several = [records] if isinstance(records, r.Record | dict) else records
        wires = batches(several, lambda one: one.to_json() if isinstance(one, r.Record) else one)
        return sum(m.Count(self._call("import", {"records": batch})).count for batch in wires)

    def forget(self, *paths: Paths) -> int:
        """Removes imported records, and all below folders of them. Gives the count."""
        return m.Count(self._call("forget", {"paths": paths_to_wire(*paths)})).count

    def changes(
        self,
        cursor: str = "",
        *,
        count: int = 1000,
        timeout: float = 0,
        borrowed: bool = False,
        keys: bool = False,
    ) -> Changes:
        """What has happened to the searchable files since `cursor`. Waits `timeout` s for any."""
        fields = dict(cursor=cursor, count=count, timeout=timeout, borrowed=borrowed, keys=keys)
        return Changes(*self._list("changes", fields, r.Change, r.ChangesSummary))

    # Learning.

    def train(
        self,
        folder: StrPath | None = None,
        *,
        labels: Labels | None = None,
        queries: Paths = (),
        reset: bool = False,
        method: str | None = None,
        progress: OnProgress | None = None,
    ) -> r.Training:
        """Learns from a folder of classes, or from the labels of all files but `queries`."""
        fields = label_fields(folder, labels, queries) | {"reset": reset, "method": method}
        return r.Training(self._call("train", fields, progress))

    def eval(
        self,
        folder: StrPath | None = None,
        *,
        labels: Labels | None = None,
        queries: Paths = (),
        by: str | Iterable[str] = (),
        progress: OnProgress | None = None,
    ) -> r.Evaluation:
        """Measures the rankings `by` against such classes or labels."""
        fields = label_fields(folder, labels, queries) | {"by": texts_of(by)}
        return r.Evaluation(self._call("eval", fields, progress))
