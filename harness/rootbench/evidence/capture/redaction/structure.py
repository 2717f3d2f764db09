"""Walk JSON-like data, and say of each value what its place implies."""

import re
from collections.abc import Callable
from typing import Any

import yaml

from rootbench.evidence.capture.redaction.names import Risk, risk_of

Visit = Callable[[str, Risk], str]

_MAX_DEPTH = 64
_INHERITING = frozenset({"value", "values", "default", "plain", "plaintext", "literal"})
_FIELD_SETS = "fieldsV1"
_SHORT_OPTIONS = {"redis-cli": "-a", "valkey-cli": "-a", "sshpass": "-p", "mongosh": "-p", "mongo": "-p"}
_OPTION = re.compile(r"--?[\w.-]+")


def rewrite(data: Any, visit: Visit, risk: Risk = Risk.NONE) -> Any:
    """A copy of `data` in which `visit` has replaced each string."""
    if isinstance(data, str):
        return visit(data, risk)
    if isinstance(data, list):
        return _rewrite_list(data, visit, risk)
    if isinstance(data, dict):
        return _rewrite_map(data, visit, risk)
    if risk >= Risk.TOKEN and isinstance(data, int) and not isinstance(data, bool):
        return data if (text := visit(str(data), risk)) == str(data) else text
    return data


def _rewrite_map(data: dict[str, Any], visit: Visit, risk: Risk) -> dict[str, Any]:
    label = data.get("name", data.get("key"))
    if isinstance(label, str):
        risk = max(risk, risk_of(label))
    copy = {}
    for key, value in data.items():
        if key == _FIELD_SETS:
            copy[key] = value
        elif key in ("data", "stringData") and data.get("kind") == "Secret" and isinstance(value, dict):
            copy[key] = {name: rewrite(held, visit, Risk.PASSWORD) for name, held in value.items()}
        elif key == "args" and isinstance(value, list) and isinstance(data.get("command"), list):
            copy[key] = _rewrite_list(value, visit, Risk.NONE, data["command"])
        else:
            copy[key] = rewrite(value, visit, risk if key in _INHERITING else risk_of(key))
    return copy


def _rewrite_list(items: list[Any], visit: Visit, risk: Risk, command: list[Any] | None = None) -> list[Any]:
    """In a command line, an option passes its risk to the next item."""
    words = [item if isinstance(item, str) else "" for item in (*(command or ()), *items)]
    program = words[0].rpartition("/")[2] if words else ""
    copy = []
    for place, item in enumerate(items, len(command or ())):
        option, word = words[place - 1] if place else "", words[place]
        if program.startswith(("mysql", "mariadb")) and word.startswith("-p") and word != "-p":
            copy.append(rewrite(item, visit, Risk.PASSWORD))
        elif word.startswith("-") or not _OPTION.fullmatch(option):
            copy.append(rewrite(item, visit, risk))
        elif option == _SHORT_OPTIONS.get(program) or (option in ("-u", "--user") and program == "curl"):
            copy.append(rewrite(item, visit, Risk.PASSWORD))
        else:
            copy.append(rewrite(item, visit, risk_of(option)))
    return copy


class Scalar(str):
    """A value of a document, which knows where its text is."""

    start: int
    end: int


def parse_document(text: str) -> list[Any]:
    """The YAML or JSON documents in `text`, made of `Scalar`s, as far as they are well-formed."""
    documents: list[Any] = []
    opened = [documents]
    anchors: dict[str | None, Scalar] = {}
    try:
        for event in yaml.parse(text, yaml.CSafeLoader):
            if isinstance(event, yaml.ScalarEvent) and event.start_mark and event.end_mark:
                anchors[event.anchor] = scalar = Scalar(event.value)
                scalar.start, scalar.end = event.start_mark.index, event.end_mark.index
                opened[-1].append(scalar)
            elif isinstance(event, yaml.AliasEvent):
                # Only a scalar's first alias is followed, so that a document cannot multiply itself.
                opened[-1].append(anchors.pop(event.anchor, None))
            elif isinstance(event, yaml.CollectionStartEvent):
                if len(opened) > _MAX_DEPTH:
                    break
                opened.append([])
            elif isinstance(event, yaml.CollectionEndEvent):
                items = opened.pop()
                opened[-1].append(_mapping(items) if isinstance(event, yaml.MappingEndEvent) else items)
    except (yaml.YAMLError, UnicodeError):
        pass  # Most text is no document; the rules for free text still apply to it.
    return [document for unfinished in opened for document in unfinished if not isinstance(document, str)]


def _mapping(items: list[Any]) -> dict[str, Any]:
    return {key: value for key, value in zip(items[::2], items[1::2], strict=False) if isinstance(key, str)}
