"""Adds the home of the akin in AKIN_BIN to released/. Usage: freezing.py VERSION

The pictures are drawn, and the vectors of meaning are those of the tests' random network. Its pack
is left out for its size: the tests make it again.
"""

import json
import lzma
import os
import shutil
import sys
import tarfile
from pathlib import Path

import network
from drawing import draw
from instance import Instance

RELEASED = Path(__file__).with_name("released")

# Whole seconds, which an archive keeps exactly.
DATE = (1_700_000_000, 1_700_000_000)


def summary(matches):
    return [[Path(match["path"]).name, match["relation"]] for match in matches]


def draw_library(pictures):
    """Two classes. Of two spare copies, one has a sidecar that its original has too."""
    files = [draw(pictures / str(n % 2) / f"{n}.jpg", n, (64, 48)) for n in range(26)]
    shutil.copy(files[1], pictures / "1" / "1 copy.jpg")
    shutil.copy(files[3], pictures / "1" / "3 copy.jpg")
    for name in "3.jpg.xmp", "3 copy.jpg.xmp":
        (pictures / "1" / name).write_text("<caption/>")
    for path in pictures.rglob("*"):
        os.utime(path, DATE)
    return files


def fill_home(akin, top):
    """Gives what a later release must find there."""
    pictures = top / "pictures"
    files = draw_library(pictures)
    network.write_tiny_pack(akin.home / "meaning.pack", top / "network")
    akin.watch(pictures)
    akin.run("wait", "--all")
    akin.run("train", pictures, "--method", "itq")

    kept = ["pictures/1/1 copy.jpg", "pictures/1/1.jpg"]
    akin.run("keep", *(top / name for name in kept))
    moved = akin.json("tidy", "--yes", "--move-to", top / "aside")

    # So that the journal has a death and a move, and the index an unreadable file.
    files.pop().unlink()
    (pictures / "0").rename(pictures / "moved")
    (pictures / "empty.jpg").touch()
    akin.run("wait")
    records = akin.json("signature", *files[5:17:2])
    for record in records:
        record["path"] = "/elsewhere/" + Path(record["path"]).name
    akin.run("import", "-", input="\n".join(map(json.dumps, records)).encode())

    imported = records[0]["path"]
    return {
        "top": str(top),
        "watched": str(pictures),
        "rows": akin.ask("check")[-1]["result"]["rows"],
        "searchable": akin.status()["indexed"],
        "imported": imported,
        "matches": summary(akin.matches(imported, "--in", "/elsewhere")),
        "meaning": {record["path"]: record["meaning"] for record in records},
        "cursor": akin.ask("changes")[-1]["result"]["cursor"],
        "kept": kept,
        "tidied": [os.path.relpath(line["path"], top) for line in moved],
    }


def freeze(version):
    top = Path("/tmp") / f"akin-{version}"
    top.mkdir()
    akin = Instance(top / "home")
    try:
        (top / "expected.json").write_text(json.dumps(fill_home(akin, top)))
        export = akin.run("export").stdout
        akin.close()

        for name in "lock", "meaning.pack":
            (akin.home / name).unlink()
        with tarfile.open(RELEASED / f"{version}.tar.xz", "x:xz") as archive:
            for part in "home", "pictures", "aside", "expected.json":
                archive.add(top / part, part)
        (RELEASED / f"{version}.jsonl.xz").write_bytes(lzma.compress(export))
    finally:
        akin.close()
        shutil.rmtree(top)


if __name__ == "__main__":
    freeze(sys.argv[1])
