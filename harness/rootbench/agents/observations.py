"""What an agent has seen and typed, and where in it a quote comes from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rootbench.scoring.quotes import Printed, readings, squeeze

# Where kubectl starts a new object in `describe`, YAML and JSON, and the line that then gives its name.
_OBJECT_START = re.compile(r'Name:\s|(- )?apiVersion: |( {4}| {12})"apiVersion": ')
_OBJECT_NAME = re.compile(r'Name:\s|( {2}| {4})name: |( {8}| {16})"name": ')
_COMMENT = re.compile(r"(^|\s)#.*")
_WRITES_TEXT = re.compile(r"\b(echo|printf|g?awk|sed|jq|python3?|perl|yes)\b|<<|jsonpath|template")
_DECODES_TEXT = re.compile(r"(\b(echo|printf)\b[^;&\n]*\|\s*(base64|rev|xxd)\b)|\b(base64|rev|xxd)\b[^|;]*<<")
_WRITES_FILE = re.compile(r"/tmp|\btee\b|~|\$HOME")
_FEWEST_UNTYPED = 4


@dataclass(frozen=True)
class Observation:
    command: str
    """Empty for the briefing."""
    printed: Printed = field(compare=False)
    succeeded: bool = True


@dataclass(frozen=True)
class Source:
    """One place where a quote stands."""

    lines: tuple[str, ...]
    subject: str
    """The command and the record that hold the quote, which say what it is about."""
    typed: bool
    """The agent wrote this text itself before a command printed it."""


def sources(quote: str, observations: Sequence[Observation]) -> Iterator[Source]:
    for pieces in readings(quote):
        for number, seen in enumerate(observations):
            for place in seen.printed.places(pieces):
                lines = seen.printed.lines
                if any(_OBJECT_START.match(lines[n]) for n in place[1:]):
                    continue  # An ellipsis may not join two objects.
                quoted = tuple(lines[n] for n in place)
                subject = "\n".join([_COMMENT.sub("", seen.command), _object_name(lines, place[0]), *quoted])
                yield Source(quoted, subject, _was_typed(quote, pieces, observations[: number + 1]))


def _object_name(lines: list[str], number: int) -> str:
    start = next((n for n in range(number, -1, -1) if _OBJECT_START.match(lines[n])), None)
    if start is None:
        return ""
    for n in range(start, len(lines)):
        if n > start and _OBJECT_START.match(lines[n]):
            break
        if _OBJECT_NAME.match(lines[n]):
            return lines[n]
    return ""


def _was_typed(quote: str, pieces: list[str], so_far: Sequence[Observation]) -> bool:
    commands = [seen.command for seen in so_far]
    if any(all(piece in squeeze(command) for piece in pieces) for command in commands):
        return True
    # Put together from parts, or decoded, by this command or by one that left a file behind.
    authors = [command for command in commands[:-1] if _WRITES_FILE.search(command)]
    authors = [*(authors if _WRITES_FILE.search(commands[-1]) else ()), commands[-1]]
    if any(map(_DECODES_TEXT.search, authors)):
        return True
    written = " ".join(filter(_WRITES_TEXT.search, authors))
    untyped = [word for word in re.findall(r"[^\W_]+", re.sub(r"\\[nrt]", " ", quote)) if word not in written]
    return bool(written) and sum(map(len, untyped)) < _FEWEST_UNTYPED
