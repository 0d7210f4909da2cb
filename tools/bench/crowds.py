"""Times dupes and find on crowds of near-equal pictures, and dupes at ten times the pictures."""

import subprocess
from functools import partial
from pathlib import Path

from harness import command_line, duration, median_seconds, row, running, seconds, table

CROWD = Path(__file__).resolve().parents[1] / "cases" / "crowd"
FINDS = 9


def with_twin(picture: Path, folder: Path) -> Path:
    """A folder with a copy of `picture`, since finding none is a failure to `akin dupes`."""
    folder.mkdir()
    (folder / picture.name).write_bytes(picture.read_bytes())
    return folder


def time_folders(name: str, folders: list[Path], work: Path) -> float:
    """Gives the time of the first `dupes`."""
    work.mkdir()
    twin = with_twin(min(folders[0].iterdir()), work / "twin")
    with running(work / "home") as akin:
        indexing = seconds(partial(akin.run, "watch", "--wait", *folders, twin))
        first, again = (seconds(partial(akin.run, "dupes")) for _ in range(2))
    times = [f"{duration(taken)}: {taken / indexing:.2g}x" for taken in (first, again)]
    row(name, duration(indexing), *times)
    return first


def time_find(screens: Path, work: Path) -> None:
    files = sorted(screens.iterdir())
    with running(work) as akin:
        indexing = seconds(partial(akin.run, "watch", "--wait", screens)) / len(files)
        examples = files[:: len(files) // FINDS]
        taken = median_seconds([partial(akin.run, "find", example) for example in examples])
    row(
        f"One `find` among {len(files)} screenshots",
        f"{duration(taken)}: the indexing of {taken / indexing:.0f} of them",
    )


def main() -> None:
    options = command_line(__doc__).parse_args()

    def draw(kind: str, count: int) -> Path:
        folder: Path = options.work / f"{kind}-{count}"
        command = [str(CROWD), kind, str(count), str(folder)]
        subprocess.run(command, check=True, env={"AKIN_DATA": str(options.data)})
        return folder

    table("Pictures", "Indexing", "First `dupes`", "Again")
    time_folders("2,000 frames of a webcam", [draw("webcam", 2000)], options.work / "webcam")
    time_folders("200 screenshots", [draw("screens", 200)], options.work / "screens")
    thousands = sorted(options.pictures.iterdir())
    few, many = (
        time_folders(f"{count},000 mosaics", thousands[:count], options.work / str(count))
        for count in (len(thousands) // 10, len(thousands))
    )

    table("Job", "Takes")
    row("The first `dupes` at ten times the mosaics", f"{many / few:.1f} times as long")
    time_find(draw("screens", 400), options.work / "find")


if __name__ == "__main__":
    main()
