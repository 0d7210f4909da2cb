"""What an index holds, for comparing it with what is on disk."""

import base64
import ctypes
import os
from pathlib import Path


def path_of(item):
    if "path_base64" in item:
        return Path(os.fsdecode(base64.b64decode(item["path_base64"])))
    return Path(item["path"])


def contents(akin):
    """Each searchable path with the hash of its bytes, once the daemon has caught up."""
    akin.run("wait")
    records = [line["item"] for line in akin.ask("export") if "item" in line]
    held = {path_of(record): record["content"] for record in records}
    assert len(held) == len(records), "a path is in the index twice"
    return held


def indexed(akin):
    return set(contents(akin))


def children(pid):
    """The decoder processes of a daemon."""
    found = []
    for thread in Path(f"/proc/{pid}/task").iterdir():
        try:
            found += map(int, (thread / "children").read_text().split())
        except (FileNotFoundError, ProcessLookupError):
            pass
    return found


def xxh3(data, seed=0):
    """The checksum of the index and of exported signatures."""
    function = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
    function.restype = ctypes.c_uint64
    return function(bytes(data), ctypes.c_size_t(len(data)), ctypes.c_uint64(seed))


def private_kilobytes(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("RssAnon"))
