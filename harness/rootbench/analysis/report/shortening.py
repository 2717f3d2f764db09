"""Fit texts into a given room by taking the middle out of the longest."""

from collections.abc import Iterable, Sequence

LEAST = 600
"""No text is cut to fewer characters, whatever the room."""

_SLACK = 100
_MOST_QUOTED = 5


def longest_that_fits(lengths: Sequence[int], room: int) -> int | None:
    """The length to which longer texts must be cut. None if all fit whole."""
    for number, length in enumerate(sorted(lengths)):
        if length * (left := len(lengths) - number) > room:
            return max(room // left, LEAST)
        room -= length
    return None


def shorten(text: str, most: int | None, quotes: Iterable[str] = ()) -> str | list[str | int]:
    """`text` itself, or the pieces that are kept, with the count of characters left out between them.

    Its start and end are kept, and the lines that hold one of `quotes`, since an answer rests on those.
    """
    if most is None or len(text) <= most + _SLACK:
        return text
    head, tail = most * 2 // 3, len(text) - most // 3
    head = text.rfind("\n", head // 2, head) + 1 or head
    tail = text.find("\n", tail, (tail + len(text)) // 2) + 1 or tail
    quoted = [_line(text, at, len(quote)) for quote in quotes if (at := text.find(quote)) >= 0]
    pieces: list[str | int] = []
    end = 0
    for start, stop in sorted([(0, head), *quoted[:_MOST_QUOTED], (tail, len(text))]):
        if start > end:
            pieces.append(start - end)
        if stop > end:
            pieces.append(text[max(start, end) : stop])
            end = stop
    return pieces if any(isinstance(piece, int) for piece in pieces) else text


def _line(text: str, at: int, length: int) -> tuple[int, int]:
    start, stop = text.rfind("\n", 0, at) + 1, text.find("\n", at + length) + 1 or len(text)
    return max(start, at - _SLACK), min(stop, at + length + _SLACK)
