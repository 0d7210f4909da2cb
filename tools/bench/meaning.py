"""Times the two towers beside ONNX Runtime, which runs the same weights in float."""

import argparse
import contextlib
import json
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

import faiss
import numpy
from harness import (
    Akin,
    duration,
    median_seconds,
    medians,
    one_core,
    row,
    running,
    seconds,
    some_of,
    table,
)
from onnx_towers import PictureTower, TextTower

PICTURES = 20
INDEXED = 200
IDLE_SECONDS = 60
SHORT_TEXTS = ["dog", "red bicycle", "Sonnenuntergang am Meer", "two cats on a sofa", "生日蛋糕"]
LONG_TEXT = (
    "a view of a city from a hill at sunset, with a river, several bridges, a cathedral with two"
    " towers, and a flock of birds over the roofs"
)
ROUNDS = 3
ROWS = 1_000_000
QUERIES = 100


def compare(job: str, ours: float, theirs: float) -> None:
    row(job, duration(ours), duration(theirs), f"{theirs / ours:.1f}x")


def time_picture(akin: Akin, pack: Path, peer: PictureTower, path: Path) -> tuple[float, float]:
    """akin decodes the file, and the peer is given its pixels."""
    # The first time through also maps and checks the weights.
    lines = akin.run("pictures", pack, path, path, program="akin-embed").splitlines()
    ours = json.loads(lines[-1])

    pixels = peer.prepare(path)
    start = time.perf_counter()
    vector = peer.embed(pixels)
    taken = time.perf_counter() - start
    if numpy.dot(vector, ours["vector"]) < 0.85:
        raise RuntimeError(f"akin and ONNX Runtime disagree about {path}")
    return ours["seconds"], taken


def time_pictures(model: Path, data: Path, work: Path) -> float:
    """Returns the peer's time for a picture."""
    akin = Akin(work / "unused")
    akin.run("pack", work / "pack", model, program="akin-embed")
    peer = PictureTower(model)
    sets = {
        "a JPEG of 400 pixels, decoding included": some_of(data / "objects", PICTURES),
        "a camera's JPEG, decoding included": some_of(data / "camera", PICTURES),
    }
    with one_core():
        for name, paths in sets.items():
            ours, theirs = medians([time_picture(akin, work / "pack", peer, p) for p in paths])
            compare(name, ours, theirs)
    (work / "pack").unlink()
    return theirs


def workers_of(daemon: int) -> list[int]:
    lists = Path(f"/proc/{daemon}/task").glob("*/children")
    return [int(child) for children in lists for child in children.read_text().split()]


def resident_bytes(process: int, kind: str) -> int:
    fields = dict(line.split(":", 1) for line in Path(f"/proc/{process}/status").open())
    return 1024 * int(fields.get(kind, "0").split()[0])


def workers_memory(daemon: int) -> int:
    """Each one's own pages, and once the mapped files, which they share."""
    with contextlib.suppress(OSError):
        workers = workers_of(daemon)
        shared = max((resident_bytes(worker, "RssFile") for worker in workers), default=0)
        return shared + sum(resident_bytes(worker, "RssAnon") for worker in workers)
    return 0


@contextlib.contextmanager
def with_meaning(home: Path, model: Path, cores: int) -> Iterator[Akin]:
    """A daemon that may use only so many cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    try:
        with running(home) as akin:
            akin.run("meaning", "on", "--from", model)
            os.sync()
            yield akin
    finally:
        os.sched_setaffinity(0, allowed)


def time_indexing(akin: Akin, pictures: Path) -> tuple[float, int]:
    """The seconds a picture from `watch` until all have their vectors, and the peak of memory."""

    def index() -> None:
        akin.run("watch", "--wait", pictures)
        akin.run("wait", "--all")

    daemon = akin.status()["pid"]
    peak = 0
    with ThreadPoolExecutor() as pool:
        taken = pool.submit(seconds, index)
        while wait([taken], timeout=0.5).not_done:
            peak = max(peak, workers_memory(daemon))
    return taken.result() / akin.status()["indexed"], peak


def time_words(akin: Akin, model: Path) -> None:
    """akin's time is that of the whole command, and the peer is given its tokens' embeddings."""
    peer = TextTower(model)

    def both(text: str, is_cold: bool = False) -> tuple[float, float]:
        if is_cold:
            akin.run("stop")
            akin.await_rest()
        ours = seconds(partial(akin.run, "find", "--min-score", 0, "--words", text))
        return ours, seconds(partial(peer.embed, peer.prepare(text)))

    # No text is asked twice, in case answers are remembered.
    short = [f"{text} {number}" for number in range(ROUNDS) for text in SHORT_TEXTS]
    long = [f"{LONG_TEXT} {number}" for number in range(2 * ROUNDS)]
    compare("`find --words`, no worker running", *medians([both(t, True) for t in SHORT_TEXTS]))
    compare("`find --words`, warm", *medians([both(text) for text in short]))
    compare("the same with 28 words", *medians([both(text) for text in long]))


def time_exact_search() -> float:
    """FAISS's time for the best 20 of float vectors, one query at a time."""
    faiss.omp_set_num_threads(1)
    some = numpy.random.default_rng(1).standard_normal((ROWS // 100, 768), numpy.float32)
    index = faiss.IndexFlatIP(some.shape[1])
    index.add(numpy.resize(some, (ROWS, some.shape[1])))
    return median_seconds([partial(index.search, some[n : n + 1], 20) for n in range(9)])


def time_search(home: Path, model: Path) -> None:
    """akin's time is that of a whole request through the socket."""
    Akin(home).run("fill", "--rows", ROWS, "--meaning", program="akin-bench")
    table(f"{ROWS:,} random rows, one core", "akin", "FAISS, exact", "akin is faster by")
    with one_core(), with_meaning(home, model, cores=1) as akin:
        theirs = time_exact_search()
        akin.await_rest()
        with akin.connected() as prepare:
            for by in ("meaning", "default"):
                asks = [
                    prepare({"op": "find", "examples": [f"/virtual/0000/{n:07}.jpg"], "by": by})
                    for n in range(QUERIES)
                ]
                compare(f"`find --by {by}`", median_seconds(asks), theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the research sets")
    parser.add_argument("model", type=Path, help="the publisher's files")
    parser.add_argument("work", type=Path, help="an empty folder")
    options = parser.parse_args()

    pictures = options.work / "pictures"
    pictures.mkdir()
    for number, path in enumerate(some_of(options.data / "objects", INDEXED)):
        (pictures / f"{number}.jpg").write_bytes(path.read_bytes())

    table("Meaning", "akin", "ONNX Runtime, one core", "akin is faster by")
    theirs = time_pictures(options.model, options.data, options.work)
    with with_meaning(options.work / "one", options.model, cores=1) as akin:
        on_one, _ = time_indexing(akin, pictures)
        compare("indexing on one core, a picture", on_one, theirs)

    with with_meaning(options.work / "two", options.model, cores=2) as akin:
        on_two, memory = time_indexing(akin, pictures)
        time_words(akin, options.model)
        time.sleep(IDLE_SECONDS)
        daemon = akin.status()["pid"]

        table("Meaning on two cores", "")
        row("Indexing, a picture", f"{duration(on_two)}: {on_one / on_two:.2f}x one core")
        row("Memory of all workers while indexing", f"{memory / 1e6:.0f} MB")
        row(f"Workers {IDLE_SECONDS} s after the last query", str(len(workers_of(daemon))))
        row("The daemon's private memory then", f"{resident_bytes(daemon, 'RssAnon') / 1e6:.1f} MB")

    time_search(options.work / "million", options.model)


if __name__ == "__main__":
    main()
