"""A long command whose daemon is stopped ends; one whose daemon is replaced goes on."""

import io
import os
import signal
import subprocess

import pytest
from instance import BIN, PATIENCE, is_running, until
from PIL import Image
from test_retries import stand_in  # noqa: F401


@pytest.fixture
def start(akin, photos):
    """Starts a command on far more pictures than a test lets it read, and waits until it works."""
    picture = io.BytesIO()
    Image.new("L", (5000, 5000)).save(picture, "PNG")
    for number in range(500):
        (photos / f"{number}.png").write_bytes(picture.getvalue() + b"%d" % number)
    akin.home.mkdir(mode=0o700)
    (akin.home / "config.toml").write_text("workers = 1\n")
    clients = []

    def command(*args):
        pid = akin.status()["pid"]
        words = [BIN / "akin", *args]
        clients.append(subprocess.Popen(words, env=akin.env, cwd=photos, stderr=subprocess.PIPE))
        until(lambda: akin.status()["decoded"] > 2)
        return pid, clients[-1]

    yield command
    for client in clients:
        client.kill()
        client.wait()


@pytest.mark.parametrize("command", ["dupes .", "watch --wait .", "find --each 0.png 1.png --in ."])
@pytest.mark.parametrize("ending", ["stop", "SIGTERM"])
def test_a_command_ends_with_its_daemon_and_says_why(akin, start, command, ending):
    pid, client = start(*command.split())

    akin.run("stop") if ending == "stop" else os.kill(pid, signal.SIGTERM)

    assert client.communicate(timeout=PATIENCE)[1] == (
        b"akin: the daemon was stopped before it had answered\n"
    )
    assert client.returncode == 2
    until(lambda: not is_running(pid))
    assert not (akin.home / "socket").exists()


@pytest.mark.parametrize("cause", ["settings", "upgrade"])
def test_a_command_outlasts_a_daemon_that_is_replaced(akin, photos, start, cause):
    pid, client = start("watch", "--wait", ".")

    if cause == "settings":
        (akin.home / "config.toml").write_text("workers = 2\n")
        akin.status()
    else:
        akin.ask("stop", replace=True)
    until(lambda: not is_running(pid))
    for picture in photos.iterdir():
        picture.unlink()

    assert b"stop" not in client.communicate(timeout=PATIENCE)[1]
    assert client.returncode == 0


def test_a_daemon_that_vanishes_at_work_is_not_started_again(akin, stand_in):  # noqa: F811
    stand_in([{"progress": {"stage": "comparing", "done": 1, "total": 9}}])
    assert "went away" in akin.error("dupes")
    assert not (akin.home / "lock").exists()
