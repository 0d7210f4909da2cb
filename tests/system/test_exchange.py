"""Signatures that are made on one machine and searched on another."""

import base64
import json
import shutil
import struct

import numpy as np
import pytest
from drawing import draw_many, scene
from holdings import xxh3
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


def test_a_round_trip_gives_equal_answers_without_the_files(akin, other, photos, library, tmp_path):
    examples = [shutil.copy(path, tmp_path) for path in library[:3]]
    queries = [["find", "--each", *examples], ["find", examples[0], "--by", "color:8,shape"]]
    expected = [akin.json(*query) for query in queries]
    exported = akin.run("export").stdout
    shutil.rmtree(photos)

    assert other.run("import", "-", input=exported).stdout == b"Imported 14 signatures.\n"
    assert [other.json(*query) for query in queries] == expected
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
        ({"model": "0" * 16}, "another model"),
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
