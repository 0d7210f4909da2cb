"""`akin missing --copy-to`, also from and to real exFAT."""

import os
import random
import shutil
import signal
import subprocess

import pytest
from cards import input_and_output, lines, noise, write
from drawing import draw
from instance import BIN, until


def tree(folder):
    return {
        str(path.relative_to(folder)): (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if path.is_file()
    }


@pytest.mark.parametrize("into_library", [True, False])
def test_a_card_is_copied_once_with_its_dates_and_folders(akin, slot, photos, into_library):
    target = (photos if into_library else photos.parent) / "new/2024"
    with slot.holding(slot.new_drive("card")) as top:
        files = [draw(top / "DCIM/100/a.jpg", 1), write(top / "DCIM/100/b.mov", noise(1, 900_000))]
        files += [write(top / ".Trashes/c", noise(2)), write(top / "MISC/empty", b"")]
        for number, path in enumerate(files):
            os.utime(path, (1_600_000_000, 1_600_000_000 + 10 * number))
        expected = tree(top)
        shutil.copy(draw(top / "DCIM/100/held.jpg", 2), photos)

        first = lines(akin, top, "--against", photos, "--copy-to", target)
        assert [line["existed"] for line in first.values()] == 4 * [False]
        assert tree(target) == expected
        assert not os.access(target / "DCIM/100/b.mov", os.X_OK)

        second = lines(akin, top, "--against", photos, "--copy-to", target)
        assert [line["existed"] for line in second.values()] == (0 if into_library else 4) * [True]
        assert tree(target) == expected


def test_a_shot_whose_name_is_taken_gets_another_and_stays_together(akin, card, photos):
    old = write(photos / "DCIM/IMG_1.JPG", noise("old"))
    names = ["IMG_1.JPG", "IMG_1.JPG.xmp", "IMG_1.MOV", "IMG_2.JPG"]
    for name in names:
        write(card / "DCIM" / name, noise(name))

    expected = [name.replace("_1", "_1 (2)") for name in names]
    listed = lines(akin, card, "--against", photos, "--copy-to", photos)
    assert [os.path.basename(line["copy"]) for line in listed.values()] == expected
    assert old.read_bytes() == noise("old")

    # As after a kill between the picture and its sidecar.
    (photos / "DCIM" / expected[1]).unlink()
    [line] = lines(akin, card, "--against", photos, "--copy-to", photos).values()
    assert os.path.basename(line["copy"]) == expected[1]


def test_a_shot_joins_no_stranger_and_a_companion_does_not_land_alone(akin, card, photos):
    write(photos / "new/IMG_1.JPG", noise("old"))
    write(photos / "new/IMG_3.xmp", noise("old sidecar"))
    for name in "IMG_1.CR2", "IMG_1.xmp", "IMG_2.JPG", "IMG_2.MOV", "IMG_3.JPG", "IMG_3_01.JPG.xmp":
        write(card / name, noise(name))
    shutil.copy(card / "IMG_2.JPG", photos)

    lines(akin, card, "--against", photos, "--copy-to", photos / "new")
    assert set(os.listdir(photos / "new")) == {
        *("IMG_1.JPG", "IMG_1 (2).CR2", "IMG_1 (2).xmp", "IMG_2.JPG", "IMG_2.MOV"),
        *("IMG_3.xmp", "IMG_3 (2).JPG", "IMG_3 (2)_01.JPG.xmp"),
    }
    assert lines(akin, card, "--against", photos) == {}


def test_nothing_is_copied_to_another_folder_of_the_card(akin, slot, photos):
    with slot.holding(slot.new_drive("card")) as top:
        write(top / "DCIM/a.mov", noise(1))
        refusal = akin.error("missing", top / "DCIM", "--against", photos, "--copy-to", top / "New")
        assert "drive that is checked" in refusal and os.listdir(top) == ["DCIM"]


def test_the_number_goes_before_the_suffix_and_not_into_a_date(akin, card, photos):
    for folder in card, photos:
        write(folder / "at 10.20.30.png", noise(folder.name))
    write(card / "at 10.20.31.png", noise(1))
    lines(akin, card, "--against", photos, "--copy-to", photos)
    assert set(os.listdir(photos)) == {"at 10.20.30.png", "at 10.20.30 (2).png", "at 10.20.31.png"}


def test_a_link_into_the_card_is_not_taken_for_an_earlier_copy(akin, card, photos):
    for name in "a.mov", "twin.mov":
        write(card / name, noise(1))
    (photos / "a.mov").symlink_to(card / "twin.mov")
    listed = lines(akin, card, "--against", photos, "--copy-to", photos)
    assert listed[f"{card}/a.mov"]["copy"] == f"{photos}/a (2).mov"


def test_a_full_disk_leaves_whole_files_only(akin, slot, card, photos):
    for name in "abc":
        write(card / f"{name}.mov", noise(name, 6_000_000))
    write(card / "d.xmp", noise(1))
    with slot.holding(slot.new_drive("small")) as target:
        refusal = akin.error("missing", card, "--against", photos, "--copy-to", target)
        assert "c.mov was not copied" in refusal and "No space left" in refusal
        copied = {name: content for name, (content, _) in tree(target).items()}
    assert copied == {name: (card / name).read_bytes() for name in ("a.mov", "b.mov", "d.xmp")}


def test_a_copy_is_read_back_from_the_disk(daemon, card, photos):
    size = write(card / "a.mov", noise(1, 4_000_000)).stat().st_size
    counts = input_and_output(daemon, card, "--against", photos, "--copy-to", photos)
    if counts["write_bytes"] == 0 and (photos / "a.mov").exists():
        pytest.skip("the temporary folder is not on a disk")
    assert counts["read_bytes"] >= size


def bytes_written(pid):
    with open(f"/proc/{pid}/io") as counts:
        return int(counts.read().split()[3])


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize("through_fuse", [False, True])
def test_a_kill_leaves_no_half_file(daemon, slot, card, photos, number, through_fuse):
    with open(card / "long.mov", "wb") as video:
        video.truncate(8 << 30)
    with slot.showing(photos, "view") as view:
        arguments = [card, "--against", photos, "--copy-to", view if through_fuse else photos]
        copying = subprocess.Popen([BIN / "akin", "missing", *arguments], env=daemon.env)
        until(lambda: bytes_written(copying.pid) > 1 << 20 or copying.poll() is not None)
        copying.send_signal(number)
        assert copying.wait() != 0
        left = {".akin-copying"} if through_fuse and number == signal.SIGKILL else set()
        until(lambda: set(os.listdir(photos)) == left)

        write(card / "long.mov", noise(1))
        assert len(lines(daemon, *arguments)) == 1
        assert os.listdir(photos) == ["long.mov"]


def test_nothing_is_copied_onto_the_card_itself(akin, card, photos):
    write(card / "a.mov", noise(1))
    (photos / "link").symlink_to(card)
    for target in card, card / "new", photos / "link/new":
        assert "deleted with" in akin.error(
            "missing", card, "--against", photos, "--copy-to", target
        )
    assert os.listdir(card) == ["a.mov"]

    write(card / "link/b.mov", noise(2))
    listed = lines(akin, card, "--against", photos, "--copy-to", photos)
    assert listed[f"{card}/b.mov"]["reason"] == "changed"


@pytest.mark.parametrize("seed", range(6))
def test_on_random_cards_wiping_loses_nothing_and_copying_overwrites_nothing(
    akin, card, photos, seed
):
    rng = random.Random(seed)
    start = rng.randbytes(20_000)
    # Many of one size, that also start alike.
    contents = [rng.choice([b"", start]) + rng.randbytes(rng.choice([1, 9000])) for _ in range(30)]
    for folder in card, photos:
        for _ in range(25):
            name = rng.choice(["", "a/", "a/b/"]) + rng.choice("xyz") + rng.choice(["", ".1", ".2"])
            write(folder / name, rng.choice(contents))
    on_card, before = tree(card), tree(photos)
    held = {content for content, _ in before.values()}

    arguments = card, "--against", photos
    expected = {f"{card}/{name}" for name, (content, _) in on_card.items() if content not in held}
    assert set(lines(akin, *arguments)) == expected
    copies = lines(akin, *arguments, "--copy-to", photos)
    after = tree(photos)
    assert before.items() <= after.items() and len(after) == len(before) + len(expected)
    for path, line in copies.items():
        assert after[os.path.relpath(line["copy"], photos)] == on_card[os.path.relpath(path, card)]
    assert lines(akin, *arguments) == {} and tree(card) == on_card


def test_a_file_managers_tags_count_and_are_copied(akin, card, photos):
    tagged = write(card / "a.mov", noise(1))
    held = shutil.copy(tagged, photos / "b.mov")
    try:
        os.setxattr(tagged, "user.xdg.comment", b"first steps=2")
    except OSError:
        pytest.skip("this file system has no extended attributes")

    [line] = lines(akin, card, "--against", photos).values()
    assert (line["reason"], line["have"], line["has"]) == ("worse", str(held), ["tags"])

    other = shutil.copy(held, photos.parent / "a.mov")
    os.setxattr(other, "user.xdg.comment", b"another")
    assert "its tags" in akin.error(
        "missing", card, "--against", photos, "--copy-to", photos.parent
    )
    assert os.getxattr(other, "user.xdg.comment") == b"another"

    lines(akin, card, "--against", photos, "--copy-to", photos)
    assert os.getxattr(photos / "a.mov", "user.xdg.comment") == b"first steps=2"
    assert lines(akin, card, "--against", photos) == {}
