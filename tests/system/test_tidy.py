"""What `akin tidy` takes, where it puts it, and how `akin undo` brings it back."""

import os
import shutil
import subprocess
from urllib.parse import unquote_to_bytes

import pytest
from drawing import draw, draw_many
from editing import captioned, scaled
from PIL import Image
from tidying import copy, files_below


@pytest.fixture
def library(owner):
    """Three photos, of which a backup has two, and one of those has a sidecar."""
    top = owner.home / "lib"
    first, second, _ = draw_many(top / "Photos", 3)
    sidecar = first.with_suffix(".xmp")
    sidecar.write_text("five stars")
    for file in first, second, sidecar:
        copy(file, top / "Backup" / file.name)
    return top


def test_the_plan_names_what_goes_and_what_stays_and_moves_nothing(owner, library):
    before = files_below(owner.home)
    text = owner.text("tidy", library)
    assert "From Backup/: 2 pictures and 1 companion file" in text
    assert "identical to Photos/0001.jpg" in text and "--yes" in text
    assert owner.plan(library)["lib/Backup/0000.xmp"] == "lib/Photos/0000.xmp"
    assert files_below(owner.home) == before


def test_files_go_to_the_trash_that_file_managers_share_and_come_back(owner, library):
    before = files_below(library)
    owner.run("tidy", library, "--yes")
    assert not any((library / "Backup").iterdir())
    assert files_below(owner.trash / "files")["0000.xmp"] == before["Backup/0000.xmp"]
    heading, path, date = (owner.trash / "info/0001.jpg.trashinfo").read_text().splitlines()
    assert (heading, path) == ("[Trash Info]", f"Path={library}/Backup/0001.jpg")
    assert len(date) == len("DeletionDate=2004-08-31T22:32:08")
    owner.run("tidy", library, "--yes", codes=(1,))

    owner.run("stop")
    (library / "Backup").rmdir()
    owner.run("undo")
    assert files_below(library) == before and not files_below(owner.trash)
    owner.run("undo", codes=(1,))


def test_each_undo_takes_one_run_and_equal_names_do_not_collide(owner, library):
    states = []
    for run in range(3):
        copy(library / "Photos/0002.jpg", library / f"Copy {run}/0002.jpg")
        states.append(files_below(library))
        owner.run("tidy", library, "--yes")
    for run in reversed(range(3)):
        assert ("Another" in owner.text("undo")) == (run > 0)
        assert files_below(library).items() >= states[run].items()
        assert (library / "Backup/0000.jpg").exists() == (run == 0)


@pytest.mark.parametrize("aside", [False, True])
def test_any_name_survives(owner, aside):
    names = [b"\xff\xfe.jpg", b"new\nline %41.jpg", b"-rf.jpg", "ä".encode() * 125 + b"a.jpg"]
    top = owner.home / "lib"
    draw(top / "a/own.jpg", 9)
    for seed, name in enumerate(map(os.fsdecode, names)):
        copy(draw(top / "a" / name, seed), top / os.fsdecode(b"b\xe4") / name)
    before = files_below(top)

    owner.run("tidy", top, "--yes", *(["--move-to", owner.home / "aside"] if aside else []))
    assert len(files_below(top)) == len(names) + 1
    notes = [note.read_text().splitlines()[1] for note in owner.trash.glob("info/*")]
    assert aside or {os.path.basename(unquote_to_bytes(note)) for note in notes} == set(names)
    owner.run("undo")
    assert files_below(top) == before


def test_what_is_moved_within_a_watched_folder_never_replaces_what_stayed(owner, library):
    owner.akin.watch(library)
    before = files_below(library)
    owner.run("tidy", "--move-to", library / "aside", "--yes")
    assert (library / "aside/akin-tidied/lib/Backup/0000.xmp").exists()
    assert owner.plan() == {} and owner.akin.json("dupes") == []
    assert owner.plan(library, "--keep", library / "aside/akin-tidied") == {}

    owner.run("undo")
    assert files_below(library) == before and not any((library / "aside").iterdir())


def test_of_two_mirrors_one_stays_whole_whatever_their_dates_and_names(owner):
    top = owner.home / "lib"
    for seed in range(12):
        names = [f"{seed}.jpg", f"{seed} copy.jpg"][:: 1 if seed % 3 else -1]
        first = draw(top / f"x/{seed % 4}" / names[0], seed)
        os.utime(copy(first, top / f"y/{seed % 4}" / names[1]), (1e9 + 1e9 * (seed % 2),) * 2)
    draw(top / "x/0/own.jpg", 20)
    draw(top / "y/1/own.jpg", 21)
    plan = owner.plan(top)
    assert len(plan) == 12 and len({path.split("/")[1] for path in plan}) == 1


def test_an_export_with_sidecars_leaves_no_holes_in_the_library(owner, library):
    draw_many(library / "Photos", 3, 10)
    export = copy(library / "Photos/0001.jpg", library / "Export/0001.jpg")
    export.with_suffix(".jpg.json").write_text("{}")
    starred = copy(library / "Photos/0002.jpg", library / "Picasa/0002.jpg")
    starred.with_name(".picasa.ini").write_text("[0002.jpg]\nstar=yes\n")
    assert {path.split("/")[1] for path in owner.plan(library)} == {"Backup"}
    assert "lib/Photos/0001.jpg" in owner.plan(library, "--keep", export.parent)


def test_of_two_identical_edits_one_goes(owner, library):
    edit = library / "Photos/edit.jpg"
    Image.open(library / "Photos/0002.jpg").crop((20, 10, 310, 230)).save(edit, quality=92)
    copy(edit, library / "Backup/edit.jpg")
    plan = owner.plan(library)
    assert plan["lib/Backup/edit.jpg"] == "lib/Photos/edit.jpg"
    assert not set(plan) & set(plan.values())


@pytest.mark.parametrize("by_setting", [False, True])
def test_a_folder_to_keep_is_protected_and_preferred(owner, library, by_setting):
    scaled(Image.open(library / "Photos/0002.jpg"), 0.6).save(library / "Backup/small.jpg")
    copy(library / "Backup/0001.jpg", library / "Backup/again.jpg")
    keep = ["--keep", library / "Backup"]
    if by_setting:
        keep = []
        owner.akin.home.mkdir(exist_ok=True)
        (owner.akin.home / "config.toml").write_text('keep = ["~/lib/Backup", "/no/such"]')
        assert "/no/such, which is not there" in owner.text("tidy", library)

    assert set(owner.plan(library, *keep)) == {
        f"lib/Photos/000{n}" for n in ("0.jpg", "0.xmp", "1.jpg")
    }
    files = [file for group in owner.akin.json("dupes", library, *keep) for file in group["files"]]
    assert not any(file.get("redundant") for file in files if "Backup" in file["path"])


def test_a_folder_to_keep_is_searched_though_it_is_not_named(owner, library):
    assert owner.plan(library / "Backup") == {}
    assert len(owner.plan(library / "Backup", "--keep", library / "Photos")) == 3


def test_a_file_with_a_link_or_a_sidecar_of_its_own_stays(owner, library):
    os.link(library / "Backup/0001.jpg", owner.home / "elsewhere.jpg")
    (library / "Backup/0000.xmp").write_text("four stars")
    assert owner.plan(library) == {}


def test_a_copy_on_another_drive_is_a_backup_until_a_side_is_chosen(mounter):
    usb = mounter.new_drive("usb")
    photos = draw_many(mounter.home / "Photos", 3)
    for name in "a.jpg", "a again.jpg":
        copy(photos[0], usb / name)
    scaled(Image.open(photos[1]), 0.6).save(usb / "small.jpg")
    folders = mounter.home / "Photos", mounter.home / "usb"
    (mounter.akin.home / "config.toml").write_text('keep = "~/Photos"')

    assert mounter.plan(*folders) == {"usb/a again.jpg": "usb/a.jpg"}
    assert "2 pictures" in mounter.text("tidy", *folders).partition("Staying:")[2]
    gain = f"{photos[0].stat().st_size / 1000:.1f} kB"
    assert f"groups: 1 file can go ({gain} to reclaim), 2 backups" in mounter.text(
        "dupes", *folders
    )

    before = files_below(usb)
    mounter.run("tidy", *folders, "--keep", folders[0], "--yes")
    assert os.listdir(usb) == [".Trash-0"] and not mounter.trash.exists()
    assert "Path=a%20again.jpg\n" in (usb / ".Trash-0/info/a again.jpg.trashinfo").read_text()

    mounter.unplug("usb")
    assert "is not there" in mounter.text("undo", codes=(2,))
    assert not any(folders[1].iterdir())
    mounter.plug("usb")
    mounter.run("undo")
    assert files_below(usb) == before


@pytest.mark.parametrize("mode", [0o1777, 0o777])
def test_a_drives_shared_trash_is_used_only_if_it_is_sticky(mounter, mode):
    usb = mounter.new_drive("usb")
    copy(draw(usb / "a.jpg", 1), usb / "a copy.jpg")
    (usb / ".Trash").mkdir()
    (usb / ".Trash").chmod(mode)
    mounter.run("tidy", mounter.home / "usb", "--yes")
    assert (usb / (".Trash/0" if mode == 0o1777 else ".Trash-0") / "files/a copy.jpg").exists()


def test_a_drive_without_a_trash_keeps_its_files(mounter):
    usb = mounter.new_drive("usb")
    copy(draw(usb / "a.jpg", 1), usb / "a copy.jpg")
    (usb / ".Trash-0").symlink_to(".")
    assert "--move-to" in mounter.text("tidy", mounter.home / "usb", "--yes", codes=(2,))
    assert (usb / "a copy.jpg").exists()


@pytest.mark.parametrize("kind", ["exfat", "ntfs"])
def test_files_come_back_unchanged_from_a_drive_of_another_system(owner, library, slot, kind):
    photo = library / "Backup/0000.jpg"
    photo.chmod(0o640)
    before = files_below(library)
    drive = slot.new_drive("drive", kind)
    with slot.holding(drive) as place:
        owner.run("tidy", library, "--move-to", place, "--yes")
        copy(draw(place / "a.jpg", 9), place / "A copy.jpg")
        owner.run("tidy", place, "--yes")
        assert (place / ".Trash-0/files/A copy.jpg").exists()
        owner.run("stop")
    with slot.holding(slot.new_drive("another", kind)):
        assert "is not there" in owner.text("undo", codes=(2,))
    with slot.holding(drive) as place:
        owner.run("undo")
        owner.run("undo")
        assert set(files_below(place)) == {"a.jpg", "A copy.jpg"}
    assert files_below(library) == before and photo.stat().st_mode & 0o777 == 0o640


def test_undo_overwrites_nothing_and_tries_again(owner, library):
    before = files_below(library)
    owner.run("tidy", library, "--yes")
    newcomer = draw(library / "Backup/0000.jpg", 50).read_bytes()

    assert "another file has its name" in owner.text("undo", codes=(2,))
    assert sorted(os.listdir(library / "Backup")) == ["0000.jpg", "0001.jpg"]
    assert (library / "Backup/0000.jpg").read_bytes() == newcomer

    (library / "Backup/0000.jpg").unlink()
    owner.run("undo")
    assert files_below(library) == before


@pytest.mark.parametrize("name", ["0000.jpg", "0000.png"])
def test_a_sidecar_whose_picture_has_left_the_trash_joins_no_stranger(owner, library, name):
    owner.run("tidy", library, "--yes")
    (owner.trash / "files/0000.jpg").unlink()
    stranger = draw(library / "Backup" / name, 50)
    for _ in range(2):
        owner.run("undo", codes=(2,))
        assert not stranger.with_suffix(".xmp").exists()

    stranger.unlink()
    owner.run("undo", codes=(2,))
    assert stranger.with_suffix(".xmp").exists()


def test_a_run_that_cannot_come_back_can_be_given_up(owner, library):
    owner.run("tidy", library, "--yes")
    draw(library / "Backup/0001.jpg", 50)
    owner.run("undo", codes=(2,))
    assert "with 1 file" in owner.text("undo", "--forget")
    owner.run("undo", codes=(1,))
    assert (owner.trash / "files/0001.jpg").exists()


def test_undo_takes_nothing_that_was_trashed_after_the_trash_was_emptied(owner, library):
    owner.run("tidy", library, "--yes")
    shutil.rmtree(owner.trash)
    subprocess.run(["gio", "trash", library / "Photos/0001.jpg"], env=owner.akin.env, check=True)
    trashed = files_below(owner.trash)

    assert "no longer in the trash" in owner.text("undo", codes=(2,))
    assert files_below(owner.trash) == trashed and not files_below(library / "Backup")
    owner.run("undo", codes=(1,))


def test_a_long_plan_has_a_line_for_each_folder_and_ends_with_the_trees(owner):
    top = owner.home / "lib"
    for photo in draw_many(top / "Photos", 10)[1:]:
        for month in range(12):
            copy(photo, top / f"Backup/{month}/{photo.name}")
    lines = owner.text("tidy", top).splitlines()
    assert len(lines) < 25 and any(line.split()[::3] == ["108", "Backup/"] for line in lines)
    assert owner.text("tidy", top, "--verbose").count("identical to") == 108


@pytest.mark.parametrize("sent", ["a sent.jpg", "z sent.jpg"])
def test_a_smaller_copy_of_an_edit_goes_and_an_edit_of_an_edit_stays(owner, sent):
    top = owner.home / "lib"
    crop = Image.open(draw(top / "photo.jpg", 1, (800, 600))).crop((80, 60, 720, 540))
    crop.save(top / "crop.jpg", quality=92)
    crop = Image.open(top / "crop.jpg")
    scaled(crop, 0.6).save(top / sent, quality=80)
    scaled(captioned(crop), 0.8).save(top / "card.jpg", quality=90)
    copy(top / "crop.jpg", top / "crop (1).jpg")
    assert owner.plan(top) == {f"lib/{sent}": "lib/crop.jpg", "lib/crop (1).jpg": "lib/crop.jpg"}

    owner.run("tidy", top, "--yes")
    assert set(files_below(top)) == {"photo.jpg", "crop.jpg", "card.jpg"}
