"""Damaged, outdated and newer indexes, and decoders that end badly."""

import contextlib
import os
import shutil
import signal
import struct
import time
import zlib
from pathlib import Path

import pytest
from contents import children, indexed, xxh3
from drawing import draw, draw_many
from instance import until

SLOT = 16384


def edit_header(index, edit):
    """Changes both slots, and mends their checksums as docs/index-format.md describes them."""
    data = bytearray(index.read_bytes())
    for start in (0, SLOT):
        slot = data[start : start + struct.unpack_from("<I", data, start + 20)[0]]
        edit(slot)
        struct.pack_into("<Q", slot, 0, xxh3(slot[8:]))
        data[start : start + len(slot)] = slot
    index.write_bytes(data)


def overwrite(index, offset, count):
    with open(index, "r+b") as file:
        file.seek(offset)
        file.write(b"\xa5" * count)


DAMAGE = {
    "cut short": lambda index: os.truncate(index, index.stat().st_size // 2),
    "emptied": lambda index: os.truncate(index, 0),
    "header": lambda index: overwrite(index, 0, 2 * SLOT),
    "every row": lambda index: overwrite(index, 2 * SLOT, index.stat().st_size - 2 * SLOT),
    "one name": lambda index: overwrite(index, index.read_bytes().index(b"0007.jpg"), 1),
}


@pytest.mark.parametrize("running", [False, True])
@pytest.mark.parametrize("damage", DAMAGE)
def test_check_finds_damage_and_the_index_is_repaired(akin, photos, damage, running):
    example = draw_many(photos, 20)[0]
    akin.watch(photos)
    akin.run("check")
    before = akin.matches(example)
    pid = akin.status()["pid"]
    if not running:
        akin.run("stop")

    DAMAGE[damage](akin.home / "index")

    akin.run("check", codes=(1, 2))
    akin.run("wait")
    assert akin.matches(example) == before
    assert "was damaged" in akin.status()["problems"][0]
    assert (akin.status()["pid"] == pid) == running
    assert (akin.home / "index.damaged").exists() == (damage != "one name")
    akin.run("check")


@pytest.mark.parametrize("damage", ["cut short", "emptied", "every row", "one name"])
def test_a_query_that_meets_damage_gives_no_wrong_match(akin, photos, damage):
    example = draw_many(photos, 20)[0]
    akin.watch(photos)
    before = akin.matches(example)

    DAMAGE[damage](akin.home / "index")

    assert "being repaired" in akin.error("find", example)
    akin.run("wait")
    assert akin.matches(example) == before


@pytest.mark.parametrize("damage", DAMAGE)
def test_imported_rows_survive_any_damage_to_the_index(akin, photos, damage):
    records = akin.run("signature", "--json", *draw_many(photos, 20)).stdout
    example = shutil.move(photos / "0000.jpg", photos.parent)
    shutil.rmtree(photos)
    akin.run("import", "-", input=records)
    before = akin.matches(example)
    akin.run("stop")

    DAMAGE[damage](akin.home / "index")

    akin.run("wait")
    assert akin.matches(example) == before


def test_one_failed_checksum_costs_one_file_and_on_a_dead_row_nothing(akin, photos):
    files = draw_many(photos, 20)
    akin.watch(photos)
    files.pop(3).unlink()
    akin.run("wait")
    index = akin.home / "index"

    def decoded_after_damage_to(name):
        akin.run("stop")
        overwrite(index, index.read_bytes().index(name), 1)
        assert indexed(akin) == set(files)
        return akin.status()["decoded"]

    assert decoded_after_damage_to(b"0003.jpg") == 0
    assert akin.status()["problems"] == []
    assert decoded_after_damage_to(b"0007.jpg") == 1


def test_an_index_of_a_newer_release_is_refused_and_left_untouched(akin, photos):
    draw(photos / "a.jpg", 1)
    akin.watch(photos)
    akin.run("stop")
    edit_header(akin.home / "index", lambda slot: struct.pack_into("<I", slot, 16, 3))
    newer = (akin.home / "index").read_bytes()

    assert "newer release" in akin.error("status")
    assert (akin.home / "index").read_bytes() == newer


@pytest.mark.parametrize("column, decoded", [(b"descriptor", 10), (b"embedding", 0)])
def test_columns_of_an_older_maker_are_refreshed(akin, photos, column, decoded):
    example = draw_many(photos, 10)[0]
    akin.watch(photos)
    before = akin.matches(example)
    akin.run("stop")

    def age(slot):
        struct.pack_into("<Q", slot, slot.index(column) + 16, 1234)

    edit_header(akin.home / "index", age)

    answer = akin.json("find", example)[0]
    assert answer["matches"] == before or answer["pending"] > 0
    akin.run("wait")
    assert akin.matches(example) == before
    assert (akin.status()["decoded"], akin.status()["problems"]) == (decoded, [])


def test_a_deleted_picture_is_erased_within_a_day(akin, photos):
    draw_many(photos, 10)
    secret = draw(photos / "a-secret-name.jpg", 50)
    akin.watch(photos)
    secret.unlink()
    akin.run("wait")
    akin.run("stop")
    assert b"a-secret-name" in (akin.home / "index").read_bytes()

    def backdate(slot):
        if struct.unpack_from("<q", slot, 32)[0]:
            struct.pack_into("<q", slot, 32, int(time.time()) - 23 * 3600 + 2)

    edit_header(akin.home / "index", backdate)
    akin.status()

    until(lambda: b"a-secret-name" not in (akin.home / "index").read_bytes())


def signal_reader_of(akin, file, number, times):
    """Signals the decoder while it is at work on the slow `file`, which is its folder's first."""
    akin.home.mkdir()
    (akin.home / "config.toml").write_text("workers = 1\n")
    pid = akin.status()["pid"]
    akin.run("watch", file.parent)
    hit = set()

    def strike():
        for decoder in set(children(pid)) - hit:
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                # A decoder lets nobody see its files, but only this one takes so long.
                ticks = Path(f"/proc/{decoder}/stat").read_text().split()[13:15]
                if sum(map(int, ticks)) >= os.sysconf("SC_CLK_TCK") // 7:
                    os.kill(decoder, number)
                    hit.add(decoder)
        return len(hit) == times

    until(strike)


@pytest.fixture(scope="module")
def slow(tmp_path_factory):
    """A picture that takes long enough to decode for its decoder to be caught at it."""
    path = tmp_path_factory.mktemp("slow") / "slow.png"
    side, repeats, packer = 22000, 220, zlib.compressobj(wbits=-15)
    paeth_rows = (b"\x04" + bytes(4 * side)) * (side // repeats)
    block = packer.compress(paeth_rows) + packer.flush(zlib.Z_FULL_FLUSH)
    checksum = 1
    for _ in range(repeats):
        checksum = zlib.adler32(paeth_rows, checksum)
    pixels = b"\x78\x9c" + repeats * block + packer.flush() + struct.pack(">I", checksum)
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0),
        b"IDAT" + pixels,
        b"IEND",
    ]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
    return path


def test_a_decoder_killed_from_outside_costs_nothing(akin, photos, slow):
    files = {*draw_many(photos, 20), Path(shutil.copy(slow, photos / "0.png"))}

    signal_reader_of(akin, photos / "0.png", signal.SIGKILL, 3)

    assert indexed(akin) == files
    assert akin.status()["skipped"] == 0


@pytest.mark.parametrize(
    "number, times, cause", [(signal.SIGILL, 2, "crashed"), (signal.SIGPROF, 1, "too-slow")]
)
def test_a_file_that_ends_its_decoder_costs_only_itself(akin, photos, slow, number, times, cause):
    """The signals stand in for a codec's fault, and for the limit on processor time."""
    files = set(draw_many(photos, 20))
    bad = Path(shutil.copy(slow, photos / "0.png"))

    signal_reader_of(akin, bad, number, times)

    assert indexed(akin) == files
    skipped = akin.status("--skipped")["skipped_files"]
    assert [(file["path"], file["cause"]) for file in skipped] == [(str(bad), cause)]
    akin.run("stop")
    akin.run("wait")
    assert (akin.status()["decoded"], akin.status()["skipped"]) == (0, 1)
