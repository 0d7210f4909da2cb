"""Whatever happens during `akin tidy` or `akin undo`, no file is lost and undo restores it all."""

import os
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from drawing import draw, draw_many, scene
from instance import BIN, PATIENCE, TOP, Instance
from mounting import served
from tidying import PLANNED, User, copy, files_below

sys.path.append(str(TOP / "tools" / "family"))
from audit import audit, held_by, intact_files  # noqa: E402
from library import build  # noqa: E402


def two_steps(top):
    first, second, _ = draw_many(top / "Photos", 3)
    first.with_suffix(".xmp").write_text("five stars")
    for file in first, first.with_suffix(".xmp"), second:
        copy(file, top / "Backup" / file.name)
    return top


@pytest.mark.parametrize("fault", ["signal=KILL", "error=ENOSPC"])
@pytest.mark.parametrize("victim", ["tidy", "undo"])
@pytest.mark.parametrize("way", ["trash", "other drive"])
def test_a_fault_at_any_step_is_undone(mounter, way, victim, fault):
    usb = mounter.new_drive("usb")
    top = two_steps(mounter.home / "lib")
    before = files_below(top)
    tidy = ["tidy", top, "--yes"] + ["--move-to", mounter.home / "usb"] * (way != "trash")
    mounter.run(*tidy)
    mounter.run("undo")
    calls = {"tidy": mounter.changes_made_by(*tidy), "undo": mounter.changes_made_by("undo")}
    assert len(calls[victim]) > 8

    for call in calls[victim]:
        if victim == "undo":
            mounter.run(*tidy)
        mounter.run_with_fault(call, fault, *(tidy if victim == "tidy" else ["undo"]))
        stayed = files_below(top)
        assert all(stayed[path] == before[path] for path in before if "Photos" in path), call

        mounter.run("undo", codes=(0, 1))
        assert files_below(top) == before, call
        assert not files_below(mounter.trash / "files") and not files_below(usb), call
        assert fault != "signal=KILL" or not files_below(mounter.trash), call
        mounter.run("undo", codes=(1,))


def test_a_killed_run_is_finished_by_the_next_and_undo_takes_no_earlier_one(owner):
    top = two_steps(owner.home / "lib")
    owner.run_with_fault(("renameat2", 2), "signal=KILL", "tidy", top, "--yes")
    assert sorted(os.listdir(top / "Backup")) == ["0000.xmp", "0001.jpg"]
    owner.run("tidy", top, "--yes")
    assert os.listdir(top / "Backup") == []

    copy(top / "Photos/0002.jpg", top / "Backup/0002.jpg")
    owner.run_with_fault(("renameat2", 1), "signal=KILL", "tidy", top, "--yes")
    owner.run("undo")
    assert os.listdir(top / "Backup") == ["0002.jpg"]


def test_ctrl_c_ends_a_run_between_two_steps(owner):
    top = two_steps(owner.home / "lib")
    done = owner.run_with_fault(("renameat2", 1), "signal=INT", "tidy", top, "--yes")
    assert done.returncode == 2 and os.listdir(top / "Backup") == ["0001.jpg"]


def test_a_step_comes_back_if_the_file_that_was_to_stay_goes_meanwhile(owner):
    top = two_steps(owner.home / "lib")
    with owner.paused(("renameat2", 1), "tidy", top, "--yes") as run:
        (top / "Photos/0000.jpg").unlink()
    assert run.returncode == 2 and "put back" in run.output
    assert sorted(os.listdir(top / "Backup")) == ["0000.jpg", "0000.xmp"]


@pytest.mark.parametrize("aside", [False, True])
def test_a_folder_that_turns_into_a_view_of_the_other_loses_nothing(mounter, aside):
    top = two_steps(mounter.home / "lib")
    options = ["--move-to", mounter.home / "aside"] * aside
    before = files_below(top / "Photos")
    with mounter.paused(PLANNED, "tidy", top, "--yes", *options) as run:
        (top / "Backup").rename(mounter.home / "elsewhere")
        with served(mounter.namespace, top / "Photos", top / "Backup", cached_seconds=60):
            os.killpg(run.pid, signal.SIGCONT)
            run.wait(PATIENCE)
    assert "one file under two names" in run.output
    assert files_below(top / "Photos").items() >= before.items()


def test_a_second_run_waits_for_the_first_and_takes_no_last_copy(owner):
    top = two_steps(owner.home / "lib")
    other = [BIN / "akin", "tidy", top, "--keep", top / "Backup", "--yes"]
    with owner.paused(("renameat2", 1), "tidy", top, "--yes"):
        second = subprocess.Popen(other, env=owner.akin.env, stderr=subprocess.PIPE)
        assert b"waiting" in second.stderr.readline()
    second.communicate(timeout=PATIENCE)
    assert len(files_below(top / "Photos")) == 4


def test_two_akins_that_keep_opposite_sides_take_no_last_copy(owner, tmp_path):
    top = two_steps(owner.home / "lib")
    contents = {data for data, _ in files_below(top).values()}
    other = User(Instance(tmp_path / "other"), owner.home)
    try:
        # It has checked its first step, and reserved a name in the trash.
        with owner.paused(("write", 3), "tidy", top, "--yes"):
            other.run("tidy", top, "--keep", top / "Backup", "--yes", codes=(0, 2))
    finally:
        other.akin.close()
    assert {data for data, _ in files_below(top).values()} == contents


def test_a_full_drive_takes_what_fits_and_no_part_of_the_rest(mounter):
    top = two_steps(mounter.home / "lib")
    copy(draw(top / "Photos/large.png", 7, (900, 700)), top / "Backup/large.png")
    usb = mounter.new_drive("usb", "128k")
    before = files_below(top)

    said = mounter.text("tidy", top, "--move-to", mounter.home / "usb", "--yes", codes=(2,))
    assert "No space left" in said and os.listdir(top / "Backup") == ["large.png"]
    assert len(files_below(usb)) == 3
    mounter.run("undo")
    assert files_below(top) == before


def test_nothing_moves_without_room_for_the_log_and_undo_needs_none(mounter):
    top = two_steps(mounter.home / "lib")
    before = files_below(top)
    logs = mounter.akin.home / "undo"
    logs.mkdir()
    mounter.namespace.run("mount", "-t", "tmpfs", "-o", "size=4k", "small", logs)
    mounter.run("tidy", top, "--yes")

    again = copy(top / "Photos/0002.jpg", top / "Backup/again.jpg")
    assert "No space left" in mounter.text("tidy", top, "--yes", codes=(2,))
    again.unlink()
    mounter.run("undo")
    assert files_below(top) == before


def test_a_read_only_folder_is_left_out_of_the_plan(mounter):
    top = two_steps(mounter.home / "lib")
    mounter.namespace.run("mount", "--bind", "-o", "ro", top / "Backup", top / "Backup")
    assert "read-only" in mounter.text("tidy", top, codes=(1,))
    copy(top / "Photos/0002.jpg", top / "Other/0002.jpg")
    assert "Moved 1 picture" in mounter.text("tidy", top, "--yes", codes=(2,))


def family(top, seed, count):
    photos = (scene(1000 * seed + number) for number in range(count))
    return build(top, photos, count, seed)


def test_a_familys_library_loses_its_redundant_bytes_and_nothing_else(owner):
    top = owner.home / "lib"
    inventory = family(top, 0, 60)
    owner.run("tidy", top, "--yes")
    findings = audit(top, inventory)
    assert findings.is_harmless() and findings.share_gone() >= 0.95, findings

    owner.run("undo")
    assert intact_files(top, inventory) == set(inventory)


def meddle(rng, file):
    """Does to a file one of the things that people and their programs do."""
    data, dates = file.read_bytes(), (file.stat().st_atime_ns, file.stat().st_mtime_ns)

    def change_unseen():
        file.write_bytes(data[:-3] + bytes([data[-3] ^ 1]) + data[-2:])
        os.utime(file, ns=dates)

    rng.choice(
        [
            file.unlink,
            change_unseen,
            lambda: file.write_bytes(data + b"edited"),
            lambda: file.rename(file.with_name("renamed " + file.name)),
            lambda: Path(f"{file}.pp3").write_text(f"an edit of {file}"),
        ]
    )()


@pytest.mark.parametrize("seed", range(1, int(os.environ.get("AKIN_TIDY_SEEDS", 8)) + 1))
def test_a_random_library_loses_nothing_whatever_changes_after_the_plan(mounter, seed):
    rng = random.Random(seed)
    top = mounter.home / "lib"
    inventory = family(top, seed, 12)
    trees = sorted(os.listdir(top))
    away = rng.choice(trees)
    shutil.move(top / away, mounter.home / "staging")
    drive = mounter.new_drive(f"lib/{away}")
    shutil.copytree(mounter.home / "staging", drive, dirs_exist_ok=True)
    usb = mounter.new_drive("usb")
    seen = mounter.namespace.seen_from_outside(top)

    def library():
        return {path: file for path, file in files_below(seen).items() if "/.Trash" not in path}

    options = ["--keep", top / away] * (rng.random() < 0.6)
    options += rng.choice([[], ["--move-to", mounter.home / "usb"]])
    unplugs = rng.random() < 0.4
    with mounter.paused(PLANNED, "tidy", top, "--yes", *options) as run:
        for path in rng.sample(sorted(inventory), len(inventory) // 4):
            meddle(rng, seen / path)
        before, intact = library(), intact_files(seen, inventory)
        if unplugs:
            mounter.unplug(f"lib/{away}")
    if unplugs:
        mounter.plug(f"lib/{away}")

    assert run.returncode in (0, 2), run.output
    gone = before.keys() - library().keys()
    assert gone <= intact, "a file that had changed was moved"
    assert held_by(intact - gone, inventory) == held_by(intact, inventory)
    assert not any(f"{path}.pp3" in before for path in gone if path.endswith(".jpg"))
    assert gone or unplugs

    mounter.run("undo", codes=(0,) if gone else (1,))
    assert library() == before and not files_below(usb) and not files_below(mounter.trash)
