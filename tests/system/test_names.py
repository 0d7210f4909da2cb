"""One file under many names is one file, and two files are two, whatever they lie on."""

import os
import shutil
from pathlib import Path

import pytest
from contents import indexed
from drawing import draw, draw_many
from drives import run


def redundant(akin, *args):
    files = (file for group in akin.json("dupes", *args) for file in group["files"])
    return {Path(file["path"]) for file in files if file.get("redundant")}


@pytest.mark.parametrize("is_old", [False, True])
def test_a_file_seen_through_fuse_is_not_its_own_duplicate(akin, slot, photos, is_old):
    example, other = draw_many(photos, 2)
    for file in (example, other) if is_old else ():
        os.utime(file, (1e9, 1e9))
    with slot.showing(photos, "view") as view, slot.showing(photos, "second") as second:
        akin.watch(photos, view, second)

        assert akin.json("dupes") == []
        assert akin.json("dupes", view, "--against", photos) == []
        assert redundant(akin, view, second) == set()
        [match] = akin.matches(example)
        assert len(match["names"]) == 2


def test_a_true_copy_seen_through_fuse_is_redundant(akin, slot, photos, tmp_path):
    os.utime(draw(photos / "a.jpg", 1), (1e9, 1e9))
    run("cp", "-a", photos, tmp_path / "behind")
    with slot.showing(tmp_path / "behind", "view") as view:
        assert redundant(akin, view, "--against", photos) == {view / "a.jpg"}


def test_where_a_view_hides_change_times_nothing_is_redundant(akin, slot, photos):
    os.utime(draw(photos / "a.jpg", 1), (1e9, 1e9))
    with slot.showing(photos, "view", "--ctime-from-mtime") as view:
        [group] = akin.json("dupes", photos, view)

        assert group["reclaimable"] == 0
        assert (group["files"][1]["redundant"], group["files"][1]["has"]) == (
            False,
            ["maybe the same file"],
        )


def test_a_case_blind_card_shows_a_folder_once_however_it_is_typed(akin, slot, photos):
    originals = draw_many(photos, 2)
    with slot.holding(slot.new_drive("card")) as card:
        run("cp", "-r", "--preserve=timestamps", photos, card / "DCIM")

        assert akin.json("dupes", card / "DCIM", card / "dcim") == []
        assert "against itself" in akin.error("dupes", card / "dcim", "--against", card / "DCIM")
        assert len(akin.matches(card / "dcim" / "0000.JPG", "--in", card)) == 1

        copies = {card / "DCIM" / file.name for file in originals}
        assert redundant(akin, card, "--against", photos) == copies
        shutil.copy2(card / "DCIM" / "0000.jpg", card / "DCIM" / "0000 copy.jpg")
        assert redundant(akin, card) == {card / "DCIM" / "0000 copy.jpg"}


def test_equal_inode_numbers_on_two_drives_are_two_files(akin, slot, photos):
    [example] = draw_many(photos, 1)
    with (
        slot.holding(slot.new_drive("a", "ntfs"), "a") as a,
        slot.holding(slot.new_drive("b", "ntfs"), "b") as b,
    ):
        copies = [Path(shutil.copy2(example, drive)) for drive in (a, b)]
        assert copies[0].stat().st_ino == copies[1].stat().st_ino
        akin.watch(a, b)

        assert redundant(akin) == {copies[1]}
        assert [match["path"] for match in akin.matches(example)] == list(map(str, copies))


def test_a_snapshot_is_a_name_and_the_live_file_comes_first(akin, slot, tmp_path):
    example = draw(tmp_path / "example.png", 1)
    with slot.holding(slot.new_drive("disk", "btrfs")) as disk:
        run("btrfs", "subvolume", "create", disk / "live")
        live = draw(disk / "live" / "a.jpg", 1)
        run("btrfs", "subvolume", "snapshot", "-r", disk / "live", disk / "before")
        akin.watch(disk)

        [match] = akin.matches(example)
        assert (match["path"], match["names"]) == (str(live), [str(disk / "before" / "a.jpg")])
        assert akin.json("dupes") == []


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_into_another_data_set_is_reported_by_any_and_never_redundant(akin, photos, link):
    train, test = photos / "train", photos / "test"
    leaked = draw_many(train, 3)[0]
    draw(test / "own.jpg", 9)
    link(leaked, test / "leak.jpg")

    assert akin.json("dupes", test, "--against", train) == []
    [group] = akin.json("dupes", test, "--against", train, "--any")
    assert [file["path"] for file in group["files"]] == [str(leaked), str(test / "leak.jpg")]
    assert (group["files"][1]["redundant"], group["reclaimable"]) == (False, 0)
    assert akin.json("dupes", train, "--against", test) == []


def test_a_git_annex_library_is_searched_and_followed(akin, photos, tmp_path):
    objects = photos / ".git" / "annex" / "objects"
    here = draw(objects / "aa" / "key1.jpg", 1)
    for name, key in (("a.jpg", "aa/key1.jpg"), ("absent.jpg", "bb/key2.jpg")):
        (photos / name).symlink_to(f".git/annex/objects/{key}")
    akin.watch(photos)
    assert indexed(akin) == {photos / "a.jpg"}
    assert akin.status()["links"] == 1
    assert akin.matches(draw(tmp_path / "example.png", 1))[0]["relation"] == "copy"

    draw(objects / "bb" / "key2.jpg", 2)
    here.unlink()

    assert indexed(akin) == {photos / "absent.jpg"}


def test_links_to_an_unplugged_drive_are_hidden_and_come_back_undecoded(akin, photos, tmp_path):
    drive, other = tmp_path / "drive", tmp_path / "other"
    (photos / "a.jpg").symlink_to(draw(drive / "a.jpg", 1))
    draw(other / "b.jpg", 2)
    akin.watch(photos, other)

    drive.rename(tmp_path / "in a drawer")
    assert indexed(akin) == {other / "b.jpg"}
    # This writes the index anew, without what no row needs.
    akin.run("unwatch", other)
    akin.run("stop")
    assert akin.status()["skipped"] == 1

    (tmp_path / "in a drawer").rename(drive)
    assert indexed(akin) == {photos / "a.jpg"}
    assert (akin.status()["decoded"], akin.status()["skipped"]) == (0, 0)


def test_a_file_that_a_link_leads_to_is_never_redundant(akin, photos):
    target = draw(photos / "store" / "a long name.jpg", 1)
    (photos / "album").mkdir()
    (photos / "album" / "link.jpg").symlink_to(target)
    twin = Path(shutil.copy(target, photos / "a.jpg"))

    assert redundant(akin, photos) == {twin}
    os.replace(twin, target.with_name("b.jpg"))
    assert redundant(akin, target.parent) == {target.with_name("b.jpg")}


def test_a_library_of_links_to_a_folder_makes_none_of_its_twins_redundant(akin, photos):
    twins = [draw(photos / "in" / name, 1) for name in ("a.jpg", "b.jpg")]
    (photos / "library").mkdir()
    for twin in twins:
        (photos / "library" / twin.name).symlink_to(twin)

    assert akin.json("dupes", photos / "in", "--against", photos / "library") == []


def test_a_file_that_was_changed_through_a_link_elsewhere_is_no_twin(akin, photos, tmp_path):
    first, second = (draw(photos / name, 1) for name in ("a.jpg", "b.jpg"))
    akin.watch(photos)
    os.link(first, tmp_path / "elsewhere")
    assert redundant(akin) == {second}

    before = first.stat()
    with open(tmp_path / "elsewhere", "r+b") as file:
        file.seek(before.st_size // 2)
        file.write(bytes(100))
    os.utime(tmp_path / "elsewhere", ns=(before.st_atime_ns, before.st_mtime_ns))

    assert redundant(akin) == set()


def test_what_is_excluded_stays_excluded_through_a_link(akin, photos, tmp_path):
    akin.home.mkdir()
    (akin.home / "config.toml").write_text('exclude = ["private"]\n')
    targets = [tmp_path / "private/a.jpg", tmp_path / ".Trash-0/b.jpg", tmp_path / ".cache/c.jpg"]
    akin.watch(photos)

    for seed, target in enumerate(targets):
        (photos / target.name).symlink_to(draw(target, seed))

    assert indexed(akin) == {photos / "c.jpg"}
    assert akin.status()["links"] == 2
