"""The groups that `akin dupes` makes."""

import io
import json
import os
import random
import shutil
from pathlib import Path

import pytest
from drawing import draw, draw_many, scene
from editing import EDITS, cropped, save, scaled
from encoding import dng
from instance import Instance
from PIL import Image


def groups(akin, *args):
    return [[Path(file["path"]) for file in group["files"]] for group in akin.json("dupes", *args)]


def with_copy(folder, name, seed):
    original = draw(folder / f"{name}.jpg", seed)
    return [original, save(scaled(Image.open(original), 0.6), folder / f"{name} small.jpg")]


def test_a_group_has_the_file_best_kept_first_and_the_bytes_to_reclaim(akin, photos):
    draw_many(photos, 5)
    image = scene(60, (480, 360))
    original = save(image, photos / "z.jpg")
    names = ["half", "recompressed", "grey", "blurred", "cropped", "framed", "captioned"]
    lesser = [save(EDITS[name][0](image), photos / f"{name}.jpg") for name in names]
    lesser.append(save(scaled(EDITS["cropped"][0](image), 1.5), photos / "large crop.jpg"))
    twin = shutil.copy(original, photos / "z (1).jpg")
    akin.watch(photos)

    (group,) = akin.json("dupes")
    first, *others = group["files"]
    assert Path(first["path"]) == original
    relations = {Path(file["path"]): file["relation"] for file in others}
    assert relations == {twin: "identical", **dict.fromkeys(lesser, "copy")}
    redundant = {Path(file["path"]) for file in others if file["redundant"]}
    assert {twin, lesser[0]} <= redundant <= {twin, *lesser[:2]}
    assert group["reclaimable"] == sum(path.stat().st_size for path in redundant)
    assert groups(akin, "--identical") == [[original, twin]]


def test_nothing_found_is_status_one(akin, photos):
    draw_many(photos, 3)
    assert "akin watch" in akin.error("dupes")
    akin.watch(photos)
    assert akin.run("dupes", "--json", codes=(1,)).stdout == b""


def test_folders_bound_the_groups_and_need_not_be_watched(akin, photos, tmp_path):
    here = with_copy(photos / "here", "a", 1)
    there = with_copy(photos / "there", "b", 2)
    stray = save(scaled(Image.open(here[0]), 0.5), photos / "there" / "a.jpg")
    borrowed = with_copy(tmp_path.resolve() / "card", "c", 3)
    akin.watch(photos)

    assert groups(akin, photos / "here") == [here]
    assert groups(akin, photos / "there") == [there]
    assert groups(akin, borrowed[0].parent) == [borrowed]
    assert sorted(groups(akin)) == [[*here, stray], there]


def test_against_lists_only_what_the_other_folder_has_already(akin, photos):
    library, card = photos / "library", photos / "library" / "card"
    kept = draw_many(library, 4)
    with_copy(library, "twice in the library", 10)
    with_copy(card, "twice on the card", 11)
    same = shutil.copy(kept[0], card / "same.jpg")
    larger = save(scaled(Image.open(kept[1]), 1.5), card / "larger.jpg")
    os.link(kept[2], card / "link.jpg")
    akin.watch(photos)

    assert groups(akin, card, "--against", library) == [[kept[0], same]]
    assert groups(akin, card, "--against", library, "--identical") == [[kept[0], same]]
    assert [kept[1], larger] in groups(akin, card, "--against", library, "--any")
    assert groups(akin, "--against", card) == [[same, kept[0]]]
    assert "against itself" in akin.error("dupes", card, "--against", card)


def test_groups_do_not_depend_on_the_order_of_indexing_and_do_not_chain(akin, photos, tmp_path):
    # Each window is a copy of the next, and the last shares nothing with the first.
    wide = scene(5, (1500, 300))
    windows = [cropped(wide, n * 0.03, 0, n * 0.03 + 0.27 + n % 2 * 0.07, 1) for n in range(20)]
    files = [save(image, tmp_path / "made" / f"w{n}.jpg") for n, image in enumerate(windows)]
    for seed in range(4):
        files += with_copy(tmp_path / "made", f"pair {seed}", seed)

    random.Random(1).shuffle(files)
    for start in range(0, len(files), 7):
        for file in files[start : start + 7]:
            shutil.copy(file, photos)
        akin.watch(photos)
        bit_by_bit = akin.json("dupes")

    at_once = Instance(tmp_path / "second home")
    try:
        at_once.watch(photos)
        assert at_once.json("dupes") == bit_by_bit
    finally:
        at_once.close()

    found = groups(akin)
    members = [path for group in found for path in group]
    assert len(members) == len(set(members))
    assert sum(group[0].name.startswith("w") for group in found) > 1
    for first, *others in found:
        copies = {Path(m["path"]) for m in akin.matches(first) if m["relation"] == "copy"}
        assert set(others) <= copies


def test_a_file_is_not_its_own_duplicate(akin, photos):
    alone = draw(photos / "inner" / "alone.jpg", 1)
    os.link(alone, photos / "hard link.jpg")
    (photos / "symbolic link.jpg").symlink_to(alone)
    (photos / "linked folder").symlink_to(alone.parent)
    akin.watch(photos, alone.parent)
    assert groups(akin) == groups(akin, photos, alone.parent, photos / "linked folder") == []

    # Deleting one name of a file frees nothing, so it is the one to keep where there is a choice.
    twin = shutil.copy(alone, photos / "a.jpg")
    small = save(scaled(Image.open(alone), 0.6), photos / "b.jpg")
    os.link(small, photos / "b again.jpg")
    akin.run("wait")
    assert groups(akin) == [[alone, twin, small]]
    assert akin.json("dupes")[0]["reclaimable"] == twin.stat().st_size


def test_a_raw_file_and_the_jpeg_beside_it_are_companions(akin, photos):
    shoot, backup = photos / "shoot", photos / "backup"
    jpeg = draw(shoot / "IMG_1.JPG", 1)
    raw = shoot / "img_1.dng"
    raw.write_bytes(dng(scene(1)))
    akin.watch(photos)
    assert akin.matches(raw)[0]["relation"] == "copy"
    assert groups(akin) == []

    # A JPEG elsewhere is no reason to delete a RAW file.
    backup.mkdir()
    spare_jpeg = shutil.copy(jpeg, backup / "spare jpeg.jpg")
    akin.run("wait")
    assert groups(akin, shoot, "--against", backup) == []
    assert groups(akin, backup, "--against", shoot) == [[jpeg, spare_jpeg]]

    spare_raw = shutil.copy(raw, backup / "spare raw.dng")
    akin.run("wait")
    assert sorted(groups(akin)) == [[jpeg, spare_jpeg], [raw, spare_raw]]


def test_a_raw_file_is_kept_before_its_export(akin, photos):
    raw = photos / "shot.dng"
    raw.write_bytes(dng(scene(1)))
    export = save(scaled(scene(1), 2), photos / "export.jpg")
    akin.watch(photos)
    assert groups(akin) == [[raw, export]]


def test_thousands_of_copies_make_one_group(akin, photos):
    saved = io.BytesIO()
    scene(1, (128, 96)).save(saved, "JPEG", quality=90)
    for n in range(1500):
        # A third are identical, and the rest differ in what follows the picture.
        (photos / f"{n}.jpg").write_bytes(saved.getvalue() + (b"%d" % n if n % 3 else b""))
    for quality in range(40, 90):
        scene(1, (128, 96)).save(photos / f"quality {quality}.jpg", quality=quality)
    other = with_copy(photos, "other", 2)
    akin.watch(photos)

    many, pair = groups(akin)
    assert (len(many), pair) == (1550, other)
    relations = [match["relation"] for match in akin.matches(photos / "0.jpg", "-n", 2000)]
    assert relations == ["identical"] * 499 + ["copy"] * 1050 + ["similar"] * 2


@pytest.mark.parametrize("harm", ["none", "cut short", "changed", "removed"])
def test_what_was_compared_is_remembered_and_can_be_lost(akin, photos, harm):
    draw_many(photos, 6, first_seed=10)
    pair = with_copy(photos, "old", 1)
    lone = draw(photos / "lone.jpg", 2)
    akin.watch(photos)
    assert groups(akin) == [pair]
    akin.run("stop")

    record = akin.home / "clusters"
    held = record.read_bytes()
    assert record.stat().st_mode & 0o777 == 0o600
    assert len(held) == 24 * 9 + 8
    if harm == "removed":
        record.unlink()
    elif harm != "none":
        record.write_bytes(held[:-21] if harm == "cut short" else bytes(144) + held[144:])

    before = record.stat().st_ino if harm == "none" else None
    assert groups(akin) == [pair]
    assert record.read_bytes() == held
    assert before in (None, record.stat().st_ino)

    newcomer = save(scaled(Image.open(lone), 0.7), photos / "new.jpg")
    pair[1].unlink()
    akin.run("wait")
    assert groups(akin) == [[lone, newcomer]]


def test_a_client_that_hangs_up_spoils_nothing(akin, photos):
    pairs = [with_copy(photos, f"{seed:02}", seed) for seed in range(30)]
    akin.watch(photos)
    for _ in range(3):
        with akin.connect() as connection:
            connection.sendall(json.dumps({"v": 1, "op": "dupes"}).encode() + b"\n")

    assert akin.matches(pairs[0][0])[0]["relation"] == "copy"
    assert sorted(groups(akin)) == pairs


def test_a_search_for_leaks_says_what_it_has_not_listed(akin, photos):
    for name in "train", "test", "other":
        drawn = draw(photos / name / "a.jpg", 1)
        drawn.with_name("broken.jpg").write_bytes(drawn.read_bytes()[:100])
    akin.watch(photos)

    said = akin.run("dupes", photos / "test", "--against", photos / "train").stderr
    assert b"left out 2 files that could not be read" in said and b"--any" in said
    assert b"left out 3 files" in akin.run("series", codes=(1,)).stderr
