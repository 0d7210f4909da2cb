"""The feed of changes, as a reader that mirrors the index follows it."""

import json
import os
import random
import shutil
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest
from drawing import draw, draw_many
from test_meaning import tiny_pack, turn_on  # noqa: F401


class Mirror:
    def __init__(self, akin, **options):
        self.akin, self.options = akin, options
        self.cursor, self.rows, self.restarts = "", {}, 0

    def page(self, **options):
        *lines, last = self.akin.ask("changes", cursor=self.cursor, **self.options, **options)
        changes = [line["item"] for line in lines if "item" in line]
        assert last["result"]["count"] == len(changes)
        if last["result"]["start_over"]:
            assert changes == []
            self.rows, self.restarts = {}, self.restarts + 1
        for change in changes:
            if "record" in change:
                self.rows[change["id"]] = change
            else:
                self.rows.pop(change["id"], None)
        self.cursor = last["result"]["cursor"]
        return changes, last["result"]["more"]

    def follow(self):
        """Gives the changes that make it level."""
        self.akin.run("wait")
        taken, more = [], True
        while more:
            changes, more = self.page(count=7)
            taken += changes
        return taken

    def paths(self):
        return sorted(change["record"]["path"] for change in self.rows.values())

    def is_level(self):
        exported = map(json.loads, self.akin.run("export", codes=(0, 1)).stdout.splitlines())
        mirrored = (change["record"] for change in self.rows.values())
        return sorted(map(json.dumps, exported)) == sorted(map(json.dumps, mirrored))


@pytest.fixture
def mirror(akin, photos):
    """Of ten watched pictures."""
    draw_many(photos, 10)
    akin.watch(photos)
    reader = Mirror(akin)
    assert len(reader.follow()) == 10
    return reader


def record_of(akin, picture):
    return akin.json("signature", picture)[0]


def test_there_is_no_file_until_there_is_a_reader(akin, photos):
    draw_many(photos, 2)
    akin.watch(photos)
    akin.run("unwatch", photos)
    assert not (akin.home / "feed").exists()


def test_only_what_has_changed_is_sent(akin, photos, mirror):
    ids = {change["record"]["path"]: id for id, change in mirror.rows.items()}
    assert mirror.follow() == []

    draw(photos / "0001.jpg", 77)
    (photos / "0002.jpg").unlink()
    os.chmod(photos / "0003.jpg", 0o600)
    gone, edited = mirror.follow()
    assert gone == {"id": ids[f"{photos}/0002.jpg"], "origin": "watched"}
    assert edited["id"] == ids[f"{photos}/0001.jpg"]
    assert mirror.is_level()


def test_a_restart_or_a_rewrite_sends_nothing_again(akin, photos, mirror, card):
    akin.kill()
    assert mirror.follow() == []
    draw(card / "a.jpg", 20)
    akin.watch(card)
    akin.run("unwatch", card)
    akin.run("stop")
    assert mirror.follow() == []
    assert mirror.restarts == 0


@pytest.mark.parametrize("seed", range(2))
def test_readers_at_any_pace_end_up_level(akin, photos, card, seed):
    rng = random.Random(seed)
    pictures = draw_many(card, 6)
    records = [record_of(akin, picture) for picture in pictures]
    shelves = [photos / name for name in "abc"]
    for shelf in shelves:
        shelf.mkdir()
    akin.watch(photos)

    def some_file():
        return rng.choice(shelves) / f"{rng.randrange(4)}.jpg"

    def rename_shelf():
        shelves.append(shelves.pop(0).rename(photos / f"{rng.random()}"))

    def unwatch_for_a_while():
        akin.run("unwatch", photos)
        readers[0].page(count=2)
        akin.watch(photos)

    def import_one():
        akin.ask("import", records=[{**rng.choice(records), "path": f"/far/{rng.randrange(4)}"}])

    steps = {
        lambda: shutil.copy(rng.choice(pictures), some_file()): 8,
        lambda: some_file().unlink(missing_ok=True): 2,
        import_one: 3,
        lambda: akin.ask("forget", paths=[f"/far/{rng.randrange(4)}"]): 2,
        rename_shelf: 1,
        unwatch_for_a_while: 1,
        akin.kill: 1,
    }
    readers = [Mirror(akin) for _ in range(3)]
    for step in rng.choices(list(steps), list(steps.values()), k=50):
        step()
        akin.run("wait")
        for pace, reader in zip((1, 0.4, 0.1), readers, strict=True):
            if rng.random() < pace:
                reader.page(count=rng.randint(1, 3))

    for reader in readers:
        reader.follow()
        assert reader.is_level() and reader.rows and reader.restarts == 0


def test_the_pictures_of_a_folder_that_is_away_leave_and_come_back(akin, photos, mirror):
    akin.run("stop")
    away = photos.rename(photos.with_name("away"))
    mirror.follow()
    assert akin.status()["folders"][0]["state"] == "offline"
    assert mirror.rows == {}

    away.rename(photos)
    akin.run("stop")
    mirror.follow()
    assert len(mirror.rows) == 10 and mirror.is_level()


def test_unwatch_leaves_nothing_of_its_pictures_in_the_file(akin, photos, mirror):
    def hashes():
        """Those of each change in the first entry of the log, which has one timeline."""
        stored = (akin.home / "feed").read_bytes()
        assert len(stored) == 24 + struct.unpack_from("<Q", stored, 8)[0]
        return [n for row in struct.iter_unpack("<16xQQ8x", stored[24 + 40 + 16 :]) for n in row]

    assert len(set(hashes())) == 20
    akin.run("unwatch", photos)
    assert hashes() == [0] * 20
    assert len(mirror.follow()) == 10 and mirror.rows == {} and mirror.restarts == 0


def test_borrowed_folders_are_sent_only_on_request(akin, photos, card, mirror):
    everything = Mirror(akin, borrowed=True)
    akin.matches(draw(card / "a.jpg", 20), "--in", card)
    everything.follow()
    assert mirror.follow() == []
    assert [row["origin"] for row in everything.rows.values()] == 10 * ["watched"] + ["borrowed"]

    akin.watch(card)
    assert [change["record"]["path"] for change in mirror.follow()] == [f"{card}/a.jpg"]
    everything.follow()
    assert everything.rows == mirror.rows

    everything.options = {}
    everything.follow()
    assert everything.restarts == 1


def test_a_vector_that_comes_or_goes_later_is_a_change(akin, mirror, tiny_pack):  # noqa: F811
    ids = set(mirror.rows)
    turn_on(akin, tiny_pack)
    akin.run("wait", "--all")
    assert ["meaning" in change["record"] for change in mirror.follow()] == [True] * 10
    akin.run("meaning", "off")
    assert ["meaning" in change["record"] for change in mirror.follow()] == [False] * 10
    assert set(mirror.rows) == ids


@pytest.mark.parametrize("mishap", ["removed", "damaged", "restored"])
def test_a_reader_starts_over_when_the_history_is_not_its_own(akin, photos, mirror, mishap):
    feed = akin.home / "feed"
    backup = feed.read_bytes()
    (photos / "0000.jpg").unlink()
    mirror.follow()
    akin.run("stop")

    feed.unlink()
    if mishap != "removed":
        feed.write_bytes(backup if mishap == "restored" else backup[:100] + b"?" + backup[101:])
    draw_many(photos, 5, 20)
    Mirror(akin).follow()
    mirror.follow()
    assert mirror.restarts == 1 and mirror.is_level()


def test_a_write_that_was_cut_short_costs_no_reader_its_place(akin, photos, mirror):
    akin.run("stop")
    with open(akin.home / "feed", "ab") as feed:
        feed.write(bytes(5000))
    draw(photos / "new.jpg", 20)
    assert len(mirror.follow()) == 1
    akin.run("stop")
    assert mirror.follow() == [] and mirror.restarts == 0


def test_a_reader_can_wait_for_the_next_change(akin, photos, mirror):
    assert mirror.page(timeout=0.01) == ([], False)
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(mirror.page, timeout=100)
        draw(photos / "new.jpg", 20)
        [change], _ = waiting.result()
    assert change["record"]["path"] == f"{photos}/new.jpg"


def test_a_waiting_reader_is_told_when_the_daemon_stops(akin, mirror):
    request = {"v": 1, "op": "changes", "cursor": mirror.cursor, "timeout": 1e300}
    with akin.connect() as connection, connection.makefile("rb") as replies:
        connection.sendall(json.dumps(request).encode() + b"\n")
        assert json.loads(replies.readline())["progress"]["stage"] == "waiting"
        akin.run("stop")
        assert json.loads(replies.readlines()[-1])["error"]["code"] == "stopped"


def test_a_mangled_cursor_is_refused(akin, mirror):
    swapped = "10"[mirror.cursor[32] == "1"]
    for cursor in "x", mirror.cursor[:-2], mirror.cursor[:32] + swapped + mirror.cursor[33:]:
        assert akin.ask("changes", cursor=cursor)[-1]["error"]["code"] == "bad-request"
