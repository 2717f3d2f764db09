"""The JSONPath that printer columns of custom resources use."""

from __future__ import annotations

import re
from typing import Any

_STEP = re.compile(
    r"\.(?P<field>(?:\\.|[^.\[\\])+)"
    r"""|\.?\[\s*(?:(?P<index>-?\d+)|(?P<all>\*|:)|['"](?P<quoted>[^'"]*)['"]"""
    r"|\?\(\s*@(?P<subject>[^\s=!)]*)\s*(?:(?P<operator>==|!=)(?P<literal>[^)]*))?\))\s*\]"
)


def find(path: str, document: Any) -> list[Any]:
    """Every value at `path`. A path with syntax that is not known here finds nothing."""
    values, position = [document], 0
    while position < len(path):
        step = _STEP.match(path, position)
        if not step:
            return []
        values = [child for value in values for child in _children(step, value)]
        position = step.end()
    return values


def _children(step: re.Match[str], value: Any) -> list[Any]:
    if isinstance(value, dict):
        if step["all"] or step["field"] == "*":
            return list(value.values())
        key = step["field"].replace("\\", "") if step["field"] else step["quoted"]
        return [value[key]] if key in value else []
    if not isinstance(value, list):
        return []
    if step["index"]:
        index = int(step["index"])
        return [value[index]] if -len(value) <= index < len(value) else []
    if step["subject"] is not None:
        return [entry for entry in value if _passes(step, entry)]
    return value if step["all"] else []


def _passes(step: re.Match[str], entry: Any) -> bool:
    found = find(step["subject"], entry)
    if not found or not step["operator"]:
        return bool(found)
    actual = str(found[0]).lower() if isinstance(found[0], bool) else str(found[0])
    return bool(actual == step["literal"].strip().strip("'\"")) == (step["operator"] == "==")
