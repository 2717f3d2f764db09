"""Tell an outside agent by its name."""

import re

COMMAND = "command:"

_DOTTED = r"[^\W\d]\w*(\.[^\W\d]\w*)*"


def is_command(name: str) -> bool:
    return name.lower().startswith(COMMAND)


def is_object(name: str) -> bool:
    """`module:object`, where the module is not called like one of our own prefixes."""
    return bool(re.fullmatch(f"{_DOTTED}:{_DOTTED}", name)) and not name.lower().startswith((COMMAND, "constant:"))


def is_outside(name: str) -> bool:
    return is_command(name) or is_object(name)
