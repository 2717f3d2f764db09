"""A pod's standard streams, over the WebSocket of an attach."""

import asyncio
import socket
from concurrent.futures import Executor
from contextlib import suppress
from pathlib import Path

from websocket import WebSocket, WebSocketException

from rootbench.sandboxes.executor import ended

_STDIN, _STDOUT, _STDERR = b"\0", b"\1", b"\2"
_CHUNK = 2**18
_PING_SECONDS = 25


class Attachment:
    """The library blocks, so each sandbox has a thread, which also keeps its requests in order."""

    def __init__(self, connection: WebSocket, thread: Executor) -> None:
        self._connection, self._thread = connection, thread
        self._errors = b""

    def send(self, line: bytes) -> None:
        self._thread.submit(self._connection.send_binary, _STDIN + line)  # A failure shows in the read that follows.

    async def receive(self) -> bytes:
        return await asyncio.wrap_future(self._thread.submit(self._read_line))

    async def keep_alive(self) -> None:
        """A load balancer before the API server would hang up while a model thinks."""
        while True:
            await asyncio.sleep(_PING_SECONDS)
            with suppress(OSError, WebSocketException):
                self._connection.ping()

    def _read_line(self) -> bytes:
        line = b""
        with suppress(OSError, WebSocketException):
            while isinstance(frame := self._connection.recv(), bytes) and frame:
                if frame.startswith(_STDERR):
                    self._errors = (self._errors + frame[1:])[-4096:]
                elif frame.startswith(_STDOUT) and (line := line + frame[1:]).endswith(b"\n"):
                    return line
        raise ended(self._errors)


def upload(connection: WebSocket, archive: Path) -> None:
    """If the pod stops reading, its status says why."""
    with suppress(OSError, WebSocketException), archive.open("rb") as file:
        while chunk := file.read(_CHUNK):
            connection.send_binary(_STDIN + chunk)


def hang_up(connection: WebSocket) -> None:
    """Also wakes a thread that is reading."""
    with suppress(OSError):
        if connection.sock:
            connection.sock.shutdown(socket.SHUT_RDWR)
    connection.shutdown()
