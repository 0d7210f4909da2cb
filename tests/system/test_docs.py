"""The commands that the docs and --help show, run by a shell as they are written."""

import gzip
import json
import os
import re
import shutil
import subprocess

import network
import numpy as np
import pytest
from drawing import draw, draw_many
from instance import BIN, PATIENCE, TOP, Instance

PAGES = ["README.md", "docs/commands.md", "docs/protocol.md", "docs/training.md"]

# The tests of the window, meaning and integrate run those; the research sets are not part of akin.
ELSEWHERE = re.compile(
    r"tools/|akin-model|akin meaning on(?! --dry-run)|--window|akin integrate|corel5k"
)

# Folders that a test cannot have at the top of the file system.
ABSOLUTE = re.compile(r"(?<=[ \"])/(?=(media|mnt|nfs|p)/)")

# Each host is this machine, with an akin of its own.
SSH = """#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
export AKIN_HOME="$HOME/hosts/$1" SHELL=/bin/sh
shift
[ "$1" != -- ] || shift
exec sh -c "$*"
"""


def commands_in(page):
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", (TOP / page).read_text(), re.S | re.M):
        if kind == "sh":
            yield from block.splitlines()
        elif kind == "console":
            yield from re.findall(r"^\$ (.*)", block, re.M)


def examples_in_help(akin):
    names = re.findall(r"^  (\w+)  +[A-Z]", akin.run("--help").stdout.decode(), re.M)
    for name in names:
        yield from re.findall(
            r"^  (.*)", akin.run(name, "-h").stdout.decode().partition("Examples:")[2], re.M
        )


@pytest.fixture
def user(tmp_path):
    """Someone who has every file that the docs name, and watches their pictures."""
    home = tmp_path.resolve()
    akin = Instance(home / ".local/share/akin")
    akin.env = {"HOME": str(home), "PATH": f"{home}/bin:{BIN}:{os.defpath}"}
    (home / "bin").mkdir()
    (home / "bin/ssh").write_text(SSH)
    (home / "bin/ssh").chmod(0o755)

    birds = [
        *draw_many(home / "Pictures/birds/heron", 15),
        *draw_many(home / "Pictures/birds/gull", 15, 15),
    ]
    (home / "birds").symlink_to("Pictures/birds")
    rows = [f"{path.relative_to(home)},{path.parent.name}\n" for path in birds]
    (home / "keywords.csv").write_text("".join(["path,labels\n", *rows]))
    for name in "some.jpg photo.jpg picos.jpg beach1.jpg beach2.jpg pool.jpg logo.png".split():
        draw(home / name, 1)
    for (
        name
    ) in "Pictures/a.jpg new/b.jpg scans/a.tif p/a.jpg media/card/a.jpg mnt/archive/a.jpg".split():
        draw(home / name, 1)
    shutil.copy(home / "Pictures/a.jpg", home / "Pictures/a (1).jpg")
    draw_many(home / "nfs/photos", 5, 50)

    akin.watch(home / "Pictures")
    (home / "archive.jsonl.gz").write_bytes(gzip.compress(akin.run("export").stdout))
    yield akin
    for instance in akin, *map(Instance, home.glob("hosts/*")):
        instance.close()


def test_every_command_that_is_shown_runs(user):
    home = user.env["HOME"]
    assert shutil.which("ssh", path=user.env["PATH"]) == f"{home}/bin/ssh"
    shown = [command for page in PAGES for command in commands_in(page)]
    commands = [c for c in [*shown, *examples_in_help(user)] if not ELSEWHERE.search(c)]
    commands = [command for command in commands if "--words" not in command]
    assert len(commands) > 20

    for command in commands:
        shell = ["bash", "-o", "pipefail", "-c", ABSOLUTE.sub(f"{home}/", command)]
        done = subprocess.run(shell, env=user.env, cwd=home, capture_output=True, timeout=PATIENCE)
        assert done.returncode == 0 and b'"error"' not in done.stdout, (command, done)

    assert user.run("export").stdout.count(b"/nfs/photos/") == 4
    assert Instance(user.home.parents[2] / "hosts/server").status()["indexed"] > 30


def test_the_guide_can_be_followed(user):
    home = user.env["HOME"]
    shutil.copy(f"{home}/some.jpg", f"{home}/mountain.jpg")
    commands = [c for c in commands_in("docs/guide.md") if not re.search("meaning on|--words", c)]
    assert len(commands) > 8

    for command in commands:
        shell = ["bash", "-c", ABSOLUTE.sub(f"{home}/", command)]
        done = subprocess.run(shell, env=user.env, cwd=home, capture_output=True, timeout=PATIENCE)
        # These pictures hold no burst.
        assert done.returncode == (1 if "series" in command else 0), (command, done)


def test_every_search_by_words_that_is_shown_runs(user, tmp_path):
    for name in "rex.jpg", "night.jpg", "Pictures/Travel/a.jpg":
        draw(tmp_path / name, 2)
    network.write_tiny_pack(user.home / "meaning.pack", tmp_path / "model")
    user.ask("meaning", on=True)
    user.run("wait", "--all")
    shown = [
        command
        for page in [*PAGES, "docs/meaning.md", "docs/guide.md"]
        for command in commands_in(page)
    ]
    commands = [c for c in [*shown, *examples_in_help(user)] if "--words" in c]
    commands = [command for command in commands if "--window" not in command]
    assert len(commands) > 3

    for command in commands:
        # A random network's vectors of words fit no picture.
        shell = ["bash", "-c", command.replace("--words", "--min-score 0 --words")]
        done = subprocess.run(
            shell, env=user.env, cwd=tmp_path, capture_output=True, timeout=PATIENCE
        )
        assert done.returncode == 0 and done.stdout, (command, done)


def test_the_line_for_numpy_gives_a_row_of_bytes_for_each_picture(akin, photos):
    records = akin.json("signature", *draw_many(photos, 3))
    names = {"np": np, "records": records}
    exec(re.search(r"\| NumPy \| `(.*)`", (TOP / "docs/commands.md").read_text())[1], names)
    assert names["codes"].shape == (3, 32)


def test_the_protocol_names_every_field_that_the_daemon_sends(akin, photos):
    first, second = map(str, draw_many(photos, 2))
    shutil.copy(first, photos / "twin.jpg")
    os.link(second, photos / "link.jpg")
    akin.watch(photos)
    replies = [
        *akin.ask("find", examples=[first]),
        *akin.ask("dupes"),
        *akin.ask("compare", a=first, b=second),
        *akin.ask("signature", example=first),
        *akin.ask("thumbnail", example=first),
        *akin.ask("describe", files=[first]),
        *akin.ask("status"),
        *akin.ask("check"),
        *akin.ask("find-each", query={"count": 1, "cursor": ""}, examples=[first]),
        *akin.ask("vectors"),
        *akin.ask("changes"),
    ]
    results = json.dumps([reply.get("result") or reply.get("item") for reply in replies])
    named = set(re.findall(r"`(\w+)`", (TOP / "docs/protocol.md").read_text()))
    assert set(re.findall(r'"(\w+)": ', results)) <= named


def test_every_table_has_rows():
    bare = re.compile(r"^\|[-:|]+\|$(?!\n\|)", re.MULTILINE)
    pages = [TOP / "README.md", *TOP.glob("docs/*.md")]
    assert [page.name for page in pages if bare.search(page.read_text())] == []
