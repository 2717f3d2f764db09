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
_COLOUR = r"(?:\x1b\[[\d;]{0,12}m){0,3}"
_SIGN = r"(?P<sign>:=|=>|==?|:(?!:|//)|%3[dD])"
_ASSIGNS = re.compile(rf"(?P<quote>{_QUOTE}?)\]?{_COLOUR}[ \t]*+{_SIGN}{_COLOUR}(?P<gap>[ \t]*+){_COLOUR}")
_ROLE_STATEMENT = re.compile(r"(?i:(?:create|alter) (?:user|role)) ")
_PSQL_VARIABLE = re.compile(r" ++:'[A-Za-z_]\w*+'")
_PAIRS = re.compile(rf"{_QUOTE}?(?:[\s,]|\\+n)++{_QUOTE}?[vV]alue{_QUOTE}?[ \t]*+[:=][ \t]*+")
_NEXT_ARGUMENT = re.compile(rf"(?:{_QUOTE}, ?|[ \t]*+\n[ \t]*+- |[ \t]++)(?!{_QUOTE}?-)")
_NEXT_WORD = re.compile(rf"(?P<quote>{_QUOTE}?)[ \t]++(?P<verb>(?:is|was|set to|changed to):?[ \t]++)?")
_NEXT_ITEM = re.compile(rf"{_QUOTE}, ?{_QUOTE}")
_BRACED = re.compile(r"""\{(?P<it>[^\s"'{}:]++)\}""")
_ELEMENT = re.compile(r">(?P<it>[^<\n]++)")
_OPENING = re.compile(rf"(?:(?P<list>\[) ?|[bu](?=['\"]))?(?P<quote>{_QUOTE}?)")
_SCHEME = re.compile(r"(?i:bearer|basic|token|digest|negotiate|apikey) ++")
_BLOCK = re.compile(r"[|>][+-]?\d?[ \t\r]*+\n")
_LINE = re.compile(r"(?P<indent>[ \t]*+)(?P<it>[^\n]*+)\n?")
_BARE = re.compile(r"""(?P<it>(?:[^\s"'\\&;,]|["'](?=\w)|\\(?![nrt"'\\])|[&;,](?![\w.-]{1,40}[=:]|[\s"'\\]|$))++)""")
_TO_LINE_END = re.compile(r"(?P<it>(?:[^\s]|[ \t]++(?!#|[\w.-]{1,40}=|\s|$))++)")
_COOKIES = re.compile(r"""(?P<it>(?:[^\s"'\\]|(?<=;) )++)""")
_QUOTED = {
    "'": re.compile(r"(?P<it>(?:[^'\\\n]|''|\\.)++)"),
    '"': re.compile(r'(?P<it>(?:[^"\\\n]|\\.)++)'),
}
_LITERAL = re.compile(r"""\\?["']|(?=.*[a-zA-Z])(?=.*\d|.*[-_].*[-_]).{6}""")
_ESCAPED = re.compile(r"""(?P<it>(?:[^"\\\n]|\\++[^"'\\\n])++)""")
_SENTENCE = re.compile(r"(?P<word>[A-Za-z][a-z']{0,19})(?:[:,]? [\w\"'(/\\]|[.,:]?(?P<last>\s|$|\\?\"))")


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
        elif lead.endswith("\x1b["):
            word = word.partition("m")[2]
        elif lead[-4:].lower() == "api ":
            word = f"api {word}"
        if risk := risk_of(word):
            for span in _values_of(_Name(word, position, lead), risk, text, names):
                yield span
                position = span[1]


def _values_of(name: _Name, risk: Risk, text: str, names: Container[str]) -> Iterator[Span]:
    def follows(pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(text, name.end, name.end + _REACH)

    if follows(_PSQL_VARIABLE) and _ROLE_STATEMENT.search(name.lead):
        return
    if sign := follows(_ASSIGNS):
        yield from _assigned(name, risk, sign, names)
    elif pair := follows(_PAIRS):
        yield from _values(text, pair.end(), risk, names)
    elif name.lead.endswith("<") and follows(_ELEMENT):
        yield from _judged(_ELEMENT, text, name.end, risk, names)
    elif name.text.startswith("-") and (argument := follows(_NEXT_ARGUMENT)):
        yield from _values(text, argument.end(), risk, names)
    elif risk >= Risk.TOKEN and (gap := follows(_NEXT_WORD)):
        yield from _values(text, gap.end(), _risk_of_next_word(name, risk, gap), names)


def _assigned(name: _Name, risk: Risk, sign: re.Match[str], names: Container[str]) -> Iterator[Span]:
    text, start = sign.string, sign.end()
    if _BLOCK.match(text, start, start + _REACH):
        return _block(text, start, len(name.lead)) if risk >= Risk.TOKEN else iter(())
    if sign["sign"] == ":":
        # An image and its tag, a host and its port, or a part of a longer name.
        is_inside_name = not sign["quote"] and not sign["gap"] and name.lead.endswith(("/", ":"))
        if is_inside_name or _is_prose(name, risk, text, start):
            risk = Risk.NONE
        elif not sign["quote"] and name.lead.endswith("/"):
            risk = Risk.POSSIBLE
    bare = _TO_LINE_END if name.opens_line and risk is Risk.PASSWORD else _BARE
    return _values(text, start, risk, names, _COOKIES if "cookie" in name.text.lower() else bare)


def _is_prose(name: _Name, risk: Risk, text: str, start: int) -> bool:
    """Whether the colon is that of a message, as in `cannot refresh token: connection refused`."""
    sentence = _SENTENCE.match(text, start, start + _REACH)
    if not sentence or _SCHEME.match(text, start, start + _REACH):
        return False
    if sentence["word"].lower() in COMMON_WORDS:
        return not name.opens_line or sentence["last"] is None
    return risk < Risk.PASSWORD and sentence["last"] is None and not name.opens_line


def _risk_of_next_word(name: _Name, risk: Risk, gap: re.Match[str]) -> Risk:
    """After a mere space comes a credential in a directive, but seldom in a sentence."""
    rest = gap.string[gap.end() : gap.end() + _REACH].partition("\n")[0].split()
    word, following = name.text.lower(), rest[0].rstrip(".,:;") if rest else ""
    if not following or following.lower() in COMMON_WORDS:
        return Risk.NONE
    if word in ("requirepass", "masterauth") or name.lead.rstrip(" \"'").endswith("_header"):
        return Risk.PASSWORD
    if gap["quote"] or "=" in following.rstrip("="):
        return Risk.NONE
    if gap["verb"] and not following.isalpha():
        return risk
    if risk is Risk.PASSWORD:
        in_netrc = name.lead.split()[-2:-1] == ["login"]
        if in_netrc or _LITERAL.match(following) or (name.opens_line and len(rest) == 1):
            return risk
    # What follows the word "secret" is a Secret's name, which may be that of a missing one.
    return Risk.NONE if word.endswith("secret") and following.islower() else Risk.POSSIBLE


def _values(text: str, start: int, risk: Risk, names: Container[str], bare: re.Pattern[str] = _BARE) -> Iterator[Span]:
    """The value at `start`, or the items of a list of strings there."""
    opening = _OPENING.match(text, start)
    assert opening
    quote, start = opening["quote"], opening.end()
    if scheme := _SCHEME.match(text, start, start + _REACH):
        start = scheme.end()
    if not quote:
        if _BRACED.match(text, start, start + _REACH):
            yield from _judged(_BRACED, text, start, risk, names)
        elif not text.startswith(("{", "]"), start):
            yield from _judged(bare, text, start, risk, names, closers=")]}>")
        return
    while span := next(_judged(_QUOTED.get(quote, _ESCAPED), text, start, risk, names), None):
        yield span
        if not (opening["list"] and (comma := _NEXT_ITEM.match(text, span[1]))):
            return
        start = comma.end()


def _judged(
    pattern: re.Pattern[str], text: str, start: int, risk: Risk, names: Container[str], closers: str = ""
) -> Iterator[Span]:
    head = pattern.match(text, start, start + _REACH)
    if head and all(is_credential(risk, it, names) for it in (head["it"], head["it"].rstrip(closers))):
        whole = pattern.match(text, start) or head
        yield whole.start("it"), whole.start("it") + len(whole["it"].rstrip(closers))


def _block(text: str, start: int, indent: int) -> Iterator[Span]:
    """The lines of a YAML block scalar whose header is at `start`."""
    first = end = text.index("\n", start) + 1
    while end < len(text) and (line := _LINE.match(text, end)) and len(line["indent"]) > indent:
        end = line.end()
    if end > first:
        yield first, end
