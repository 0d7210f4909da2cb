"""File servers: shares that die, leases, automounts, and kinds of share that are not to hand."""

import os
import shutil
import signal
import struct
import subprocess
import sys

import pytest
from contents import indexed
from drawing import draw, draw_many
from instance import BIN, PATIENCE, until
from mounting import served
from viewing import skipped


def strace(*options):
    """The traced program is the caller's own child."""
    if subprocess.run(["strace", "-o", os.devnull, "true"]).returncode != 0:
        pytest.skip("this system allows no tracing")
    return ["strace", "-D", "-f", "-o", os.devnull, *options]


def poll_often(akin):
    akin.home.mkdir()
    (akin.home / "config.toml").write_text("poll_interval = 0.2\n")


def start(akin, *command):
    daemon = subprocess.Popen([*command, BIN / "akind"], env=akin.env)
    until((akin.home / "socket").exists)
    return daemon


@pytest.mark.skipif(
    os.environ.get("AKIN_SANITIZED") == "thread", reason="Spawner then shares its descriptors"
)
@pytest.mark.parametrize("read", [1, 6], ids=["of the first bytes", "by a decoder"])
def test_a_share_that_dies_in_a_read_holds_up_only_itself(akin, namespace, photos, tmp_path, read):
    behind = tmp_path.resolve() / "behind"
    large = draw(behind / "0.bmp", 20, (1600, 1200))
    draw_many(behind, 12)
    local = set(draw_many(photos / "then", 5, 30))
    dying = strace("-P", large, "-e", f"inject=pread64:signal=STOP:when={read}")
    with served(namespace, behind, photos / "share", cached_seconds=600, under=dying) as server:
        namespace.start()
        akin.watch(photos)
        local.add(draw(photos / "later.jpg", 40))

        assert indexed(akin) == local
        assert "offline" in [folder["state"] for folder in akin.status()["folders"]]

        server.send_signal(signal.SIGCONT)
        until(lambda: len(indexed(akin)) == len(local) + 13)
        assert skipped(akin) == {}


@pytest.mark.parametrize("cached_seconds", [0, 600])
def test_dupes_answers_though_links_lead_into_a_dead_share(
    akin, namespace, photos, tmp_path, cached_seconds
):
    original = draw(photos / "a.jpg", 1)
    shutil.copy(original, photos / "b.jpg")
    (tmp_path / "behind").mkdir()
    for name in ("far.jpg", "a.xmp"):
        shutil.copy(original, tmp_path / "behind" / name)
        (photos / name).symlink_to(tmp_path / "share" / name)
    (tmp_path / "behind/a.xmp").write_text("<x:xmpmeta/>")
    with served(namespace, tmp_path / "behind", tmp_path / "share", cached_seconds) as server:
        namespace.start()
        akin.watch(photos)

        server.send_signal(signal.SIGSTOP)
        [group] = akin.json("dupes")

        assert [file["path"] for file in group["files"]] == [str(original), str(photos / "b.jpg")]


HOLD_LEASE = """
import fcntl, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGIO])
file = open(sys.argv[1], "r+b")
fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
print(flush=True)
signal.sigwait([signal.SIGIO])
sys.stdin.read()
"""


@pytest.mark.parametrize("name", ["a.jpg", "no suffix"])
def test_a_file_is_read_once_its_lease_is_given_up(akin, photos, name):
    path = draw(photos / "a.jpg", 1).rename(photos / name)
    # Through another name, so that its closing tells the daemon nothing.
    os.link(path, photos.parent / "served")
    command = [sys.executable, "-c", HOLD_LEASE, photos.parent / "served"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        akin.watch(photos)
        assert skipped(akin) == {}

    until(lambda: akin.status()["indexed"] == 1)


@pytest.mark.parametrize("magic", [0x786F4256, 0x0BD00BD0], ids=["VirtualBox", "Lustre"])
def test_a_folder_is_polled_if_the_kernel_calls_it_a_share(akin, photos, magic):
    forged = f"inject=fstatfs:poke_exit=@arg2={struct.pack('l', magic).hex()}"
    daemon = start(akin, *strace("-e", "trace=fstatfs", "-e", forged))
    akin.watch(photos)

    assert akin.status()["folders"][0]["state"] == "polled"
    akin.run("stop")
    daemon.wait(PATIENCE)


def test_an_idle_automount_is_left_alone_until_someone_waits(akin, namespace, photos, tmp_path):
    """Few test machines have an automounter, so the daemon's table of mounts only says so."""
    draw(tmp_path / "idle/inner/a.jpg", 1)
    draw(tmp_path / "busy/a.jpg", 2)
    table = tmp_path / "mounts"
    table.write_text(f"disk / ext4 rw 0 0\nmap {photos}/idle autofs rw 0 0\n")
    poll_often(akin)
    with (
        served(namespace, tmp_path / "idle", photos / "idle"),
        served(namespace, tmp_path / "busy", photos / "busy"),
    ):
        forging = 'mount --bind "$0" /proc/$$/mounts && exec "$@"'
        daemon = start(akin, *namespace.command("sh", "-c", forging, table))
        akin.watch(photos)

        draw(tmp_path / "idle/inner/b.jpg", 3)
        for count in (3, 4):
            draw(tmp_path / f"busy/{count}.jpg", 10 + count)
            until(lambda count=count: akin.status()["indexed"] >= count)
        assert akin.status()["indexed"] == 4

        assert photos / "idle/inner/b.jpg" in indexed(akin)
        akin.run("stop")
        daemon.wait(PATIENCE)
