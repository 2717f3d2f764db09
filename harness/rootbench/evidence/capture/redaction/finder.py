"""Find the credentials in a text by their names, their form and their place in a document."""

import json
import re
from collections.abc import Callable, Container, Iterable, Iterator

from ahocorasick_rs import MatchKind

from rootbench.evidence.capture.redaction.assignments import assigned_credentials
from rootbench.evidence.capture.redaction.known import automaton
from rootbench.evidence.capture.redaction.names import STEMS, Risk, is_credential
from rootbench.evidence.capture.redaction.shapes import Span, shaped_credentials
from rootbench.evidence.capture.redaction.structure import Scalar, parse_document, rewrite

_MAX_NESTING = 3
_STEM = re.compile(STEMS + "|-cli|mysql|mariadb|mongo|curl")
_SCALAR_OPENING = re.compile(r"""(?:[&!]\S*+\s++)*+(?:[|>][^\n]*+\n|(?P<quote>["']))?""")


def lowered(text: str) -> str:
    """The one letter whose lower case is longer would shift every position after it."""
    return text.replace("\u0130", "I").lower()


def in_text(text: str, names: Container[str]) -> Iterator[Span]:
    lower = lowered(text)
    yield from shaped_credentials(text, lower, names)
    yield from assigned_credentials(text, lower, names)


def in_value(text: str, risk: Risk, names: Container[str], nesting: int = 0) -> list[Span]:
    """The credentials in a field's value, which may hold a YAML or JSON document, which may hold another."""
    if is_credential(risk, text, names):
        return [(0, len(text))]
    if text in names:
        return []
    spans = list(in_text(text, names))
    if nesting < _MAX_NESTING and ("\n" in text or text.startswith(("{", "["))) and _STEM.search(text.lower()):
        # The parser does not count a byte order mark.
        source = text.replace("\ufeff", " ")

        def visit(value: str, risk: Risk) -> str:
            if isinstance(value, Scalar) and (found := in_value(value, risk, names, nesting + 1)):
                spans.extend(_in_source(value, found, source))
            return value

        rewrite(parse_document(source), visit)
    return spans


def replaced(text: str, spans: Iterable[Span], mark: Callable[[str], str]) -> str:
    parts, position = [], 0
    for start, end in _merged(spans):
        parts += [text[position:start], mark(text[start:end])]
        position = end
    return "".join([*parts, text[position:]])


def _merged(spans: Iterable[Span]) -> list[Span]:
    """The same characters, in order and with no overlap."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return result


def _in_source(scalar: Scalar, found: list[Span], source: str) -> list[Span]:
    """Where the parts of a scalar are written. If escapes hide one of them, the whole scalar goes."""
    opening = _SCALAR_OPENING.match(source, scalar.start, scalar.end)
    assert opening
    first, last = opening.end(), scalar.end - bool(opening["quote"])
    if source[first:last] == scalar:
        return [(first + start, first + end) for start, end in found]
    lines = {line.strip() for start, end in found for line in scalar[start:end].split("\n")} - {""}
    written = {json.dumps(line, ensure_ascii=False)[1:-1] if opening["quote"] == '"' else line for line in lines}
    search = automaton(written, MatchKind.LeftmostLongest)
    matches = search.find_matches_as_indexes(source[first:last])
    if len({index for index, _, _ in matches}) < len(written):
        return [(first, last)]
    return [(first + start, first + end) for _, start, end in matches]
