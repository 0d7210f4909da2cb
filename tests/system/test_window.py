"""The real window, driven by keyboard and pointer. Its title tells what it shows."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from drawing import draw, draw_many, scene
from instance import BIN, PATIENCE, until
from mounting import served
from PIL import Image
from screen import Screen, Window

pytestmark = pytest.mark.skipif(
    not (BIN / "akin-window").exists(), reason="akin-window is not built, for want of GTK 4"
)

ODD_NAME = 'it\'s "a" $(x) <b>.jpg'


@pytest.fixture(scope="module")
def screen():
    server = Screen()
    yield server
    server.close()


@pytest.fixture
def show(screen, akin, tmp_path):
    windows = []

    def open_window(command, *args, launcher=()):
        windows.append(Window(screen, akin, tmp_path, [command, "--window", *args], launcher))
        return windows[-1]

    yield open_window
    for window in windows:
        window.close()


@pytest.fixture
def duplicates(akin, photos):
    """One group, in the order that akin gives it: two identical files and a mirrored copy."""
    shutil.copy(draw(photos / "a.jpg", 1, (640, 480)), photos / "b.jpg")
    scene(1, (640, 480)).resize((320, 240)).transpose(Image.FLIP_LEFT_RIGHT).save(
        photos / "small.jpg"
    )
    draw(photos / "other.jpg", 2)
    akin.watch(photos)
    [group] = akin.json("dupes")
    return [photos / os.path.basename(file["path"]) for file in group["files"]]


def ranked(akin, *args):
    return [match["path"] for match in akin.matches(*args)]


def test_a_query_is_shown_refined_ranked_and_taken_back(akin, photos, show):
    draw_many(photos, 12)
    example = draw(photos / ODD_NAME, 3)
    akin.watch(photos)
    window = show("find", example)
    window.shows(f"12 pictures like {ODD_NAME}")
    first = ranked(akin, example)
    window.copies(first, "ctrl+a")
    window.copies(first[1:3], "Home", "Right", "shift+Right")

    window.press("Home", "Right", "ctrl+m")
    window.shows(f"11 pictures like {ODD_NAME} and 1 more")
    second = ranked(akin, example, first[1])
    window.press("End", "ctrl+l")
    unlike = os.path.basename(second[-1])
    window.shows(f"10 pictures like {ODD_NAME} and 1 more, unlike {unlike}")
    window.copies(ranked(akin, example, first[1], "--unlike", second[-1]), "ctrl+a")

    window.press("alt+Left", "alt+Left")
    window.shows(f"12 pictures like {ODD_NAME}")
    window.press("ctrl+2", "alt+4")
    window.shows(f"12 pictures like {ODD_NAME}, by color,shape")
    window.copies(ranked(akin, example, "--by", "color,shape"), "ctrl+a")


def test_with_nothing_watched_it_offers_the_pictures_folder(akin, tmp_path, show):
    draw_many(tmp_path / "Pictures", 4)
    window = show("find", draw(tmp_path / "example.jpg", 2))
    window.shows("No Folder Is Watched Yet")
    window.press("Return")
    window.shows("4 pictures like example.jpg")
    assert [folder["path"] for folder in akin.status()["folders"]] == [str(tmp_path / "Pictures")]


def test_an_error_shows_in_the_window_and_pasting_searches_anew(akin, photos, tmp_path, show):
    files = draw_many(photos, 4)
    window = show("find", tmp_path / "absent.jpg", "--in", photos)
    window.shows("The Search Failed")

    # Pasting again does no harm, should the window not have heard of the clipboard yet.
    def pastes_as(title):
        until(lambda: window.press("ctrl+v") or title in window.xdotool("getwindowname", window.id))

    window.paste(draw(tmp_path / "example.png", 2).read_bytes(), "image/png")
    pastes_as("4 pictures like Pasted picture")
    window.copies([files[2]])
    window.paste(files[1].as_uri().encode() + b"\r\n", "text/uri-list")
    pastes_as("3 pictures like 0001.jpg")


def test_a_match_dragged_out_of_one_window_is_searched_in_another(akin, photos, tmp_path, show):
    draw(photos / ODD_NAME, 1)
    draw(photos / "other.jpg", 2)
    akin.watch(photos)
    example = draw(tmp_path / "example.png", 1)
    source, target = show("find", example), show("find", example, "-n", "1")
    source.shows("2 pictures like example.png")
    target.shows("1 picture like example.png")
    target.xdotool("windowmove", "--sync", target.id, 700, 0)

    # The two windows talk while the pointer moves, so a drop can come too early to count.
    def drag_first_tile():
        moves = [
            word for x in range(100, 1000, 100) for word in ("mousemove", x, 280, "sleep", 0.03)
        ]
        source.xdotool(*moves[:5], "mousedown", 1, *moves, "mouseup", 1, "sleep", 0.1)
        return target.xdotool("getwindowname", target.id) == f"1 picture like {ODD_NAME}\n"

    until(drag_first_tile)


def test_the_last_of_a_thousand_matches_opens_in_the_default_viewer(akin, photos, tmp_path, show):
    example = draw(tmp_path / "example.jpg", 1, (64, 48))
    for number in range(1000):
        shutil.copy(example, photos / f"{number:04} $(x).jpg")
    akin.watch(photos)

    applications = tmp_path / ".local/share/applications"
    applications.mkdir(parents=True)
    (applications / "viewer.desktop").write_text(
        f"[Desktop Entry]\nType=Application\nName=Viewer\nExec=ln -s %f {tmp_path}/opened\n"
    )
    (applications / "mimeapps.list").write_text("[Default Applications]\nimage/jpeg=viewer.desktop")

    window = show("find", example)
    window.shows("200 pictures like example.jpg")
    window.press("ctrl+plus")
    window.shows("1,000 pictures like example.jpg")
    window.press("End", "Return")
    until((tmp_path / "opened").exists)
    assert (tmp_path / "opened").readlink() == photos / "0999 $(x).jpg"


def test_only_redundant_files_are_marked_and_the_trash_can_be_undone(duplicates, tmp_path, show):
    best, same, small = duplicates
    window = show("dupes")
    window.shows("1 group of duplicates, 1 file marked")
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


def test_what_starts_out_marked_is_what_dupes_calls_redundant(akin, photos, show):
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
    window.shows(f"1 group of duplicates, {len(redundant)} files marked")
    window.press("Delete")
    window.answer("alt+m")
    window.shows(f"{len(redundant)} files moved to the trash")
    assert before - set(photos.iterdir()) == redundant
    assert original.exists() and (photos / "noted twin.jpg").exists()


def test_nothing_is_redundant_once_the_first_file_is_marked_or_gone(duplicates, show):
    window = show("dupes")
    window.shows("1 group of duplicates, 1 file marked")
    window.press("Home", "space")
    window.shows("1 group of duplicates, 2 files marked, 2 not redundant")
    window.press("Right", "space", "Delete")
    window.answer("alt+m")
    window.shows("1 file moved to the trash")
    window.press("ctrl+i")
    window.shows("1 group of duplicates, 0 files marked")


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
        window.shows("1 group of duplicates, 1 file marked")
        window.press("Delete")
        window.answer("alt+m")
        # A bind mount shows the same inode, and so is found out before any move.
        window.shows(
            "0 files moved to the trash" + ("" if alias == "bind mount" else ", 1 put back")
        )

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
        window.shows("1 group of duplicates, 1 file marked")
        window.press("Delete")
        window.answer("alt+m")
        window.shows("0 files moved to the trash, 1 put back")
        assert (card / "DCIM" / only.name).read_bytes() == only.read_bytes()


def test_the_last_file_of_a_group_cannot_be_marked(duplicates, show):
    window = show("dupes")
    window.shows("1 group of duplicates, 1 file marked")
    window.press("End", "space", "Home", "space", "Delete")
    window.answer("alt+m")
    window.shows("2 files moved to the trash")
    assert [path.exists() for path in duplicates] == [True, False, False]


def test_space_marks_a_whole_selection_but_the_best_file_and_then_unmarks_it(duplicates, show):
    window = show("dupes")
    window.shows("1 group of duplicates, 1 file marked")
    window.press("ctrl+a", "space")
    window.shows("1 group of duplicates, 2 files marked, 1 not redundant")
    window.press("space")
    window.shows("1 group of duplicates, 0 files marked")
    window.press("space", "Delete")
    window.answer("alt+m")
    window.shows("2 files moved to the trash")
    assert [path.exists() for path in duplicates] == [True, False, False]


def test_either_entry_works_on_a_folder_and_on_a_picture(duplicates, photos, show):
    show("find", photos.as_uri()).shows("1 group of duplicates, 1 file marked")
    show("dupes", photos / "a.jpg").shows("3 pictures like a.jpg")


def test_a_piped_picture_and_any_name_reach_the_window(akin, photos, tmp_path, screen):
    folder = photos / os.fsdecode(b"\xff")
    draw_many(folder, 4)
    draw(photos / "outside.jpg", 9)
    akin.watch(photos)
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    picture = draw(tmp_path / "large.bmp", 2, (640, 480))
    with subprocess.Popen(["cp", picture, pipe]):
        arguments = ["find", "--window", pipe, "--in", folder, "-n3", "--by=shape"]
        with closing(Window(screen, akin, tmp_path, arguments)) as window:
            window.shows("3 pictures like Pasted picture, by shape")


@pytest.mark.parametrize(
    "arguments, title",
    [
        (
            "--unlike other.jpg --in . -n 1 --by color -- a.jpg",
            "1 picture like a.jpg, unlike other.jpg, by color",
        ),
        ("--dupes --identical -- .", "1 group of duplicates, 1 file marked"),
        ("--dupes -- a.jpg", "3 pictures like a.jpg"),
        ("--request query.json", "2 pictures like a.jpg"),
        ("-- .", "1 group of duplicates, 1 file marked"),
    ],
)
def test_the_window_takes_the_arguments_in_its_manual(
    akin, duplicates, photos, screen, monkeypatch, arguments, title
):
    request = {"v": 1, "op": "find", "examples": [str(photos / "a.jpg")], "count": 2}
    (photos / "query.json").write_text(json.dumps(request))
    monkeypatch.chdir(photos)
    # Window runs whatever is called `akin` in this folder.
    (photos.parent / "akin").symlink_to(BIN / "akin-window")
    monkeypatch.setattr("screen.BIN", photos.parent)
    with closing(Window(screen, akin, photos.parent, arguments.split())) as window:
        window.shows(title)


def test_finding_nothing_is_explained_by_a_folder_that_is_offline(akin, duplicates, photos, show):
    away = photos.rename(photos.with_name("away"))
    akin.run("wait")
    window = show("find", away / "other.jpg")
    window.shows("No Matches, but a Folder Is Offline")
    window.press("ctrl+d")
    window.shows("No Duplicates, but a Folder Is Offline")

    away.rename(photos)
    window.press("Return")
    window.shows("1 group of duplicates, 1 file marked")


def test_keys_reach_only_the_view_that_shows(akin, duplicates, photos, show):
    window = show("find", photos / "other.jpg")
    window.shows("3 pictures like other.jpg")
    window.press("ctrl+d")
    window.shows("1 group of duplicates, 1 file marked")
    window.copies(duplicates[2:], "End", "ctrl+m")

    window.press("ctrl+f", "Delete")
    window.shows("3 pictures like other.jpg")
    window.copies(ranked(akin, photos / "other.jpg"), "ctrl+a")
    assert window.windows() == [window.id]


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
    window.shows("1 group of duplicates, 1 file marked")
    change(duplicates[file])
    window.press("Delete")
    window.answer("alt+m")
    window.shows("0 files moved to the trash")
    assert duplicates[1].exists()


def test_the_list_of_shortcuts_opens_and_closes(duplicates, show):
    window = show("dupes")
    window.shows("1 group of duplicates, 1 file marked")
    window.press("F1")
    window.answer("Escape")
    assert window.windows() == [window.id]


def test_without_a_display_it_says_what_to_do(akin):
    env = {name: value for name, value in akin.env.items() if "DISPLAY" not in name}
    done = subprocess.run(
        [BIN / "akin-window"], env=env | {"GDK_BACKEND": "x11"}, capture_output=True
    )
    assert done.returncode == 2 and b"--html" in done.stderr
