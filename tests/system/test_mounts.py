"""Drives that come and go, full disks, used-up limits and other users.

Each test has a daemon in user and mount namespaces of its own, where it may mount what it likes.
"""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from contents import indexed
from drawing import draw, draw_many
from instance import BIN, PATIENCE, Instance, until
from mounting import served


def test_a_bind_mount_makes_no_duplicates(akin, namespace, photos):
    draw_many(photos / "here", 2)
    (photos / "there").mkdir()
    namespace.run("mount", "--bind", photos / "here", photos / "there")
    namespace.start()
    akin.watch(photos)

    assert akin.status()["indexed"] >= 2
    assert akin.json("dupes") == []
    assert akin.json("dupes", photos / "here", "--against", photos / "there") == []


@pytest.mark.parametrize("watched", ["above", "mount point", "inside"])
@pytest.mark.parametrize("restart", [False, True])
def test_an_absent_drive_is_hidden_and_comes_back_undecoded(
    akin, namespace, tmp_path, watched, restart
):
    drive, place = tmp_path / "drive", tmp_path / "media" / "usb"
    drive.mkdir()
    place.mkdir(parents=True)
    namespace.run("mount", "-t", "tmpfs", "drive", drive)
    draw_many(namespace.seen_from_outside(drive) / "photos", 30)
    namespace.run("mount", "--bind", drive, place)
    namespace.start()
    akin.watch({"above": place.parent, "mount point": place, "inside": place / "photos"}[watched])
    files = indexed(akin)
    assert len(files) == 30

    def change(*command):
        if restart:
            akin.run("stop")
        namespace.run(*command)
        if restart:
            namespace.start()

    change("umount", place)
    until(lambda: akin.status()["indexed"] == 0)
    akin.run("wait")
    assert "offline" in [folder["state"] for folder in akin.status()["folders"]]

    change("mount", "--bind", drive, place)
    until(lambda: akin.status()["indexed"] == 30)
    assert indexed(akin) == files
    assert akin.status()["decoded"] == (0 if restart else 30)


def test_a_bind_mount_gives_one_picture(akin, namespace, photos):
    example, _ = draw_many(photos / "real", 2)
    (photos / "bound").mkdir()
    namespace.run("mount", "--bind", photos / "real", photos / "bound")
    namespace.start()
    akin.watch(photos)

    draw(photos / "real" / "new.jpg", 9)

    assert len(indexed(akin)) == 6
    assert [match["relation"] for match in akin.matches(example)] == ["similar"] * 2


def test_on_a_full_disk_queries_go_on_and_indexing_resumes_by_itself(akin, namespace, photos):
    akin.home.mkdir()
    namespace.run("mount", "-t", "tmpfs", "-o", "size=2m", "small", akin.home)
    namespace.start()
    inside = Instance(namespace.seen_from_outside(akin.home))
    try:
        example, _ = draw_many(photos, 2)
        vault, borrowed = photos.with_name("vault"), photos.with_name("borrowed")
        draw(vault / "secret.jpg", 5)
        draw(borrowed / "b.jpg", 6)
        inside.watch(photos, vault)
        inside.matches(example, "--in", borrowed)
        with pytest.raises(OSError, match="No space"):
            (inside.home / "filler").write_bytes(bytes(2 << 20))

        draw_many(photos, 20, 10)

        assert "No space left" in inside.error("wait")
        assert "No space left" in inside.status()["problems"][0]
        assert "secret.jpg" in str(inside.matches(example))
        assert len(inside.matches(example, "--in", borrowed)) == 1
        vault.rename(photos.with_name("locked"))
        until(lambda: "secret.jpg" not in str(inside.matches(example)))
        (inside.home / "filler").unlink()
        until(lambda: inside.status()["indexed"] == 22 and not inside.status()["problems"])
        inside.run("check")
    finally:
        inside.close()


def test_when_watches_run_out_status_gives_the_cure_and_polling_takes_over(akin, namespace, photos):
    for n in range(30):
        (photos / str(n)).mkdir()
    akin.home.mkdir()
    (akin.home / "config.toml").write_text("poll_interval = 0.2\n")
    namespace.run("sh", "-c", "echo 20 > /proc/sys/user/max_inotify_watches")
    namespace.start()
    akin.watch(photos)

    assert "fs.inotify.max_user_watches" in akin.status()["problems"][0]
    assert akin.status()["folders"][0]["state"] == "polled"
    for n in range(30):
        draw(photos / str(n) / "new" / "a.jpg", 1)
    until(lambda: akin.status()["indexed"] == 30)


@pytest.fixture
def share(namespace, photos, tmp_path):
    """A share in a watched folder. Gives the folder behind it, and its server."""
    behind = tmp_path / "behind"
    draw(behind / "inner" / "a.jpg", 1)
    with served(namespace, behind, photos / "share") as server:
        yield behind, server


def test_a_share_is_polled(akin, namespace, share, photos):
    behind, _ = share
    akin.home.mkdir()
    (akin.home / "config.toml").write_text("poll_interval = 0.2\n")
    namespace.start()
    akin.watch(photos)
    assert akin.status()["folders"][0]["state"] == "polled"

    draw(behind / "inner" / "new" / "b.jpg", 2)
    until(lambda: akin.status()["indexed"] == 2)
    draw(behind / "c.jpg", 3)
    assert len(indexed(akin)) == 3


def test_a_share_that_hangs_goes_offline_and_comes_back_undecoded(akin, namespace, share, photos):
    _, server = share
    namespace.start()
    akin.watch(photos)

    server.send_signal(signal.SIGSTOP)
    local = draw(photos / "local.jpg", 2)
    assert indexed(akin) == {local}

    server.send_signal(signal.SIGCONT)
    until(lambda: len(indexed(akin)) == 2)
    assert akin.status()["decoded"] == 2


def test_a_share_that_hangs_part_of_the_way_holds_up_no_other_folder(
    akin, namespace, share, photos, tmp_path
):
    behind, _ = share
    draw(tmp_path / "farther" / "b.jpg", 2)
    with served(namespace, tmp_path / "farther", behind / "inner" / "deep") as deep:
        namespace.start()
        akin.watch(photos)

        # The share still answers for its top folder, and stands still in the listing of `inner`.
        deep.send_signal(signal.SIGSTOP)
        local = draw(photos / "local.jpg", 3)
        assert indexed(akin) == {local}

        deep.send_signal(signal.SIGCONT)
        until(lambda: len(indexed(akin)) == 3)
        assert akin.status()["decoded"] == 3


def test_links_into_a_share_that_hangs_hold_up_nothing(akin, namespace, photos, tmp_path):
    (tmp_path / "by name").symlink_to("share")
    for n in range(12):
        draw(tmp_path / "behind" / str(n) / "a.jpg", n)
        (photos / f"{n}.jpg").symlink_to(f"../by name/{n}/a.jpg")
    with served(namespace, tmp_path / "behind", tmp_path / "share") as server:
        namespace.start()
        akin.watch(photos)

        server.send_signal(signal.SIGSTOP)
        (photos / "local.jpg").symlink_to(draw(tmp_path / "local.jpg", 20))
        assert indexed(akin) == {photos / "local.jpg"}

        server.send_signal(signal.SIGCONT)
        until(lambda: len(indexed(akin)) == 13)
        assert akin.status()["decoded"] == 13


needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


@pytest.fixture
def public():
    """A folder that other users can reach, unlike pytest's own."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        yield Path(folder).resolve()


@needs_root
def test_another_user_can_neither_connect_nor_read(public):
    akin = Instance(public / "home")
    as_nobody = {"user": "nobody", "capture_output": True, "timeout": PATIENCE}
    ask = ["socat", "-t", "60", "-", f"UNIX-CONNECT:{akin.home}/socket"]
    try:
        akin.status()
        assert subprocess.run(["cat", akin.home / "index"], **as_nobody).returncode != 0
        assert subprocess.run(ask, input=b"", **as_nobody).returncode != 0

        akin.home.chmod(0o755)
        (akin.home / "socket").chmod(0o777)
        request = b'{"v":1,"op":"status"}\n'
        assert subprocess.run(ask, input=request, **as_nobody).stdout == b""
        assert b"pid" in subprocess.check_output(ask, input=request)
    finally:
        akin.close()


@needs_root
def test_an_unreadable_folder_is_offline_and_an_unreadable_file_is_listed(public):
    files = draw_many(public / "photos" / "inner", 3)
    locked = draw(public / "photos" / "locked.jpg", 9)
    locked.chmod(0o600)
    env = {**os.environ, "AKIN_HOME": str(public / "home")}
    daemon = shutil.copy2(BIN / "akind", public)
    subprocess.run([daemon, "--detach"], env=env, user="nobody", check=True)

    def ask(op, fields=""):
        command = ["socat", "-t", "60", "-", f"UNIX-CONNECT:{public}/home/socket"]
        request = f'{{"v":1,"op":"{op}"{fields}}}\n'
        return subprocess.check_output(command, input=request, user="nobody", text=True)

    def status():
        ask("wait")
        return ask("status", ',"skipped":true')

    try:
        ask("watch", f',"folders":["{public}/photos"]')
        assert '"indexed":3,"pending":0,"skipped":1' in status()
        assert "Permission denied" in status()

        files[0].parent.chmod(0o700)
        assert '"indexed":0,"pending"' in status() and '"offline"' in status()

        files[0].parent.chmod(0o755)
        locked.chmod(0o644)
        assert '"indexed":4,"pending":0,"skipped":0,"decoded":4' in status()
    finally:
        ask("stop")


def test_an_import_that_meets_a_full_disk_adds_nothing(akin, namespace, photos):
    records = akin.json("signature", *draw_many(photos, 30))
    akin.run("stop")
    namespace.run("mount", "-t", "tmpfs", "-o", "size=2m", "small", akin.home)
    namespace.start()
    inside = Instance(namespace.seen_from_outside(akin.home))
    try:
        # Room for the list of imports, but not for the index as well.
        free = shutil.disk_usage(inside.home).free
        (inside.home / "filler").write_bytes(bytes(free - 150_000))
        assert "No space left" in inside.ask("import", records=records)[-1]["error"]["reason"]
        (inside.home / "filler").unlink()

        assert indexed(inside) == set()
        inside.run("stop")
        namespace.start()
        assert indexed(inside) == set()
    finally:
        inside.close()
