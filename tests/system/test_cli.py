"""The command line: its arguments, its forms of output and its exit statuses."""

import json
import os
import pty
import re
import shutil
import socket
import subprocess

import pytest
from drawing import draw, draw_many, scene
from instance import BIN, PATIENCE


@pytest.fixture
def library(akin, photos):
    files = draw_many(photos, 5)
    akin.watch(photos)
    return files


def on_terminal(akin, *args):
    """What a command shows when both of its outputs are a terminal."""
    master, slave = pty.openpty()
    env = {**akin.env, "TERM": "xterm"}
    shown = b""
    with subprocess.Popen([BIN / "akin", *args], env=env, stdout=slave, stderr=slave):
        os.close(slave)
        with pytest.raises(OSError), open(master, "rb", buffering=0) as screen:
            while True:
                shown += screen.read(4096)
    return shown.decode()


def test_every_command_has_help_and_a_place_in_the_manual(akin):
    commands = re.findall(r"^  (\w+)  +[A-Z]", akin.run("--help").stdout.decode(), re.M)
    assert len(commands) >= 15
    manual = (BIN.parents[1] / "docs/commands.md").read_text()
    for command in commands:
        text = akin.run(command, "--help").stdout.decode()
        assert text.startswith(f"Usage: akin {command}")
        assert max(map(len, text.splitlines())) <= 80
        assert f"akin {command}" in manual
        assert all(option in manual for option in re.findall(r"--\w+", text))
    assert not akin.home.exists()


@pytest.mark.parametrize(
    "args, words",
    [
        ([], "Usage: akin COMMAND"),
        (["fnid"], "no command 'fnid'"),
        (["find"], "needs an EXAMPLE or --words TEXT; see 'akin find --help'"),
        (["find", "a", "--jsno"], "--jsno"),
        (["find", "a", "--in"], "--in needs its DIR"),
        (["find", "a", "-n"], "--count needs its COUNT"),
        (["find", "a", "--json=yes"], "--json takes no value"),
        (["find", "-a.jpg"], "no option -a (put -- before"),
        (["find", "smb://nas/a.jpg"], "names no file on this machine"),
        (["find", "a", "--html", "/absent/a.html"], "cannot write /absent/a.html"),
        (["dupes", "--html", "/"], "cannot write /: Is a directory"),
        ([__file__], "put one first, such as find"),
        (["train", __file__], "put --labels before a table"),
        (["find", "a", "--html", "--json"], "--html needs its FILE before --json"),
        (["find", "https://example.org/a.jpg"], "is a web address"),
        (["find", "a", "--in", ""], "empty name"),
        (["find", "a", "-n", "0"], "from 1 to 100000"),
        (["find", "a", "-n", "2x"], "from 1 to 100000"),
        (["find", "a", "--json", "-0"], "--json cannot be used with --null"),
        (["dupes", "a", "--against", "b", "--against", "c"], "--against may be given only once"),
        (["compare", "a"], "B is required"),
        (["compare", "a", "b", "c"], "c is one argument too many"),
        (["train"], "needs DIR, --labels CSV or --reset"),
        (["train", "d", "--reset"], "DIR cannot be used with --reset"),
        (["train", "d", "--method", "pca"], "itq, lsh, not pca"),
        (["eval", "--labels", "absent.csv"], "cannot read absent.csv: No such file"),
    ],
)
def test_a_mistake_is_explained_without_starting_a_daemon(akin, args, words):
    assert words in akin.error(*args)
    assert not akin.home.exists()


def test_an_example_may_be_a_relative_path_a_uri_or_a_stream(akin, photos, library, tmp_path):
    example = draw(tmp_path / "an example.png", 3)
    expected = akin.matches(example)
    assert expected[0]["path"] == str(library[3])

    def matches(*args, **options):
        return json.loads(akin.run("find", "--json", *args, **options).stdout)["matches"]

    assert matches(example.name, "--in", photos.name, cwd=tmp_path) == expected
    assert matches("--in", photos.as_uri(), example.as_uri()) == expected
    assert matches("-", input=example.read_bytes()) == expected
    assert matches("/dev/stdin", input=example.read_bytes()) == expected
    with open(example, "rb") as file:
        assert matches(f"/dev/fd/{file.fileno()}", pass_fds=[file.fileno()]) == expected

    os.mkfifo(tmp_path / "pipe")
    with subprocess.Popen(["cp", example, tmp_path / "pipe"]):
        assert matches(tmp_path / "pipe") == expected
    assert b"standard input is empty" in akin.run("find", "-", input=b"", codes=(2,)).stderr


def test_names_that_look_like_syntax_are_names(akin, photos, library):
    names = ["[a,b]", "{}", "++", "%%", "-n", "find"]
    for name in names:
        shutil.copy(library[0], photos / name)
    done = akin.run("find", "--each", "--json", "--", *names, cwd=photos)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer["examples"] for answer in answers] == [[str(photos / name)] for name in names]


def test_each_example_gets_its_own_answer_even_an_error(akin, photos, library):
    examples = [library[0], photos / "absent.jpg", library[1]]
    done = akin.run("find", "--each", "--json", "-n", "2", *examples, codes=(2,))
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer["examples"] for answer in answers] == [[str(path)] for path in examples]
    assert [len(answer["matches"]) for answer in answers] == [2, 0, 2]
    assert answers[1]["error"]["code"] == "not-found"
    assert b"absent.jpg" in done.stderr

    lines = akin.run("find", "--each", "--paths", "-n", "2", *examples, codes=(2,)).stdout
    assert [bool(line) for line in lines.splitlines()] == [1, 1, 0, 0, 1, 1, 0]


def test_paths_come_exactly_and_in_rank_order(akin, photos, library):
    odd = os.fsencode(photos) + b"/\xff\n'.jpg"
    shutil.copy(library[0], odd)
    akin.run("wait")
    ranked = [os.fsencode(match["path"]) for match in akin.matches(library[0])]
    assert akin.run("find", "-0", library[0]).stdout.split(b"\0") == [odd, *ranked[1:], b""]
    assert akin.run("find", "--paths", "-n1", odd).stdout == os.fsencode(library[0]) + b"\n"


def test_finding_nothing_is_status_1_and_a_full_disk_is_status_2(akin, photos, tmp_path):
    only = draw(photos / "only.jpg", 1)
    akin.watch(photos)
    assert akin.run("find", only, codes=(1,)).stdout == b""
    assert akin.run("dupes", codes=(1,)).stdout == b""

    with open("/dev/full", "wb") as full:
        for args in ["export"], ["status"], ["signature", only]:
            command = [BIN / "akin", *args]
            done = subprocess.run(
                command, env=akin.env, stdout=full, stderr=subprocess.PIPE, timeout=PATIENCE
            )
            assert (done.returncode, b"No space left" in done.stderr) == (2, True)


def test_a_terminal_gets_aligned_links_and_no_control_characters_from_names(akin, photos, library):
    odd = photos / "a\x1b[2J\nb.png"
    scene(0, (1280, 960)).save(odd)
    akin.run("wait")

    shown = on_terminal(akin, "find", library[0])
    link = odd.as_uri().replace("//", f"//{socket.gethostname()}")
    assert f"\x1b]8;;{link}\x1b\\{photos}/a\\x1b[2J\\nb.png\x1b]8;;\x1b\\" in shown
    lines = re.sub(r"\x1b]8;;.*?\x1b\\", "", shown).splitlines()
    assert len(lines) == 5 and len({line.index("/") for line in lines}) == 1
    assert b"\x1b" not in akin.run("find", library[0]).stdout


def test_progress_shows_on_a_terminal_only_and_a_borrowed_folder_is_named(akin, tmp_path):
    example = draw(tmp_path / "example.jpg", 1)
    for name in "it's one", "two":
        (tmp_path / name).mkdir()
        picture = draw(tmp_path / name / "0.png", 1, (640, 480)).read_bytes()
        for number in range(1, 150):
            (tmp_path / name / f"{number}.png").write_bytes(picture + name.encode() * number)

    shown = on_terminal(akin, "find", example, "--in", tmp_path / "it's one")
    assert re.search(r"indexing \[#*-*\] +\d+% ", shown)
    assert f"akin watch '{tmp_path}/it'\\''s one'" in shown
    notices = akin.run("find", example, "--in", tmp_path / "two").stderr.decode()
    assert notices.endswith(f"akin watch {tmp_path}/two\n") and notices.count("\n") == 1


def test_plain_reports_give_what_their_json_does(akin, photos, library):
    (photos / "broken.jpg").write_bytes(b"\xff\xd8\xff\xe0" + bytes(100))
    akin.run("wait")

    status = akin.run("status", "--skipped").stdout.decode()
    assert re.search(rf"indexed +5 pictures.*watched +5 +{photos}\n.*broken.jpg \w", status, re.S)

    [record] = akin.json("signature", library[0])
    signature = akin.run("signature", library[0]).stdout.decode()
    assert all(word in signature for word in [record["hash"], *record["properties"]])

    [comparison] = akin.json("compare", *library[:2])
    text = akin.run("compare", *library[:2]).stdout.decode()
    assert "B is not a copy of A" in text
    assert all(f"only B: {name}\n" in text for f in comparison["families"] for name in f["only_b"])


def test_options_may_follow_the_examples_and_the_last_value_counts(akin, library):
    akin.env["POSIXLY_CORRECT"] = "1"
    assert len(akin.matches(library[0], "-n", "1", "--count=3")) == 3


def test_finding_nothing_is_explained_by_a_folder_that_is_offline(akin, photos, library, tmp_path):
    assert b"offline" not in akin.run("dupes", codes=(1,)).stderr + akin.run("status").stdout
    moved = photos.rename(tmp_path / "moved")
    akin.run("wait")

    for command in (["find", moved / library[0].name], ["dupes", "--json"]):
        assert f"{photos} is offline" in akin.run(*command, codes=(1,)).stderr.decode()
    assert b"unwatch the old one" in akin.run("status").stdout


def test_an_answer_with_matches_names_an_offline_folder_too(akin, photos, library, tmp_path):
    drive = draw(photos.with_name("drive") / "a.jpg", 1).parent
    akin.watch(drive)
    drive.rename(tmp_path / "away")
    akin.run("wait")

    assert akin.json("find", library[0])[0]["offline"] == [str(drive)]
    assert f"{drive} is offline" in akin.run("find", library[0]).stderr.decode()
    assert f"{drive} is offline" in akin.run("find", library[0], "--html", "-").stdout.decode()
    assert akin.run("find", library[0], "--in", photos).stderr == b""


def test_status_accounts_for_borrowed_folders(akin, photos):
    akin.matches(draw_many(photos, 2)[0], "--in", photos)
    assert b"0 pictures, not counting borrowed folders" in akin.run("status").stdout
