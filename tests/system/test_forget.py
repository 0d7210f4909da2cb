"""Taking single imported records back."""

import base64
import io
import subprocess

import pytest
from drawing import draw_many
from instance import BIN
from PIL import Image


@pytest.fixture
def uploads(akin, card):
    """The records of four files that are not on this machine."""
    names = ["/far/private-a.jpg", "/far/b.jpg", "/far/private-folder/c.jpg", "/farther/d.jpg"]
    signed = akin.json("signature", *draw_many(card, 4))
    records = [{**record, "path": name} for record, name in zip(signed, names, strict=True)]
    assert akin.ask("import", records=records)[-1] == {"result": {"count": 4}}
    return records


def held(akin):
    lines = akin.run("export", codes=(0, 1)).stdout.decode().splitlines()
    return sorted(line.split('"')[3] for line in lines)


def test_files_and_folders_are_forgotten_and_leave_no_trace(akin, uploads):
    akin.ask("changes")
    done = akin.run("forget", "/far/private-a.jpg", "/far/private-folder/", "/far/private-a.jpg")
    assert done.stdout == b"Forgot 2 signatures.\n"
    assert held(akin) == ["/far/b.jpg", "/farther/d.jpg"]
    assert not any(b"private" in p.read_bytes() for p in akin.home.iterdir() if p.is_file())

    akin.run("stop")
    (akin.home / "index").unlink()
    assert held(akin) == ["/far/b.jpg", "/farther/d.jpg"]


def test_one_wrong_path_forgets_nothing(akin, photos, uploads):
    [mine] = draw_many(photos, 1, 9)
    akin.watch(photos)
    for wrong in "/far/c.jpg", "/fa", mine, photos:
        assert f"nothing was imported as {wrong};" in akin.error("forget", "/far/b.jpg", wrong)
    assert len(held(akin)) == 5


def test_a_large_index_is_not_rewritten_and_forgets_for_good_all_the_same(akin, uploads):
    akin.run("stop")
    subprocess.run([BIN / "akin-bench", "fill", "--rows", "10001"], env=akin.env, check=True)
    akin.run("wait")
    index = (akin.home / "index").stat().st_ino
    before = akin.status()["indexed"]
    akin.run("forget", "/far")
    akin.ask("import", records=uploads[1:2])
    assert (akin.home / "index").stat().st_ino == index
    assert akin.status()["indexed"] == before - 2
    asked = akin.ask("thumbnail", example="/x", content=uploads[0]["content"])
    assert asked[-1]["error"]["code"] == "not-found"

    akin.run("stop")
    (akin.home / "index").unlink()
    assert [path for path in held(akin) if path.startswith("/far/")] == ["/far/b.jpg"]


def test_an_imported_record_has_its_thumbnail(akin, uploads):
    preview = akin.ask("thumbnail", example="/far/b.jpg")[-1]["result"]
    assert preview["stored"] and (preview["width"], preview["height"]) == (320, 240)
    assert Image.open(io.BytesIO(base64.b64decode(preview["jpeg"]))).width > 32
