"""Another company's API. It takes its time, works on a few requests at once, and sends us no telemetry."""

import json
import socket
import ssl
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from .logs import describe, log

PATIENCE_SECONDS = 3


def serve(port: int, lanes: int, seconds: float, answer: dict[str, Any], tls: Path | None = None) -> None:
    free = threading.Semaphore(lanes)

    class Exchange(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.reply(200 if self.path == "/healthz" else 404)

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            arrived = time.monotonic()
            admitted = free.acquire(timeout=PATIENCE_SECONDS)
            queued = time.monotonic() - arrived
            if admitted:
                time.sleep(seconds)
                free.release()
            status, took = 200 if admitted else 503, time.monotonic() - arrived
            client = self.client_address[0]
            log.info("POST %s %d %.0fms queued=%.0fms client=%s", self.path, status, took * 1000, queued * 1000, client)
            self.reply(status)

        def reply(self, status: int) -> None:
            body = json.dumps(answer).encode()
            with suppress(OSError):
                self.send_response_only(status)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

        def finish_request(self, request: Any, address: Any) -> None:
            try:
                with _secured(request, tls) if tls else request as connection:
                    Exchange(connection, address, self)
            except OSError as error:
                log.warning("connection from %s ended: %s", address[0], describe(error))

    server = Server(("", port), Exchange)
    log.info("listening on :%d with %d workers", port, lanes)
    server.serve_forever()


def _secured(connection: socket.socket, folder: Path) -> socket.socket:
    """The certificate is read for each connection, so a renewal needs no restart."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "tls.crt", folder / "tls.key")
    return context.wrap_socket(connection, server_side=True)
