"""Times what must grow no faster than its input, at two sizes: in processor time, so that a slow
disk does not count."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import Akin, command_line, duration, row, running, some_of, table

SIBLINGS = (2_000, 16_000)
IDENTICAL = (5_000, 50_000)


def removing_siblings(akin: Akin, tree: Path, picture: Path, count: int) -> tuple[float, str]:
    for number in range(count):
        (tree / "parent" / str(number)).mkdir(parents=True)
        shutil.copy(picture, tree / "parent" / str(number))
    akin.run("watch", "--wait", tree)
    akin.await_rest()

    def remove() -> None:
        # In this process, whose own time does not count.
        shutil.rmtree(tree / "parent")
        akin.run("wait")

    taken = akin.processor_time(remove)
    if akin.status()["indexed"] != 0:
        raise RuntimeError("deleted files are still indexed")
    return taken, duration(taken)


def page_of_identical(akin: Akin, tree: Path, picture: Path, count: int) -> tuple[float, str]:
    for number in range(count):
        shutil.copy(picture, tree / f"{number:05}.jpg")
    akin.run("watch", "--wait", tree)
    akin.await_rest()

    page = tree.with_name("page.html")
    taken = akin.processor_time(partial(akin.run, "dupes", "--html", page))
    return taken, f"{duration(taken)}, {page.stat().st_size / 1e6:.1f} MB"


def compare_sizes(
    name: str,
    sizes: tuple[int, int],
    job: Callable[[Akin, Path, Path, int], tuple[float, str]],
    picture: Path,
    work: Path,
) -> None:
    figures = []
    for count in sizes:
        (work / "tree").mkdir()
        with running(work / "home") as akin:
            figures.append(job(akin, work / "tree", picture, count))
        shutil.rmtree(work / "tree")
        shutil.rmtree(work / "home")
    cells = [f"{count:,}: {text}" for count, (_, text) in zip(sizes, figures, strict=True)]
    row(name, *cells, f"{sizes[1] / sizes[0]:.0f}x", f"{figures[1][0] / figures[0][0]:.1f}x")


def main() -> None:
    options = command_line(__doc__).parse_args()
    picture = some_of(options.pictures, 1)[0]

    table("Processor time", "Small", "Large", "The input grows", "The time grows")
    for name, sizes, job in (
        ("following `rm -rf` of sibling folders", SIBLINGS, removing_siblings),
        ("`dupes --html` of identical files", IDENTICAL, page_of_identical),
    ):
        compare_sizes(name, sizes, job, picture, options.work)


if __name__ == "__main__":
    main()
