"""Requests and replies, apart from the HTTP that carries them."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

Object = dict[str, Any]

_REASONS = {400: "BadRequest", 403: "Forbidden", 404: "NotFound", 500: "InternalError"}


class Request(NamedTuple):
    path: list[str]
    query: dict[str, str]
    accept: str
    command: str
    """As kubectl names itself, such as "kubectl top pod"."""
    client_port: int

    def switch(self, name: str) -> bool:
        return self.query.get(name, "false").lower() not in ("false", "0")

    def number(self, name: str) -> int | None:
        value = self.query.get(name)
        if value is not None and not (value.isascii() and value.isdigit() and len(value) < 20):
            raise ApiError(400, f"{name} must be a whole number that is not negative")
        return None if value is None else int(value)


class Reply(NamedTuple):
    body: bytes | Iterable[bytes]
    content_type: str = "application/json"
    code: int = 200
    headers: tuple[tuple[str, str], ...] = ()

    def warning(self, *texts: str) -> Reply:
        """The same reply, with lines that kubectl prints on standard error."""
        return self._replace(headers=tuple(("Warning", f"299 - {json.dumps(text)}") for text in texts))


def encode(data: Object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()


class ApiError(Exception):
    """Reaches kubectl as a Status."""

    def __init__(self, code: int, message: str, details: Object | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.details = details

    def reply(self) -> Reply:
        status = {
            "kind": "Status",
            "apiVersion": "v1",
            "metadata": {},
            "status": "Failure",
            "message": str(self),
            "reason": _REASONS[self.code],
            "details": self.details,
            "code": self.code,
        }
        return Reply(encode(status), code=self.code)


def get(item: Any, path: str, default: Any = None) -> Any:
    """The field at a dotted path, or `default` where it is absent or null."""
    for key in path.split("."):
        item = item.get(key) if isinstance(item, dict) else None
    return default if item is None else item
