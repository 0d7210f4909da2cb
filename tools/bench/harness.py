"""What the benchmarks of search and of a running daemon share."""

import argparse
import contextlib
import ctypes
import json
import os
import resource
import socket
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

BIN = Path(__file__).resolve().parents[2] / "build" / "bin"

Json = dict[str, Any]


class Akin:
    """An instance with a home of its own."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.environment = {**os.environ, "AKIN_HOME": str(home)}

    def run(self, *arguments: object, program: str = "akin") -> bytes:
        command = [str(BIN / program), *map(str, arguments)]
        return subprocess.check_output(command, env=self.environment)

    def status(self) -> Json:
        found: Json = json.loads(self.run("status", "--json"))
        return found

    def processor_time(self, work: Callable[[], object]) -> float:
        """What `work` costs the daemon, without its workers, and the commands that it runs."""
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(self.status()["pid"], ctypes.byref(clock)) != 0:
            raise RuntimeError("the daemon has gone")

        def used() -> float:
            commands = resource.getrusage(resource.RUSAGE_CHILDREN)
            return time.clock_gettime(clock.value) + commands.ru_utime + commands.ru_stime

        before = used()
        work()
        return used() - before

    def time_from_start(self, *arguments: object) -> float:
        """How long a command takes that has to start the daemon."""
        self.run("stop")
        return seconds(partial(self.run, *arguments))

    @contextlib.contextmanager
    def connected(self) -> Iterator[Callable[[Json], Callable[[], bytes]]]:
        """Gives a function that prepares a request, and that gives one which makes it."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(self.home / "socket"))
            replies = connection.makefile("rb", buffering=1 << 20)

            def prepare(request: Json) -> Callable[[], bytes]:
                line = json.dumps({"v": 1, **request}).encode() + b"\n"

                def ask() -> bytes:
                    connection.sendall(line)
                    while not (reply := replies.readline()).startswith(b'{"result"'):
                        if not reply or reply.startswith(b'{"error"'):
                            raise RuntimeError(f"{request['op']} failed: {reply!r}")
                    return reply

                return ask

            yield prepare

    def await_rest(self) -> None:
        """Returns once the daemon has verified its index and ended its decoders."""
        self.run("wait")
        stat = Path(f"/proc/{self.status()['pid']}/stat")
        before = None
        while before != (used := stat.read_text().split()[13:17]):
            before = used
            time.sleep(1)


def command_line(description: str | None) -> argparse.ArgumentParser:
    """With the arguments that tools/benchmark gives a part."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the research sets")
    parser.add_argument("pictures", type=Path, help="folders of a thousand mosaics each")
    parser.add_argument("work", type=Path, help="an empty folder on the same file system")
    return parser


@contextlib.contextmanager
def running(home: Path) -> Iterator[Akin]:
    akin = Akin(home)
    try:
        yield akin
    finally:
        akin.run("stop")


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(works: list[Callable[[], Any]]) -> float:
    return statistics.median(map(seconds, works))


def medians(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    return statistics.median(a for a, _ in pairs), statistics.median(b for _, b in pairs)


def duration(taken: float) -> str:
    if taken < 1e-3:
        return f"{taken * 1e6:.0f} µs"
    return f"{taken * 1e3:.3g} ms" if taken < 1 else f"{taken:.3g} s"


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|" + "---|" * len(headings))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def some_of(pictures: Path, count: int) -> list[Path]:
    files = sorted(pictures.rglob("*.jpg"))
    return files[:: max(1, len(files) // count)][:count]
