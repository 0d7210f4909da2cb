"""Times every command, through the socket and in the window too, on a small and a large library."""

import contextlib
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from harness import BIN, Akin, Json, command_line, duration, row, running, seconds, some_of, table
from PIL import Image

SMALL = 2_000
# Of every so many pictures, one has an identical file and one a smaller copy.
TWIN_EVERY = 20
COPY_EVERY = 100
TURNS = 5
PATIENCE = 120


def add_duplicates(files: list[Path], folder: Path) -> None:
    for number, file in enumerate(files):
        copy = folder / file.parent.name / file.name
        copy.parent.mkdir(parents=True, exist_ok=True)
        if number % TWIN_EVERY == 0:
            shutil.copy(file, copy)
        elif number % COPY_EVERY == 1:
            picture = Image.open(file)
            picture.resize((picture.width * 3 // 4, picture.height * 3 // 4)).save(copy)


def fill_card(files: list[Path], new: list[Path], card: Path) -> None:
    card.mkdir()
    for number, file in enumerate([*files[:: len(files) // len(new)], *new]):
        shutil.copy(file, card / f"{number:04}.jpg")


@contextlib.contextmanager
def screen() -> Iterator[str]:
    reading, writing = os.pipe()
    command = ["Xvfb", "-displayfd", str(writing), "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        os.close(writing)
        try:
            with open(reading) as number:
                yield ":" + number.readline().strip()
        finally:
            server.terminate()


def time_window(akin: Akin, display: str, title: str, *arguments: object) -> float:
    """From the command's start until its window has a title that matches."""
    plain = {name: value for name, value in akin.environment.items() if not name.startswith("XDG_")}
    environment = plain | {
        "HOME": str(akin.home.parent),
        "DISPLAY": display,
        "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        "GDK_BACKEND": "x11",
        "GSK_RENDERER": "cairo",
        "GTK_A11Y": "none",
    }
    start = time.perf_counter()
    command = [str(BIN / "akin"), *map(str, arguments), "--window"]
    with subprocess.Popen(command, env=environment) as window:
        try:
            search = ["xdotool", "search", "--onlyvisible", "--name", title]
            while subprocess.run(search, env=environment, capture_output=True).returncode != 0:
                if window.poll() is not None or time.perf_counter() > start + PATIENCE:
                    raise RuntimeError(f"no window says {title}")
                time.sleep(0.02)
            return time.perf_counter() - start
        finally:
            window.terminate()


def survey(akin: Akin, library: Path, new: list[Path], display: str) -> dict[str, float]:
    work = akin.home.parent
    files = sorted(library.rglob("*.jpg"))
    copies, card, example = work / "copies", work / "card", files[len(files) // 2 + 3]
    add_duplicates(files, copies)
    fill_card(files, new, card)
    times: dict[str, float] = {}

    def run(*arguments: object) -> bytes:
        """Finding nothing, or something missing, is no failure here."""
        try:
            return akin.run(*arguments)
        except subprocess.CalledProcessError as error:
            if error.returncode != 1:
                raise
            return bytes(error.output)

    def once(name: str, *arguments: object) -> None:
        times[name] = seconds(partial(run, *arguments))

    def best(name: str, work: Callable[[], object]) -> None:
        times[name] = min(seconds(work) for _ in range(TURNS))

    def both_ways(name: str, request: Json, *arguments: object) -> None:
        best(name, partial(run, *arguments))
        with akin.connected() as prepare:
            best(f"{name}, through the socket", prepare(request))

    once("`watch --wait`", "watch", "--wait", library, copies)
    akin.await_rest()
    both_ways("`status`", {"op": "status"}, "status")
    find: Json = {"op": "find", "examples": [str(example)]}
    both_ways("`find`", find, "find", example)
    filters = ["--after", "2020", "--min-side", 180]
    both_ways(
        "`find` by date and size",
        {**find, "after": "2020", "min_side": 180},
        "find",
        example,
        *filters,
    )
    times["`find --window`"] = time_window(akin, display, "pictures like", "find", example)

    once("the first `dupes`", "dupes")
    both_ways("`dupes` again", {"op": "dupes"}, "dupes")
    times["`dupes --window`"] = time_window(akin, display, "Duplicates 1 of", "dupes")
    once("the first `series`", "series")
    once("`series` again", "series")
    once(f"`dupes --against`, of a card of {2 * len(new)}", "dupes", card, "--against", library)
    once("`missing`, of that card", "missing", card, "--against", library)

    kept = sorted(copies.rglob("*.jpg"))[: SMALL // TWIN_EVERY]
    once(f"`keep`, of {len(kept)} files", "keep", *kept)
    once("`keep --forget`", "keep", "--forget", *kept)
    # Only the copies are asked about, and the library is protected.
    tidy = ["tidy", copies, "--keep", library, "--move-to", work / "aside"]
    once("`tidy`, the plan", *tidy)
    once("`tidy --yes`", *tidy, "--yes")
    once("`undo`", "undo")
    akin.run("wait")

    records = work / "records"
    times["`export`"] = seconds(lambda: records.write_bytes(akin.run("export", library)))
    akin.run("unwatch", library)
    once("`import`", "import", records)
    once("`forget`", "forget", library)
    return times


def main() -> None:
    options = command_line(__doc__).parse_args()

    small = options.work / "small" / "library"
    small.mkdir(parents=True)
    for file in some_of(options.pictures, SMALL):
        shutil.copy(file, small)
    (options.work / "large").mkdir()
    new = some_of(options.data / "wang", 250)

    columns = []
    with screen() as display:
        for name, library in (("small", small), ("large", options.pictures)):
            with running(options.work / name / "home") as akin:
                columns.append(survey(akin, library, new, display))

    large = sum(1 for _ in options.pictures.rglob("*.jpg"))
    table("Feature", f"{SMALL:,} pictures", f"{large:,} pictures")
    for name in columns[0]:
        row(name, *(duration(times[name]) for times in columns))


if __name__ == "__main__":
    main()
