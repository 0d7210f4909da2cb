"""What a release stored opens in every later one.

Each archive in released/ is the home of one release's akin, with the pictures that it was made of.
Beside it is what that akin exported.
Never change one. For a new version of any format, run this file to add another.
"""

import json
import lzma
import resource
import shutil
import sys
import tarfile
from pathlib import Path

import pytest
from drawing import draw
from instance import Instance

RELEASED = Path(__file__).with_name("released")


def summary(matches):
    return [[Path(match["path"]).name, match["relation"]] for match in matches]


@pytest.fixture(params=sorted(RELEASED.glob("*.tar.xz")), ids=lambda archive: archive.name)
def expected(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path)
    return json.loads((tmp_path / "expected.json").read_text())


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


@pytest.mark.parametrize("export", sorted(RELEASED.glob("*.jsonl.xz")), ids=lambda file: file.name)
def test_an_export_still_imports(akin, export):
    lines = lzma.decompress(export.read_bytes())
    records = [json.loads(line) for line in lines.splitlines()]

    akin.run("import", "-", input=lines)

    again = map(json.loads, akin.run("export").stdout.splitlines())
    assert {r["path"]: r["data"] for r in again} == {r["path"]: r["data"] for r in records}


def freeze(name):
    top = Path("/tmp") / f"akin-{name}"
    akin = Instance(top / "home")
    files = [draw(top / "pictures" / str(n % 2) / f"{n}.jpg", n, (64, 48)) for n in range(26)]
    akin.watch(top / "pictures")
    akin.run("train", top / "pictures", "--method", "itq")

    # So that the journal has a death and a move, and the index an unreadable file.
    files.pop().unlink()
    (top / "pictures" / "0").rename(top / "pictures" / "moved")
    (top / "pictures" / "empty.jpg").touch()
    akin.run("wait")
    records = akin.json("signature", *sorted(top.glob("pictures/1/*"))[:6])
    for record in records:
        record["path"] = "/elsewhere/" + Path(record["path"]).name
    akin.run("import", "-", input="\n".join(map(json.dumps, records)).encode())

    imported = records[0]["path"]
    facts = {
        "watched": str(top / "pictures"),
        "rows": akin.ask("check")[-1]["result"]["rows"],
        "imported": imported,
        "matches": summary(akin.matches(imported, "--in", "/elsewhere")),
    }
    (RELEASED / f"{name}.jsonl.xz").write_bytes(lzma.compress(akin.run("export").stdout))
    akin.close()
    (top / "expected.json").write_text(json.dumps(facts))
    (top / "home" / "lock").unlink()
    with tarfile.open(RELEASED / f"{name}.tar.xz", "x:xz") as archive:
        for part in ("home", "pictures", "expected.json"):
            archive.add(top / part, part)
    shutil.rmtree(top)


if __name__ == "__main__":
    freeze(sys.argv[1])
