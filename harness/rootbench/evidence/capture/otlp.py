"""The part of OTLP's JSON encoding that traces use."""

import base64
import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

_HEX_ID = re.compile(r"(?:[0-9a-fA-F]{16}){0,2}")


def _hex(text: str) -> str:
    """The standard says hex; protobuf's own JSON printers write base64."""
    return text.lower() if _HEX_ID.fullmatch(text) else base64.b64decode(text, validate=True).hex()


def _enum(prefix: str, *names: str) -> BeforeValidator:
    spellings: dict[object, str] = dict(enumerate(names))
    spellings |= {prefix + name.upper(): name for name in names}
    return BeforeValidator(lambda value: spellings.get(value, names[0]) if isinstance(value, int | str) else None)


def _plain(value: dict[str, Any]) -> Any:
    """An AnyValue as a string, or as a list or map of them."""
    for kind, held in value.items():
        if kind in ("arrayValue", "array_value"):
            return [_plain(item) for item in held.get("values", ())]
        if kind in ("kvlistValue", "kvlist_value"):
            return _attributes(held.get("values", []))
        return str(held).lower() if isinstance(held, bool) else str(held)
    return ""


def _attributes(pairs: Any) -> dict[str, Any]:
    try:
        return {pair["key"]: _plain(pair.get("value") or {}) for pair in pairs or ()}
    except (TypeError, KeyError, AttributeError) as error:
        raise ValueError("not a list of keys and values") from error


Id = Annotated[str, AfterValidator(_hex)]
Attributes = Annotated[dict[str, Any], BeforeValidator(_attributes), Field(default_factory=dict)]
Nanoseconds = Annotated[int, Field(ge=0, lt=2**64)]
Kind = Annotated[str, _enum("SPAN_KIND_", "Unspecified", "Internal", "Server", "Client", "Producer", "Consumer")]
Code = Annotated[str, _enum("STATUS_CODE_", "Unset", "Ok", "Error")]


class _Message(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, frozen=True)


class Event(_Message):
    time_unix_nano: Nanoseconds = 0
    name: str = ""
    attributes: Attributes


class Link(_Message):
    trace_id: Id = ""
    span_id: Id = ""
    trace_state: str = ""
    attributes: Attributes


class Status(_Message):
    code: Code = "Unset"
    message: str = ""


class Span(_Message):
    trace_id: Id
    span_id: Id
    parent_span_id: Id = ""
    trace_state: str = ""
    name: str = ""
    kind: Kind = "Unspecified"
    start_time_unix_nano: Nanoseconds
    end_time_unix_nano: Nanoseconds
    attributes: Attributes
    events: tuple[Event, ...] = ()
    links: tuple[Link, ...] = ()
    status: Status = Status()


class Scope(_Message):
    name: str = ""
    version: str = ""


class ScopeSpans(_Message):
    scope: Scope = Scope()
    spans: tuple[Span, ...] = ()


class Resource(_Message):
    attributes: Attributes


class ResourceSpans(_Message):
    resource: Resource = Resource(attributes={})
    scope_spans: tuple[ScopeSpans, ...] = ()


class ExportRequest(_Message):
    resource_spans: tuple[ResourceSpans, ...] = ()
