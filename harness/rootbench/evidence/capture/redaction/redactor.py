"""Replace credentials with marks, in objects, fields and streams of lines."""

import base64
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from rootbench.evidence.capture.redaction import finder, harvest
from rootbench.evidence.capture.redaction.known import KnownValues, encodable
from rootbench.evidence.capture.redaction.names import Risk
from rootbench.evidence.capture.redaction.shapes import Span
from rootbench.evidence.capture.redaction.structure import rewrite

T = TypeVar("T")

_BATCH = 2**18
_BATCH_LINES = 4096
_OVERLAP = 2**14
"""Batches of lines overlap by so many characters, which is more than the longest private key."""
_REMEMBERED_LENGTH = 256
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_OPAQUE = {"Secret": "data", "ConfigMap": "binaryData"}


class Redactor:
    """Equal credentials get equal marks, so that a change still shows. The marks' key is never stored."""

    def __init__(self, objects: Sequence[harvest.Object] = ()) -> None:
        self._names = harvest.names_in(objects)
        self._known = KnownValues(harvest.secret_values(objects, self._names))
        self._key = os.urandom(32)
        self._remembered = lru_cache(maxsize=2**14)(self._redacted)

    def object(self, item: Mapping[str, Any]) -> dict[str, Any]:
        """A Secret's values become asterisks of the same length, since `kubectl describe` prints that."""
        field = _OPAQUE.get(item["kind"]) if item["apiVersion"] == "v1" else None
        if field is None or not item.get(field):
            return self.data(dict(item))
        sizes = {key: len(harvest.decoded(value)) for key, value in item[field].items()}
        blanks = {key: base64.b64encode(b"*" * size).decode() for key, size in sizes.items()}
        return self.data({**item, field: {}}) | {field: blanks}

    def data(self, data: T) -> T:
        """A string, or lists and maps of them such as labels and attributes."""
        copy: T = rewrite(data, self._value)
        return copy

    def lines(self, lines: Iterable[tuple[T, str]]) -> Iterator[tuple[T, str]]:
        """Lines of a log, each with a tag that passes through. A credential may span several."""
        batches = _batches(lines)
        before, batch = "", next(batches, [])
        while batch:
            following = next(batches, [])
            text = "".join(f"{line}\n" for _, line in batch)
            after = "\n".join(line for _, line in following)[:_OVERLAP]
            window = encodable(before + text + after)
            spans = [*finder.in_text(window, self._names), *self._known.find(window)]
            redacted = self._replaced(window, spans).split("\n")[before.count("\n") :]
            yield from zip((tag for tag, _ in batch), redacted, strict=False)
            before, batch = text[-_OVERLAP:], following

    def _value(self, text: str, risk: Risk) -> str:
        return (self._remembered if len(text) <= _REMEMBERED_LENGTH else self._redacted)(text, risk)

    def _redacted(self, text: str, risk: Risk) -> str:
        text = encodable(text)
        return self._replaced(text, [*finder.in_value(text, risk, self._names), *self._known.find(text)])

    def _replaced(self, text: str, spans: list[Span]) -> str:
        """Line breaks and indentation stay, so that a log keeps its lines and a document its shape."""
        return finder.replaced(text, spans, lambda credential: _LINE.sub(self._mark, credential))

    def _mark(self, credential: re.Match[str]) -> str:
        return "REDACTED-" + hashlib.blake2s(credential[0].encode(), key=self._key, digest_size=4).hexdigest()


class Verbatim(Redactor):
    """Redacts nothing."""

    def object(self, item: Mapping[str, Any]) -> dict[str, Any]:
        return dict(item)

    def data(self, data: T) -> T:
        return data

    def lines(self, lines: Iterable[tuple[T, str]]) -> Iterator[tuple[T, str]]:
        return iter(lines)


def _batches(lines: Iterable[tuple[T, str]]) -> Iterator[list[tuple[T, str]]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line[1]) + 1
        if size >= _BATCH or (size >= _OVERLAP and len(batch) >= _BATCH_LINES):
            yield batch
            batch, size = [], 0
    yield batch
