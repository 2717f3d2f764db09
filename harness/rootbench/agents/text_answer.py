"""Take an answer out of a reply's text."""

import json
import re
from contextlib import suppress

import json_repair

from rootbench.models.model import Json

MAX_CHARACTERS = 50_000
_MOST_STARTS = 100
_MOST_MENDED = 2 * MAX_CHARACTERS
"""Over all starts, since mending is slow and holds up every episode."""


def read_answer(text: str) -> tuple[Json | None, bool]:
    """The last JSON object in `text` that has `root_causes`, and whether it had to be mended."""
    text = text[-MAX_CHARACTERS:]
    field = text.rfind("root_causes")
    if field < 0:
        return None, False
    starts = [found.start() for found in re.finditer(r"\{", text[:field])][-_MOST_STARTS:]
    whole, end = _last_whole(text, starts)
    # What follows a whole object may be the final answer after a draft, or only a remark.
    mended = _last_mended(text, [start for start in starts if start >= end])
    return (mended, True) if mended else (whole, False)


def _last_whole(text: str, starts: list[int]) -> tuple[Json | None, int]:
    for start in reversed(starts):
        with suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder().raw_decode(text, start)
            if "root_causes" in value:
                return value, end
    return None, 0


def _last_mended(text: str, starts: list[int]) -> Json | None:
    allowance = _MOST_MENDED
    for start in reversed(starts):
        if (allowance := allowance - len(draft := text[start:].partition("```")[0])) < 0:
            break
        with suppress(ValueError, RecursionError):
            mended = json_repair.loads(draft, skip_json_loads=True)
            for value in mended if isinstance(mended, list) else [mended]:
                # Mending turns a list that broke off into an empty one, which would pass for an answer.
                if isinstance(value, dict) and (value.get("root_causes") or {"root_causes", "status"} <= value.keys()):
                    return value
    return None
