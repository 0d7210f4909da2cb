"""Moving files away and back in the real window. Its title tells what it shows."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from drawing import draw
from instance import PATIENCE, until
from mounting import served
from PIL import Image


def test_only_redundant_files_are_ticked_and_the_trash_can_be_undone(duplicates, tmp_path, show):
    best, same, small = duplicates
    window = show("dupes")
    window.shows("Duplicates 1 of 1, 1 file ticked")
    window.press("Delete")
    window.answer("Escape")
    assert same.exists()

    window.press("Delete")
    window.answer("alt+m")
    window.shows("1 file moved to the trash")
    trash = tmp_path / ".local/share/Trash"
    assert (best.exists(), same.exists(), small.exists()) == (True, False, True)
    assert (trash / "files" / same.name).read_bytes() == best.read_bytes()

    window.press("ctrl+z")
    window.shows("1 file restored")
    assert same.read_bytes() == best.read_bytes()
    assert not [path for path in trash.rglob("*") if path.is_file()]


def test_a_move_that_moved_nothing_says_so(duplicates, show):
    best, same, _ = duplicates
    window = show("dupes")
    window.shows("Duplicates 1 of 1, 1 file ticked")
    window.press("Delete")
    until(lambda: len(window.windows()) > 1)
    draw(best, 5)
    window.answer("alt+m")
    window.shows("0 files moved to the trash")
    assert same.exists()


def test_what_starts_out_ticked_is_what_dupes_calls_redundant(akin, photos, show):
    original = draw(photos / "a.jpg", 1, (640, 480))
    for name in "twin.jpg", "backup.jpg", "noted twin.jpg":
        shutil.copy(original, photos / name)
    Image.open(original).resize((320, 240), Image.LANCZOS).save(photos / "small.jpg")
    for name in "a.jpg", "noted twin.jpg":
        (photos / f"{name}.json").write_text(json.dumps({"description": name}))
    [group] = akin.json("dupes", photos)
    redundant = {Path(file["path"]) for file in group["files"] if file.get("redundant")}
    before = set(photos.iterdir())

    window = show("dupes", photos)
    window.shows(f"Duplicates 1 of 1, {len(redundant)} files ticked")
    window.press("Delete")
    window.answer("alt+m")
    window.shows(f"{len(redundant)} files moved to the trash")
    assert before - set(photos.iterdir()) == redundant
    assert original.exists() and (photos / "noted twin.jpg").exists()


def test_nothing_is_redundant_once_the_first_file_is_ticked_or_gone(duplicates, show):
    window = show("dupes")
    window.shows("Duplicates 1 of 1, 1 file ticked")
    window.press("Left", "Left", "space")
    window.shows("Duplicates 1 of 1, 2 files ticked, 2 not redundant")
    window.press("Right", "space", "Delete")
    window.answer("alt+m")
    window.shows("1 file moved to the trash")
    window.press("ctrl+i")
    window.shows("Duplicates 1 of 1, 0 files ticked")


@pytest.mark.parametrize("alias", ["FUSE view goes", "FUSE view stays", "two views", "bind mount"])
def test_the_only_copy_survives_under_two_names(akin, photos, namespace, show, alias):
    """The daemon sees two real copies. Only in the window's namespace are they one file."""
    draw(photos / "a" / "only.jpg", 1)
    shutil.copytree(photos / "a", photos / "b")
    [group] = akin.json("dupes", photos)
    kept, marked = (Path(file["path"]) for file in group["files"])
    picture = kept.read_bytes()
    real = {"FUSE view stays": marked, "two views": photos.parent / "c" / kept.name}.get(
        alias, kept
    )
    if not real.exists():
        shutil.copytree(kept.parent, real.parent)

    with ExitStack() as mounts:
        for view in {kept.parent, marked.parent} - {real.parent}:
            if alias == "bind mount":
                namespace.run("mount", "--bind", real.parent, view)
            else:
                # FUSE wants an empty folder.
                namespace.run("mount", "-t", "tmpfs", "empty", view)
                mounts.enter_context(served(namespace, real.parent, view, cached_seconds=PATIENCE))

        window = show("dupes", photos, launcher=namespace.command())
        window.shows("Duplicates 1 of 1, 1 file ticked")
        window.press("Delete")
        window.answer("alt+m")
        window.shows("0 files moved to the trash")

    assert real.read_bytes() == picture
    assert not list(photos.parent.rglob("*.trashinfo"))


def test_the_only_copy_survives_on_a_card_that_ignores_letter_case(akin, photos, slot, show):
    """The daemon sees two folders. The window sees the card in their place."""
    only = draw(photos / "DCIM" / "only.jpg", 1)
    # exFAT keeps no nanoseconds.
    os.utime(only, (1_600_000_000, 1_600_000_000))
    shutil.copytree(only.parent, photos / "dcim")
    akin.watch(photos)

    with slot.holding(slot.new_drive("card")) as card:
        subprocess.run(["cp", "-r", "--preserve=timestamps", only.parent, card], check=True)
        swap = 'mount --bind "$1" "$2" && shift 2 && exec "$@"'
        window = show("dupes", launcher=["unshare", "--mount", "sh", "-c", swap, "-", card, photos])
        window.shows("Duplicates 1 of 1, 1 file ticked")
        window.press("Delete")
        window.answer("alt+m")
        window.shows("0 files moved to the trash")
        assert (card / "DCIM" / only.name).read_bytes() == only.read_bytes()


def test_the_last_file_of_a_group_cannot_be_ticked(duplicates, show):
    window = show("dupes")
    window.shows("Duplicates 1 of 1, 1 file ticked")
    window.press("space", "Left", "Left", "space", "Delete")
    window.answer("alt+m")
    window.shows("2 files moved to the trash")
    assert [path.exists() for path in duplicates] == [True, False, False]


def edit_keeping_size_and_date(path):
    before = path.stat()
    path.write_bytes(path.read_bytes()[::-1])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    "change, file",
    [
        (os.remove, 0),
        (os.utime, 1),
        (edit_keeping_size_and_date, 0),
        (edit_keeping_size_and_date, 1),
    ],
)
def test_a_group_that_has_changed_is_left_alone(duplicates, show, change, file):
    window = show("dupes")
    window.shows("Duplicates 1 of 1, 1 file ticked")
    change(duplicates[file])
    window.press("Delete")
    window.answer("alt+m")
    window.shows("0 files moved to the trash")
    assert duplicates[1].exists()


def test_a_move_is_undone_in_a_later_window_after_a_question(akin, duplicates, photos, show):
    duplicates[2].unlink()
    before = {path: path.read_bytes() for path in photos.iterdir()}
    window = show("dupes", photos)
    window.shows("Duplicates 1 of 1, 1 file ticked")
    window.press("Delete")
    window.answer("alt+m")
    window.shows("1 file moved to the trash")
    window.close()

    window = show("dupes", photos)
    window.shows("No Duplicates")
    window.press("ctrl+z")
    window.answer("Escape")
    assert not duplicates[1].exists()
    window.press("ctrl+z")
    window.answer("alt+p")
    window.shows("1 file restored")
    assert {path: path.read_bytes() for path in photos.iterdir()} == before


def test_the_command_undoes_what_the_window_moved_with_its_sidecar(akin, photos, show):
    draw(photos / "a" / "one.jpg", 1)
    (photos / "a" / "one.xmp").write_text("<rating>5</rating>")
    shutil.copytree(photos / "a", photos / "b")
    window = show("dupes", photos)
    window.shows("Duplicates 1 of 1, 1 file ticked")
    window.press("Delete")
    window.answer("alt+m")
    window.shows("2 files moved to the trash")
    assert len(list(photos.glob("*/one.*"))) == 2

    akin.run("undo")
    assert len(list(photos.glob("*/one.*"))) == 4
