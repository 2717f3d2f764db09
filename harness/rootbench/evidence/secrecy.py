"""Keep the user's own credentials out of what is stored or printed. The rules are those that redact a capture."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from ahocorasick_rs import AhoCorasick

from rootbench.evidence.capture.redaction.assignments import assigned_credentials
from rootbench.evidence.capture.redaction.finder import lowered, replaced
from rootbench.evidence.capture.redaction.known import KnownValues, automaton, encodable
from rootbench.evidence.capture.redaction.names import STEMS, Risk, looks_generated, risk_of
from rootbench.evidence.capture.redaction.shapes import Span, shaped_credentials

MASK = "[secret]"

_SHORTEST = 8
_LONGER_THAN_A_WORD = 16
_PIECE = 16


class Scrubber:
    """Knows the environment's credentials, and `secrets`, in every encoding that a server might echo."""

    def __init__(self, *secrets: str | None, environment: Mapping[str, str] = os.environ) -> None:
        given = {*secrets, *(value for _, value in credentials(environment))}
        self._values = [value for value in given if value and len(value) >= _SHORTEST]
        # A local server takes any key, and `anything` or `password` must stay in a command or an answer.
        self._known = KnownValues(os.fsencode(v) for v in self._values if is_distinct(v) or not v.isalpha())

    def known(self, text: str) -> str:
        return _masked(text, self._known.find(text))

    def output(self, text: str) -> str:
        """What is never scored also loses a key that was cut short, and whatever else looks like a credential."""
        pieces = self._pieces.find_matches_as_indexes(encodable(text), overlapping=True)
        return _masked(text, [*self._known.find(text), *(piece[1:] for piece in pieces), *_suspects(text)])

    def data(self, value: Any) -> Any:
        """`known`, on every string of a JSON value."""
        if isinstance(value, dict):
            return {self.data(name): self.data(item) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self.data, value))
        return self.known(value) if isinstance(value, str) else value

    @cached_property
    def _pieces(self) -> AhoCorasick:
        keys = [encodable(value) for value in self._values if looks_generated(value)]
        return automaton({key[start : start + _PIECE] for key in keys for start in range(len(key) - _PIECE + 1)})


def credentials(named: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Those among variables or headers, each after its name: a whole value, or a part such as a URL's password."""
    for name, value in named.items():
        if _is_credential(name, value := value.strip()):
            yield name, value
        parts = [value[start:end] for start, end in _suspects(value)]
        if name.upper().endswith("_HEADERS"):
            parts += filter(looks_generated, re.split(r"[\s,]+|^[\w-]+[:=]", value, flags=re.MULTILINE))
        yield from ((name, form) for part in parts if is_distinct(part) for form in {part, unquote(part)})


def holds_credential(text: str) -> bool:
    """By its form, or by the name before it."""
    return any(_suspects(text))


def _is_credential(name: str, value: str) -> bool:
    if len(value) < _SHORTEST or not re.search(STEMS, name.lower()) or os.path.exists(value):
        return False
    if risk_of(name) >= Risk.TOKEN:
        return name.upper().endswith("API_KEY") or is_distinct(value)
    return len(value) >= _LONGER_THAN_A_WORD and looks_generated(value)


def is_distinct(value: str) -> bool:
    """A short password may be an ordinary word, and masking that would spoil an answer."""
    return len(value) >= _LONGER_THAN_A_WORD or looks_generated(value)


def _suspects(text: str) -> Iterator[Span]:
    lower = lowered(text)
    yield from shaped_credentials(text, lower, ())
    for start, end in assigned_credentials(text, lower, ()):
        if looks_generated(value := text[start:end]) and not value.startswith("$") and not os.path.exists(value):
            yield start, end


def _masked(text: str, spans: Iterable[Span]) -> str:
    return replaced(text, spans, lambda credential: MASK)
