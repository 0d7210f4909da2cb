"""One akin with a home of its own, driven through its command line and its socket."""

import json
import os
import signal
import socket
import subprocess
import time
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("AKIN_BIN", TOP / "build" / "bin")).resolve()
PATIENCE = 120


def until(condition):
    """Waits for a condition to hold, and returns its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return value


def is_running(pid):
    """A process whose first thread is a zombie may still have others that hold its files."""
    try:
        state = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
        return state != "Z" or len(os.listdir(f"/proc/{pid}/task")) > 1
    except (FileNotFoundError, ProcessLookupError):
        return False


class Instance:
    def __init__(self, home):
        self.home = home
        self.env = {**os.environ, "AKIN_HOME": str(home)}

    def run(self, *args, codes=(0,), **options):
        """Runs `akin ARGS`, which must exit with one of `codes`. Output is bytes."""
        command = [BIN / "akin", *(a if isinstance(a, bytes) else str(a) for a in args)]
        done = subprocess.run(
            command, env=self.env, capture_output=True, timeout=PATIENCE, **options
        )
        assert done.returncode in codes, done.stderr.decode(errors="replace")
        return done

    def json(self, command, *args):
        """The objects that a command prints with --json."""
        done = self.run(command, "--json", *args, codes=(0, 1))
        return [json.loads(line) for line in done.stdout.splitlines()]

    def error(self, *args):
        """The message of a command that must fail."""
        return self.run(*args, codes=(2,)).stderr.decode(errors="replace")

    def watch(self, *folders):
        self.run("watch", "--wait", *folders)

    def matches(self, *args):
        return self.json("find", *args)[0]["matches"]

    def status(self, *args):
        return self.json("status", *args)[0]

    def connect(self):
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(PATIENCE)
        connection.connect(str(self.home / "socket"))
        return connection

    def ask(self, op, **fields):
        """Sends one request to the running daemon, and returns the lines of its answer."""
        with self.connect() as connection, connection.makefile("rb") as replies:
            connection.sendall(json.dumps({"v": 1, "op": op, **fields}).encode() + b"\n")
            lines = [json.loads(replies.readline())]
            while "result" not in lines[-1] and "error" not in lines[-1]:
                lines.append(json.loads(replies.readline()))
            return lines

    def kill(self):
        pid = self.status()["pid"]
        os.kill(pid, signal.SIGKILL)
        until(lambda: not is_running(pid))

    def close(self):
        self.run("stop", codes=(0, 1))
