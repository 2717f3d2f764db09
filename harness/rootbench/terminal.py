"""Keep text from models, logs and users from acting on a terminal."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with its control characters spelt out, but for tabs and newlines."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
