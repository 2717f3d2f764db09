"""Find a quote in a command's output, however its copier changed spacing and escapes or left out its middle."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

MAX_QUOTE = 4000
_SHORTEST_FRAGMENT = 4
_MOST_PLACES = 50
_ELLIPSIS = re.compile(r"[\[(<]?(?:\.{3,}|…)[\])>]?")
_CODE_POINT = re.compile(r"\\u([0-9a-fA-F]{4})")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_MARKS = dict.fromkeys(map(ord, "\\\"'`\u2018\u2019\u201c\u201d"))


def squeeze(text: str) -> str:
    """Text without what copying changes: spaces, quotation marks, escapes and letter case."""
    if "\\" in text:
        text = _ESCAPED_SPACE.sub("", _CODE_POINT.sub(lambda found: chr(int(found[1], 16)), text))
    return "".join(text.translate(_MARKS).split()).lower()


def readings(quote: str) -> list[list[str]]:
    """The quote as one piece, then as the pieces between its ellipses."""
    whole = squeeze(quote[:MAX_QUOTE])
    pieces = [piece for piece in _ELLIPSIS.split(whole) if piece]
    elided = pieces != [whole] and pieces and min(map(len, pieces)) >= _SHORTEST_FRAGMENT
    return [[whole], pieces] if elided else [[whole]] if whole else []


class Printed:
    """The output of one command."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _squeezed(self) -> tuple[str, list[int]]:
        lines = [squeeze(line) for line in self.lines]
        return "".join(lines), list(accumulate(map(len, lines)))

    def places(self, pieces: Sequence[str]) -> Iterator[range]:
        """The lines that hold `pieces` in order, for each place that they stand."""
        text, ends = self._squeezed
        start = -1
        for _ in range(_MOST_PLACES):
            end = start = text.find(pieces[0], start + 1)
            for piece in pieces:
                if start < 0 or (end := text.find(piece, end)) < 0:
                    return
                end += len(piece)
            yield range(bisect_right(ends, start), bisect_right(ends, end - 1) + 1)


def unseen(lines: Iterable[str], outputs: Iterable[str]) -> list[str]:
    """Those of `lines` that no output holds."""
    missing = [(line, readings(line)) for line in lines]
    for output in map(Printed, outputs):
        if not missing:
            break
        missing = [(line, forms) for line, forms in missing if not any(any(output.places(form)) for form in forms)]
    return [line for line, _ in missing]
