"""Files for a card, and what `akin missing` says of them."""

import json
import random
import subprocess

from instance import BIN, PATIENCE


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def noise(seed, size=50_000):
    return random.Random(seed).randbytes(size)


def lines(akin, *args):
    """What is listed, by path. The exit status must agree with it."""
    done = akin.run("missing", "--json", *args, codes=(0, 1))
    listed = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode == 0) == all("copy" in line for line in listed)
    return {line["path"]: line for line in listed}


def input_and_output(akin, *args):
    """The kernel's counts for one run: `rchar` is all that it read, `read_bytes` from a disk."""
    script = '"$0" missing "$@" > /dev/null; cat /proc/$$/io'
    command = ["sh", "-c", script, BIN / "akin", *args]
    done = subprocess.run(command, env=akin.env, capture_output=True, text=True, timeout=PATIENCE)
    pairs = (line.split(": ") for line in done.stdout.splitlines())
    return {name: int(count) for name, count in pairs}
