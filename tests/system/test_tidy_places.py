"""Places that `akin tidy` must spare, or must not rely on."""

import os
import shutil

import pytest
from drawing import draw, draw_many
from editing import scaled
from PIL import Image
from tidying import copy


def test_sparing_a_folder_empties_no_backup(mounter):
    usb = mounter.new_drive("usb")
    home, family = mounter.home, mounter.home / "Photos/Family"
    copy(draw(family / "a.jpg", 1), usb / "Family/a.jpg")
    mounter.run("watch", "--wait", home / "Photos", home / "usb")

    assert mounter.plan("--keep", family) == {}
    assert mounter.plan(home, "--keep", family) == {}

    from_usb = {"usb/Family/a.jpg": "Photos/Family/a.jpg"}
    assert mounter.plan(home / "usb", "--keep", family) == from_usb
    assert mounter.plan("--keep", home / "Photos") == from_usb
    assert mounter.plan(home, "--keep", home / "usb") == {"Photos/Family/a.jpg": "usb/Family/a.jpg"}


def test_a_folder_to_keep_protects_what_is_seen_through_its_links(owner):
    top = owner.home / "lib"
    photos = draw_many(top / "Main", 4)
    for photo, folder in zip(photos, ["2019", "2020", "Loose"], strict=False):
        copy(photo, top / folder / photo.name)
    (top / "Family/Events").mkdir(parents=True)
    (top / "Family/Events/Wedding").symlink_to("../../2019")
    (top / "2019/Later").symlink_to("../2020")
    (top / "Family/up").symlink_to("..")

    going = set(owner.plan(top, "--keep", top / "Family"))
    assert going == {"lib/Main/0000.jpg", "lib/Main/0001.jpg", "lib/Loose/0002.jpg"}


def test_no_file_goes_for_one_in_a_bin(owner):
    top = owner.home / "lib"
    bins = ["RECYCLER/S-1", "RECYCLED", "Recycle Bin", "Network Trash Folder", "trash"]
    for seed, name in enumerate([*bins, "Google Photos/Bin"]):
        binned = draw(top / name / "a.jpg", seed)
        copy(binned, top / f"Album {seed}/a.jpg")
        draw(top / name / "own.jpg", 10 + seed)
    scaled(Image.open(top / "trash/own.jpg"), 0.6).save(top / "small.jpg")

    assert sorted(owner.plan(top).values()) == [f"lib/Album {seed}/a.jpg" for seed in range(6)]
    files = {f["path"]: f for group in owner.akin.json("dupes", top) for f in group["files"]}
    assert not any(file.get("redundant") for path, file in files.items() if "Album" in path)
    assert files[f"{top}/small.jpg"]["has"] == ["a safer place"]

    card = copy(top / "trash/own.jpg", owner.home / "card/a.jpg").parent
    assert owner.akin.json("dupes", card, "--against", top) == []


@pytest.mark.parametrize("name", ["Photos Library.photoslibrary", "Catalog Previews.lrdata"])
def test_a_programs_library_is_neither_tidied_nor_relied_on(owner, name):
    bundle = owner.home / "lib" / name
    first, _, _ = draw_many(bundle / "originals", 3)
    scaled(Image.open(first), 0.6).save(bundle / "preview.jpg")
    copy(copy(first, owner.home / "lib/Album/a.jpg"), owner.home / "lib/Album/a copy.jpg")

    assert owner.plan(bundle.parent) == {"lib/Album/a copy.jpg": "lib/Album/a.jpg"}
    assert len(owner.plan(bundle.parent, "--keep", bundle)) == 2


def test_of_two_equal_folders_the_one_with_chosen_names_stays(owner):
    top = owner.home / "lib"
    copy(draw(top / "a/scan01.jpg", 1), top / "b/Grandpa Joe, Leeds 1952.jpg")
    assert list(owner.plan(top)) == ["lib/a/scan01.jpg"]


def test_in_one_folder_a_chosen_name_stays_and_that_of_a_copy_goes(owner):
    names = {
        "Grandpa Joe, Leeds 1952.jpg": ["scan01.jpg", "IMG_7.jpg", "Grandpa Joe, Leeds 1952 2.jpg"],
        "Бабушка 1952.jpg": ["DSC01234.jpg"],
        "IMG_2.jpg": ["IMG_2 - Kopi.jpg", "IMG_2-DESKTOP-4F7K2.jpg", "download.jpg"],
        "7.jpg": ["7 again.jpg"],
        "x.jpg": ["x (1).jpg", "x - Copy.jpg", "Copy of x.jpg"],
        "IMG_1.jpg": ["IMG_1 - Copy.jpg", "Copy of IMG_1.jpg", "IMG_1 (Joe's conflicted copy).jpg"],
    }
    expected = {}
    for seed, (staying, going) in enumerate(names.items()):
        for name in going:
            draw(owner.home / "lib" / name, seed)
            expected[f"lib/{name}"] = f"lib/{staying}"
        draw(owner.home / "lib" / staying, seed)
    assert owner.plan(owner.home / "lib") == expected


def test_moved_files_keep_one_name_with_their_sidecars_and_join_no_stranger(owner):
    top, aside = owner.home / "lib", owner.home / "aside"
    for seed, suffix in enumerate(["jpg", "png", "bmp"]):
        photo = draw(top / f"Main/{seed}.{suffix}", seed)
        copy(photo, top / f"B/a.{suffix}")
        if seed > 0:
            photo.with_suffix(".xmp").write_text(suffix)
            copy(photo.with_suffix(".xmp"), top / "B/a.xmp")
        owner.run("tidy", top, "--keep", top / "Main", "--move-to", aside, "--yes")
    names = set(os.listdir(aside / "akin-tidied/lib/B"))
    assert names == {"a.jpg", "a.2.png", "a.2.xmp", "a.3.bmp", "a.3.xmp"}


def test_a_name_without_a_suffix_is_moved_beside_an_earlier_namesake(owner):
    top, aside = owner.home / "lib", owner.home / "aside"
    photo = draw(top / "Main/x.jpg", 1)
    for name in "photo.jpg", "photo", "photo":
        copy(photo, top / "B" / name)
        owner.run("tidy", top, "--keep", top / "Main", "--move-to", aside, "--yes")
    assert len(os.listdir(aside / "akin-tidied/lib/B")) == 3


def test_undo_waits_for_no_sidecar_that_has_gone_too(owner):
    top = owner.home / "lib"
    copy(draw(top / "Main/y.jpg", 1), top / "B/y.jpg")
    for folder in "Main", "B":
        (top / folder / "y.jpg.xmp").write_text("five stars")
    draw(top / "B/y.png", 2)
    owner.run("tidy", top, "--keep", top / "Main", "--yes")
    shutil.rmtree(owner.trash)

    owner.run("undo", codes=(2,))
    owner.run("undo", codes=(1,))


@pytest.mark.parametrize("name", ["Recycled", "shop.app"])
def test_a_library_may_lie_below_any_name(owner, name):
    top = owner.home / name
    copy(draw(top / "lib/a.jpg", 1), top / "inbox/a.jpg")

    assert len(owner.plan(top)) == 1
    assert len(owner.akin.json("dupes", top / "inbox", "--against", top / "lib")) == 1


def test_a_link_to_a_sidecar_protects_its_picture(owner):
    top = owner.home / "lib"
    for folder in "A", "B":
        draw(top / folder / "y.jpg", 1).with_suffix(".xmp").write_text("five stars")
    (top / "Keep").mkdir()
    (top / "Keep/y.xmp").symlink_to("../B/y.xmp")

    assert set(owner.plan(top, "--keep", top / "Keep")) == {"lib/A/y.jpg", "lib/A/y.xmp"}


def test_a_shrunk_scan_has_no_print_size_of_its_own(owner):
    scan = Image.open(draw(owner.home / "scan.png", 1, (600, 450)))
    (owner.home / "lib").mkdir()
    scan.save(owner.home / "lib/scan.png", dpi=(600, 600))
    scan.resize((400, 300), Image.LANCZOS).save(owner.home / "lib/small.png", dpi=(400, 400))

    assert owner.plan(owner.home / "lib") == {"lib/small.png": "lib/scan.png"}
