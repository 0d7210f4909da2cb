"""Machines that share a catalogue, and a connection that can be cut."""

import contextlib
import json
import os
import re
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest
from instance import BIN, PATIENCE, TOP, Instance

sys.path.insert(0, str(TOP / "tools"))
from postgres import Server


def new_server():
    if not (BIN / "akin-catalog").exists():
        pytest.skip("akin-catalog is not built, for want of libpq")
    if "AKIN_POSTGRES" not in os.environ:
        pytest.skip("AKIN_POSTGRES does not name a server with pgvector; see tools/fetch-postgres")
    return Server(Path(os.environ["AKIN_POSTGRES"]), fsync="off")


def sql_in_docs(word):
    """The one block of SQL that has the word."""
    blocks = re.findall(r"```sql\n(.*?)```", (TOP / "docs/catalog.md").read_text(), re.S)
    [block] = [block for block in blocks if word in block]
    return block


class Machine(Instance):
    def __init__(self, top, name, database):
        super().__init__(top / name / "home")
        self.name = name
        self.database = database
        self.photos = top.resolve() / name / "photos"
        self.photos.mkdir(parents=True)
        self.env |= {"AKIN_HOST": name, "AKIN_DATABASE": database.url()}

    def catalog(self, *args, codes=(0,), **options):
        command = [BIN / "akin-catalog", *(a if isinstance(a, bytes) else str(a) for a in args)]
        done = subprocess.run(
            command, env=self.env, capture_output=True, timeout=PATIENCE, **options
        )
        assert done.returncode in codes, done.stderr.decode(errors="replace")
        return done

    def refusal(self, *args):
        return self.catalog(*args, codes=(2,)).stderr.decode(errors="replace")

    def publish(self):
        self.watch(self.photos)
        return self.catalog("sync", "--once")

    def found(self, *args):
        return json.loads(self.catalog("find", "--json", *args, codes=(0, 1)).stdout)["matches"]

    @contextlib.contextmanager
    def syncing(self, *args):
        """A process that runs sync, whose `said()` gives its notices so far."""
        command = [BIN / "akin-catalog", "sync", *args]
        with (
            tempfile.NamedTemporaryFile() as log,
            subprocess.Popen(command, env=self.env, stderr=log) as process,
        ):
            process.said = Path(log.name).read_text
            try:
                yield process
            finally:
                process.kill()

    def import_many(self, pictures, count, folder):
        """Gives the index many rows, without as many files."""
        records = self.json("signature", *pictures)
        lines = [
            json.dumps({**records[n % len(records)], "path": f"{folder}/{n}.jpg"}) + "\n"
            for n in range(count)
        ]
        self.run("import", "-", input="".join(lines).encode())

    def indexed(self):
        """Sorted pairs of path and content."""
        records = map(json.loads, self.run("export", codes=(0, 1)).stdout.splitlines())
        return sorted([record["path"], record["content"]] for record in records)

    def mirrored(self):
        """The same, from the catalogue."""
        return sorted(
            self.database.sql(f"""
                SELECT path, replace(content::text, '-', '') FROM akin.files
                WHERE host = (SELECT id FROM akin.hosts WHERE name = '{self.name}')""")
        )


def strays(database):
    """The signatures without a file, the keypoints without a signature, and the reverse."""
    return database.number("""
        SELECT (SELECT count(*) FROM akin.files f FULL JOIN akin.signatures s USING (id)
                WHERE f.content IS DISTINCT FROM s.content)
             + (SELECT count(*) FROM akin.keypoints_0 k
                FULL JOIN (SELECT id, unnest(keypoints) AS key FROM akin.signatures) s
                USING (id, key)
                WHERE k.id IS NULL OR s.id IS NULL)""")


class Cable:
    """Leads to a server. Each connection in turn is cut once `cuts` says so of what it has sent."""

    def __init__(self, server, cuts):
        self.server = server
        self.cuts = list(cuts)
        self.folder = Path(tempfile.mkdtemp(dir="/tmp"))
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(self.folder / server.socket.name))
        self.listener.listen()
        self.thread = threading.Thread(target=self.serve)
        self.thread.start()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.thread.join()
        self.listener.close()
        shutil.rmtree(self.folder)

    def serve(self):
        with contextlib.suppress(OSError):
            while True:
                with self.listener.accept()[0] as client, socket.socket(socket.AF_UNIX) as server:
                    server.connect(str(self.server.socket))
                    with contextlib.suppress(ConnectionError):
                        self.carry(client, server)

    def carry(self, client, server):
        sent = bytearray()
        while True:
            source = select.select([client, server], [], [])[0][0]
            if not (data := source.recv(1 << 16)):
                return
            (server if source is client else client).sendall(data)
            sent += data if source is client else b""
            if self.cuts and self.cuts[0](sent):
                del self.cuts[0]
                return
