"""YAML text as the values that JSON has, with no guess at what a word means.

PyYAML follows YAML 1.1, in which `no` is false, `010` is 8, `1:30` is 90 and `2026-01-01` is a date. Here those stay
text, for the field that receives them to convert or refuse.
"""

import re
from collections.abc import Collection
from typing import Any, ClassVar, Self

import yaml

MAX_DEPTH = 64
MAX_VALUES = 500_000
MAX_CHARACTERS = 32 * 2**20

_TAG = "tag:yaml.org,2002:"
_PLAIN = {
    "null": "~|null|",
    "bool": "true|false",
    "int": "0|-?[1-9][0-9]{0,99}",
    "float": r"-?(?:(?:0|[1-9][0-9]{0,99})(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?",
    "merge": "<<",
    "yes-or-no": "yes|no|on|off",
}
_UNSEEN = {"\t": "(indent with spaces, not tabs)", "\xa0": "(a no-break space is at or before that line)"}


class YesOrNo(str):
    """An unquoted word that some would read as a boolean. It matters only where no field says which is meant."""


class _Spelled(float):
    """Where text is expected, version 1.10 must not become 1.1."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = str(spelling)
        return number

    def __str__(self) -> str:
        return self.spelling


def _float(loader: Any, node: yaml.Node) -> float:
    text = loader.construct_scalar(node)
    return float(text) if repr(float(text)) == text else _Spelled(text)


class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers: ClassVar[Any] = {  # type: ignore[misc]
        None: [(_TAG + name, re.compile(rf"(?:{form})\Z", re.I | re.A)) for name, form in _PLAIN.items()]
    }
    yaml_constructors: ClassVar[Any] = yaml.CSafeLoader.yaml_constructors | {
        _TAG + "float": _float,
        _TAG + "yes-or-no": lambda loader, node: YesOrNo(node.value),
    }


def parse_yaml(text: str, unique: Collection[str] | None = None) -> list[Any]:
    """The documents in `text` that are not empty. Raises ValueError or YAMLError.

    YAML lets the last of two equal keys win in silence. That is refused: for every key, or for those in `unique`.
    """
    try:
        _check_extent(text)
    except yaml.MarkedYAMLError as error:
        # The commonest causes are characters that an editor does not show.
        marks = [mark.line for mark in (error.context_mark, error.problem_mark) if mark]
        near = "".join(text.split("\n")[max(min(marks, default=0) - 2, 0) : max(marks, default=0) + 1])
        error.note = next((advice for character, advice in _UNSEEN.items() if character in near), None)
        raise
    loader, documents = _Loader(text), []
    while loader.check_node():
        _check_keys(node := loader.get_node(), unique)
        documents.append(loader.construct_document(node))
    return [document for document in documents if document is not None]


def _check_keys(node: Any, unique: Collection[str] | None) -> None:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _check_keys(item, unique)
    elif isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode) and (unique is None or key.value.lower() in unique):
                if key.value in seen:
                    raise ValueError(f"line {key.start_mark.line + 1}: {key.value[:100]!r} is given twice")
                seen.add(key.value)
            _check_keys(value, unique)


def _check_extent(text: str) -> None:
    """Measure the document with its aliases expanded, before anything recurses into it."""
    anchored: dict[str | None, tuple[int, int, int]] = {}
    opened: list[tuple[str | None, int, int]] = []
    deepest = [0]
    values = characters = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        if (tag := getattr(event, "tag", None)) not in (None, _TAG + "str") and (mark := event.start_mark):
            raise ValueError(f"line {mark.line + 1}: take out the tag {tag!r}, or quote the value")
        size = (0, 0, 0)
        if isinstance(event, yaml.ScalarEvent):
            size = anchored[event.anchor] = (1, len(event.value), 0)
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _, _ in opened):
                raise ValueError(f"*{event.anchor} stands within what it names")
            size = anchored.get(event.anchor, size)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, characters))
            deepest.append(0)
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, characters_before = opened.pop()
            size = (0, 0, deepest.pop() + 1)
            anchored[anchor] = (values - values_before, characters - characters_before, size[2])
        values, characters, deepest[-1] = values + size[0], characters + size[1], max(deepest[-1], size[2])
        if len(opened) + size[2] > MAX_DEPTH:
            raise ValueError(f"nested more than {MAX_DEPTH} levels deep")
        if values > MAX_VALUES:
            raise ValueError(f"holds more than {MAX_VALUES:,} values, with its aliases written out")
        if characters > MAX_CHARACTERS:
            raise ValueError(f"larger than {MAX_CHARACTERS // 2**20} MB, with its aliases written out")
