"""Starting, finding, replacing and stopping the daemon, by hand and under systemd."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess

from contents import indexed
from drawing import draw, draw_many
from instance import BIN, PATIENCE, TOP, Instance, is_running, until


def test_ten_clients_at_once_start_one_daemon(akin):
    command = [BIN / "akin", "status", "--json"]
    clients = [subprocess.Popen(command, env=akin.env, stdout=subprocess.PIPE) for _ in range(10)]

    pids = {json.loads(client.communicate(timeout=PATIENCE)[0])["pid"] for client in clients}

    assert len(pids) == 1


def test_a_second_daemon_says_that_there_is_one(akin):
    akin.status()

    second = subprocess.run([BIN / "akind"], env=akin.env, capture_output=True, timeout=PATIENCE)

    assert second.returncode == 2 and b"already serves" in second.stderr


def test_sigterm_ends_it_cleanly_and_keeps_what_was_read(akin, photos):
    files = draw_many(photos, 20)
    daemon = subprocess.Popen([BIN / "akind"], env=akin.env)
    until((akin.home / "socket").exists)
    akin.watch(photos)

    with akin.connect():
        daemon.terminate()
        assert daemon.wait(PATIENCE) == 0

    assert not (akin.home / "socket").exists()
    assert indexed(akin) == set(files)
    assert akin.status()["decoded"] == 0


def test_stop_returns_once_it_has_exited(akin):
    pid = akin.status()["pid"]

    akin.run("stop")

    assert not is_running(pid)


def test_it_exits_when_its_folder_is_deleted(akin):
    pid = akin.status()["pid"]

    shutil.rmtree(akin.home)

    until(lambda: not is_running(pid))


def test_a_home_too_deep_for_a_socket_address_works(tmp_path, photos):
    akin = Instance(tmp_path / ("deep" * 30) / "home")
    draw(photos / "a.jpg", 1)
    try:
        akin.watch(photos)
        assert akin.status()["indexed"] == 1
    finally:
        akin.close()


def desktop_instance(tmp_path):
    akin = Instance(tmp_path / "user" / ".local" / "share" / "akin")
    akin.env = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "AKIN_HOME"))}
    akin.env |= {"HOME": str(tmp_path / "user"), "XDG_RUNTIME_DIR": str(tmp_path / "run")}
    (tmp_path / "run").mkdir(mode=0o700)
    return akin


def test_files_are_private_and_a_client_from_cron_finds_the_same_daemon(tmp_path, photos):
    akin = desktop_instance(tmp_path)
    try:
        akin.watch(photos)
        pid = akin.status()["pid"]
        for folder in (akin.home, tmp_path / "run" / "akin"):
            assert stat.S_IMODE(folder.stat().st_mode) == 0o700
            assert {stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()} == {0o600}

        del akin.env["XDG_RUNTIME_DIR"]
        assert akin.status()["pid"] == pid

        # Logging out takes the runtime folder, and with it the only way to that daemon.
        shutil.rmtree(tmp_path / "run")
        assert akin.status()["pid"] != pid
        until(lambda: not is_running(pid))
    finally:
        akin.close()


def test_a_daemon_whose_program_was_upgraded_gives_way(akin, tmp_path):
    old = shutil.copy2(BIN / "akind", tmp_path / "akind")
    subprocess.run([old, "--detach"], env=akin.env, check=True)
    pid = akin.status()["pid"]
    assert os.readlink(f"/proc/{pid}/exe") == str(old)

    os.replace(shutil.copy2(BIN / "akind", tmp_path / "new"), old)

    assert akin.status()["pid"] != pid
    assert not is_running(pid)


def test_systemd_activates_it_hears_that_it_is_ready_and_keeps_its_socket(tmp_path, photos):
    akin = desktop_instance(tmp_path)
    by_hand = akin.status()["pid"]
    address = tmp_path / "run" / "akin" / "socket"
    address.unlink()
    notices = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    notices.bind(str(tmp_path / "notify"))
    notices.settimeout(PATIENCE)
    passed = ["HOME", "XDG_RUNTIME_DIR", f"NOTIFY_SOCKET={tmp_path}/notify"]
    command = ["systemd-socket-activate", "-l", address, *(f"--setenv={v}" for v in passed)]

    daemon = subprocess.Popen([*command, BIN / "akind"], env=akin.env)
    try:
        until(lambda: socket.socket(socket.AF_UNIX).connect_ex(str(address)) == 0)
        draw(photos / "a.jpg", 1)
        akin.watch(photos)

        assert b"READY=1" in notices.recv(100)
        assert (akin.status()["pid"], akin.status()["indexed"]) == (daemon.pid, 1)
        assert not is_running(by_hand)
        daemon.send_signal(signal.SIGTERM)
        assert daemon.wait(PATIENCE) == 0
        assert address.is_socket()
    finally:
        daemon.kill()
        akin.close()


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    service = (TOP / "systemd" / "akin.service.in").read_text()
    (tmp_path / "akin.service").write_text(service.replace("@AKIND_PATH@", str(BIN / "akind")))
    shutil.copy(TOP / "systemd" / "akin.socket", tmp_path)
    mirror = (TOP / "client/catalog/akin-catalog.service.in").read_text()
    (tmp_path / "akin-catalog.service").write_text(
        mirror.replace("@AKIN_CATALOG_PATH@", str(BIN / "akin"))
    )
    command = ["systemd-analyze", "--user", "verify", "--recursive-errors=no", "--man=no"]

    done = subprocess.run(
        [*command, *tmp_path.glob("akin*")],
        env={**os.environ, "XDG_RUNTIME_DIR": str(tmp_path)},
        capture_output=True,
    )

    assert done.returncode == 0 and b"akin" not in done.stderr, done.stderr
