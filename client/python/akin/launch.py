"""Finds the daemon, and starts it if none runs, as libakin does."""

import os
import shutil
import subprocess
from pathlib import Path

from .connection import Connection
from .errors import DeniedError, Error, NoDaemonError
from .wire import StrPath, absolute_name

# The daemon that was started may be stopped by someone else before it is reached.
_MOST_STARTS = 5

_UNITS = ["akin.socket", "akin.service"]


def _folder_from(variable: str) -> Path | None:
    value = os.environ.get(variable, "")
    return Path(value) if value.startswith("/") else None


def _installed_daemon() -> Path | None:
    """PREFIX/bin/akind, if this package is in PREFIX/lib/python3/dist-packages or the like."""
    above = Path(__file__).resolve().parents
    program = above[4] / "bin/akind" if len(above) > 4 and above[3].name == "lib" else None
    return program if program and program.exists() else None


def _systemctl(*words: str) -> bool:
    try:
        command = ["systemctl", "--user", "--quiet", *words]
        return (
            subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
        )
    except OSError:
        return False


class Launcher:
    def __init__(self, home: StrPath | None, program: StrPath | None) -> None:
        from_environment = os.environ.get("AKIN_HOME")
        if home is not None:
            self.home: Path | None = Path(absolute_name(home))
        else:
            self.home = Path(from_environment).absolute() if from_environment else None
        self.program = _installed_daemon() if program is None else Path(absolute_name(program))
        self._sockets = [self.home / "socket"] if self.home else self._usual_sockets()

    @staticmethod
    def _usual_sockets() -> list[Path]:
        home = _folder_from("HOME")
        data = _folder_from("XDG_DATA_HOME") or (home / ".local/share" if home else None)
        if data is None:
            raise Error("cannot tell where the index is: set HOME or AKIN_HOME")
        folders = [data, _folder_from("XDG_RUNTIME_DIR")]
        return [folder / "akin/socket" for folder in folders if folder]

    def build(self) -> int | None:
        """Tells a daemon of an earlier build to make way."""
        return int(self.program.stat().st_mtime) if self.program and self.program.exists() else None

    def is_service(self) -> bool:
        return self.home is None and _systemctl("is-enabled", *_UNITS)

    def can_start(self) -> bool:
        return shutil.which(self.program or "akind") is not None

    def connect(self) -> Connection | None:
        """None if no daemon runs."""
        for path in self._sockets:
            try:
                return Connection(path)
            except (FileNotFoundError, ConnectionRefusedError):
                continue
            except OSError as error:
                kind = DeniedError if isinstance(error, PermissionError) else NoDaemonError
                raise kind(f"cannot connect to {path}: {error.strerror}") from error
        return None

    def connect_or_start(self) -> Connection:
        connection = self.connect()
        if connection is None and self.is_service():
            _systemctl("reset-failed", *_UNITS)
            _systemctl("start", "akin.service")
            connection = self.connect()

        # A service that failed to start has told only the journal why. This tells the caller.
        for _ in range(_MOST_STARTS):
            if connection is None:
                self._start()
                connection = self.connect()
        if connection is None:
            raise NoDaemonError(f"no daemon listens at {self._sockets[-1]}")
        return connection

    def _start(self) -> None:
        program = self.program or "akind"
        try:
            started = subprocess.run(
                [program, "--detach"],
                env=os.environ | {"AKIN_HOME": str(self.home or "")},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise NoDaemonError(
                f"cannot run {program}: {error.strerror}. This package is only a client: install "
                "akin, or name its daemon with akin.Client(daemon=...)"
            ) from error
        if started.returncode != 0:
            reason = started.stderr.decode(errors="replace").strip().removeprefix("akind: ")
            raise NoDaemonError(reason or f"{program} did not start")
