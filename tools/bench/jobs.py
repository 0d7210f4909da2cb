"""Times the long commands on every core: dupes beside czkawka, train and eval beside FAISS."""

import shutil
from functools import partial
from pathlib import Path

import czkawka
import faiss
import numpy
from harness import Akin, command_line, duration, row, running, seconds, some_of, table

NEW_FILES = 100
DIMENSIONS = 256
HASH_BITS = 64


def compare(job: str, ours: float, peer: str, theirs: float) -> None:
    row(job, duration(ours), peer, duration(theirs), f"{theirs / ours:.1f}x")


def time_dupes(akin: Akin, pictures: Path, data: Path, work: Path) -> None:
    # One copy from the start, since finding none is a failure to `akin dupes`.
    new = work / "new"
    new.mkdir()
    shutil.copy(some_of(pictures, 1)[0], new)
    finder = czkawka.ImageSimilarity()
    finder.set_directories([pictures, new])

    indexing = seconds(partial(akin.run, "watch", "--wait", pictures, new))
    first = seconds(partial(akin.run, "dupes"))
    name = f"{akin.status()['indexed']:,} small JPEGs"
    compare(f"index and group {name}", indexing + first, "czkawka", seconds(finder.find_similar))
    compare("the first `dupes` alone", first, "akin's indexing", indexing)

    for photo in some_of(data / "wang", NEW_FILES):
        shutil.copy(photo, new)
    again = seconds(partial(akin.run, "dupes", pictures, new))
    compare(f"`dupes` after {NEW_FILES} more files", again, "akin's indexing", indexing)
    for photo in some_of(data / "wang", NEW_FILES):
        (new / photo.name).unlink(missing_ok=True)
    fewer = seconds(partial(akin.run, "dupes", pictures, new))
    compare("`dupes` after they are deleted", fewer, "akin's indexing", indexing)
    identical = seconds(partial(akin.run, "dupes", "--identical"))
    compare("`dupes --identical`", identical, "akin's indexing", indexing)


def time_training(akin: Akin, data: Path) -> None:
    """FAISS gets as many random vectors as akin has pictures, and no labels."""
    labels = data / "corel5k-keywords.csv"
    akin.run("watch", "--wait", data / "corel5k")
    queries = labels.read_text().count(",query")
    vectors = numpy.random.default_rng(1).normal(size=(akin.status()["indexed"], DIMENSIONS))
    vectors = vectors.astype(numpy.float32)

    itq = seconds(partial(faiss.ITQTransform(DIMENSIONS, HASH_BITS, True).train, vectors))
    for method in ("s3plh", "itq"):
        ours = seconds(partial(akin.run, "train", "--labels", labels, "--method", method))
        compare(f"`train --method {method}`, Corel-5K", ours, "FAISS's ITQ alone", itq)

    index = faiss.IndexFlatIP(DIMENSIONS)
    index.add(vectors[queries:])
    ranking = seconds(partial(index.search, vectors[:queries], index.ntotal))
    ours = seconds(partial(akin.run, "eval", "--labels", labels))
    compare(f"`eval`, {queries} queries", ours, "FAISS ranking every row", ranking)


def main() -> None:
    options = command_line(__doc__).parse_args()

    table("Job", "akin", "Against", "Which takes", "akin is faster by")
    with running(options.work / "dupes") as akin:
        time_dupes(akin, options.pictures, options.data, options.work)
    with running(options.work / "training") as akin:
        time_training(akin, options.data)


if __name__ == "__main__":
    main()
