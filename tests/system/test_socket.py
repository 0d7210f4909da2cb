"""The protocol as any program speaks it, and clients that misbehave."""

import base64
import json
import os
import socket
import subprocess
import threading

import pytest
from contents import children, private_kilobytes
from drawing import draw, draw_many
from instance import until

STATUS = b'{"v":1,"op":"status"}\n'


def test_socat_can_search_by_path_and_by_bytes(akin, photos):
    example, _ = draw_many(photos, 2)
    akin.watch(photos)
    as_bytes = {"bytes": base64.b64encode(example.read_bytes()).decode()}
    requests = [{"v": 1, "op": "find", "examples": [one]} for one in (str(example), as_bytes)]

    output = subprocess.check_output(
        ["socat", "-t", "60", "-", f"UNIX-CONNECT:{akin.home}/socket"],
        input="\r\n\r\n".join(map(json.dumps, requests)).encode(),
    )

    lines = [json.loads(line) for line in output.splitlines()]
    by_path, by_bytes = (line["result"]["matches"] for line in lines if "progress" not in line)
    assert [match["relation"] for match in by_path] == ["similar"]
    assert [match["relation"] for match in by_bytes] == ["identical", "similar"]


def test_a_bad_request_gets_a_code_and_a_reason_and_the_connection_goes_on(akin):
    akin.status()
    bad = {
        b"nonsense": "bad-request",
        b"\xff\x00": "bad-request",
        b"[" * 100_000: "bad-request",
        b'{"v":1,"op":"dance"}': "unknown-request",
        b'{"v":99,"op":"status"}': "unsupported-version",
        b'{"v":1,"op":"find"}': "bad-request",
        b'{"v":1,"op":"find","examples":["relative.jpg"]}': "bad-request",
        b'{"v":1,"op":"find","examples":["/a.jpg"],"count":0}': "bad-request",
        b'{"v":1,"op":"find","examples":["/a.jpg"],"by":"size"}': "bad-ranking",
        b'{"v":1,"op":"find","examples":["/no/such.jpg"]}': "not-found",
        b'{"v":1,"op":"find","examples":["/dev/zero"]}': "not-a-picture",
        b"x" * (257 << 20): "too-large",
    }

    with akin.connect() as connection, connection.makefile("rb") as replies:
        for request, code in bad.items():
            connection.sendall(request + b"\n")
            error = json.loads(replies.readline())["error"]
            assert error["code"] == code and error["reason"], request[:60]
        connection.sendall(STATUS)
        assert "result" in json.loads(replies.readline())


def test_silent_slow_and_flooding_clients_hold_up_nobody(akin, photos):
    example, other = draw_many(photos, 2)
    akin.watch(photos)
    flooding = akin.connect()
    flooding.setblocking(False)
    with pytest.raises(BlockingIOError):
        while True:
            flooding.send(STATUS * 100)
    silent = []
    for n in range(400):
        silent.append(socket.socket(socket.AF_UNIX))
        silent[-1].connect(str(akin.home / "socket"))
        silent[-1].sendall(b'{"v":1,' * (n % 2))

    assert [match["path"] for match in akin.matches(example)] == [str(other)]

    akin.run("stop")
    for connection in (flooding, *silent):
        connection.close()


def test_64_clients_query_while_it_indexes_and_leave_nothing_behind(akin, photos, tmp_path):
    """AKIN_CLIENT_ROUNDS makes it as long as wanted."""
    indexed = draw(photos / "example.jpg", 0)
    outside = draw(tmp_path / "outside.jpg", 1)
    akin.watch(photos)
    pid = akin.status()["pid"]
    failures = []

    def ask(example):
        try:
            for _ in range(10):
                assert "result" in akin.ask("find", examples=[str(example)])[-1]
        except Exception as failure:
            failures.append(failure)

    def descriptors():
        return len(os.listdir(f"/proc/{pid}/fd"))

    until(lambda: not children(pid))
    at_rest = min(descriptors() for _ in range(100))
    for turn in range(int(os.environ.get("AKIN_CLIENT_ROUNDS", 4))):
        clients = [
            threading.Thread(target=ask, args=[indexed if n % 8 else outside]) for n in range(64)
        ]
        for client in clients:
            client.start()
        for n in range(200):
            (photos / f"{n}.jpg").write_bytes(outside.read_bytes() + f"{turn}-{n}".encode())
        for client in clients:
            client.join()
        akin.run("wait")
        if "AKIN_SANITIZED" not in os.environ:
            # A crowd takes more than this, so it must have been given back.
            until(lambda: private_kilobytes(pid) < 20_000)

    assert failures == []
    until(lambda: descriptors() <= at_rest)
