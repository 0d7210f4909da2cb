"""`akin missing`: an empty answer, and only that, means that the card can be wiped."""

import json
import os
import shutil
import subprocess

import pytest
from cards import input_and_output, lines, noise, write
from drawing import draw, draw_many, scene
from instance import BIN, PATIENCE


def reasons(akin, card, library):
    listed = lines(akin, card, "--against", library)
    return {os.path.relpath(path, card): line["reason"] for path, line in listed.items()}


def test_every_kind_of_file_is_listed_until_the_library_has_it(akin, card, photos):
    write(akin.home / "config.toml", b'exclude = ["PRIVATE"]')
    draw(card / "DCIM/a.jpg", 1)
    draw(card / "PRIVATE/b.jpg", 2)
    others = ["DCIM/a.xmp", "DCIM/a.CR3", "DCIM/c.mov", ".hidden", ".Trashes/d.jpg", "@eaDir/e"]
    for name in others:
        write(card / name, noise(name))
    write(card / "empty.mov", b"")
    write(photos / "another empty file", b"")
    (card / "loop").symlink_to(".")
    (card / "dangling").symlink_to("nowhere")
    os.mkfifo(card / "pipe")

    absent = dict.fromkeys([*others, "DCIM/a.jpg", "PRIVATE/b.jpg", "empty.mov"], "absent")
    assert reasons(akin, card, photos) == absent | {"loop": "link", "dangling": "link"}
    subprocess.run(["cp", "-a", card, photos / "import"], check=True)
    assert reasons(akin, card, photos) == {}
    assert akin.run("missing", card, "--against", photos).stdout == b""


def test_a_picture_is_held_by_a_better_form_but_not_by_a_worse_one(akin, card, photos):
    for seed in range(3):
        draw(card / f"{seed}.jpg", seed, (640, 480))
    scene(0, (640, 480)).resize((320, 240)).save(photos / "small.jpg")
    whole = (card / "1.jpg").read_bytes()
    write(photos / "cut.jpg", whole[: len(whole) * 9 // 10])
    scene(3, (640, 480)).save(photos / "source.png")
    scene(3, (640, 480)).resize((320, 240)).save(card / "3.jpg", quality=85)

    listed = lines(akin, card, "--against", photos)
    assert {path: (line["reason"], line.get("have")) for path, line in listed.items()} == {
        f"{card}/0.jpg": ("worse", f"{photos}/small.jpg"),
        f"{card}/1.jpg": ("worse", f"{photos}/cut.jpg"),
        f"{card}/2.jpg": ("absent", None),
    }
    plain = akin.run("missing", card, "--against", photos, codes=(1,))
    assert f"{photos}/small.jpg lacks: more" in plain.stdout.decode()
    assert b"3 of 4 files are missing" in plain.stderr
    assert lines(akin, card / "3.jpg", "--against", photos) == {}


def test_a_copy_that_has_rotted_since_it_was_indexed_holds_nothing(akin, slot, card):
    drive = slot.new_drive("drive")
    with slot.holding(drive) as library:
        shutil.copy(draw(card / "a.jpg", 1), library)
        shutil.copy(write(card / "b.mov", noise(1, 2_000_000)), library)
        scene(2, (640, 480)).save(library / "c.png")
        scene(2, (640, 480)).resize((320, 240)).save(card / "c.jpg", quality=85)
        akin.watch(library)
        assert reasons(akin, card, library) == {}
        ends = [path.read_bytes()[-200:] for path in library.iterdir()]

    # Behind the file system's back, so that no date changes.
    image = bytearray(drive.read_bytes())
    for end in ends:
        image[image.index(end)] ^= 1
    drive.write_bytes(image)
    with slot.holding(drive) as library:
        akin.run("wait")
        assert reasons(akin, card, library) == {
            "a.jpg": "worse",
            "b.mov": "absent",
            "c.jpg": "worse",
        }


def test_the_library_is_neither_read_nor_indexed_beyond_need(akin, card, photos):
    shutil.copy(draw_many(photos, 3)[0], card)
    size = write(card / "a.mov", noise(0, 4_000_000)).stat().st_size
    for seed in range(1, 9):
        write(photos / f"{seed}.mov", noise(seed, size + seed % 2))

    akin.status()
    assert input_and_output(akin, card, "--against", photos)["rchar"] < size / 4
    assert akin.status()["folders"] == []


def test_a_copy_in_the_trash_does_not_count(akin, card, photos):
    trashes = {"a.mov": ".Trash-1000/files", "b.mov": "#recycle", "c.mov": "aside/akin-tidied"}
    for name, trash in trashes.items():
        write(card / name, noise(name))
        write(photos / trash / name, noise(name))
    assert reasons(akin, card, photos) == dict.fromkeys(trashes, "hidden")


def test_a_bin_holds_nothing_by_any_way_and_an_album_is_no_bin(akin, card, photos):
    places = {
        "a.mov": "Recycle Bin",
        "@anna/b.mov": ".Trash-0/files",
        ".private/c.mov": "akin-tidied",
        "linked.mov": ".Trash-0/files",
    }
    for name, place in (places | {"held.mov": "@anna"}).items():
        write(photos / place / write(card / name, noise(name)).name, noise(name))
    (photos / "linked.mov").symlink_to(".Trash-0/files/linked.mov")
    draw(photos / "Trash/d.png", 1, (640, 480))
    scene(1, (640, 480)).resize((320, 240)).save(card / "d.jpg", quality=85)
    assert reasons(akin, card, photos) == dict.fromkeys([*places, "d.jpg"], "hidden")


def test_a_sidecar_is_held_only_beside_its_picture(akin, card, photos):
    for number in range(3):
        write(draw(card / f"{number}.jpg", number).with_suffix(".xmp"), b"five stars")
    write(draw(photos / "stranger.jpg", 9).with_suffix(".xmp"), b"five stars")
    for name in "bare 1.jpg", "whole 1.jpg", "z bare 1.jpg":
        shutil.copy(card / "1.jpg", photos / name)
    write(photos / "whole 1.xmp", b"five stars")
    shutil.copy(card / "2.jpg", photos)
    write(draw(photos / "source.png", 3, (640, 480)).with_suffix(".xmp"), b"five stars")
    scene(3, (640, 480)).resize((320, 240)).save(card / "3.jpg", quality=85)
    write(card / "3.xmp", b"five stars")
    assert reasons(akin, card, photos) == dict.fromkeys(["0.jpg", "0.xmp", "2.xmp"], "absent")

    listed = lines(akin, card, "--against", photos, "--copy-to", photos / "new")
    assert listed[f"{card}/2.xmp"]["beside"] == [f"{photos}/new/2.jpg"]
    assert reasons(akin, card, photos) == {}


def test_a_source_of_empty_folders_never_passes(akin, card, photos):
    (card / "media/CARD").mkdir(parents=True)
    done = akin.run("missing", card, "--against", photos, codes=(1,))
    assert b"is the card mounted" in done.stderr


def test_what_would_go_with_the_card_does_not_count(akin, photos):
    card = photos / "incoming"
    for name in "a.mov", "twin of a.mov":
        write(card / name, noise(1))
    (photos / "link.mov").symlink_to(card / "a.mov")
    (photos / "link.jpg").symlink_to(draw(card / "b.jpg", 1))
    os.link(write(card / "hard.mov", noise(2)), photos / "hard.mov")
    (card / "shortcut.mov").symlink_to(write(photos / "c.mov", noise(3)))

    expected = dict.fromkeys(["a.mov", "twin of a.mov", "b.jpg"], "same-file")
    assert reasons(akin, card, photos) == expected
    assert "deleted with" in akin.error("missing", photos, "--against", card)
    assert "deleted with" in akin.error("missing", card, "--against", card)


@pytest.mark.parametrize("options", [(), ("--ctime-from-mtime",)])
def test_the_card_seen_through_another_mount_is_no_library(akin, slot, card, photos, options):
    for name in "a.mov", "twins/a.mov":
        write(card / name, noise(1))
    write(card / "empty", b"")
    scene(3, (640, 480)).save(card / "b.png")
    scene(3, (640, 480)).resize((320, 240)).save(card / "b small.jpg")
    for folder in card, card / "twins":
        os.utime(folder, (1_600_000_000, 1_600_000_000))

    with slot.showing(card, "view", *options) as view:
        assert len(reasons(akin, card, view)) == len(reasons(akin, view, card)) == 5
        refusal = akin.error("missing", card, "--against", photos, "--copy-to", view / "new")
        assert "deleted with" in refusal and not (card / "new").exists()

        shutil.copytree(card, photos / "a true copy")
        for folder in (photos / "a true copy", photos / "a true copy/twins"):
            os.utime(folder)
        assert reasons(akin, view, photos) == {}


def test_a_card_in_another_letter_case_is_no_library(akin, slot):
    with slot.holding(slot.new_drive("card")) as top:
        write(top / "DCIM/a.mov", noise(1))
        assert reasons(akin, top / "DCIM", top / "dcim") == {"a.mov": "same-file"}


def test_what_cannot_be_read_is_missing(akin, card, photos):
    for folder in card, photos:
        for name in "a.mov", "closed/b.mov", "c.mov":
            write(folder / name, noise(name))
    for path in card / "a.mov", card / "closed", photos / "c.mov":
        path.chmod(0)

    # Root reads anything, unless it gives that up.
    drop = "-dac_override,-dac_read_search"
    bare = ["setpriv", "--bounding-set", drop, "--inh-caps", drop] if os.geteuid() == 0 else []
    akin.status()
    command = [*bare, BIN / "akin", "missing", card, "--against", photos, "--json"]
    command += ["--copy-to", photos / "new"]
    done = subprocess.run(command, env=akin.env, capture_output=True, timeout=PATIENCE)
    (card / "closed").chmod(0o700)
    assert done.returncode == 1, done.stderr
    assert [
        (line["reason"], line.get("error")) for line in map(json.loads, done.stdout.splitlines())
    ] == [
        ("unreadable", "Permission denied"),
        ("absent", None),
        ("unreadable", "Permission denied"),
    ]


def test_an_absent_card_or_library_never_passes(akin, slot, card, photos):
    assert (
        b"is the card mounted" in akin.run("missing", card, "--against", photos, codes=(1,)).stderr
    )
    assert "No such file" in akin.error("missing", card / "DCIM", "--against", photos)
    assert "No such file" in akin.error("missing", card, "--against", photos / "gone")
    assert "--against" in akin.error("missing", card)

    drive = slot.new_drive("drive")
    with slot.holding(drive, "drive") as library:
        shutil.copy(draw(card / "a.jpg", 1), library)
        akin.watch(library)
    for command in "status", "stop":
        akin.run(command)
        refusal = akin.error("missing", card, "--against", library, "--copy-to", library)
        assert "offline" in refusal and list(library.iterdir()) == []
        with slot.holding(drive, "drive"):
            assert reasons(akin, card, library) == {}


def test_odd_names_come_out_exactly(akin, card, photos):
    names = sorted(bytes(card) + b"/" + name for name in (b"caf\xe9", b"a\nb", b"-\x1b[2J"))
    for name in names:
        with open(name, "wb") as file:
            file.write(name)
    arguments = "missing", card, card, "--against", photos
    assert akin.run(*arguments, "-0", codes=(1,)).stdout.split(b"\0") == [*names, b""]
    assert b"\x1b" not in akin.run(*arguments, codes=(1,)).stdout


@pytest.mark.parametrize(
    "place", ["@snapshots/12/snapshot", "@GMT-2026.01.01-00.00.00", "Recycled"]
)
def test_a_snapshot_neither_holds_a_file_nor_takes_its_copy(akin, card, photos, place):
    write(photos / place / "a.jpg", draw(card / "a.jpg", 1).read_bytes())

    assert reasons(akin, card, photos) == {"a.jpg": "hidden"}
    akin.run("missing", card, "--against", photos, "--copy-to", photos / place, codes=(2,))


def test_a_video_or_a_rare_raw_file_is_held_apart_from_its_picture(akin, card, photos):
    shutil.copy(draw(card / "a.jpg", 1), photos)
    for name, content in ("a.MTS", b"a video"), ("a.NRW", bytes(2 << 20)):
        write(card / name, content)
        write(photos / "elsewhere" / name, content)

    assert reasons(akin, card, photos) == {}
