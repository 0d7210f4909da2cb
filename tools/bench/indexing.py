"""Times akin's indexing beside its peers on the same pictures and the same core.

akin is timed from no daemon and no index until `akin watch --wait` returns. The peers only make
their one hash, in memory, and those that are libraries are timed once they have loaded. They get
each picture once, where akin gets it many times with other bytes; times are per picture.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

# Before the libraries start their thread pools.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1")

import czkawka
import imagehash
import indexing_inputs as inputs
import numpy
import pdqhash
import pillow_heif
from PIL import Image

# The best of these many runs counts, on both sides. A run that takes longer is not repeated.
RUNS = 3
LONG_RUN_SECONDS = 2.5

# PDQ's own tools shrink a picture to this before hashing it.
PDQ_SIDE = 512


def libjpeg_eighth(folder: Path) -> None:
    """Decoding alone, by the libjpeg-turbo in Pillow."""
    for path in folder.iterdir():
        with Image.open(path) as image:
            image.draft("RGB", (image.width // 8, image.height // 8))
            image.load()


def phash(folder: Path) -> None:
    for path in folder.iterdir():
        with Image.open(path) as image:
            imagehash.phash(image)


def pdq(folder: Path) -> None:
    for path in folder.iterdir():
        with Image.open(path) as image:
            image.thumbnail((PDQ_SIDE, PDQ_SIDE), Image.Resampling.BOX, reducing_gap=1)
            pdqhash.compute(numpy.asarray(image.convert("RGB")))


def findimagedupes(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        command = ["findimagedupes", "--no-compare", f"--fingerprints={scratch}/db", str(folder)]
        subprocess.run(command, check=True)


def czkawka_hash(folder: Path) -> None:
    finder = czkawka.ImageSimilarity()
    for path in folder.iterdir():
        finder.hash_image(path)


@dataclass(frozen=True)
class Peer:
    name: str
    run: Callable[[Path], None]


LIBJPEG = Peer("libjpeg-turbo at 1/8", libjpeg_eighth)
PHASH = Peer("imagehash.phash", phash)
PDQ = Peer("pdqhash", pdq)
FINDIMAGEDUPES = Peer("findimagedupes", findimagedupes)
CZKAWKA = Peer("czkawka", czkawka_hash)

CONTESTS = {
    inputs.CAMERA: (LIBJPEG, PHASH, PDQ, FINDIMAGEDUPES, CZKAWKA),
    inputs.PROGRESSIVE: (LIBJPEG, PHASH),
    inputs.SMALL: (PHASH, PDQ, FINDIMAGEDUPES, CZKAWKA),
    inputs.SCREENSHOTS: (PHASH, PDQ, FINDIMAGEDUPES, CZKAWKA),
    inputs.HEIC: (PHASH,),
    inputs.HEIC_ALONE: (PHASH,),
}


def time_peer(peer: Peer, folder: Path) -> float:
    start = time.perf_counter()
    peer.run(folder)
    return time.perf_counter() - start


def time_akin(program: Path, folder: Path) -> float:
    with tempfile.TemporaryDirectory(dir=folder.parent) as home:

        def akin(*arguments: str) -> bytes:
            environment = {**os.environ, "AKIN_HOME": home}
            command = [str(program), *arguments]
            return subprocess.run(command, env=environment, check=True, capture_output=True).stdout

        try:
            start = time.perf_counter()
            akin("watch", "--wait", str(folder))
            seconds = time.perf_counter() - start
            status = json.loads(akin("status", "--json"))
        finally:
            akin("stop")

    files = len(os.listdir(folder))
    if status["indexed"] != files or status["decoded"] < files:
        sys.exit(f"akin did not decode and index all {files} files of {folder}: {status}")
    return seconds


def milliseconds_each(timer: Callable[[Path], float], folder: Path, cores: list[int]) -> float:
    os.sched_setaffinity(0, cores)
    times = [timer(folder)]
    while len(times) < RUNS and min(times) < LONG_RUN_SECONDS:
        times.append(timer(folder))
    return 1000 * min(times) / len(os.listdir(folder))


def print_row(name: str, peer: str, ours: float, theirs: float) -> None:
    print(f"| {name} | {peer} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f}x |", flush=True)


def run_contest(kind: inputs.Input, program: Path, data: Path, cores: list[int]) -> None:
    os.sched_setaffinity(0, cores)
    originals = kind.originals(data)
    if not originals:
        sys.exit(f"{data} has no pictures for '{kind.name}'")

    # Not /tmp, which may be memory, where committing costs nothing.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        many = kind.write(originals, kind.rounds, Path(scratch, "many"))
        few = kind.write(originals, 1, Path(scratch, "few"))
        os.sync()

        ours = milliseconds_each(partial(time_akin, program), many, cores[:1])
        for peer in CONTESTS[kind]:
            theirs = milliseconds_each(partial(time_peer, peer), few, cores[:1])
            print_row(kind.name, peer.name, ours, theirs)
        if kind in (inputs.CAMERA, inputs.SMALL) and len(cores) > 1:
            on_two = milliseconds_each(partial(time_akin, program), many, cores[:2])
            print_row(f"{kind.name}, two cores", "akin on one core", on_two, ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds camera/ and wang/")
    parser.add_argument("--akin", type=Path, default=Path(__file__).parents[2] / "build/bin/akin")
    parser.add_argument("--only", default="", help="only the inputs whose name contains this")
    arguments = parser.parse_args()
    if shutil.which("findimagedupes") is None:
        sys.exit("findimagedupes is not installed: run tools/setup bench")

    pillow_heif.register_heif_opener()
    cores = sorted(os.sched_getaffinity(0))
    print("| Input | Peer | akin, ms a picture | Peer, ms | akin is faster by |")
    print("|---|---|--:|--:|--:|")
    for kind in CONTESTS:
        if arguments.only in kind.name:
            run_contest(kind, arguments.akin, arguments.data, cores)


if __name__ == "__main__":
    main()
