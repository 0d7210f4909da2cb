"""Someone with a home, a trash and drives of their own, who can be interrupted at any call."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
from collections import Counter

import pytest
from instance import BIN, PATIENCE, until

# The system calls by which a run changes a disk.
CHANGES = "write,fsync,mkdir,rmdir,rename,renameat,renameat2,linkat,unlink,unlinkat,utimensat"


def files_below(folder):
    """The bytes and the date of each file, by its path within the folder."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(f.relative_to(folder)): (f.read_bytes(), f.stat().st_mtime_ns) for f in files}


def copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target)
    return target


class User:
    def __init__(self, akin, home, namespace=None):
        self.akin = akin
        self.home = home
        self.namespace = namespace
        self.trash = home / ".local/share/Trash"
        akin.env["HOME"] = str(home)
        akin.env.pop("XDG_DATA_HOME", None)
        if namespace:
            namespace.start()

    def command(self, *words):
        return self.namespace.command(*words) if self.namespace else list(words)

    def run(self, *args, codes=(0,), under=()):
        command = self.command(*under, BIN / "akin", *args)
        done = subprocess.run(command, env=self.akin.env, capture_output=True, timeout=PATIENCE)
        assert done.returncode in codes, done.stderr.decode(errors="replace")
        return done

    def text(self, *args, codes=(0,)):
        done = self.run(*args, codes=codes)
        return (done.stdout + done.stderr).decode()

    def plan(self, *args):
        """What stays in place of each file that would go, by their paths within the home."""
        lines = self.run("tidy", "--json", *args, codes=(0, 1)).stdout.splitlines()
        files = [file for file in map(json.loads, lines) if "path" in file]
        return {self.short(file["path"]): self.short(file["instead"]) for file in files}

    def short(self, path):
        return os.path.relpath(path, self.home)

    def new_drive(self, name, size="16m"):
        """Mounts one at `name` in the home. Gives a path to its files that outlasts unplugging."""
        hardware = self.home.parent / "drives" / name
        hardware.mkdir(parents=True)
        self.namespace.run("mount", "-t", "tmpfs", "-o", f"size={size}", "drive", hardware)
        self.plug(name)
        return self.namespace.seen_from_outside(hardware)

    def plug(self, name):
        (self.home / name).mkdir(parents=True, exist_ok=True)
        self.namespace.run("mount", "--bind", self.home.parent / "drives" / name, self.home / name)

    def unplug(self, name):
        self.namespace.run("umount", "--lazy", self.home / name)

    def strace(self, *options):
        if subprocess.run(["strace", "-o", os.devnull, "true"]).returncode != 0:
            pytest.skip("this system lets no process trace another")
        return ["strace", "-o", self.home.parent / "trace", *options]

    def changes_made_by(self, *args):
        """Runs a command, and gives each of its calls that changes a disk, as (name, number)."""
        self.run(*args, under=self.strace("-e", "trace=?" + CHANGES.replace(",", ",?")))
        counts, calls = Counter(), []
        for name, first in re.findall(
            r"^(\w+)\((\w*)", (self.home.parent / "trace").read_text(), re.M
        ):
            counts[name] += 1
            if first not in ("1", "2"):
                calls.append((name, counts[name]))
        return calls

    def run_with_fault(self, call, fault, *args):
        """`fault` is as strace has it, such as signal=KILL or error=ENOSPC."""
        name, number = call
        under = self.strace("-e", f"trace={name}", "-e", f"inject={name}:{fault}:when={number}")
        # A shell's background job inherits an ignored SIGINT, which akin respects.
        under = ["env", "--default-signal=INT", *under]
        return self.run(*args, under=under, codes=(0, 1, 2, -signal.SIGKILL))

    @contextlib.contextmanager
    def paused(self, call, *args):
        """Holds a command just after a call. Gives its process, which has `output` afterwards."""
        name, number = call
        trace = self.home.parent / "trace"
        under = self.strace("-e", f"trace={name}", "-e", f"inject={name}:signal=STOP:when={number}")
        trace.write_text("")
        process = subprocess.Popen(
            self.command(*under, BIN / "akin", *args),
            env=self.akin.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            until(lambda: "stopped by" in trace.read_text() or process.poll() is not None)
            assert process.poll() is None, process.stdout.read()
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGCONT)
            process.output = process.communicate(timeout=PATIENCE)[0].decode(errors="replace")


# A run takes the lock once before it asks for the groups, and again when its plan is made.
PLANNED = ("flock", 2)
