"""What a client does when the daemon hangs up, stops or is of an older build."""

import json
import os
import shutil
import socket
import subprocess
import threading

import pytest
from instance import BIN, PATIENCE, is_running


def refusal(code):
    return {"error": {"code": code, "reason": f"refused as {code}"}}


@pytest.fixture
def stand_in(akin):
    """Plays a daemon, which gives each connection one list of lines and is then gone."""
    requests = []
    threads = []

    def serve(listener, conversations):
        for replies in conversations:
            with listener.accept()[0] as connection, connection.makefile("rb") as lines:
                requests.append(json.loads(lines.readline())["op"])
                if replies is conversations[-1]:
                    listener.close()
                connection.sendall(b"".join(json.dumps(r).encode() + b"\n" for r in replies))

    def start(*conversations):
        akin.home.mkdir(mode=0o700)
        listener = socket.create_server(str(akin.home / "socket"), family=socket.AF_UNIX)
        listener.settimeout(PATIENCE)
        threads.append(threading.Thread(target=serve, args=(listener, conversations)))
        threads[-1].start()
        return requests

    yield start
    for thread in threads:
        thread.join()


def test_stop_starts_no_daemon(akin):
    akin.run("stop")
    assert not akin.home.exists()


def test_a_connection_that_is_dropped_is_made_again_once(akin, stand_in):
    requests = stand_in([], [])
    assert "went away" in akin.error("wait")
    assert requests == ["wait", "wait"]


def test_a_request_that_has_given_items_is_not_repeated(akin, stand_in):
    stand_in([{"item": {"path": "/a.jpg"}}, refusal("stopping")])
    done = akin.run("export", codes=(2,))
    assert len(done.stdout.splitlines()) == 1
    assert done.stderr == b"akin: refused as stopping\n"


@pytest.mark.parametrize("code", ["unsupported-version", "unknown-request"])
def test_an_older_daemon_is_stopped_and_replaced(akin, stand_in, code):
    requests = stand_in([refusal(code)], [{"result": {}}])
    assert akin.status()["pid"] != os.getpid()
    assert requests == ["status", "stop"]


def test_a_daemon_of_an_older_build_elsewhere_gives_way_and_a_newer_one_stays(akin, tmp_path):
    for name in "akin", "akind":
        shutil.copy(BIN / name, tmp_path)
    os.utime(tmp_path / "akind", (1e9, 1e9))

    def old_status():
        command = [tmp_path / "akin", "status", "--json"]
        return json.loads(subprocess.check_output(command, env=akin.env, timeout=PATIENCE))

    old = old_status()["pid"]
    new = akin.status()["pid"]
    assert new != old and not is_running(old)
    assert old_status()["pid"] == new
