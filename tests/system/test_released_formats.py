"""What a release stored opens in every later one.

Each archive in released/ is the home of one release's akin, with the pictures that it was made of.
Beside it is what that akin exported.
Never change one. For a new release, freezing.py adds another.
"""

import json
import lzma
import resource
import shutil
import tarfile

import pytest
from freezing import RELEASED, summary
from test_meaning import tiny_pack  # noqa: F401

RELEASES = sorted(path.name.removesuffix(".tar.xz") for path in RELEASED.glob("*.tar.xz"))
in_0_1 = pytest.mark.parametrize("expected", RELEASES[:1], indirect=True)
since_0_2 = pytest.mark.parametrize("expected", RELEASES[1:], indirect=True)


@pytest.fixture(params=RELEASES)
def expected(request, tmp_path):
    with tarfile.open(RELEASED / f"{request.param}.tar.xz") as archive:
        archive.extractall(tmp_path)
    facts = json.loads((tmp_path / "expected.json").read_text())
    if "meaning" in facts:
        shutil.copy(request.getfixturevalue("tiny_pack"), tmp_path / "home" / "meaning.pack")
    return facts


def test_the_folders_the_model_and_every_row_are_there(expected, akin):
    akin.run("wait")
    status = akin.status()

    assert (status["model"], status["problems"]) == ("trained", [])
    assert [folder["path"] for folder in status["folders"]] == [expected["watched"]]
    assert akin.ask("check")[-1]["result"] == {"rows": expected["rows"], "damage": ""}


def test_imported_rows_give_the_same_answer(expected, akin):
    assert summary(akin.matches(expected["imported"], "--in", "/elsewhere")) == expected["matches"]


def test_the_pictures_need_no_decoding(expected, akin, tmp_path):
    akin.watch(tmp_path / "pictures")

    assert akin.status()["decoded"] == 0


@in_0_1
def test_it_answers_on_a_full_disk_and_is_converted_once_there_is_room(expected, akin):
    """A limit on the size of files stands in for the disk."""
    stored = (akin.home / "index").read_bytes()
    akin.run("status", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, -1)))

    assert "second copy" in akin.error("wait")
    assert summary(akin.matches(expected["imported"], "--in", "/elsewhere")) == expected["matches"]
    assert (akin.home / "index").read_bytes() == stored

    resource.prlimit(akin.status()["pid"], resource.RLIMIT_FSIZE, (-1, -1))
    akin.run("wait")
    assert akin.ask("check")[-1]["result"] == {"rows": expected["rows"], "damage": ""}


def test_its_imports_then_survive_the_loss_of_the_index(expected, akin):
    akin.run("wait")
    akin.run("stop")

    (akin.home / "index").unlink()

    akin.run("wait")
    assert summary(akin.matches(expected["imported"], "--in", "/elsewhere")) == expected["matches"]


def test_its_labels_can_still_be_erased(expected, akin):
    assert expected["watched"] in (akin.home / "labels.csv").read_text()

    akin.run("unwatch", expected["watched"])

    assert expected["watched"] not in (akin.home / "labels.csv").read_text()


@since_0_2
def test_the_vectors_of_meaning_are_there(expected, akin):
    """No file can be read, so none of them has been computed again."""
    query = "--words", "a dog", "--min-score", 0, "--offline", "-n", 100
    [answer] = akin.json("find", *query)
    records = map(json.loads, akin.run("export", codes=(1,)).stdout.splitlines())

    assert (len(answer["matches"]), answer["uncovered"]) == (expected["searchable"], 0)
    assert {record["path"]: record["meaning"] for record in records} == expected["meaning"]


@since_0_2
def test_a_reader_of_the_feed_goes_on_from_its_cursor(expected, daemon):
    daemon.run("wait")
    *items, end = daemon.ask("changes", cursor=expected["cursor"])

    assert not end["result"]["start_over"]
    assert items and not any("record" in line["item"] for line in items), "only what is offline"


@since_0_2
def test_the_decisions_hold(expected, akin, tmp_path):
    akin.watch(tmp_path / "pictures")
    akin.run("unwatch", expected["watched"])

    kept = [{"path": str(tmp_path / name), "found": True} for name in expected["kept"]]
    assert akin.json("keep", "--list") == kept
    assert akin.json("tidy") == []


@since_0_2
def test_the_last_tidying_can_be_undone(expected, akin, tmp_path):
    [log] = (akin.home / "undo").glob("*.jsonl")
    log.write_text(log.read_text().replace(f'"{expected["top"]}', f'"{tmp_path}'))
    tidied = [tmp_path / name for name in expected["tidied"]]
    assert not any(file.exists() for file in tidied)

    assert [line["path"] for line in akin.json("undo")] == list(map(str, tidied))
    assert all(file.exists() for file in tidied)


@pytest.mark.parametrize("export", sorted(RELEASED.glob("*.jsonl.xz")), ids=lambda file: file.name)
def test_an_export_still_imports(akin, export):
    lines = lzma.decompress(export.read_bytes())
    records = [json.loads(line) for line in lines.splitlines()]

    akin.run("import", "-", input=lines)

    again = map(json.loads, akin.run("export").stdout.splitlines())
    stored = {record["path"]: record for record in again}
    assert len(stored) == len(records)
    for record in records:
        for part in {"data", "info", "meaning"} & record.keys():
            assert stored[record["path"]][part] == record[part]
