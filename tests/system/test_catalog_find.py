"""akin-catalog's search, against that of an index which holds the same pictures."""

import base64
import datetime
import json
import os
import re
import shutil
import subprocess

import network
import numpy as np
from bursts import shoot
from cataloguing import sql_in_docs
from drawing import draw, draw_many, scene
from instance import BIN, PATIENCE, TOP
from PIL import Image, ImageDraw
from test_meaning import ANY_SCORE, turn_on


def essence(matches):
    return [(m["path"], m["relation"], m["score"], m["differences"]) for m in matches]


def places(matches):
    return [(match["host"], os.path.basename(match["path"])) for match in matches]


def test_it_answers_as_one_index_of_all_the_machines_would(laptop_and_nas, akin, tmp_path):
    laptop, nas = laptop_and_nas
    # More than any shortlist keeps.
    here, there = draw_many(laptop.photos, 150), draw_many(nas.photos, 350, 150)
    shutil.copy(here[0], nas.photos / "twin.jpg")
    os.link(here[0], laptop.photos / "link.jpg")
    scene(0).transpose(Image.FLIP_LEFT_RIGHT).resize((240, 180)).save(nas.photos / "mirrored.jpg")
    scene(0).crop((80, 50, 320, 240)).convert("L").rotate(90, expand=True).save(
        nas.photos / "c.jpg"
    )
    laptop.publish()
    nas.publish()
    akin.watch(laptop.photos, nas.photos)

    # The crop has another look, so that only its keypoints can bring it.
    look = "(SELECT look FROM akin.signatures JOIN akin.files USING (id) WHERE path LIKE '%/{}')"
    twin, crop = look.format("twin.jpg"), look.format("c.jpg")
    nearer = f"SELECT count(*) FROM akin.signatures WHERE (look <=> {twin}) < ({crop} <=> {twin})"
    assert laptop.database.number(nearer) > 200

    found = laptop.found(here[0])
    assert [match["relation"] for match in found[:4]] == ["identical", "copy", "copy", "similar"]
    assert set(places(found[:3])) == {("nas", n) for n in ("twin.jpg", "mirrored.jpg", "c.jpg")}
    for query in (
        [here[0]],
        [here[1], "-n", 200],
        [here[2], here[3], "--unlike", here[4]],
        [draw(tmp_path / "new.jpg", 999), "--min-score", 0.3],
        [here[5], "--in", nas.photos],
        [here[6], "--by", "color,texture,shape,hash"],
        [here[7], "--unlike", here[8], "--by", "color+hash,texture:40,shape,hash"],
    ):
        assert essence(laptop.found(*query)) == essence(akin.matches(*query)) != [], query

    assert {match["host"] for match in laptop.found(here[1], "--on", "laptop")} == {"laptop"}
    assert "no host nobody" in laptop.refusal("find", here[1], "--on", "nobody")
    piped = laptop.catalog("find", "-", "-n1", "--paths", input=there[0].read_bytes())
    assert piped.stdout == f"nas:{there[0]}\n".encode()


def test_the_filters_keep_what_they_keep_on_one_machine(laptop_and_nas, tmp_path):
    laptop, nas = laptop_and_nas
    nas.env["TZ"] = "AHEAD-9"
    cameras = ("NIKON CORPORATION", "NIKON D70"), ("NIKON CORPORATION", "NIKON D700")
    for seed in range(12):
        taken = seed % 3 and datetime.datetime(2018 + seed % 4, 1, 1)
        folder = nas.photos / ("a" if seed < 6 else "a%")
        folder.mkdir(exist_ok=True)
        path = shoot(
            folder / f"{seed}.jpg", scene(seed, (99 + seed, 120)), taken, cameras[seed % 2]
        )
        # New Year 2020 by the clock of that machine, and still 2019 in Greenwich.
        os.utime(path, (0, 1577836800 - 3600))
    nas.publish()

    example = draw(tmp_path / "example.jpg", 99)
    for options in (
        ["--after", 2020],
        ["--after", 2019, "--before", 2019],
        ["--camera", "nikon d70"],
        ["--min-side", 105, "--camera", "D700"],
        ["--in", nas.photos / "a"],
        ["--in", nas.photos / "a%", "--in", nas.photos],
    ):
        expected = essence(nas.matches(example, *options))
        assert essence(laptop.found(example, *options)) == expected != [], options
    assert laptop.found(example, "--camera", "'; DROP SCHEMA akin; --") == []


def test_any_name_comes_back_as_it_is_in_every_form(laptop_and_nas, tmp_path):
    laptop, nas = laptop_and_nas
    names = [b'it\'s "a"; --\\.jpg', b"<b>\n\x1b[2J.jpg", b"\xff/caf\xe9.jpg", b"\xfe/caf\xe9.jpg"]
    files = [draw(nas.photos / os.fsdecode(name), seed) for seed, name in enumerate(names)]
    nas.publish()
    example = draw(tmp_path / "example.jpg", 0)

    def listed(*options):
        return set(laptop.catalog("find", example, "-0", *options).stdout.split(b"\0")[:-1])

    assert listed() == {b"nas:" + bytes(file) for file in files}
    assert listed("--in", bytes(files[2].parent)) == {b"nas:" + bytes(files[2])}
    table = laptop.catalog("find", example).stdout
    assert table.count(b"\n") == table.count(b"  nas:/") == 4 and b"\x1b" not in table

    each = laptop.catalog("find", "--each", "--json", example, "absent.jpg", example, codes=(2,))
    assert [len(json.loads(line)["matches"]) for line in each.stdout.splitlines()] == [4, 0, 4]

    nas.close()
    shutil.rmtree(nas.photos)
    laptop.catalog("find", example, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert page.count("data:image/jpeg") == 5 and page.count("<span>nas:/") == 4
    assert "<b>" not in page


def test_a_page_is_called_a_copy_only_where_both_files_can_be_read(laptop_and_nas, tmp_path):
    laptop, nas = laptop_and_nas
    page = Image.new("RGB", (600, 800), "white")
    page.paste(scene(1, (300, 200)), (60, 60))
    for line in range(20):
        ImageDraw.Draw(page).text((60, 300 + 22 * line), f"Item {line**3} " * 6, "black")
    page.save(tmp_path / "page.png")
    page.save(nas.photos / "page.jpg", quality=90)
    draw_many(nas.photos, 2, 10)
    nas.publish()
    assert laptop.found(tmp_path / "page.png")[0]["relation"] == "copy"

    nas.close()
    (nas.photos / "page.jpg").rename(laptop.photos / "saved.jpg")
    first, *others = laptop.found(tmp_path / "page.png")
    assert (first["relation"], first["differences"]) == ("similar", ["may be a copy"])
    assert [match["differences"] for match in others] == [[], []]
    assert b"similar (may be a copy)" in laptop.catalog("find", tmp_path / "page.png").stdout
    laptop.watch(laptop.photos)
    assert laptop.found(tmp_path / "page.png")[0]["relation"] == "copy"


def test_training_changes_no_answer_and_another_release_is_named(laptop_and_nas, database):
    laptop, nas = laptop_and_nas
    for label in range(2):
        for seed in range(20):
            picture = scene(100 * label + seed, (96, 72))
            (nas.photos / str(label)).mkdir(exist_ok=True)
            (picture.convert("L") if label else picture).save(nas.photos / f"{label}/{seed}.jpg")
    example = draw(laptop.photos / "a.jpg", 7)
    draw(laptop.photos / "b.jpg", 8)
    laptop.publish()
    nas.publish()
    before = laptop.found(example, "--on", "nas")
    assert nas.json("train", nas.photos)[0]["adopted"]
    nas.publish()
    assert laptop.found(example, "--on", "nas") == nas.found(example, "--on", "nas") == before

    database.sql("UPDATE akin.hosts SET space = 'earlier' WHERE name = 'nas'")
    done = laptop.catalog("find", example, "--json")
    assert places(json.loads(done.stdout)["matches"]) == [("laptop", "b.jpg")]
    assert b"nas was not searched" in done.stderr
    assert b"stored 40 files" in nas.publish().stdout
    assert laptop.found(example, "--on", "nas") == before


def test_meaning_is_searched_where_it_is_known(laptop_and_nas, machine, akin, database, tmp_path):
    laptop, nas = laptop_and_nas
    pack = network.write_tiny_pack(tmp_path / "pack", tmp_path / "model")
    files = draw_many(nas.photos, 200)
    nas.publish()
    assert "akin meaning on" in laptop.refusal("find", "--words", "a dog")
    for instance in laptop, nas:
        turn_on(instance, pack)
    nas.run("wait", "--all")
    nas.publish()

    example = draw(tmp_path / "example.jpg", 999)
    for query in (
        ["--words", "it's a dog", *ANY_SCORE],
        [example],
        [example, "--by", "meaning"],
        [example, "--words", "snow", "--unlike", files[0]],
    ):
        assert essence(laptop.found(*query)) == essence(nas.matches(*query)) != [], query

    [vector] = [line["item"] for line in nas.ask("vectors", words=["a dog"]) if "item" in line]
    values = np.frombuffer(base64.b64decode(vector["values"]), "<f4").tolist()
    rows = database.sql(f"PREPARE q AS {sql_in_docs('<#>')} EXECUTE q('{values}')")
    nearest = nas.matches("--words", "a dog", *ANY_SCORE, "-n", 5)
    assert {match["path"] for match in nearest} <= {row[1] for row in rows}

    plain = machine("plain")
    draw(plain.photos / "copy.jpg", 999, (480, 360))
    draw(plain.photos / "other.jpg", 998)
    plain.publish()
    found = places(laptop.found(example, "-n", 202))
    assert found[0] == ("plain", "copy.jpg") and ("plain", "other.jpg") in found
    done = laptop.catalog("find", "--words", "a dog", *ANY_SCORE)
    assert b"2 files not searched" in done.stderr and b"plain:" not in done.stdout
    assert essence(plain.found(example, "--on", "nas")) == essence(
        nas.matches(example, "--by", "look")
    )

    nas.run("meaning", "off")
    nas.publish()
    left = "SELECT count(*) FROM akin.signatures WHERE meaning IS NOT NULL OR record_meaning <> ''"
    assert database.number(left) == 0


def test_what_the_docs_show_works(machine, database):
    laptop = machine("laptop")
    files = draw_many(laptop.photos, 30)
    draw(laptop.photos / "photo.jpg", 3, (480, 360))
    laptop.watch(laptop.photos)
    shown = re.findall(r"^\$ (akin-catalog .*)", (TOP / "docs/catalog.md").read_text(), re.M)
    assert len(shown) >= 4
    env = laptop.env | {"PATH": f"{BIN}:{os.defpath}"}
    subprocess.run(
        ["sh", "-ec", "\n".join(shown)], env=env, cwd=laptop.photos, check=True, timeout=PATIENCE
    )

    content = laptop.json("signature", files[3])[0]["content"]
    same = database.sql(f"PREPARE q AS {sql_in_docs('::uuid')} EXECUTE q('{content}')")
    assert same == [["laptop", str(files[3])]]
    row = database.number(f"SELECT id FROM akin.files WHERE content = '{content}'")
    alike = database.sql(f"PREPARE q AS {sql_in_docs('example')} EXECUTE q({row})")
    assert len(alike) == 20 and alike[0][1] == str(laptop.photos / "photo.jpg")
    differing = "WHERE look_code <> binary_quantize(look)"
    assert (
        database.sql(f"SELECT 1 FROM akin.files JOIN akin.signatures USING (id) {differing}") == []
    )

    page = (TOP / "docs/catalog.md").read_text()
    columns = database.sql("""SELECT column_name FROM information_schema.columns
        WHERE table_schema = 'akin' AND table_name IN ('hosts', 'files', 'signatures')""")
    assert [name for [name] in columns if f"`{name}`" not in page] == []
