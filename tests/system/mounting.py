"""User and mount namespaces, in which a test may mount what it likes."""

import contextlib
import os
import subprocess
from pathlib import Path

import pytest
from instance import BIN, PATIENCE, until


class Namespace:
    def __init__(self, akin):
        self.akin = akin
        self.holder = subprocess.Popen(
            ["unshare", "--map-root-user", "--mount", "sh", "-c", "echo && cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        if not self.holder.stdout.readline():
            pytest.skip("this system allows no user namespaces")

    def command(self, *words):
        return ["nsenter", f"-t{self.holder.pid}", "-U", "-m", "--preserve-credentials", *words]

    def run(self, *words):
        subprocess.run(self.command(*words), env=self.akin.env, check=True, timeout=PATIENCE)

    def start(self):
        self.run(BIN / "akind", "--detach")

    def seen_from_outside(self, path):
        return Path(f"/proc/{self.holder.pid}/root{path}")


@contextlib.contextmanager
def served(namespace, behind, place, cached_seconds=0, under=()):
    """Shows one folder at another through FUSE, and gives the process between."""
    if not os.access("/dev/fuse", os.W_OK):
        pytest.skip("this system has no FUSE")
    place.mkdir(exist_ok=True)
    caching = f"attr_timeout={cached_seconds},entry_timeout={cached_seconds}"
    server = subprocess.Popen(
        namespace.command(*under, "bindfs", "-f", "-o", caching, behind, place)
    )
    try:
        until(lambda: f"{place} fuse" in Path(f"/proc/{namespace.holder.pid}/mounts").read_text())
        yield server
    finally:
        server.kill()
        server.wait()
