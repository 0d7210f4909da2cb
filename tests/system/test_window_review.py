"""Going through groups in the real window: order, filters, ticks, and what is remembered."""

import os
import shutil

import pytest
from drawing import draw, scene
from instance import until
from PIL import Image, ImageFilter


@pytest.fixture
def library(akin, photos):
    """Three pictures, the largest and oldest first. Each has a backup; the last, an edit."""
    files = []
    for number, width in enumerate((800, 640, 480)):
        file = draw(photos / "library" / f"{number}.jpg", number, (width, width * 3 // 4))
        os.utime(file, (1_600_000_000 + number * 86400,) * 2)
        files.append(file)
    draw(photos / "library" / "alone.jpg", 9)
    shutil.copytree(photos / "library", photos / "backup", ignore=lambda *_: ["alone.jpg"])
    (photos / "edits").mkdir()
    scene(2, (320, 240)).transpose(Image.FLIP_LEFT_RIGHT).save(photos / "edits" / "2.jpg")
    akin.watch(photos)
    return files


@pytest.fixture
def window(library, show):
    opened = show("dupes")
    opened.shows("Duplicates 1 of 3, 3 files ticked")
    return opened


def test_groups_are_sorted_by_space_or_date_and_filtered_by_kind(window, library):
    for number, file in enumerate(library):
        window.shows(f"Duplicates {number + 1} of 3, 3 files ticked")
        window.copies([file], "Left", "Left")
        window.press("Down")

    window.press("r")
    window.shows("Duplicates 1 of 3, 3 files ticked")
    window.copies(library[:1], "End", "Left")
    window.press("t")
    window.shows("Duplicates 1 of 1, 1 file ticked")
    window.copies(library[2:], "Left", "Left")
    window.press("t", "t", "t")
    window.shows("No Such Groups")
    window.press("Return")
    window.shows("Duplicates 1 of 3, 3 files ticked")


def test_only_the_groups_of_the_chosen_folder_are_moved(window, photos):
    # The folders are all, photos, backup, edits and library.
    window.press("o", "Down", "Down", "Down", "Return")
    window.shows("Duplicates 1 of 1, 1 file ticked")
    window.press("Delete")
    window.answer("alt+m")
    window.shows("1 file moved to the trash")
    assert sorted(os.listdir(photos / "backup")) == ["0.jpg", "1.jpg"]
    window.press("BackSpace")
    window.shows("Duplicates 3 of 3, 2 files ticked")


def test_the_folders_within_one_show_once_it_is_unfolded(akin, library, photos, show):
    (photos / "backup" / "old").mkdir()
    (photos / "backup" / "0.jpg").rename(photos / "backup" / "old" / "0.jpg")
    window = show("dupes")
    window.shows("Duplicates 1 of 3, 3 files ticked")
    window.press("o", "Down", "Down", "Down", "space", "Up", "Right", "Down", "space")
    window.shows("Duplicates 1 of 3, 2 files ticked")


def test_the_chooser_of_a_folder_opens_on_the_pictures(window, tmp_path):
    shutil.copy(draw(tmp_path / "Pictures" / "a.jpg", 5), tmp_path / "Pictures" / "b.jpg")
    window.press("ctrl+shift+f")
    window.answer("alt+s")
    window.shows("Duplicates 1 of 1, 1 file ticked")


def test_a_folder_to_keep_holds_however_the_window_is_opened(library, photos, show):
    window = show(f"--keep={photos / 'backup'}", photos)
    window.shows("Duplicates 1 of 3, 3 files ticked")
    window.copies([photos / "backup" / "0.jpg"], "Left")


def test_a_protected_folder_is_remembered_under_any_spelling(library, photos, show):
    first = show("dupes", photos)
    first.shows("Duplicates 1 of 3, 3 files ticked")
    first.press("o", "Down", "Down", "l")
    first.close()

    second = show("dupes", f"{photos}/")
    second.shows("Duplicates 1 of 3, 3 files ticked")
    second.copies([photos / "backup" / "0.jpg"], "Left")


def test_tidy_spares_a_folder_that_is_protected_in_the_window(akin, library, photos, show):
    assert b"/backup/" in akin.run("tidy", photos, "--json").stdout
    window = show("dupes", photos)
    window.shows("Duplicates 1 of 3, 3 files ticked")
    window.press("o", "Down", "Down", "l")
    window.close()
    assert b"protected in the window" in akin.run("tidy", codes=(1,)).stdout


def test_keeping_only_one_file_spares_those_that_are_kept(akin, library, photos, show):
    akin.run("keep", library[2])
    window = show("dupes")
    window.shows("Duplicates 1 of 3, 3 files ticked")
    window.press("End", "b", "Up")
    window.shows("Duplicates 2 of 3, 3 files ticked")


def test_a_folder_is_ticked_unticked_and_taken_back(window):
    window.press("o", "Down", "Down", "space")
    window.shows("Duplicates 1 of 3, 0 files ticked")
    window.press("Down", "space", "Up", "space")
    window.shows("Duplicates 1 of 3, 3 files ticked")
    window.press("Down", "shift+space")
    window.shows("Duplicates 1 of 3, 4 files ticked, 1 not redundant")
    window.press("ctrl+z", "ctrl+z")
    window.shows("Duplicates 1 of 3, 0 files ticked")


def test_protecting_a_folder_has_the_other_copies_go(window, photos, show):
    window.press("o", "Down", "Down", "l")
    window.close()
    window = show("dupes")
    window.shows("Duplicates 1 of 3, 3 files ticked")
    window.press("Left", "space", "Delete")
    window.answer("alt+m")
    window.shows("3 files moved to the trash")
    assert os.listdir(photos / "library") == ["alone.jpg"]


def test_ticks_and_the_place_survive_a_refresh_and_a_kill(window, photos, show):
    window.press("space", "End", "space")
    window.shows("Duplicates 3 of 3, 3 files ticked, 1 not redundant")
    shutil.copy(draw(photos / "library" / "new.jpg", 7, (160, 120)), photos / "backup")
    window.press("F5")
    window.shows("Duplicates 3 of 4, 4 files ticked, 1 not redundant")
    window.press("Up")
    window.close()

    window = show("dupes")
    window.shows("Duplicates 2 of 4, 4 files ticked, 1 not redundant")
    window.press("Up", "space")
    window.shows("Duplicates 1 of 4, 5 files ticked, 1 not redundant")
    window.kill()
    show("dupes").shows("Duplicates 1 of 4, 5 files ticked, 1 not redundant")


@pytest.mark.parametrize("changed", ["edits/2.jpg", "library/2.jpg"])
def test_a_tick_does_not_outlive_a_change_to_its_file_or_the_kept_one(window, photos, changed):
    window.press("End", "space")
    window.shows("Duplicates 3 of 3, 4 files ticked, 1 not redundant")
    os.utime(photos / changed, (1_500_000_000,) * 2)
    window.press("F5")
    window.shows("Duplicates 3 of 3, 3 files ticked")


def test_keep_all_is_never_asked_again_unless_it_is_taken_back(akin, window, library, show):
    window.press("k")
    window.shows("Duplicates 2 of 3, 2 files ticked")
    window.press("k", "ctrl+z")
    window.shows("Duplicates 3 of 3, 2 files ticked")
    window.close()

    firsts = {group["files"][0]["path"] for group in akin.json("dupes")}
    assert firsts == set(map(str, library[1:]))
    show("dupes").shows("Duplicates 2 of 2, 2 files ticked")


def test_a_series_starts_with_no_ticks_and_one_key_keeps_the_best(akin, photos, show):
    whole = scene(5, (700, 540))
    for number in range(3):
        frame = whole.crop((12 * number, 6 * number, 640 + 12 * number, 480 + 6 * number))
        exif = Image.Exif()
        exif[0x0110] = "Camera"
        exif[0x8769] = {0x9003: f"2020:05:01 12:00:0{number}"}
        blurred = frame.filter(ImageFilter.GaussianBlur(0 if number == 1 else 2))
        blurred.save(photos / f"{number}.jpg", quality=92, exif=exif)

    window = show("series", photos)
    window.shows("Series 1 of 1, 0 files ticked")
    window.press("Left", "b")
    window.shows("Series 1 of 1, 2 files ticked, 2 not redundant")
    window.press("Delete")
    window.answer("alt+m")
    window.shows("2 files moved to the trash")
    assert os.listdir(photos) == ["1.jpg"]


def test_a_card_is_checked_against_the_library_that_is_offered(akin, photos, tmp_path, show):
    card = tmp_path / "card"
    for file in draw(card / "DCIM" / "old.jpg", 1), draw(card / "DCIM" / "new.jpg", 2):
        shutil.copy(file, photos)
    (photos / "new.jpg").unlink()
    (card / "DCIM" / "clip.mp4").write_bytes(b"a video")
    akin.watch(photos)

    window = show("--missing", "--", card)
    window.shows("Where Is Your Library?")
    window.press("Return")
    until(lambda: window.title().startswith("2 of 3 files are missing"))
    window.copies([card / "DCIM" / "clip.mp4", card / "DCIM" / "new.jpg"], "ctrl+a")

    window.press("ctrl+s")
    window.answer("alt+s")
    until(lambda: "copied" in window.title().lower())
    assert (photos / "DCIM" / "clip.mp4").read_bytes() == b"a video"
    window.press("F5")
    window.shows("Nothing Is Missing")
