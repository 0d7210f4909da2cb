"""`akin keep`: a decision follows its files, and passes to no copy of them."""

import os
import shutil
from pathlib import Path

import pytest
from drawing import draw
from editing import scaled
from PIL import Image
from tidying import copy


@pytest.fixture
def kept(owner):
    """A photo, an identical file and a smaller copy, all watched and kept."""
    photo = draw(owner.home / "lib/one/a.jpg", 1)
    files = [photo, copy(photo, owner.home / "lib/two/a.jpg"), photo.with_name("small.jpg")]
    scaled(Image.open(photo), 0.6).save(files[2])
    owner.akin.watch(owner.home / "lib")
    assert len(owner.plan()) == 2
    owner.run("keep", *files)
    return files


def listed(owner):
    return {Path(file["path"]): file["found"] for file in owner.akin.json("keep", "--list")}


def test_kept_files_are_not_offered_until_the_decision_is_taken_back(owner, kept):
    assert owner.akin.json("dupes") == [] and owner.plan() == {}
    assert listed(owner) == dict.fromkeys(kept, True)

    owner.run("keep", "--forget", kept[2])
    assert list(owner.plan()) == ["lib/one/small.jpg"]
    assert "is not kept" in owner.akin.error("keep", "--forget", kept[0], kept[2])
    owner.run("keep", "--forget", *kept[:2])
    owner.run("keep", "--list", codes=(1,))
    assert not (owner.akin.home / "decisions").exists()


def test_a_decision_holds_through_renames_and_a_rebuilt_index(owner, kept):
    owner.run("stop")
    (owner.akin.home / "index").unlink()
    kept[0].parent.rename(owner.home / "lib/moved")
    renamed = kept[1].rename(kept[1].with_name(os.fsdecode(b"\xff.jpg")))
    assert owner.akin.json("dupes") == []
    assert sum(listed(owner).values()) == 3

    owner.run("keep", "--forget", os.fsencode(renamed))
    assert len(owner.plan()) == 1


def test_a_decision_follows_a_move_to_another_drive(mounter):
    usb = mounter.new_drive("usb")
    photo = draw(mounter.home / "lib/a.jpg", 1)
    twin = copy(photo, photo.with_name("b.jpg"))
    mounter.run("keep", photo, twin)
    for file in photo, twin:
        shutil.move(file, usb / f"new {file.name}")
    assert mounter.akin.json("dupes", mounter.home / "usb") == []

    copy(usb / "new a.jpg", usb / "z.jpg")
    assert list(mounter.plan(mounter.home / "usb")) == ["usb/z.jpg"]


@pytest.mark.parametrize("source", range(3))
def test_a_new_copy_is_reported_and_it_alone_goes(owner, kept, source):
    # In a folder that would otherwise win, and with the name and the date of its source.
    for seed in range(2, 5):
        draw(owner.home / f"lib/big/{seed}.jpg", seed)
    new = copy(kept[source], owner.home / "lib/big" / kept[source].name)
    assert list(owner.plan()) == [owner.short(new)]


def test_a_copy_that_takes_the_old_name_of_a_kept_file_is_new(owner, kept):
    copy(kept[1].rename(kept[1].with_name("renamed.jpg")), kept[1])
    assert list(owner.plan()) == ["lib/two/a.jpg"]


def test_a_kept_file_that_is_not_searched_lends_its_decision_to_no_copy(owner):
    photo = draw(owner.home / "lib/a.jpg", 1)
    owner.run("keep", photo, copy(photo, owner.home / "elsewhere/b.jpg"))
    copy(photo, owner.home / "lib/b.jpg")
    assert list(owner.plan(owner.home / "lib")) == ["lib/b.jpg"]


@pytest.mark.parametrize("in_place", [False, True])
def test_a_decision_outlasts_an_edit(owner, kept, in_place):
    for file in kept[:2]:
        written = file if in_place else file.with_suffix(".new")
        written.write_bytes(file.read_bytes() + b"five stars")
        written.rename(file)
    assert listed(owner) == dict.fromkeys(kept, True) and owner.plan() == {}

    owner.run("keep", "--forget", *kept[:2])
    assert len(owner.plan()) == 1


def test_a_file_that_has_gone_is_listed_as_such_and_can_be_forgotten(owner, kept):
    kept[2].unlink()
    assert listed(owner)[kept[2]] is False
    owner.run("keep", "--forget", kept[2])
    assert set(listed(owner)) == set(kept[:2])


def test_a_mistake_stores_nothing(owner, kept):
    other = draw(owner.home / "lib/other.jpg", 2)
    assert "no such file" in owner.akin.error("keep", other, owner.home / "missing.jpg")
    assert "--keep" in owner.akin.error("keep", other, owner.home / "lib")
    assert set(listed(owner)) == set(kept)


def test_damage_to_one_decision_costs_no_other(owner, kept):
    other = draw(owner.home / "lib/other.jpg", 2)
    owner.run("keep", other)
    with open(owner.akin.home / "decisions", "r+b") as log:
        log.seek(40)
        log.write(b"damage")
    assert "damaged" in owner.text("tidy", owner.home / "lib", "--yes", codes=(2,))
    assert all(file.exists() for file in kept)

    assert "akin keep --list" in owner.akin.error("check")
    assert set(listed(owner)) == {other}
    owner.run("check")
