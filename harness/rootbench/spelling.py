"""Fields and choices in whatever letter case people type them."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import BeforeValidator, ConfigDict, model_validator


def field_name(key: object) -> str:
    """`Max-Turns` and `max turns` are both `max_turns`."""
    return re.sub("[ -]", "_", str(key).strip().lower())


def by_field_name(record: Mapping[Any, Any]) -> dict[str, Any]:
    """Raises ValueError where two keys spell one field, since either value could be the one that was meant."""
    fields: dict[str, Any] = {}
    for key, value in record.items():
        if fields.setdefault(name := field_name(key), value) is not value and name:
            raise ValueError(f"{name[:100]!r} is given twice")
    return fields


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_lower)
OneOrMany = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])


class Typed:
    """Mix into the model of a mapping that a person writes."""

    model_config: ClassVar[ConfigDict] = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _keys_in_any_case(cls, value: object) -> object:
        return by_field_name(value) if isinstance(value, dict) else value
