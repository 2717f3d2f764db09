"""The shop's image registry. The nodes hold every image that exists, so whatever they ask for does not."""

from http.server import BaseHTTPRequestHandler, HTTPServer

PORT = 5000


class Registry(BaseHTTPRequestHandler):
    def do_HEAD(self) -> None:
        self.send_error(404)

    do_GET = do_HEAD


def serve() -> None:
    HTTPServer(("", PORT), Registry).serve_forever()
