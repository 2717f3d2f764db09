"""Connections to other services."""

import ssl
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlsplit

PARTNER_CA = "/etc/partners/ca.crt"


def connect(url: str, timeout: float) -> HTTPConnection:
    parts = urlsplit(url)
    if parts.scheme == "http":
        return HTTPConnection(parts.netloc, timeout=timeout)
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trust.load_verify_locations(PARTNER_CA)
    return HTTPSConnection(parts.netloc, timeout=timeout, context=trust)
