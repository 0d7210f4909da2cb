"""Narrowing a search by date, camera, size and score, and widening it to unplugged drives."""

import base64
import datetime
import io
import os
import random
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from bursts import shoot
from drawing import draw, draw_many, scene
from PIL import Image

CAMERAS = [("Canon", "Canon EOS 5D"), ("NIKON CORPORATION", "NIKON D70"), ("NIKON", "D700"), None]


def found(akin, *args):
    return [Path(match["path"]) for match in akin.matches(*args)]


def test_filters_keep_just_the_files_that_pass_and_come_before_the_ranking(akin, photos, tmp_path):
    akin.env["TZ"] = "AHEAD-9"
    zone = datetime.timezone(datetime.timedelta(hours=9))
    rng = random.Random(1)
    library = {}
    for seed in range(60):
        # Within a few seconds of a new year.
        date = datetime.datetime(rng.randint(2018, 2021), 1, 1)
        date += datetime.timedelta(seconds=rng.randint(-2, 1))
        size, camera = (rng.choice((99, 100, 160)), rng.choice((99, 100))), rng.choice(CAMERAS)
        is_tagged = seed % 2 == 0
        path = shoot(photos / f"{seed}.jpg", scene(seed, size), is_tagged and date, camera)
        if not is_tagged:
            os.utime(path, (0, date.replace(tzinfo=zone).timestamp()))
        library[path] = date.year, min(size), camera
    akin.watch(photos)
    example = draw(tmp_path / "example.jpg", 99)

    for options, passes in {
        ("--after", "2019"): lambda year, side, camera: year >= 2019,
        ("--before", "2019"): lambda year, side, camera: year < 2019,
        ("--after", "2019", "--before", "2019"): lambda year, side, camera: year == 2019,
        ("--after", "1 Jan 2020"): lambda year, side, camera: year >= 2020,
        ("--min-side", "100"): lambda year, side, camera: side >= 100,
        ("--camera", "nikon"): lambda year, side, camera: camera in CAMERAS[1:3],
        ("--camera", "Nikon Corporation d-70"): lambda year, side, camera: camera == CAMERAS[1],
        ("--camera", "CANON eos5d"): lambda year, side, camera: camera == CAMERAS[0],
        ("--camera", "d700", "--min-side", "100px", "--before", "2021"): (
            lambda year, side, camera: camera == CAMERAS[2] and side >= 100 and year < 2021
        ),
    }.items():
        wanted = {path for path, facts in library.items() if passes(*facts)}
        assert wanted and set(found(akin, example, "-n", 100, *options)) == wanted, options
        assert len(found(akin, example, "-n", 2, "--by", "color", *options)) == min(2, len(wanted))

    matches = akin.matches(example)
    least = matches[5]["score"]
    assert akin.matches(example, "--min-score", least) == [
        m for m in matches if m["score"] >= least
    ]
    assert b"filters" in akin.run("find", example, "--camera", "leica", codes=(1,)).stderr


def test_identical_files_without_a_capture_date_each_go_by_their_own(akin, photos, tmp_path):
    example = draw(tmp_path / "example.jpg", 1)
    os.utime(shutil.copy(example, photos / "old.jpg"), (0, 10**9))
    shutil.copy(example, photos / "new.jpg")
    akin.watch(photos)

    assert found(akin, example, "--before", "2002") == [photos / "old.jpg"]
    assert found(akin, example, "--after", "yesterday") == [photos / "new.jpg"]


@pytest.mark.parametrize(
    "option, value, cause",
    [
        ("--after", "2019-02-30", "no day 30"),
        ("--before", "5/7/2019", "either number"),
        ("--min-side", "1920x1080", "one whole number"),
        ("--min-score", "80", "from 0 to 1"),
        ("--min-score", "nan", "from 0 to 1"),
        ("--camera", "-", "make or model"),
    ],
)
def test_a_filter_that_makes_no_sense_is_refused_with_the_cause(akin, photos, option, value, cause):
    assert cause in akin.error("find", draw(photos / "a.jpg", 1), option, value)


def is_thumbnail_of(jpeg, seed):
    small = np.array(Image.open(io.BytesIO(base64.b64decode(jpeg))).resize((8, 6), Image.BOX), int)
    return np.abs(small - np.array(scene(seed).resize((8, 6), Image.BOX), int)).mean() < 12


def test_a_folder_that_is_away_is_searched_on_request(akin, photos, tmp_path, meanwhile):
    drive = tmp_path / "drive"
    away = draw_many(drive / "2019", 3)
    here = draw_many(photos, 2, 10)
    example = shutil.copy(away[1], tmp_path)
    akin.watch(photos, drive)
    (tmp_path / "records").write_bytes(akin.run("export", drive).stdout)
    meanwhile(lambda: drive.rename(tmp_path / "unplugged"))

    assert set(found(akin, example)) == set(here)
    assert b"--offline" in akin.run("find", example).stderr
    assert {f["state"]: f["indexed"] for f in akin.status()["folders"]}["offline"] == 3

    (answer,) = akin.json("find", example, "--offline")
    assert answer["offline"] == [] and answer["matches"][0]["relation"] == "identical"
    assert {Path(m["path"]): m.get("drive") for m in answer["matches"]} == {
        **dict.fromkeys(away, str(drive)),
        **dict.fromkeys(here),
    }
    assert set(found(akin, example, "--offline", "--in", drive / "2019")) == set(away)
    assert found(akin, example, "--offline", "--in", photos) == found(akin, example)
    assert f"offline, on {drive}" in akin.run("find", example, "--offline").stdout.decode()

    page = akin.run("find", example, "--offline", "--html", "-").stdout.decode()
    assert "No preview" not in page and is_thumbnail_of(re.findall('base64,(.*?)"', page)[1], 1)
    preview = akin.ask("thumbnail", example=str(away[2]))[-1]["result"]
    assert preview["stored"] and preview["width"] == 320 and is_thumbnail_of(preview["jpeg"], 2)

    akin.run("import", tmp_path / "records")
    assert akin.matches(example, "--offline") == answer["matches"]


@pytest.mark.parametrize("kind, watched", [("exfat", ".."), ("exfat", "DCIM"), ("btrfs", "DCIM")])
def test_each_drive_of_one_slot_is_named_by_its_label(akin, slot, tmp_path, kind, watched):
    labels = ["Trip <1>", "Wedding"]
    for seed, label in enumerate(labels):
        with slot.holding(slot.new_drive(f"drive{seed}", kind, label)) as top:
            draw(top / "DCIM/a.jpg", seed)
            akin.watch((top / watched).resolve())
        akin.run("wait")
    akin.run("stop")
    akin.run("wait")

    assert [sorted(f["drives"]) for f in akin.status()["folders"] if "drives" in f] == [labels]
    for seed, label in enumerate(labels):
        match, other = akin.matches(draw(tmp_path / "example.jpg", seed), "--offline")
        assert match["drive"] == label and match["path"] == other["path"]
        preview = akin.ask("thumbnail", example=match["path"], content=match["content"])
        assert is_thumbnail_of(preview[-1]["result"]["jpeg"], seed)


def test_files_are_described_whether_indexed_or_not(akin, photos, tmp_path):
    taken = datetime.datetime(2019, 5, 27, 14, 30, 2)
    tags = {0x9291: "12", 0x9011: "-03:30", 0x829A: 0.004, 0x829D: 2.8, 0x8827: 400}
    photo = shoot(photos / "a.jpg", scene(1), taken, CAMERAS[0], tags)
    akin.watch(photos)
    names = [photo, tmp_path / "gone.jpg", draw(tmp_path / "b.png", 2)]

    first, gone, other = akin.ask("describe", files=list(map(str, names)))[-1]["result"]["files"]

    assert {
        "format": "JPEG",
        "quality": 90,
        "chroma": "4:2:0",
        "taken": "2019-05-27T14:30:02.120-03:30",
        "camera": "Canon EOS 5D",
        "exposure": 0.004,
        "f_number": 2.8,
        "iso": 400,
    }.items() <= first.items()
    assert gone["path"] == str(names[1]) and "no such file" in gone["problem"]
    assert other["format"] == "PNG" and not {"taken", "camera", "holds"} & other.keys()


def test_a_short_word_of_a_camera_counts_whole(akin, photos, tmp_path):
    models = ["iPhone X", "iPhone 14 Pro Max", "5D Mark II", "5D Mark III", "EOS R", "EOS Rebel"]
    for seed, model in enumerate(models):
        shoot(photos / f"{model}.jpg", scene(seed), None, ("Acme", model))
    example = draw(tmp_path / "example.jpg", 9)
    for words, at in ("iphone x", 0), ("5d mark ii", 2), ("markii", 2), ("eos r", 4), ("rebe", 5):
        passed = found(akin, example, "--in", photos, "--camera", words)
        assert [path.stem for path in passed] == [models[at]]


def test_a_folder_that_is_away_is_known_by_a_link_too(akin, card, tmp_path):
    [path] = draw_many(card, 1)
    link = tmp_path / "Archive"
    link.symlink_to(card)
    akin.watch(link)
    example = card.rename(tmp_path / "away") / path.name
    akin.run("wait")

    assert found(akin, draw(example, 1), "--offline", "--in", link) == [path]
    for command in ("find", example, "--in"), ("series",), ("export",):
        assert "it is offline" in akin.error(*command, link)
