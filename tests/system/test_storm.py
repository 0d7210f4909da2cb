"""Whatever happens to the files and to the daemon, the index ends equal to a fresh crawl's.

AKIN_STORM_OPERATIONS and AKIN_KILL_ROUNDS make these as long as wanted.
"""

import ctypes
import io
import os
import random
import shutil
import signal

import pytest
from contents import contents
from drawing import scene
from instance import Instance, is_running, until

OPERATIONS = int(os.environ.get("AKIN_STORM_OPERATIONS", 1500))
KILL_ROUNDS = int(os.environ.get("AKIN_KILL_ROUNDS", 12))


def jpeg(seed):
    buffer = io.BytesIO()
    scene(seed, (96, 72)).save(buffer, "JPEG")
    return buffer.getvalue()


def swap(a, b):
    at_cwd, exchange = -100, 2
    ctypes.CDLL(None).renameat2(at_cwd, bytes(a), at_cwd, bytes(b), exchange)


class Storm:
    """Random changes to a watched tree, and to another that things move to and from."""

    def __init__(self, top, outside, seed):
        self.top, self.outside = top, outside
        self.rng = random.Random(seed)
        self.pictures = [jpeg(n) for n in range(12)]

    def folder(self):
        at = self.outside if self.rng.random() < 0.1 else self.top
        while (inside := sorted(p for p in at.iterdir() if p.is_dir())) and self.rng.random() < 0.7:
            at = self.rng.choice(inside)
        return at

    def file(self):
        suffix = self.rng.choice((".jpg", ".jpg", ".jpg", ".dat"))
        return self.folder() / f"{self.rng.randrange(8)}{suffix}"

    def subfolder(self):
        return self.folder() / self.rng.choice(("a", "b", "c", "d", ".hidden"))

    def content(self):
        """Of one size, so that only times and bytes tell files apart. Now and then no picture."""
        data = self.rng.choice(self.pictures) if self.rng.random() < 0.9 else b"text"
        tail = self.rng.randbytes(4) if self.rng.random() < 0.5 else b""
        return (data + tail).ljust(6000, b"\0")

    def rename_over(self):
        draft = self.folder() / "draft.tmp"
        draft.write_bytes(self.content())
        draft.replace(self.file())

    def strike(self):
        changes = {
            lambda: self.file().write_bytes(self.content()): 25,
            self.rename_over: 8,
            lambda: self.file().replace(self.file()): 15,
            lambda: swap(self.file(), self.file()): 8,
            lambda: self.file().unlink(): 8,
            lambda: self.subfolder().mkdir(): 6,
            lambda: self.subfolder().rename(self.subfolder()): 8,
            lambda: swap(self.subfolder(), self.subfolder()): 4,
            lambda: swap(self.subfolder(), self.file()): 0.5,
            lambda: shutil.rmtree(self.subfolder()): 1.5,
        }
        while True:
            try:
                return self.rng.choices(list(changes), list(changes.values()))[0]()
            except OSError:
                continue


def assert_equals_a_fresh_crawl(akin, top, home):
    fresh = Instance(home)
    try:
        fresh.watch(top)
        expected = contents(fresh)
        assert contents(akin) == expected
        assert (
            akin.status("--skipped")["skipped_files"] == fresh.status("--skipped")["skipped_files"]
        )
        assert akin.status()["problems"] == []
        return len(expected)
    finally:
        fresh.close()
        shutil.rmtree(home)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_storm_ends_as_a_fresh_crawl_would(akin, photos, tmp_path, seed):
    (tmp_path / "outside").mkdir()
    storm = Storm(photos, tmp_path / "outside", seed)
    fate = random.Random(seed)
    akin.watch(photos)
    compared = 0

    for burst in range(OPERATIONS // 50):
        pid = akin.status()["pid"]
        blow = fate.choice((None, None, None, signal.SIGSTOP, signal.SIGKILL, signal.SIGTERM))
        moment = fate.randrange(50)
        for operation in range(50):
            if blow and operation == moment:
                os.kill(pid, blow)
            storm.strike()
        if blow == signal.SIGSTOP:
            os.kill(pid, signal.SIGCONT)
        elif blow:
            until(lambda pid=pid: not is_running(pid))

        # Compared after a burst that it lived through, since a restart would mend any slip.
        if blow in (None, signal.SIGSTOP) and burst % 3 == 0:
            compared += assert_equals_a_fresh_crawl(akin, photos, tmp_path / "fresh")
        elif fate.random() < 0.5:
            akin.run("wait")

    assert compared + assert_equals_a_fresh_crawl(akin, photos, tmp_path / "fresh") > 50


def test_kill_9_while_indexing_loses_nothing_and_the_next_start_finishes(akin, photos, tmp_path):
    rng = random.Random(3)
    pictures = [jpeg(n) for n in range(5)]
    akin.watch(photos)

    for turn in range(KILL_ROUNDS):
        akin.run("stop")
        for n in range(150):
            data = rng.choice(pictures) + rng.randbytes(8)
            (photos / f"{turn % 10}-{n}.jpg").write_bytes(data)
        enough = rng.randrange(150)
        pid = akin.status()["pid"]

        def progress():
            return akin.ask("status")[0]["result"]

        seen = until(lambda n=enough: (s := progress())["decoded"] >= n and s)
        os.kill(pid, signal.SIGKILL)
        until(lambda pid=pid: not is_running(pid))

        assert akin.status()["indexed"] >= seen["indexed"]
        akin.run("wait")
        akin.run("check")

    count = assert_equals_a_fresh_crawl(akin, photos, tmp_path / "fresh")
    assert count == len(list(photos.iterdir()))
