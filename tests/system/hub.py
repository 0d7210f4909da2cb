"""A Hugging Face hub on this machine, which is a proxy too, and misbehaves on request."""

import http.server
import re
import select
import socket
import ssl
import subprocess
import threading
from urllib.parse import urlsplit

from instance import PATIENCE

WEIGHTS = "model.safetensors"


class Handler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_CONNECT(self):
        """Every tunnel leads to the one hub behind this proxy."""
        self.server.asked.append(self.path)
        with socket.create_connection(self.server.behind.server_address) as far:
            self.answer(200, {"Content-Length": None})
            other = {far: self.connection, self.connection: far}
            while data := (end := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                other[end].sendall(data)

    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.asked.append(self.path)
        if found := re.fullmatch(r"/akin/small/resolve/1234/(.*)", path):
            return self.answer(
                302, {"Location": f"/store/{found[1]}", "Content-Type": "text/html"}, b"moved"
            )

        name = path.removeprefix("/store/")
        if name not in hub.files:
            return self.answer(404, {})
        fault = hub.faults.pop(0) if hub.faults and name == WEIGHTS else {}
        if "status" in fault:
            return self.answer(fault["status"], fault.get("headers", {}), b"<html>no</html>")

        content = fault.get("content", hub.files[name])
        start = int(re.sub(r"\D", "", self.headers.get("Range", "0"))) if hub.has_ranges else 0
        headers = {"Content-Length": len(content) - start} | fault.get("headers", {})
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        body = content[start : fault.get("end")]
        hub.sent += len(body)
        self.answer(206 if start else 200, headers, body)
        if "held_until" in fault:
            fault["held_until"].wait(PATIENCE)


class Hub(http.server.ThreadingHTTPServer):
    """Each request for the weights takes the next of `faults`."""

    def __init__(self, files, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.faults, self.has_ranges = dict(files), [], True
        self.asked, self.sent, self.behind = [], 0, None
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        """Clients hang up."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def new_certificate(path):
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=hub"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", path.with_suffix(".key")]
    subprocess.run([*command.split(), *options, "-out", path], check=True, capture_output=True)
    return path
