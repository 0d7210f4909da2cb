"""The real window, driven by keyboard and pointer. Its title tells what it shows."""

import json
import os
import shutil
import subprocess
from contextlib import closing

import pytest
from drawing import draw, draw_many
from instance import BIN, until
from screen import Window

ODD_NAME = 'it\'s "a" $(x) <b>.jpg'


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


def test_either_entry_works_on_a_folder_and_on_a_picture(duplicates, photos, show):
    show("find", photos.as_uri()).shows("Duplicates 1 of 1, 1 file ticked")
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
        arguments = ["akin", "find", "--window", pipe, "--in", folder, "-n3", "--by=shape"]
        with closing(Window(screen, akin, tmp_path, arguments)) as window:
            window.shows("3 pictures like Pasted picture, by shape")


@pytest.mark.parametrize(
    "arguments, title",
    [
        (
            "--unlike other.jpg --in . -n 1 --by color -- a.jpg",
            "1 picture like a.jpg, unlike other.jpg, by color",
        ),
        ("--dupes --identical -- .", "Duplicates 1 of 1, 1 file ticked"),
        ("--dupes -- a.jpg", "3 pictures like a.jpg"),
        ("--request query.json", "2 pictures like a.jpg"),
        ("-- .", "Duplicates 1 of 1, 1 file ticked"),
    ],
)
def test_the_window_takes_the_arguments_in_its_manual(
    akin, duplicates, photos, screen, monkeypatch, arguments, title
):
    request = {"v": 1, "op": "find", "examples": [str(photos / "a.jpg")], "count": 2}
    (photos / "query.json").write_text(json.dumps(request))
    monkeypatch.chdir(photos)
    with closing(
        Window(screen, akin, photos.parent, ["akin-window", *arguments.split()])
    ) as window:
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
    window.shows("Duplicates 1 of 1, 1 file ticked")


def test_keys_reach_only_the_view_that_shows(akin, duplicates, photos, show):
    window = show("find", photos / "other.jpg")
    window.shows("1 picture like other.jpg")
    window.press("ctrl+d")
    window.shows("Duplicates 1 of 1, 1 file ticked")
    window.copies(duplicates[2:], "ctrl+m")

    window.press("ctrl+f", "Delete")
    window.shows("1 picture like other.jpg")
    window.copies(ranked(akin, photos / "other.jpg")[:1], "ctrl+a")
    assert window.windows() == [window.id]


def test_the_list_of_shortcuts_opens_and_closes(duplicates, show):
    window = show("dupes")
    window.shows("Duplicates 1 of 1, 1 file ticked")
    window.press("F1")
    window.answer("Escape")
    assert window.windows() == [window.id]


def test_without_a_display_it_says_what_to_do(akin, screen):
    env = {name: value for name, value in akin.env.items() if "DISPLAY" not in name}
    done = subprocess.run(
        [BIN / "akin-window"], env=env | {"GDK_BACKEND": "x11"}, capture_output=True
    )
    assert done.returncode == 2 and b"--html" in done.stderr
