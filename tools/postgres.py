"""A private PostgreSQL server, for the tests and the benchmark of akin-catalog."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

# The server refuses to run as root.
USER = "nobody" if os.geteuid() == 0 else None


class Server:
    """Listens only on a socket in a folder of its own, which `close` deletes."""

    def __init__(self, programs: Path, **settings: str) -> None:
        self.programs = programs
        # A socket's path must be short, and the server's user able to reach it.
        self.folder = Path(tempfile.mkdtemp(prefix="akin-postgres-", dir="/tmp"))
        self.socket = self.folder / ".s.PGSQL.5432"
        self.databases = 0
        if USER:
            shutil.chown(self.folder, USER)
        self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        settings |= {"listen_addresses": "", "unix_socket_directories": str(self.folder)}
        with open(self.folder / "data/postgresql.conf", "a") as config:
            config.writelines(f"{name} = '{value}'\n" for name, value in settings.items())
        self.start()

    def start(self) -> None:
        self._run("pg_ctl", "start", "--wait", "--timeout=600", "--log=log")

    def crash(self) -> None:
        """Ends it as a power cut would, so that it has to recover."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def close(self) -> None:
        if (self.folder / "data/postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def new_database(self) -> "Database":
        self.databases += 1
        Database(self, "postgres").sql(f"CREATE DATABASE photos{self.databases}")
        return Database(self, f"photos{self.databases}")

    def _run(self, program: str, *arguments: str) -> None:
        subprocess.run(
            [self.programs / program, *arguments],
            env={"PGDATA": str(self.folder / "data")},
            cwd=self.folder,
            user=USER,
            stdout=subprocess.DEVNULL,
            check=True,
        )


class Database:
    def __init__(self, server: Server, name: str) -> None:
        self.server = server
        self.name = name

    def url(self, user: str = "postgres", folder: Path | None = None) -> str:
        return f"postgresql://{user}@:5432/{self.name}?host={folder or self.server.folder}"

    def sql(self, script: str, user: str = "postgres") -> list[list[str]]:
        """The rows that the statements give."""
        options = ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"]
        printed = subprocess.check_output(
            [self.server.programs / "psql", *options, "--field-separator-zero", self.url(user)],
            input=script.encode(),
        )
        return [line.split("\0") for line in printed.decode().splitlines()]

    def number(self, query: str) -> int:
        return int(self.sql(query)[0][0])
