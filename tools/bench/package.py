"""Times the Python package beside a bare socket that sends the same requests."""

import base64
import json
import socket
import statistics
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "client" / "python"))

import akin
import numpy
from harness import BIN, Json, command_line, duration, row, running, seconds, some_of, table
from PIL import Image

QUERIES = 200
TURNS = 5

Work = Callable[[Any], object]


class BareSocket:
    """The least that a program can do to have the answer as Python values."""

    def __init__(self, path: Path) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.replies = self.socket.makefile("rb", 1 << 16)

    def ask(self, op: str, **fields: object) -> tuple[list[Json], Json]:
        self.socket.sendall(json.dumps({"v": 1, "op": op, **fields}).encode() + b"\n")
        items = []
        while "result" not in (reply := json.loads(self.replies.readline())):
            if "item" in reply:
                items.append(reply["item"])
            elif "error" in reply:
                sys.exit(reply["error"]["reason"])
        return items, reply["result"]

    def best(self, example: object) -> str:
        return str(self.ask("find", examples=[example])[1]["matches"][0]["path"])

    def best_of_pixels(self, pixels: Any) -> str:
        height, width, _ = pixels.shape
        samples = base64.b64encode(pixels).decode()
        return self.best({"pixels": {"width": width, "height": height, "samples": samples}})

    def vectors(self, folder: str) -> tuple[list[str], Any]:
        items, summary = self.ask("vectors", folders=[folder])
        values = b"".join(base64.b64decode(item["values"]) for item in items)
        rows = numpy.frombuffer(values, numpy.float32).reshape(-1, summary["dimensions"])
        return [item["path"] for item in items], rows


def compare(name: str, inputs: Sequence[object], ours: Work, bare: Work) -> None:
    """The two take turns at going first, so that neither always finds the caches warm."""
    times: dict[Work, list[float]] = {ours: [], bare: []}
    for turn in range(TURNS + 1):
        for number, given in enumerate(inputs):
            for work in (ours, bare) if (turn + number) % 2 else (bare, ours):
                times[work].append(seconds(partial(work, given)))
    mine, theirs = (statistics.median(times[work][len(inputs) :]) for work in (ours, bare))
    row(name, duration(mine), duration(theirs), f"{mine / theirs:.2f}x")


def compare_all(client: akin.Client, bare: BareSocket, pictures: Path) -> None:
    examples = [str(path) for path in some_of(pictures, QUERIES)]
    arrays = [numpy.array(Image.open(path).convert("RGB")) for path in examples[:40]]
    table(f"Python, {client.status().indexed:,} pictures", "Package", "Bare socket", "It takes")
    compare(
        "`find`, best path", examples, lambda path: client.find(path).matches[0].path, bare.best
    )
    compare(
        "`find`, all 20 paths and scores",
        examples,
        lambda path: [(match.path, match.score) for match in client.find(path).matches],
        lambda path: [
            (match["path"], match["score"])
            for match in bare.ask("find", examples=[path])[1]["matches"]
        ],
    )
    compare(
        "`find` of an array",
        arrays,
        lambda pixels: client.find(pixels).matches[0].path,
        bare.best_of_pixels,
    )
    compare(
        f"`find_each` of {len(examples)}",
        [examples],
        lambda paths: [finding.result().matches[0].path for finding in client.find_each(paths)],
        lambda paths: [
            finding["answer"]["matches"][0]["path"]
            for finding in bare.ask("find-each", examples=paths)[0]
        ],
    )
    compare("`vectors` of all", [str(pictures)], client.vectors, bare.vectors)


def main() -> None:
    options = command_line(__doc__).parse_args()

    # The fewer the pictures, the more the package's own share shows.
    for pictures in options.pictures, min(options.pictures.iterdir()):
        with running(options.work / f"package-{pictures.name}") as instance:
            client = akin.Client(home=instance.home, daemon=BIN / "akind")
            client.watch(pictures, wait=True)
            instance.await_rest()
            compare_all(client, BareSocket(instance.home / "socket"), pictures.resolve())


if __name__ == "__main__":
    main()
