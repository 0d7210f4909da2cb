"""Times akin's search beside FAISS and USearch, from the whole command down to the bare scan."""

import base64
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import faiss
import numpy
import usearch.index
from harness import (
    BIN,
    Akin,
    Json,
    command_line,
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
from numpy.typing import NDArray

Codes = NDArray[numpy.uint8]

ROWS = 1_000_000
TOP = 20
QUERIES = 100
STARTS = 9
EACH = 1000

# Each side's best median of these many turns counts, which evens out a noisy machine.
TURNS = 3

# Real codes are repeated to make up the rows, with this share of their bits flipped.
NOISE = 0.03

# Each ranking, with the bytes of a row that the peers get and the bits that akin's score is of.
SCANS = {
    "64 bits": ("hash", slice(12, 20), 64),
    "3 × 32 bits, hierarchy": ("color,texture,shape", slice(0, 12), None),
    "3 × 32 bits, mixed": ("color+texture+shape", slice(0, 12), 96),
}


def random_codes(width: int) -> Codes:
    return numpy.random.default_rng(1).integers(0, 256, (ROWS, width), dtype=numpy.uint8)


def real_codes(akin: Akin) -> Codes:
    names = ("color", "texture", "shape", "hash")
    with subprocess.Popen(
        [BIN / "akin", "export"], env=akin.environment, stdout=subprocess.PIPE
    ) as export:
        records = map(json.loads, export.stdout or [])
        packed = b"".join(bytes.fromhex(record[name])[::-1] for record in records for name in names)
    random = numpy.random.default_rng(1)
    codes = random.permutation(numpy.resize(numpy.frombuffer(packed, numpy.uint8), (ROWS, 20)))
    noisy: Codes = codes ^ numpy.packbits(random.random((ROWS, 160), numpy.float32) < NOISE, axis=1)
    return noisy


def faiss_scan(codes: Codes) -> tuple[float, float]:
    """The median time of a query, and the mean distance of the matches."""
    index = faiss.IndexBinaryFlat(8 * codes.shape[1])
    index.add(codes)
    taken = median_seconds([partial(index.search, codes[n : n + 1], TOP) for n in range(QUERIES)])
    return taken, float(index.search(codes[:QUERIES], TOP)[0].mean())


def faiss_best(width: int) -> float:
    """Over random codes of `width` bytes."""
    codes = random_codes(width)
    return min(faiss_scan(codes)[0] for _ in range(TURNS))


def usearch_scan(codes: Codes) -> float:
    exact = partial(usearch.index.search, metric=usearch.index.MetricKind.Hamming, exact=True)
    return median_seconds([partial(exact, codes, codes[n], TOP, threads=1) for n in range(3)])


def akin_scan(*options: object) -> Json:
    output = subprocess.check_output([str(BIN / "akin-bench"), "scan", *map(str, options)])
    timed: Json = json.loads(output)
    return timed


def compare_scans(kind: str, codes: Codes, work: Path) -> None:
    codes.tofile(work / "codes")
    for name, (by, part, bits) in SCANS.items():
        # 96 bits are a slow path in FAISS.
        theirs = numpy.ascontiguousarray(
            numpy.pad(codes[:, part], ((0, 0), (0, 0 if bits == 64 else 4)))
        )
        scan = partial(akin_scan, "--codes", work / "codes", "--by", by, "--queries", QUERIES)
        runs: list[Json] = []
        faiss_runs = []
        for _ in range(TURNS):
            runs += [scan(), scan("--without-avx512")]
            faiss_runs.append(faiss_scan(theirs))

        faiss_time, distance = min(faiss_runs)
        if bits and abs((1 - runs[0]["mean_score"]) * bits - distance) > 0.001:
            sys.exit(f"akin and FAISS disagree on {name}")
        peers = [faiss_time, usearch_scan(theirs)]
        for target in dict.fromkeys(run["target"] for run in runs):
            ours, shared = (
                min(run[figure] for run in runs if run["target"] == target) / 1e6
                for figure in ("microseconds", "shared")
            )
            times = map(duration, [ours, *peers])
            row(f"{name}, {kind}", target, *times, f"{min(peers) / ours:.1f}x", duration(shared))


def compare_with_reading() -> None:
    table(
        "64-bit codes", "Plain read, one core", "Scan, one core", "Speed of the read", "All cores"
    )
    for rows in (10_000_000, 100_000_000):
        scan = partial(akin_scan, "--by", "hash", "--rows", rows, "--queries", 15)
        with one_core():
            alone = scan()
        read, ours = alone["read_64_bits"] / 1e6, alone["microseconds"] / 1e6
        together = scan()["microseconds"] / 1e6
        row(f"{rows:,}", duration(read), duration(ours), f"{read / ours:.0%}", duration(together))


def time_each(akin: Akin, pictures: Path) -> None:
    examples = some_of(pictures, EACH)
    rankings = {"hash": 8, "color,texture,shape": 16, "default": 32}

    def time_rankings() -> list[float]:
        akin.run("stop")
        akin.await_rest()
        commands = [partial(akin.run, "find", "--each", "--by", by, *examples) for by in rankings]
        return [min(seconds(command) for _ in range(TURNS)) / EACH for command in commands]

    with one_core():
        alone = time_rankings()
        bare = [faiss_best(width) for width in rankings.values()]
    table(
        f"`akin find --each`, {EACH:,} examples among 1M",
        "akin, an example",
        "FAISS's bare scan",
        "akin is faster by",
        "With akin on one core",
    )
    for (by, width), ours, one, theirs in zip(
        rankings.items(), time_rankings(), alone, bare, strict=True
    ):
        peer = f"{duration(theirs)}, {8 * width} bits"
        row(f"`--by {by}`", duration(ours), peer, f"{theirs / ours:.1f}x", f"{theirs / one:.1f}x")


def time_queries(akin: Akin, pictures: Path, outside: list[Path]) -> None:
    examples = some_of(pictures, QUERIES)
    kinds: dict[str, Callable[[int], Json]] = {
        "indexed example": lambda n: {},
        "--by color+texture+shape": lambda n: {"by": "color+texture+shape"},
        "--in one folder": lambda n: {"in": [str(examples[n].parent)]},
        "--min-side 200": lambda n: {"min_side": 200},
        "--after 2020": lambda n: {"after": "2020"},
        "200 stacks, as the window asks": lambda n: {"count": 200, "stack": True},
        "-n 10000": lambda n: {"count": 10_000},
        "three examples": lambda n: {"examples": [str(examples[n - back]) for back in range(3)]},
        "small example, not indexed": lambda n: {"examples": [str(outside[n])]},
        "the same as bytes": lambda n: {
            "examples": [{"bytes": base64.b64encode(outside[n].read_bytes()).decode()}]
        },
    }
    with one_core():
        bare = faiss_best(32)

    def time_kinds() -> list[float]:
        akin.run("stop")
        akin.await_rest()
        times = []
        with akin.connected() as prepare:
            for fields in kinds.values():
                count = 10 if "count" in fields(0) else QUERIES
                asks = [
                    prepare({"op": "find", "examples": [str(examples[n])], **fields(n)})
                    for n in range(count)
                ]
                times.append(min(median_seconds(asks) for _ in range(TURNS)))
        return times

    with one_core():
        alone = time_kinds()
    table(
        "`find` through the socket, 1M rows", "One core", f"Faster than FAISS's {duration(bare)} by"
    )
    for name, one in zip(kinds, alone, strict=True):
        row(name, duration(one), f"{bare / one:.2f}x")


def time_starts(akin: Akin, pictures: Path) -> dict[str, float]:
    examples = some_of(pictures, STARTS)
    commands = {
        "`akin status`": [["status"]] * STARTS,
        "`akin find --by hash`": [["find", str(example), "--by", "hash"] for example in examples],
        "`akin find`": [["find", str(example)] for example in examples],
    }
    return {
        name: statistics.median(akin.time_from_start(*words) for words in runs)
        for name, runs in commands.items()
    }


def time_process(akin: Akin, pictures: Path) -> None:
    def run(*command: object) -> None:
        quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        words = list(map(str, command))
        pid = os.posix_spawn(words[0], words, akin.environment, file_actions=quiet)
        if os.waitpid(pid, 0)[1] != 0:
            sys.exit(f"{words} failed")

    pairs = [
        (
            seconds(partial(run, BIN / "akin", "find", example)),
            seconds(partial(run, "/bin/cat", __file__)),
        )
        for example in some_of(pictures, 3 * QUERIES)
    ]
    ours, cat = medians(pairs)
    table("Whole process", "akin", "`cat` of a small file", "akin takes")
    row(
        f"`akin find`, {akin.status()['indexed']:,} rows",
        duration(ours),
        duration(cat),
        f"{ours / cat:.1f}x",
    )


def main() -> None:
    options = command_line(__doc__).parse_args()

    with running(options.work / "real") as akin:
        akin.run("watch", "--wait", options.pictures)
        akin.await_rest()
        time_process(akin, options.pictures)
        real_rows, real = akin.status()["indexed"], real_codes(akin)
        small_starts = time_starts(akin, options.pictures)

    with running(options.work / "million") as akin:
        akin.run("fill", "--rows", ROWS - real_rows, program="akin-bench")
        akin.run("watch", "--wait", options.pictures)
        time_each(akin, options.pictures)
        time_queries(akin, options.pictures, some_of(options.data / "wang", QUERIES))
        table("Start to first answer", f"{real_rows:,} rows", f"{ROWS:,} rows")
        for name, taken in time_starts(akin, options.pictures).items():
            row(name, duration(small_starts[name]), duration(taken))

    table(
        "Exact top 20 of 1M rows, one thread",
        "Code",
        "akin",
        "FAISS",
        "USearch",
        "akin is faster",
        "Each of 64 in one pass",
    )
    with one_core():
        compare_scans("random", random_codes(20), options.work)
        compare_scans("real", real, options.work)
    compare_with_reading()


if __name__ == "__main__":
    main()
