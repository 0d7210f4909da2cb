"""The Python package's connection: starting the daemon, threads, forks and interruptions."""

import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import akin as package
import pytest
from drawing import draw_many
from instance import BIN, PATIENCE, TOP, is_running, until
from test_retries import refusal, stand_in  # noqa: F401


@pytest.fixture
def files(client, photos):
    drawn = draw_many(photos, 8)
    client.watch(photos, wait=True)
    return drawn


def sockets_of(pid):
    """How many the daemon has open."""
    files = Path(f"/proc/{pid}/fd").iterdir()
    return sum(file.is_socket() for file in files)


def wait_for_ever(client):
    return client.changes(client.changes().summary.cursor, timeout=10 * PATIENCE)


def test_it_shares_the_daemon_of_the_command_line(akin, tmp_path, monkeypatch):
    """In a home that is too deep for the address of a socket."""
    home, runtime = tmp_path / ("deep" * 30), tmp_path / "run"
    runtime.mkdir(mode=0o700)
    akin.env = {"HOME": str(home), "XDG_RUNTIME_DIR": str(runtime), "PATH": str(BIN)}
    monkeypatch.setattr(os, "environ", dict(akin.env))
    with package.Client() as client:
        assert client.status().pid == akin.status()["pid"]
        assert (home / ".local/share/akin/index").exists()


def test_stop_starts_no_daemon_and_a_later_call_does(akin, client):
    client.stop()
    assert not akin.home.exists()
    first = client.status().pid
    client.stop()
    assert not is_running(first)
    assert client.status().pid != first


def test_why_the_daemon_does_not_start_is_told(akin, client, tmp_path):
    with pytest.raises(package.NoDaemonError, match="only a client"):
        package.Client(home=akin.home, daemon=tmp_path / "nowhere").status()
    akin.home.mkdir()
    (akin.home / "config.toml").write_text("workers = many")
    with pytest.raises(package.NoDaemonError, match="config.toml"):
        client.status()
    (akin.home / "config.toml").unlink()


def test_it_outlives_a_killed_daemon_and_a_change_of_settings(akin, client, files):
    streams = [client.export() for _ in range(3)]
    for stream in streams:
        next(stream)
    assert [len(list(stream)) for stream in streams] == [7] * 3
    akin.kill()
    first = client.status().pid
    client.close()
    (akin.home / "config.toml").write_text("workers = 1")
    assert client.status().pid != first


def test_a_dropped_connection_is_made_again_once(client, stand_in):  # noqa: F811
    requests = stand_in([], [])
    with pytest.raises(package.NoDaemonError, match="went away"):
        client.wait()
    assert requests == ["wait", "wait"]


def test_a_request_that_has_given_items_is_not_repeated(client, stand_in):  # noqa: F811
    stand_in([{"item": {"path": "/a.jpg", "new": 1}}, refusal("stopping")])
    records = client.export()
    assert next(records).path.name == "a.jpg"
    with pytest.raises(package.StoppingError):
        next(records)


@pytest.mark.parametrize("code", ["unsupported-version", "unknown-request"])
def test_an_older_daemon_is_replaced(client, stand_in, code):  # noqa: F811
    requests = stand_in([refusal(code)], [{"result": {}}])
    assert client.status().pid != os.getpid()
    assert requests == ["status", "stop"]


def test_progress_reaches_the_callback_and_a_new_code_is_an_error(client, stand_in):  # noqa: F811
    step = {"stage": "indexing", "done": 3, "total": 9}
    stand_in([{"progress": step}, refusal("novel")])
    steps = []
    with pytest.raises(package.Error, match="refused as novel"):
        client.wait(progress=steps.append)
    assert [(s.stage, s.done, s.total) for s in steps] == [("indexing", 3, 9)]


def test_a_callback_may_use_the_client_or_cancel_its_request(akin, files):
    def give_up(_):
        raise LookupError(client.status().indexed)

    socket.setdefaulttimeout(0.01)
    try:
        client = package.Client(home=akin.home, progress=give_up)
        with pytest.raises(LookupError, match="8"):
            wait_for_ever(client)
    finally:
        socket.setdefaulttimeout(None)


def test_threads_get_their_own_answers(client, files):
    client.stop()
    with ThreadPoolExecutor(8) as threads:
        answers = threads.map(lambda file: client.find(file).examples[0], files * 20)
        assert list(answers) == files * 20


def test_a_stream_that_is_left_half_read_spoils_no_later_answer(client, files):
    for _ in client.find_each(files * 50):
        break
    assert client.find(files[3]).examples == [files[3]]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_may_be_handed_a_client(client, files, method):
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as processes:
        assert [answer.examples[0] for answer in processes.map(client.find, files)] == files


def test_a_child_that_is_forked_during_a_request_neither_spoils_nor_prolongs_it(akin, files):
    is_waiting = threading.Event()
    client = package.Client(home=akin.home, progress=lambda _: is_waiting.set())
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(wait_for_ever, client)
        assert is_waiting.wait(PATIENCE)
        client.status()

        def search():
            assert all(client.find(file).examples == [file] for file in files * 10)

        child = multiprocessing.get_context("fork").Process(target=search)
        child.start()
        search()
        child.join(PATIENCE)
        assert child.exitcode == 0 and not waiting.done()

        client.close()
        with pytest.raises(package.CancelledError):
            waiting.result()
    assert client.status().indexed == 8


INTERRUPTED = """
import akin, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
client = akin.Client(progress=lambda step: print(step.stage, flush=True))
try:
    client.changes(client.changes().summary.cursor, timeout=1000)
except KeyboardInterrupt as error:
    kept_as_a_notebook_does = error
print("pid", client.status().pid, flush=True)
client.close()
input()
"""


def test_ctrl_c_cancels_the_request_and_spares_the_client_and_the_daemon(akin):
    with subprocess.Popen(
        [sys.executable, "-c", INTERRUPTED],
        env=akin.env | {"PYTHONPATH": str(TOP / "client/python"), "PATH": str(BIN)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as script:
        assert script.stdout.readline() == "waiting\n"
        pid = int((akin.home / "lock").read_text())
        during = sockets_of(pid)
        os.killpg(script.pid, signal.SIGINT)
        assert next(line for line in script.stdout if line != "waiting\n") == f"pid {pid}\n"
        until(lambda: sockets_of(pid) < during)
        script.communicate("\n", PATIENCE)
    assert script.returncode == 0
