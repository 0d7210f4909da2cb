"""One socket to the daemon."""

import contextlib
import json
import os
import socket
import struct
import time
import weakref
from pathlib import Path

from .errors import DeniedError, NoDaemonError
from .wire import Json

# An address holds no more.
_LONGEST_ADDRESS = 107

_READ_BYTES = 64 << 10

# A process closes its files a moment before it is gone; this is only a bound on that moment.
_EXIT_SECONDS = 2

_PEER = struct.Struct("iII")

_decode = json.JSONDecoder().raw_decode


def _is_running_daemon(pid: int) -> bool:
    """Under socket activation the peer is systemd. conda's Python has no os.pidfd_open()."""
    try:
        status = Path(f"/proc/{pid}/status").read_bytes()
    except OSError:
        return False
    has_ended = b"\nState:\tZ" in status and b"\nThreads:\t1\n" in status
    return status.startswith(b"Name:\takind\n") and not has_ended


class Connection:
    def __init__(self, path: Path) -> None:
        """Raises FileNotFoundError or ConnectionRefusedError if nothing listens there."""
        self._socket = socket.socket(socket.AF_UNIX)
        self._lines = self._socket.makefile("rb", _READ_BYTES)
        _all.add(self)
        try:
            # Whatever socket.setdefaulttimeout() was told: indexing may take hours.
            self._socket.setblocking(True)
            self._connect(os.fsencode(path))
            peer = self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _PEER.size)
            self._pid, user, _ = _PEER.unpack(peer)
            if user != os.geteuid():
                raise DeniedError(f"{path} belongs to another user's process")
        except BaseException:
            self.close()
            raise

    def _connect(self, path: bytes) -> None:
        if len(path) <= _LONGEST_ADDRESS:
            self._socket.connect(path)
            return
        file = os.open(path, os.O_PATH)
        try:
            self._socket.connect(f"/proc/self/fd/{file}")
        finally:
            os.close(file)

    def send(self, line: bytes) -> None:
        """If the daemon has hung up, `receive` tells, after giving what it said last."""
        try:
            self._socket.sendall(line, socket.MSG_NOSIGNAL)
        except ConnectionError:
            pass

    def receive(self) -> Json | None:
        """None once the daemon has hung up."""
        try:
            line = self._lines.readline()
        except ConnectionError:
            return None
        except OSError as error:
            if self._socket.fileno() < 0:
                raise NoDaemonError("this request belongs to the process that forked") from error
            raise
        reply: Json | None = _decode(line.decode())[0] if line.endswith(b"\n") else None
        return reply

    def await_exit(self) -> None:
        """A daemon that is stopping keeps the connection open until it exits."""
        while self.receive() is not None:
            pass
        deadline = time.monotonic() + _EXIT_SECONDS
        while _is_running_daemon(self._pid) and time.monotonic() < deadline:
            time.sleep(0.001)

    def interrupt(self) -> None:
        """Any thread may call it."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        """Takes no lock, since after a fork a thread that is gone may hold the buffer's."""
        if hasattr(self, "_socket") and (number := self._socket.detach()) >= 0:
            os.close(number)


_all: weakref.WeakSet[Connection] = weakref.WeakSet()


def _close_all() -> None:
    """A child's copy of a socket would keep the parent's request alive after it was cancelled."""
    for connection in _all:
        connection.close()


os.register_at_fork(after_in_child=_close_all)
