"""Read and write small files whole, with errors that name the file and the place."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from rootbench.errors import RootbenchError

MAX_BYTES = 256 * 2**20
MAX_YAML_BYTES = 4 * 2**20
MAX_YAML_DEPTH = 64
MAX_YAML_NODES = 500_000

T = TypeVar("T")


@contextmanager
def reading(source: object) -> Iterator[None]:
    """Turn whatever goes wrong while reading `source` into one message that names it."""
    try:
        yield
    except ValidationError as error:
        raise RootbenchError(f"{source}: {problems(error)}") from error
    except OSError as error:
        raise RootbenchError(f"{source}: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        raise RootbenchError(f"{source}: not UTF-8 text (byte {error.start}); save it as UTF-8") from error
    except RecursionError as error:
        raise RootbenchError(f"{source}: nested too deeply") from error
    except json.JSONDecodeError as error:
        raise RootbenchError(f"{source}: not valid JSON: {error}") from error
    except yaml.YAMLError as error:
        detail = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise RootbenchError(f"{source}: not valid YAML: {detail}") from error
    except ValueError as error:
        raise RootbenchError(f"{source}: {error}") from error


def problems(error: ValidationError, most: int = 5) -> str:
    """A validation error on one line, each problem after the field that has it."""
    lines = []
    for problem in error.errors()[:most]:
        place = ".".join(str(part) for part in problem["loc"])
        unknown = problem["type"] == "extra_forbidden"
        message = "unknown key" if unknown else problem["msg"].removeprefix("Value error, ")
        lines.append(f"{place}: {message}" if place else message)
    return "; ".join(lines)


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    with reading(path):
        if path.stat().st_size > limit:
            raise ValueError(f"larger than the limit of {limit // 2**20} MB")
        return path.read_text(encoding="utf-8-sig")


def replace_text(path: Path, text: str) -> None:
    """Write a file so that a crash leaves either the old one or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as scratch:
        with open(draft := Path(scratch, path.name), "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def read_json(path: Path, shape: type[T]) -> T:
    with reading(path):
        return TypeAdapter(shape).validate_python(json.loads(read_text(path)))


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """JSON values one after another, each with the line that it starts on. They may spread over lines."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while (start := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        line += text.count("\n", position, start)
        value, position = decoder.raw_decode(text, start)
        yield line, value
        line += text.count("\n", start, position)


def read_yaml(path: Path, shape: type[T], repeated_keys: bool = False) -> T:
    """YAML lets the last of two equal keys win in silence. That is refused, unless `repeated_keys`."""
    with reading(path):
        documents = parse_yaml(read_text(path, MAX_YAML_BYTES), repeated_keys)
        if len(documents) != 1:
            raise ValueError("the file is empty" if not documents else "expected one YAML document")
        return TypeAdapter(shape).validate_python(documents[0])


def parse_yaml(text: str, repeated_keys: bool = False) -> list[Any]:
    """The documents in `text` that are not empty."""
    _check_extent(text)
    loader = yaml.CSafeLoader if repeated_keys else _UniqueKeys
    return [document for document in yaml.load_all(text, loader) if document is not None]


class _UniqueKeys(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise ValueError(f"line {key.start_mark.line + 1}: {key.value!r} is given twice")
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def _check_extent(text: str) -> None:
    """Measure the document with its aliases expanded, before anything recurses into it."""
    anchored: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    nodes = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        nodes += anchored.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            anchored[anchor] = nodes - before
        if len(opened) > MAX_YAML_DEPTH:
            raise ValueError(f"nested more than {MAX_YAML_DEPTH} levels deep")
        if nodes > MAX_YAML_NODES:
            raise ValueError(f"holds more than {MAX_YAML_NODES:,} values")
