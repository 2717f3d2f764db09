"""Read and write small files whole, with errors that name the file and the place."""

import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from rootbench.errors import RootbenchError
from rootbench.yaml_values import parse_yaml

MAX_BYTES = 256 * 2**20
MAX_YAML_BYTES = 4 * 2**20
MAX_JSON_VALUES = 2_000_000

# Files that were joined with `cat` keep the byte-order mark of each.
_BETWEEN_VALUES = re.compile(r"[ \t\r\n\ufeff]*")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)

T = TypeVar("T")


@contextmanager
def reading(source: object) -> Iterator[None]:
    """Turn whatever goes wrong while reading `source` into one message that names it."""
    try:
        yield
    except ValidationError as error:
        raise RootbenchError(f"{source}: {problems(error)}") from None  # The cause quotes the input, keys and all.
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
    except (ValueError, OverflowError) as error:
        raise RootbenchError(f"{source}: {error}") from error


def problems(error: ValidationError, most: int = 5) -> str:
    """A validation error on one line, each problem after the field that has it."""
    lines = []
    for problem in error.errors(include_url=False, include_input=False, include_context=False)[:most]:
        place = ".".join(str(part)[:100] for part in problem["loc"])
        unknown = problem["type"] == "extra_forbidden"
        message = "unknown key" if unknown else problem["msg"].removeprefix("Value error, ")
        lines.append(f"{place}: {message}" if place else message)
    return "; ".join(lines)


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    with reading(path), path.open(encoding="utf-8-sig") as file:
        # A pipe has no size until it is read.
        if path.stat().st_size > limit or len(text := file.read(-1 if path.is_file() else limit + 1)) > limit:
            raise ValueError(f"larger than the limit of {limit // 2**20} MB")
        return text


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
        values = [value for _, value in islice(json_values(read_text(path)), 2)]
        return _only(values, shape, "JSON value")


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """JSON values one after another, each with the line that it starts on. They may spread over lines."""
    # Three bytes of JSON can make an object of seventy, so size alone does not bound memory.
    if _most_values(text) > MAX_JSON_VALUES and _most_values(_STRING.sub("", text)) > MAX_JSON_VALUES:
        raise ValueError(f"holds more than {MAX_JSON_VALUES:,} values")
    decoder, position, line = json.JSONDecoder(object_pairs_hook=_each_key_once), 0, 1
    for _ in range(MAX_JSON_VALUES):
        gap = _BETWEEN_VALUES.match(text, position)
        if (start := gap.end() if gap else position) == len(text):
            return
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except _RepeatedKeyError as error:
            raise ValueError(f"the value that starts on line {line} gives {error} twice") from None
        yield line, value
        line += text.count("\n", start, position)
    raise ValueError(f"holds more than {MAX_JSON_VALUES:,} values")


class _RepeatedKeyError(Exception):
    pass


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        raise _RepeatedKeyError(repr(Counter(key for key, _ in pairs).most_common(1)[0][0][:100]))
    return record


def _most_values(text: str) -> int:
    return sum(map(text.count, ",[{"))


def read_yaml(path: Path, shape: type[T], unique: Collection[str] | None = None) -> T:
    """With `unique`, only those keys must not be given twice."""
    with reading(path):
        return _only(parse_yaml(read_text(path, MAX_YAML_BYTES), unique), shape, "YAML document")


def _only(values: list[Any], shape: type[T], what: str) -> T:
    if len(values) != 1:
        raise ValueError(f"expected one {what}, and found more" if values else "the file is empty")
    return TypeAdapter(shape).validate_python(values[0])
