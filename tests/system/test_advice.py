"""What `akin dupes` says of whole files: damage, companions, folders, and files that have gone."""

import os
import shutil
from pathlib import Path

import pytest
from drawing import draw, draw_many, scene
from editing import save, scaled
from PIL import Image
from PIL.TiffImagePlugin import IFDRational
from test_dupes import groups
from test_names import redundant


def copy_into(folder, *files):
    folder.mkdir(parents=True, exist_ok=True)
    return [Path(shutil.copy2(file, folder)) for file in files]


def shot(path, seed, time, **tags):
    exif = Image.Exif()
    exif[0x010F], exif[0x0110] = "Example", "Model 1"
    exif[0x8769] = {0x9003: f"2021:06:01 {time}", **{int(t[1:], 16): v for t, v in tags.items()}}
    scene(seed).save(path, quality=90 + len(os.listdir(path.parent)), exif=exif)
    return path


def test_damage_is_named_and_the_file_stays_searchable(akin, photos):
    whole = draw(photos / "whole.jpg", 1, (640, 480))
    cut = photos / "cut.jpg"
    cut.write_bytes(whole.read_bytes()[:-100])
    akin.watch(photos)

    assert [(m["path"], m["damage"]) for m in akin.matches(whole)] == [(str(cut), "cut short")]
    [group] = akin.json("dupes")
    assert [file.get("damage") for file in group["files"]] == [None, "cut short"]
    status = akin.status("--skipped")
    assert (status["indexed"], status["skipped"], status["damaged"]) == (2, 0, 1)
    assert [(f["path"], f["cause"]) for f in status["skipped_files"]] == [(str(cut), "damaged")]


@pytest.mark.parametrize(
    ("picture", "companion", "word"),
    [
        ("IMG_1.jpg", "IMG_1.xmp", "sidecar"),
        ("IMG_1.jpg", "img_1.JPG.xmp", "sidecar"),
        ("IMG_1.jpg", "IMG_1.MOV", "video"),
        ("IMG_1.jpg", "IMG_1.CR2", "RAW file"),
        ("IMG_1.jpg", "IMG_1.jpg.supplemental-metadata.json", "sidecar"),
        ("IMG_1(1).jpg", "IMG_1.jpg(1).json", "sidecar"),
        ("x" * 50 + ".jpg", "x" * 46 + ".json", "sidecar"),
        ("x" * 22 + "(1).jpg", "x" * 22 + ".jpg.supplemental-metada(1).json", "sidecar"),
        ("x" * 50 + "(2).jpg", "x" * 46 + "(2).json", "sidecar"),
        ("ä" * 50 + ".jpg", "ä" * 46 + ".json", "sidecar"),
        ("PXL_1.MP.jpg", "PXL_1.MP", "video"),
        ("IMG_1.jpg", "IMG_1_01.jpg.xmp", "sidecar"),
        ("IMG_0006.JPG", "IMG_O0006.AAE", "sidecar"),
        ("IMG_1.jpg", "._IMG_1.jpg", "sidecar"),
        ("PXL_1.RAW-01.COVER.jpg", "PXL_1.RAW-02.ORIGINAL.dng", "RAW file"),
    ],
)
def test_a_file_is_redundant_only_if_the_first_has_its_companions(
    akin, photos, picture, companion, word
):
    plain = draw(photos / "a" / picture, 1)
    [accompanied] = copy_into(photos / "b", plain)
    (photos / "a" / "IMG_10.xmp").write_text("another picture's")
    accompanied.with_name(companion).write_text("five stars")
    assert groups(akin, photos) == [[accompanied, plain]]
    assert redundant(akin, photos) == {plain}
    assert groups(akin, photos / "b", "--against", photos / "a") == []

    plain.with_name(companion).write_text("four stars")
    assert akin.json("dupes", photos)[0]["files"][1]["has"] == [word]

    plain.with_name(companion).write_text("five stars")
    assert len(redundant(akin, photos)) == 1


@pytest.mark.parametrize(("plain", "edited"), [("x.jpg", "x.jpeg"), ("y.jpg", "y.1.jpg")])
def test_a_sidecar_belongs_to_the_twin_that_it_names(akin, photos, plain, edited):
    files = [draw(photos / name, 1) for name in (edited, plain)]
    (photos / f"{edited}.xmp").write_text("five stars")

    assert groups(akin, photos) == [files]


def test_large_companions_of_one_size_are_told_apart(akin, photos):
    for name in "ab":
        draw(photos / name / "x.jpg", 1).with_suffix(".wav").write_bytes(name.encode() * 3_000_000)

    assert akin.json("dupes", photos)[0]["files"][1]["has"] == ["audio"]


def test_large_companions_are_compared_whole(akin, photos):
    videos = [draw(photos / name / "x.jpg", 1).with_suffix(".mov") for name in "ab"]
    for video in videos:
        video.write_bytes(b"v" * 5_000_000)
    assert len(redundant(akin, photos)) == 1

    with open(videos[0], "r+b") as video:
        video.seek(4_500_000)
        video.write(b"\0")
    assert redundant(akin, photos) == set()
    assert groups(akin, photos / "b", "--against", photos / "a") == []


def test_what_picasa_and_a_mac_note_counts_unless_it_is_bookkeeping(akin, photos):
    draw_many(photos / "a", 5)
    noted = draw_many(photos / "b", 4)
    entries = "[0000.jpg]\r\nstar=yes\r\n[0001.jpg]\r\nbackuphash=7\r\n"
    (photos / "b/.picasa.ini").write_text(entries)
    attributes = b"metadata:_kMDItemUserTags", b"quarantine"
    for picture, attribute in zip(noted[2:], attributes, strict=True):
        double = b"\0\5\26\7".ljust(120, b"\0") + b"com.apple." + attribute
        picture.with_name("._" + picture.name).write_bytes(double.ljust(4096, b"\0"))

    held = groups(akin, photos / "b", "--against", photos / "a")
    assert {group[1] for group in held} == {noted[1], noted[3]}


def test_the_tags_of_a_file_manager_count(akin, photos):
    plain, tagged = (draw(photos / name, 1) for name in ("a.jpg", "a longer name.jpg"))
    try:
        os.setxattr(tagged, "user.xdg.tags", b"holiday")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    os.setxattr(plain, "user.com.dropbox.attrs", b"bookkeeping")

    assert redundant(akin, photos) == {plain}


@pytest.mark.parametrize("copied", [6, 10])
def test_between_equal_files_one_tree_stays_whole(akin, photos, copied):
    library = [draw(photos / "Our family" / str(n % 2) / f"{n}.jpg", n) for n in range(10)]
    library[0].with_suffix(".xmp").write_text("five stars")
    backup = {copy_into(photos / "B" / file.parent.name, file)[0] for file in library[:copied]}

    assert redundant(akin, photos) == backup


@pytest.mark.parametrize("is_copy", [False, True])
def test_a_file_that_has_gone_is_never_first(akin, photos, tmp_path, is_copy):
    former = draw(tmp_path / "former" / "a.jpg", 1)
    akin.run("import", "-", input=akin.run("signature", "--json", former).stdout)
    real = photos / "a longer name.jpg"
    save(scaled(Image.open(former), 0.6), real) if is_copy else shutil.copy(former, real)
    shutil.rmtree(former.parent)
    akin.watch(photos)

    assert groups(akin) == [[real, former]]
    assert redundant(akin) == set()
    assert "--any" in akin.error("dupes", photos, "--against", former.parent)


def test_against_lists_what_the_library_holds_whole(akin, photos):
    card = [draw(photos / "card" / f"{seed}.jpg", seed, (640, 480)) for seed in (3, 2, 1)]
    library = photos / "library"
    [held] = copy_into(library, card[0])
    save(scaled(Image.open(card[1]), 0.5), library / "thumbnail.jpg")
    (library / "cut.jpg").write_bytes(card[2].read_bytes()[:-100])

    assert groups(akin, card[0].parent, "--against", library) == [[held, card[0]]]
    assert len(groups(akin, card[0].parent, "--against", library, "--any")) == 3


@pytest.mark.parametrize(
    ("time", "tags", "are_one"),
    [
        ("12:00:00", {}, True),
        ("19:00:00", {}, True),
        ("12:00:10", {}, False),
        ("12:00:00", {"x9291": "80"}, False),
        ("12:00:00", {"x829A": IFDRational(1, 30)}, False),
    ],
)
def test_two_exposures_are_two_pictures_however_alike(akin, photos, time, tags, are_one):
    usual = {"x9291": "10", "x829A": IFDRational(1, 125)}
    first = shot(photos / "a.jpg", 1, "12:00:00", **usual)
    second = shot(photos / "b.jpg", 1, time, **{**usual, **tags})
    relation = "copy" if are_one else "similar"

    assert len(groups(akin, photos)) == are_one
    assert akin.matches(first, "--in", photos)[0]["relation"] == relation
    assert akin.json("compare", first, second)[0]["relation"] == relation


def test_animations_that_only_start_alike_are_not_copies(akin, photos):
    for seed in (2, 3):
        scene(1).save(photos / f"{seed}.gif", save_all=True, append_images=[scene(seed)])

    assert groups(akin, photos) == []


def test_a_soft_original_comes_before_its_smaller_copy(akin, photos):
    original = draw(photos / "a.jpg", 1, (640, 480))
    Image.open(original).resize((320, 240), Image.LANCZOS).save(photos / "small.jpg")

    assert groups(akin, photos) == [[original, photos / "small.jpg"]]
