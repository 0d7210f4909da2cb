"""Taking single imported records back."""

import base64
import gzip
import io
import json
import subprocess

import pytest
from drawing import draw, draw_many
from instance import BIN, until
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


@pytest.mark.parametrize("last", ["import", "watch", "exclude"])
def test_what_is_excluded_below_a_watched_folder_is_not_held(akin, photos, uploads, last):
    names = ["private/a.jpg", "trip/private.jpg", "trip/.private/c.jpg", "trip/d.jpg"]
    records = [{**r, "path": str(photos / n)} for r, n in zip(uploads, names, strict=True)]
    akin.run("forget", "/")
    steps = {
        "exclude": lambda: (akin.home / "config.toml").write_text('exclude = ["private*"]'),
        "watch": lambda: akin.watch(photos),
        "import": lambda: akin.run("import", "-", input=lines_of(records)),
    }
    for step in sorted(steps, key=last.__eq__):
        steps[step]()

    assert held(akin) == [str(photos / "trip/d.jpg")]
    until(lambda: not any(b"private" in (akin.home / n).read_bytes() for n in ("index", "imports")))


def lines_of(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def test_an_import_says_what_a_watched_folder_hides(akin, photos, uploads):
    draw_many(photos, 1, 9)
    akin.watch(photos)
    records = [uploads[0], *({**r, "path": str(photos) + r["path"]} for r in uploads[1:])]
    said = akin.run("import", "-", input=lines_of(records)).stderr.decode()
    assert f"{photos} is watched" in said and "not the 3 signatures" in said


def test_an_import_names_a_format_that_it_does_not_read(akin, uploads):
    lines = lines_of(uploads)
    for data, cure in (gzip.compress(lines), b"zcat"), (lines.decode().encode("utf-16"), b"iconv"):
        assert cure in akin.run("import", "-", input=data, codes=(2,)).stderr


def test_a_file_is_forgotten_by_the_link_that_it_was_imported_by(akin, card, tmp_path):
    (tmp_path / "link").symlink_to(card)
    name = tmp_path / "link" / draw_many(card, 1)[0].name
    akin.run("import", "-", input=akin.run("signature", "--json", name).stdout)
    akin.run("forget", name)
    assert held(akin) == []


def test_an_imported_match_is_not_shown_as_another_file_at_its_path(akin, client, card, tmp_path):
    [path] = draw_many(card, 1)
    example = draw(tmp_path / "example.jpg", 0)
    akin.run("import", "-", input=akin.run("signature", "--json", path).stdout)
    [match] = client.find(example).matches
    assert not client.thumbnail(match).stored

    wrong = client.thumbnail(draw(path, 5)).jpeg
    assert client.thumbnail(match).stored
    akin.run("find", example, "--html", tmp_path / "sheet.html")
    page = (tmp_path / "sheet.html").read_bytes()
    assert page.count(b"data:image/jpeg") == 2 and base64.b64encode(wrong) not in page
