"""Requests over a pool of connections, made again where libakin would make them again."""

import os
from collections.abc import Callable, Generator

from .connection import Connection
from .errors import (
    CancelledError,
    Error,
    NoDaemonError,
    StoppedError,
    StoppingError,
    TooLargeError,
    UnknownRequestError,
    UnsupportedVersionError,
    error_for,
)
from .launch import Launcher
from .messages import Progress
from .pictures import MAX_REQUEST_BYTES
from .wire import Json, encode

OnProgress = Callable[[Progress], object]

PROTOCOL_VERSION = 1

# Enough for an idle connection closed, an old daemon replaced and a change of settings in a row.
_MOST_ATTEMPTS = 5


class Session:
    """It has no lock for a fork or Ctrl-C to leave taken: each step on its pool is atomic."""

    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher
        self._build = launcher.build()
        self._pid = os.getpid()
        self._idle: list[Connection] = []
        self._busy: set[Connection] = set()

    def exchange(
        self, op: str, fields: Json, progress: OnProgress | None
    ) -> Generator[Json, None, Json]:
        """Yields the items and returns the result. Closing it cancels the request."""
        has_items = was_dropped = was_outdated = False
        for attempts_left in reversed(range(_MOST_ATTEMPTS)):
            line = self._line(op, fields)
            connection = self._take()
            has_progress = is_reusable = False
            try:
                connection.send(line)
                while (reply := connection.receive()) is not None and "error" not in reply:
                    if "item" in reply:
                        has_items = True
                        yield reply["item"]
                    elif "result" in reply:
                        is_reusable = True
                        result: Json = reply["result"]
                        return result
                    elif "progress" in reply:
                        has_progress = True
                        if progress is not None:
                            progress(Progress(reply["progress"]))

                error = self._error_in(reply, connection)
                if isinstance(error, StoppingError | StoppedError):
                    connection.await_exit()
                else:
                    is_reusable = reply is not None
            finally:
                self._give_back(connection, is_reusable)

            if has_items or not attempts_left:
                break
            if isinstance(error, NoDaemonError) and not was_dropped and not has_progress:
                was_dropped = True
            elif isinstance(error, UnsupportedVersionError | UnknownRequestError):
                if was_outdated:
                    break
                was_outdated = self._make_way()
            elif not isinstance(error, StoppingError):
                break
            self._close_idle()
        raise error

    def _line(self, op: str, fields: Json) -> bytes:
        request = {"v": PROTOCOL_VERSION, "op": op, **fields, "build": self._build}
        line = encode({name: value for name, value in request.items() if value is not None})
        if len(line) > MAX_REQUEST_BYTES:
            raise TooLargeError(f"the request is past the limit of {MAX_REQUEST_BYTES >> 20} MiB")
        return f"{line}\n".encode()

    def _error_in(self, reply: Json | None, connection: Connection) -> Error:
        if reply is not None:
            return error_for(reply["error"].get("code", ""), reply["error"].get("reason", ""))
        if connection not in self._busy:
            return CancelledError("the client was closed")
        return NoDaemonError("the daemon went away before it had answered")

    def _make_way(self) -> bool:
        """For a daemon that is too old. Says whether that was the last thing to try."""
        # systemd may only start the same build again, so leave it to the daemon. That looks
        # whether its own program has been replaced, at a connection's first request.
        had_build, self._build = self._build is not None, None
        if had_build and self.launcher.is_service():
            return False
        if self.launcher.can_start():
            self.stop(replace=True)
        return True

    def stop(self, replace: bool) -> None:
        self._close_idle()
        if (connection := self.launcher.connect()) is None:
            return
        try:
            connection.send(self._line("stop", {"replace": replace}))
            reply = connection.receive()
            if reply is not None and "error" in reply:
                error = self._error_in(reply, connection)
                if not isinstance(error, StoppingError | StoppedError):
                    raise error
            connection.await_exit()
        finally:
            connection.close()

    def close(self) -> None:
        self._close_idle()
        for connection in self._busy.copy():
            self._busy.discard(connection)
            connection.interrupt()

    def _take(self) -> Connection:
        if self._pid != os.getpid():
            self._idle, self._busy, self._pid = [], set(), os.getpid()
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self.launcher.connect_or_start()
        self._busy.add(connection)
        return connection

    def _give_back(self, connection: Connection, is_reusable: bool) -> None:
        was_busy = connection in self._busy
        self._busy.discard(connection)
        if is_reusable and was_busy:
            self._idle.append(connection)
        else:
            # The rest of this answer must not be taken for the next one.
            connection.close()

    def _close_idle(self) -> None:
        # Each closes with its last reference, so one that another thread has just taken stays.
        self._idle = []
