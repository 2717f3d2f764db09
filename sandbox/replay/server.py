"""HTTP for the replay."""

from __future__ import annotations

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import BaseServer
from typing import Any, NoReturn
from urllib.parse import parse_qsl, unquote, urlsplit

from replay import access
from replay.api import answer
from replay.messages import ApiError, Reply, Request
from replay.store import Store

MAX_CONNECTIONS = 32
MAX_BODY_BYTES = 4 * 2**20
IDLE_SECONDS = 60


def serve(listener: socket.socket, index: str, snapshot: str, logs: str) -> NoReturn:
    """Answer on `listener` for as long as it is open."""
    site = _Site(index, snapshot, logs)
    slots = threading.BoundedSemaphore(MAX_CONNECTIONS)

    def converse(connection: socket.socket, address: tuple[str, int]) -> None:
        # Nothing may escape to standard error, and a client that hangs up is no fault of ours.
        with connection, suppress(Exception):
            _Handler(connection, address, site)
        slots.release()

    listener.setblocking(True)
    while True:
        slots.acquire()
        connection, address = listener.accept()
        try:
            threading.Thread(target=converse, args=(connection, address), daemon=True).start()
        except RuntimeError:  # The agent has used up the sandbox's processes.
            converse(connection, address)


class _Site(BaseServer):
    def __init__(self, index: str, snapshot: str, logs: str) -> None:
        self.store = Store(index, logs)
        self.recording = os.path.join(index, "recorded.json")
        self.snapshot = snapshot
        self.logs = logs


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = IDLE_SECONDS
    wbufsize = 2**16
    server: _Site

    def do_GET(self) -> None:
        self._respond(self._read)

    def do_POST(self) -> None:
        self._respond(self._write)

    do_PUT = do_PATCH = do_DELETE = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _read(self) -> Reply:
        if os.path.exists(self.server.recording):
            raise ApiError(403, "this snapshot holds recorded text, not objects; see /snapshot/kubectl")
        url = urlsplit(self.path)
        request = Request(
            path=[unquote(part) for part in url.path.split("/") if part],
            query=dict(parse_qsl(url.query)),
            accept=self.headers.get("Accept", ""),
            command=self.headers.get("Kubectl-Command", ""),
            client_port=self.client_address[1],
        )
        return answer(self.server.store, request)

    def _write(self) -> Reply:
        self.close_connection = True
        length = self.headers.get("Content-Length", "0")
        body = self.rfile.read(min(int(length), MAX_BODY_BYTES)) if length.isdecimal() else b""
        if self.path.startswith(access.PATH) and self.command == "POST":
            groups = self.headers.get_all("Impersonate-Group", [])
            subject = access.Subject(self.headers.get("Impersonate-User", ""), groups)
            return access.review(self.server.store, urlsplit(self.path).path.rpartition("/")[2], body, subject)
        if self.path != "/recorded" or not os.path.exists(self.server.recording):
            raise ApiError(403, "this is a read-only snapshot of the cluster")
        from replay.recorded import Recording  # Most snapshots never need it.

        recording = Recording(self.server.recording, self.server.snapshot, self.server.logs)
        return recording.run(body.decode(errors="replace").split("\0")[:-1]).reply()

    def _respond(self, work: Callable[[], Reply]) -> None:
        try:
            reply = work()
        except ApiError as error:
            reply = error.reply()
        except Exception as error:
            # The exception's text could hold a path.
            reply = ApiError(500, f"the snapshot cannot answer this ({type(error).__name__})").reply()
        self.send_response_only(reply.code)
        self.send_header("Content-Type", reply.content_type)
        for name, value in reply.headers:
            self.send_header(name, value)
        if self.close_connection:
            self.send_header("Connection", "close")
        if isinstance(reply.body, bytes):
            self.send_header("Content-Length", str(len(reply.body)))
            self.end_headers()
            self.wfile.write(reply.body)
            return
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in filter(None, reply.body):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")
