"""Credentials that follow their name in free text: `password=x`, `"token": "x"`, `--secret x`."""

import re
import string
from collections.abc import Container, Iterator
from dataclasses import dataclass

from rootbench.evidence.capture.redaction.names import COMMON_WORDS, STEMS, Risk, is_credential, risk_of
from rootbench.evidence.capture.redaction.shapes import Span

_REACH = 200
"""A value is judged by this many characters, and read further only to be removed, so time is linear."""

_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"
_STEM = re.compile(rf"(?:{STEMS})[a-z0-9_.-]{{0,60}}+")
_QUOTE = r"""(?:\\{0,7}["'])"""
_ASSIGNS = re.compile(rf"(?P<quote>{_QUOTE}?)\]?[ \t]*+(?P<sign>:=|=>|==?|:(?!:|//)|%3[dD])(?P<gap>[ \t]*+)")
_PAIRS = re.compile(rf"{_QUOTE}?(?:[\s,]|\\+n)++{_QUOTE}?[vV]alue{_QUOTE}?[ \t]*+[:=][ \t]*+")
_NEXT_ARGUMENT = re.compile(rf"(?:{_QUOTE}, ?|[ \t]*+\n[ \t]*+- |[ \t]++)(?!{_QUOTE}?-)")
_NEXT_WORD = re.compile(rf"{_QUOTE}?[ \t]++(?:(?:is|was|to)[ \t]++)?")
_ELEMENT = re.compile(r">(?P<it>[^<\n]++)")
_OPENING = re.compile(rf"(?:\[ ?|[bu](?=['\"]))?(?P<quote>{_QUOTE}?)")
_SCHEME = re.compile(r"(?i:bearer|basic|token|digest|negotiate|apikey) ++")
_BLOCK = re.compile(r"[|>][+-]?\d?[ \t\r]*+\n")
_LINE = re.compile(r"(?P<indent>[ \t]*+)(?P<it>[^\n]*+)\n?")
_BARE = re.compile(
    r"""(?P<it>(?:[^\s"'\\&;,]|["'](?=\w)|\\(?![nrt"'\\])|[&;,](?![\w.-]{1,40}[=:]|[\s"'\\]|$))++)"""
)
_TO_LINE_END = re.compile(r"(?P<it>(?:[^\s]|[ \t]++(?!#|[\w.-]{1,40}=|\s|$))++)")
_COOKIES = re.compile(r"""(?P<it>(?:[^\s"'\\]|(?<=;) )++)""")
_QUOTED = {
    "'": re.compile(r"(?P<it>(?:[^'\\\n]|''|\\.)++)"),
    '"': re.compile(r'(?P<it>(?:[^"\\\n]|\\.)++)'),
}
_ESCAPED = re.compile(r"""(?P<it>(?:[^"\\\n]|\\++[^"'\\\n])++)""")
_SENTENCE = re.compile(r"(?P<word>[A-Za-z][a-z']{0,13})(?:[:,]? [\w\"'(/\\]|[.,:]?(?P<last>\s|$|\\?\"))")


@dataclass(frozen=True, slots=True)
class _Name:
    text: str
    end: int
    lead: str
    """What stands before it on its line, as far as the reach goes."""

    @property
    def opens_line(self) -> bool:
        return self.lead.strip() in ("", "-", "export")


def assigned_credentials(text: str, lowered: str, names: Container[str]) -> Iterator[Span]:
    position = 0
    while stem := _STEM.search(lowered, position):
        position = stem.end()
        before = text[max(0, stem.start() - _REACH) : stem.start()].rpartition("\n")[2]
        lead = before.rstrip(_NAME_CHARACTERS)
        word = before[len(lead) :] + text[stem.start() : position]
        if lead.endswith("\\") and word[0] in "nrt":
            word = word[1:]
        risk = risk_of(word)
        if risk and (span := _value_of(_Name(word, position, lead), risk, text, names)):
            yield span
            position = span[1]


def _value_of(name: _Name, risk: Risk, text: str, names: Container[str]) -> Span | None:
    def follows(pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(text, name.end, name.end + _REACH)

    if sign := follows(_ASSIGNS):
        if _BLOCK.match(text, sign.end(), sign.end() + _REACH):
            return _block(text, sign.end(), len(name.lead)) if risk >= Risk.TOKEN else None
        if sign["sign"] == ":":
            if _is_prose(name, risk, text, sign.end()):
                return None
            if not sign["quote"] and not sign["gap"] and name.lead.endswith(("/", ":")):
                return None  # An image and its tag, a host and its port, or a part of a longer name.
            if not sign["quote"] and name.lead.endswith("/"):
                risk = Risk.POSSIBLE
        bare = _TO_LINE_END if name.opens_line and risk is Risk.PASSWORD else _BARE
        return _value(text, sign.end(), risk, names, _COOKIES if "cookie" in name.text.lower() else bare)
    if pair := follows(_PAIRS):
        return _value(text, pair.end(), risk, names)
    if name.lead.endswith("<") and follows(_ELEMENT):
        return _judged(_ELEMENT, text, name.end, risk, names)
    if name.text.startswith("-") and (argument := follows(_NEXT_ARGUMENT)):
        return _value(text, argument.end(), risk, names)
    if risk >= Risk.TOKEN and (gap := follows(_NEXT_WORD)):
        return _value(text, gap.end(), _risk_of_next_word(name, risk, text, gap.end()), names)
    return None


def _is_prose(name: _Name, risk: Risk, text: str, start: int) -> bool:
    """Whether the colon is that of a message, as in `cannot refresh token: connection refused`."""
    sentence = _SENTENCE.match(text, start, start + _REACH)
    if not sentence or _SCHEME.match(text, start, start + _REACH):
        return False
    if sentence["word"].lower() in COMMON_WORDS:
        return not name.opens_line or sentence["last"] is None
    return risk < Risk.PASSWORD and sentence["last"] is None and not name.opens_line


def _risk_of_next_word(name: _Name, risk: Risk, text: str, start: int) -> Risk:
    """After a mere space comes a credential in a directive, but seldom in a sentence."""
    rest = text[start : start + _REACH].partition("\n")[0].split()
    word = name.text.lower()
    if not rest or rest[0].lower().rstrip(".,:;") in COMMON_WORDS:
        return Risk.NONE
    if word in ("requirepass", "masterauth") or name.lead.rstrip(" \"'").endswith("_header"):
        return Risk.PASSWORD
    if risk is Risk.PASSWORD:
        in_netrc = name.lead.split()[-2:-1] == ["login"]
        is_literal = rest[0].startswith("'") and text[name.end] in " \t"
        if in_netrc or is_literal or (name.opens_line and len(rest) == 1):
            return risk
    # What follows the word "secret" is a Secret's name, which may be that of a missing one.
    is_name = word.endswith("secret") or text[name.end] not in " \t" or "=" in rest[0].rstrip("=")
    return Risk.NONE if is_name else Risk.POSSIBLE


def _value(
    text: str, start: int, risk: Risk, names: Container[str], bare: re.Pattern[str] = _BARE
) -> Span | None:
    opening = _OPENING.match(text, start)
    assert opening
    quote, start = opening["quote"], opening.end()
    if not quote and text.startswith(("{", "]"), start):
        return None
    if scheme := _SCHEME.match(text, start, start + _REACH):
        start = scheme.end()
    if quote:
        return _judged(_QUOTED.get(quote, _ESCAPED), text, start, risk, names)
    return _judged(bare, text, start, risk, names, closers=")]}>")


def _judged(
    pattern: re.Pattern[str], text: str, start: int, risk: Risk, names: Container[str], closers: str = ""
) -> Span | None:
    head = pattern.match(text, start, start + _REACH)
    if not head or not all(is_credential(risk, it, names) for it in (head["it"], head["it"].rstrip(closers))):
        return None
    whole = pattern.match(text, start) or head
    return whole.start("it"), whole.start("it") + len(whole["it"].rstrip(closers))


def _block(text: str, start: int, indent: int) -> Span | None:
    """The lines of a YAML block scalar whose header is at `start`."""
    first = end = text.index("\n", start) + 1
    while end < len(text) and (line := _LINE.match(text, end)) and len(line["indent"]) > indent:
        end = line.end()
    return (first, end) if end > first else None
