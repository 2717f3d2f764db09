"""The manual's pages, and the examples in them."""

import re
import shlex
import textwrap
from dataclasses import dataclass

from tests.support.parts import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
_FENCED = re.compile(r"^ *```(.*)\n((?:.*\n)*?) *```$", re.MULTILINE)


@dataclass(frozen=True)
class Example:
    place: str
    language: str
    text: str

    def commands(self):
        """Each of a shell example's commands on one line, without its comment."""
        lines = (_until("#", line).strip() for line in self.text.replace("\\\n", " ").splitlines())
        return [part.strip() for line in lines if line for part in split_on("&&", line)]


def examples(page):
    text = page.read_text()
    return [
        Example(f"{page.name}:{text.count(chr(10), 0, found.start()) + 1}", found[1], textwrap.dedent(found[2]))
        for found in _FENCED.finditer(text)
    ]


def prose(page):
    return _FENCED.sub("", page.read_text())


def split_on(operator, line):
    """Where the operator stands between blanks and outside quotes."""
    head = _until(f"{operator} ", line)
    return [head] if head == line else [head, *split_on(operator, line[len(head) + len(operator) :])]


def _until(mark, line):
    for found in re.finditer(rf"(?<!\S){re.escape(mark)}", line):
        try:
            shlex.split(line[: found.start()])
        except ValueError:
            continue
        return line[: found.start()]
    return line
