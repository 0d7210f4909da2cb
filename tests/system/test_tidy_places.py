"""Places that `akin tidy` must spare, or must not rely on."""

import os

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
