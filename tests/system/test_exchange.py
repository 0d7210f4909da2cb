"""Signatures that are made on one machine and searched on another."""

import base64
import itertools
import json
import os
import shutil
import struct

import numpy as np
import pytest
from contents import contents, indexed, xxh3
from drawing import draw, draw_many, scene
from instance import Instance


@pytest.fixture
def other(tmp_path):
    instance = Instance(tmp_path / "other")
    yield instance
    instance.close()


@pytest.fixture
def library(akin, photos):
    files = draw_many(photos, 12)
    shutil.copy(files[0], photos / "same \udcff.jpg")
    scene(0).resize((200, 150)).save(photos / "small.png")
    akin.watch(photos)
    return files


def without_content(matches):
    """An imported match has it, and one that is here does not."""
    return [{key: value for key, value in m.items() if key != "content"} for m in matches]


def test_a_round_trip_gives_equal_answers_without_the_files(akin, other, photos, library, tmp_path):
    examples = [shutil.copy(path, tmp_path) for path in library[:3]]
    queries = [["find", "--each", *examples], ["find", examples[0], "--by", "color:8,shape"]]
    expected = [akin.json(*query) for query in queries]
    exported = akin.run("export").stdout
    shutil.rmtree(photos)

    assert other.run("import", "-", input=exported).stdout == b"Imported 14 signatures.\n"
    answers = [other.json(*query) for query in queries]
    for answer in itertools.chain(*answers):
        answer["matches"] = without_content(answer["matches"])
    assert answers == expected
    assert sorted(other.run("export").stdout.splitlines()) == sorted(exported.splitlines())
    assert other.status()["decoded"] == 0


def test_signatures_load_in_batches_however_the_file_was_saved(akin, other, library, tmp_path):
    [record] = akin.json("signature", library[0])
    lines = [json.dumps({**record, "path": f"/far/{number}.jpg"}) for number in range(2100)]
    file = tmp_path / "signatures.jsonl"
    file.write_text("\ufeff" + "\r\n\r\n".join(lines))

    other.run("import", file)
    assert other.status()["indexed"] == 2100


def by_an_older_decoder(record):
    data = bytearray(base64.b64decode(record["data"]))
    data[6] -= 1
    content = struct.pack("<QQ", *struct.unpack(">QQ", bytes.fromhex(record["content"])))
    struct.pack_into("<I", data, 0, xxh3(data[8:], xxh3(content, xxh3(data[4:7]))) % 2**32)
    return {**record, "data": base64.b64encode(data).decode()}


def test_signatures_of_an_older_decoder_serve_until_their_files_are_read_again(
    akin, other, photos, library
):
    records = akin.json("signature", *library)
    older = [by_an_older_decoder(record) for record in records[:5]]
    other.run("import", "-", input="\n".join(map(json.dumps, older + records[5:])).encode())
    assert len(other.matches(library[0])) == 11

    (photos / "small.png").unlink()
    other.watch(photos)

    assert other.status()["decoded"] == 5
    assert other.json("signature", *library) == records


def test_numpy_takes_the_codes_as_they_are(akin, library):
    records = {r["path"]: r for r in map(json.loads, akin.run("export").stdout.splitlines())}
    a, b = (np.frombuffer(bytes.fromhex(records[str(p)]["hash"]), np.uint8) for p in library[:2])
    [comparison] = akin.json("compare", *library[:2])
    assert np.unpackbits(a ^ b).sum() == comparison["hash_distance"] > 0


@pytest.mark.parametrize(
    "change, words",
    [
        ({"extractor": "0" * 16}, "another release"),
        ({"data": "AAAA"}, "damaged"),
        ({"width": "wide"}, '"width" must be a whole number'),
        ({"path": "a.jpg"}, "absolute path"),
    ],
)
def test_a_bad_line_is_named_and_the_lines_above_it_are_loaded(akin, other, library, change, words):
    records = akin.json("signature", *library)
    records[7].update(change)
    lines = "\n" + "\n".join(map(json.dumps, records))

    message = other.run("import", "-", input=lines.encode(), codes=(2,)).stderr.decode()
    assert "standard input, line 9: " in message and words in message
    assert other.status()["indexed"] == 7


def test_one_bad_file_costs_only_its_own_signature(akin, library, tmp_path):
    done = akin.run("signature", "--json", library[0], tmp_path / "absent", library[1], codes=(2,))
    assert [json.loads(line)["path"] for line in done.stdout.splitlines()] == [
        str(path) for path in library[:2]
    ]


def test_records_made_under_a_trained_model_import_anywhere(akin, other, photos, tmp_path):
    for seed in range(26):
        draw(photos / str(seed % 2) / f"{seed}.jpg", seed, (64, 48))
    example = draw(tmp_path / "example.jpg", 99)
    akin.watch(photos)
    untrained = akin.matches(example)
    akin.run("train", photos, "--method", "itq")

    other.run("import", "-", input=akin.run("export").stdout)

    assert without_content(other.matches(example)) == untrained


def test_an_export_waits_for_its_files_and_can_be_given_folders(akin, photos, tmp_path):
    draw_many(photos / "a", 40)
    draw_many(photos / "b", 3, 50)
    draw_many(tmp_path / "unwatched", 2, 60)
    akin.run("watch", photos)

    assert len(akin.run("export").stdout.splitlines()) == 43
    assert len(akin.run("export", photos / "b", tmp_path / "unwatched").stdout.splitlines()) == 5


def test_an_export_says_what_it_leaves_out(akin, photos, library, tmp_path):
    drive, borrowed = tmp_path / "media" / "drive", tmp_path / "borrowed"
    draw_many(drive, 2, 50)
    draw_many(borrowed, 2, 60)
    akin.watch(drive)
    akin.matches(library[0], "--in", borrowed)
    drive.rename(tmp_path / "away")

    done = akin.run("export", codes=(1,))

    assert len(done.stdout.splitlines()) == 14
    assert str(drive) in done.stderr.decode() and str(borrowed) in done.stderr.decode()


def test_the_export_of_a_drive_that_is_away_stays_until_the_drive_is_back(akin, tmp_path):
    drive, away = tmp_path / "media" / "drive", tmp_path / "away"
    files = set(draw_many(drive / "photos", 5))
    akin.watch(drive)
    exported = akin.run("export").stdout
    drive.rename(away)
    akin.run("wait")

    akin.run("import", "-", input=exported)

    for _ in range(2):
        assert indexed(akin) == files
        assert [folder["state"] for folder in akin.status()["folders"]] == ["offline"]
        akin.run("stop")
    away.rename(drive)
    files.pop().unlink()
    assert indexed(akin) == files
    assert akin.status()["decoded"] == 0
    drive.rename(away)
    assert indexed(akin) == set()
    assert [folder["state"] for folder in akin.status()["folders"]] == ["offline"]


def test_a_file_that_was_edited_after_its_export_is_read(akin, other, photos, library):
    exported = akin.run("export").stdout
    before = library[1].stat()
    with open(library[1], "r+b") as file:
        file.seek(before.st_size // 2)
        file.write(b"\x12\x34\x56")
    os.utime(library[1], ns=(before.st_atime_ns, before.st_mtime_ns))

    other.run("import", "-", input=exported)
    other.watch(photos)

    assert contents(other) == contents(akin)
    assert other.status()["decoded"] == 1


def test_a_file_that_is_both_imported_and_here_is_listed_once(akin, other, photos, library):
    other.run("import", "-", input=akin.run("export").stdout)
    draw(photos / "new.jpg", 70)
    akin.run("wait")

    assert other.matches(library[1], "--in", photos) == akin.matches(library[1])
    assert other.json("dupes", photos) == akin.json("dupes")
