"""Measures what it costs to leave akin running, with a collection and with one ten times as big."""

import itertools
import os
import shutil
import subprocess
import time
from functools import partial
from pathlib import Path

from harness import Akin, command_line, duration, medians, row, running, seconds, some_of, table

TURNS = 5
IDLE_SECONDS = 5
LATENCY_QUERIES = 1000

# As a person or a script would leave between queries, so that each has to wake the daemon.
PAUSE = 0.002


def plain_crawl(tree: Path) -> float:
    command = ["find", str(tree), "-printf", "%s %T@"]
    return seconds(partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True))


def total(files: list[Path], prefixes: tuple[str, ...]) -> int:
    lines = itertools.chain.from_iterable(file.read_text().splitlines() for file in files)
    return sum(int(line.split()[1]) for line in lines if line.startswith(prefixes))


def idle_cost(akin: Akin) -> dict[str, str]:
    akin.await_rest()
    status = akin.status()
    process = Path(f"/proc/{status['pid']}")
    time.sleep(1)
    threads = list((process / "task").iterdir())
    switches = partial(total, [t / "status" for t in threads], ("voluntary_", "nonvoluntary_"))
    before = switches()
    time.sleep(IDLE_SECONDS)
    return {
        f"Idle: wake-ups in {IDLE_SECONDS} s": str(switches() - before),
        "Idle: decoders": str(sum(len((t / "children").read_text().split()) for t in threads)),
        "Idle: private memory": f"{total([process / 'status'], ('RssAnon',)) / 1000:.1f} MB",
        "Index, a picture": f"{status['index_bytes'] / status['indexed']:.0f} bytes",
    }


def latencies(akin: Akin, examples: list[Path]) -> list[float]:
    taken = []
    with akin.connected() as prepare:
        for example in examples:
            time.sleep(PAUSE)
            taken.append(seconds(prepare({"op": "find", "examples": [str(example)]})))
    return sorted(taken)


def time_to_appear(akin: Akin, photo: Path, copy: Path) -> float:
    with akin.connected() as prepare:
        ask = prepare({"op": "find", "examples": [str(photo)], "count": 1})
        start = time.perf_counter()
        copy.write_bytes(photo.read_bytes() + os.urandom(8))
        while copy.name.encode() not in ask():
            time.sleep(PAUSE)
        taken = time.perf_counter() - start
    copy.unlink()
    akin.run("wait")
    time.sleep(1)
    return taken


def while_indexing(akin: Akin, examples: list[Path], photos: list[Path], tree: Path) -> str:
    """The slowest hundredth of queries, idle and while every core decodes camera photos."""
    idle = latencies(akin, examples)
    load = tree.with_name("load")
    load.mkdir()
    # Enough to outlast the queries, at 7 ms a photo.
    count = int((sum(idle) + PAUSE * len(idle)) * 1.5 * len(os.sched_getaffinity(0)) / 0.007)
    for n, photo in zip(range(count), itertools.cycle(photos), strict=False):
        (load / f"{n}.jpg").write_bytes(photo.read_bytes() + os.urandom(8))
    os.sync()

    akin.run("watch", load)
    busy = latencies(akin, examples)
    still_busy = akin.status()["pending"] > 0
    akin.run("unwatch", load)
    shutil.rmtree(load)
    if not still_busy:
        return "indexing ended too soon to tell"
    at_rest, loaded = (taken[len(taken) * 99 // 100] for taken in (idle, busy))
    return f"{duration(at_rest)}; {duration(loaded)} ({loaded / at_rest:.1f}x)"


def measure(akin: Akin, tree: Path, data: Path) -> dict[str, str]:
    examples = some_of(tree / "0", LATENCY_QUERIES)
    photos = sorted((data / "camera").iterdir())
    akin.run("watch", "--wait", tree)
    os.sync()

    turns = []
    for _ in range(TURNS):
        caught_up = akin.time_from_start("wait")
        akin.run("stop")
        turns.append((caught_up, plain_crawl(tree)))
    ours, theirs = medians(turns)
    figures = {
        "Catching up with no changes; `find -printf`": (
            f"{duration(ours)}; {duration(theirs)} ({ours / theirs:.2f}x)"
        ),
        **idle_cost(akin),
    }
    appeared = [time_to_appear(akin, photo, tree / "just-copied.jpg") for photo in photos]
    figures["A copied photo is found, at worst"] = duration(max(appeared))
    figures["Slowest 1% of queries: idle; indexing"] = while_indexing(akin, examples, photos, tree)
    return figures


def main() -> None:
    options = command_line(__doc__).parse_args()

    # Hard links make the big tree. Each is a row and a name to crawl, though not a new picture.
    columns = {}
    for copies in (1, 10):
        tree = options.work / "tree"
        tree.mkdir()
        for n in range(copies):
            subprocess.run(["cp", "-al", options.pictures, tree / str(n)], check=True)
        with running(options.work / "home") as akin:
            figures = measure(akin, tree, options.data)
            columns[f"{akin.status()['indexed']:,} files"] = figures
        shutil.rmtree(tree)
        shutil.rmtree(options.work / "home")

    table("Living with it", *columns)
    for name in figures:
        row(name, *(column[name] for column in columns.values()))


if __name__ == "__main__":
    main()
