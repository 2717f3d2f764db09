"""Search text for values that are known to be secret, however they are encoded, in one pass."""

import base64
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import quote, quote_plus

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from rootbench.evidence.capture.redaction.shapes import Span

_ANCHOR = 64
"""Only so much of a value goes into the automaton: a Secret may hold a megabyte."""
_LONG = 2**14
_MAX_VALUES_AN_ANCHOR = 8
_UNMISTAKABLE = 10
"""A shorter value counts only as a word of its own, or it would match inside ids by chance."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_REST_OF_TOKEN = re.compile(r"[\w+/=%.-]*+")
_REST_OF_BASE64 = re.compile(r"[\w+/-]?={0,2}(?![\w+/=-])")


class KnownValues:
    def __init__(self, values: Iterable[bytes]) -> None:
        by_anchor: defaultdict[str, set[str]] = defaultdict(set)
        for value in values:
            # Of a long value only the text is kept: an encoding is one token, which goes with its anchor.
            is_long = len(value) > _LONG
            for spelling in _spellings(value[:_LONG]):
                by_anchor[spelling[:_ANCHOR]].update(() if is_long else [spelling])
            if is_long:
                text = value.decode(errors="replace")
                by_anchor[text[:_ANCHOR]].add(text)
        self._spellings = [sorted(group, key=len)[::-1][:_MAX_VALUES_AN_ANCHOR] for group in by_anchor.values()]
        self._search = automaton(by_anchor)

    def find(self, text: str) -> Iterator[Span]:
        covered = 0
        for index, start, end in self._search.find_matches_as_indexes(encodable(text), overlapping=True):
            if end <= covered or not is_unmistakable(text, start, end):
                continue
            if end - start < _ANCHOR:
                rest = _REST_OF_BASE64.match(text, end) if "=" in text[end : end + 2] else None
                yield start, rest.end() if rest and end - start >= _UNMISTAKABLE else end
                continue
            whole = next((len(it) for it in self._spellings[index] if text.startswith(it, start)), 0)
            rest = None if whole else _REST_OF_TOKEN.match(text, end)
            covered = rest.end() if rest else start + whole
            yield start, covered


def automaton(patterns: Iterable[str], kind: MatchKind = MatchKind.Standard) -> AhoCorasick:
    return AhoCorasick(patterns, kind, store_patterns=False, implementation=Implementation.ContiguousNFA)


def encodable(text: str) -> str:
    """Of the same length."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def is_unmistakable(text: str, start: int, end: int) -> bool:
    if end - start >= _UNMISTAKABLE:
        return True
    before = text[max(0, start - 3) : start]
    after_escape = before[-2:-1] == "\\" or before.startswith("%")
    return (after_escape or not before[-1:].isalnum()) and not text[end : end + 1].isalnum()


def _spellings(value: bytes) -> set[str]:
    encoded = {base64.b64encode(value).decode(), base64.b64encode(value + b"\n").decode()}
    # Inside longer base64, as in a Basic header, a value has one of three spellings, by where it starts.
    for shift, mixed in enumerate((0, 2, 3)):
        inner = base64.b64encode(bytes(shift) + value).decode()[mixed : (shift + len(value)) * 4 // 3]
        if len(inner) >= _UNMISTAKABLE:
            encoded.add(inner)
    spellings = encoded | {it.replace("+", "-").replace("/", "_") for it in encoded} | {value.hex()}
    try:
        text = value.decode()
    except UnicodeDecodeError:
        return spellings
    escaped = json.dumps(text, ensure_ascii=False)[1:-1]
    as_go_writes = escaped.replace("&", r"\u0026").replace("<", r"\u003c").replace(">", r"\u003e")
    in_strings = {escaped, as_go_writes, json.dumps(text)[1:-1], json.dumps(escaped)[1:-1], repr(text)[1:-1]}
    return spellings | in_strings | {text, quote(text), quote(text, safe=""), quote_plus(text)}
