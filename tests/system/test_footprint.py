"""What a daemon that is left running costs in disk, reads and wake-ups."""

import os
import shutil
from pathlib import Path

import pytest
from contents import children, indexed, private_kilobytes
from drawing import draw, draw_many
from instance import until


def test_renaming_a_folder_adds_no_rows(akin, photos):
    draw_many(photos / "old", 8)
    akin.watch(photos)
    size = akin.status()["index_bytes"]

    (photos / "old").rename(photos / "new")

    assert indexed(akin) == set((photos / "new").iterdir())
    assert akin.status()["index_bytes"] == size


def test_under_churn_the_index_stays_within_twice_a_fresh_one(akin, photos):
    files = draw_many(photos, 60)
    akin.watch(photos)
    fresh = (akin.home / "index").stat().st_size

    for turn in range(12):
        for file in files[turn % 3 :: 3]:
            with open(file, "ab") as appended:
                appended.write(b"\0")
        akin.run("wait")
        assert (akin.home / "index").stat().st_size <= 2 * fresh


def test_files_that_are_no_pictures_are_opened_once_and_never_listed(akin, photos):
    for n in range(50):
        (photos / f"{n}.c").write_text(f"int f{n}();\n")
    nameless = draw(photos / "a.jpg", 1).rename(photos / "no-suffix")
    akin.watch(photos)
    assert indexed(akin) == {nameless}
    akin.run("stop")

    akin.run("wait")

    reads = int(Path(f"/proc/{akin.status()['pid']}/io").read_text().split()[5])
    akin.run("stop")
    (photos / "0.c").write_text("int changed();\n")
    akin.run("wait")
    reads_after_a_change = int(Path(f"/proc/{akin.status()['pid']}/io").read_text().split()[5])
    assert reads_after_a_change > reads + 40
    assert akin.status()["skipped"] == 0


def test_idle_it_has_no_decoders_and_never_wakes(akin, photos):
    draw_many(photos, 4)
    akin.watch(photos)
    pid = akin.status()["pid"]
    until(lambda: not children(pid))

    # A thread that sleeps in poll() with a time limit would wake by itself.
    def sleeps_for_good(thread):
        try:
            call = (thread / "syscall").read_text().split()
        except (FileNotFoundError, ProcessLookupError):
            return False
        return call[0] != "running" and (call[0] != "7" or int(call[3], 16) % 2**32 == 2**32 - 1)

    until(lambda: all(map(sleeps_for_good, Path(f"/proc/{pid}/task").iterdir())))


def test_folders_that_come_and_go_do_not_grow_the_index(akin, photos, tmp_path):
    draw_many(photos, 3)
    akin.watch(photos)
    fresh = akin.status()["index_bytes"]

    for turn in range(10):
        for n in range(500):
            (tmp_path / "tree" / f"a-long-folder-name-{turn}-{n}").mkdir(parents=True)
        (tmp_path / "tree").rename(photos / "tree")
        akin.run("wait")
        (photos / "tree").rename(tmp_path / f"left-{turn}")
        akin.run("wait")
        assert akin.status()["index_bytes"] <= 2 * fresh


@pytest.mark.skipif("AKIN_SANITIZED" in os.environ, reason="a sanitizer holds freed memory back")
def test_memory_does_not_creep_with_requests_and_changes(akin, photos, tmp_path):
    example = str(draw_many(photos, 30)[0])
    outside = draw(tmp_path / "outside.jpg", 50)
    # Of another size, since a full-size check leaves an arena with megabytes, at a chance turn.
    changing = draw(tmp_path / "changing.jpg", 50, (240, 180)).read_bytes()
    akin.watch(photos)
    pid = akin.status()["pid"]

    def use(turn):
        (photos / "changing.jpg").write_bytes(changing + bytes([turn]))
        akin.ask("dupes", folders=[str(photos)])
        for n in range(100):
            assert "result" in akin.ask("find", examples=[example if n % 10 else str(outside)])[-1]
            assert "error" in akin.ask("find", examples=[f"/absent/{turn}-{n}"])[-1]
            akin.ask("status")
        return private_kilobytes(pid)

    used = [use(turn) for turn in range(30)]

    # Each malloc arena may come to hold half a megabyte. This is 350 bytes for each request.
    assert min(used[25:]) - min(used[5:10]) < 2000, used


def test_ten_identical_files_cost_little_more_than_one(akin, photos):
    files = draw_many(photos / "0", 100)
    akin.watch(photos)
    once = akin.status()["index_bytes"]

    for copy in range(1, 10):
        # Moved in whole, since a file that is caught half written is another picture.
        shutil.copytree(photos / "0", photos.with_name("copy")).rename(photos / str(copy))

    assert len(indexed(akin)) == 10 * len(files)
    assert akin.status()["index_bytes"] < 1.25 * once
    assert akin.status()["decoded"] == len(files)
