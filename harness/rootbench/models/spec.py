"""How a user names a model, and where its requests and its key may go."""

import json
import os
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator

from rootbench.errors import RootbenchError
from rootbench.models.model import Usage
from rootbench.spelling import Typed

PROVIDERS = ("anthropic", "openai", "compatible")
ANY_HOST_KEY = "ROOTBENCH_API_KEY"

# The prefix of each provider's variables, and where its key belongs unless its _BASE_URL says otherwise.
_HOMES = {
    "ANTHROPIC": "https://api.anthropic.com",
    "OPENAI": "https://api.openai.com/v1",
    "OPENROUTER": "https://openrouter.ai/api/v1",
    "DEEPSEEK": "https://api.deepseek.com",
}
_OUR_FIELDS = frozenset({"model", "messages", "input", "system", "instructions", "tools", "stream"})

_Rate = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Price(Typed, BaseModel):
    """Dollars for a million tokens."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    input: _Rate
    cached: _Rate
    output: _Rate
    cache_write: _Rate | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_numbers(cls, value: Any) -> Any:
        numbers = [part.strip().lstrip("$") for part in value.split(",")] if isinstance(value, str) else value
        if not isinstance(numbers, list | tuple):
            return value
        if len(numbers) not in (3, 4):
            raise ValueError("a price is INPUT,CACHED,OUTPUT, in dollars for a million tokens")
        return dict(zip(cls.model_fields, numbers, strict=False))

    def of(self, usage: Usage) -> float:
        write = self.input if self.cache_write is None else self.cache_write
        written = (usage.cache_write + usage.cache_write_1h) * write
        return (usage.input * self.input + usage.cache_read * self.cached + written + usage.output * self.output) / 1e6


class ModelSpec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    """PROVIDER/NAME."""
    label: str | None = None
    """Stands for the name in results, to tell apart two entries for one model."""
    base_url: str | None = None
    api_key_env: str | None = None
    price: Price | None = None
    extra: dict[str, JsonValue] = {}
    """Further fields for every request."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value

    @field_validator("name")
    @classmethod
    def _has_a_provider(cls, name: str) -> str:
        provider, _, model = name.strip().partition("/")
        if provider.lower() not in PROVIDERS or not model:
            raise ValueError(f"unknown model {name!r}: write PROVIDER/NAME, with {', '.join(PROVIDERS)} as providers")
        return f"{provider.lower()}/{model}"

    @field_validator("base_url")
    @classmethod
    def _is_a_plain_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.username or parts.password or parts.query or parts.fragment:
            raise ValueError(f"the URL is stored with the run, so it may hold no login or query; use {ANY_HOST_KEY}")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("not a URL such as http://localhost:8000/v1")
        return url.rstrip("/")

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        if name is not None and not name.isidentifier():
            raise ValueError("give the name of an environment variable, not the key itself")
        return name

    @field_validator("extra")
    @classmethod
    def _leaves_our_fields(cls, extra: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := _OUR_FIELDS & extra.keys():
            raise ValueError(f"{min(taken)!r} is set by the loop")
        return extra

    @property
    def provider(self) -> str:
        return self.name.partition("/")[0]

    @property
    def model(self) -> str:
        return self.name.partition("/")[2]

    @property
    def url(self) -> str:
        return self.base_url or _home(self.provider.upper())

    @property
    def host(self) -> str | None:
        return urlsplit(self.url).hostname


@dataclass(frozen=True, repr=False)
class Credentials:
    key: str | None
    variable: str
    """Where the key came from, or would have."""
    foreign_headers: list[str]
    """Headers that the SDKs take from the environment, and that were set for another host."""


def find_credentials(spec: ModelSpec) -> Credentials:
    """A provider's key goes only to that provider's host. Any other gets the key that was named for it."""
    from rootbench.evidence.secrecy import Scrubber, is_distinct

    if (named := spec.api_key_env) and named not in os.environ and not named.isupper() and is_distinct(named):
        raise RootbenchError(f"api_key_env of {spec.name} is not set; give a variable's name, not the key itself")
    owners = [prefix for prefix in _HOMES if _origin(_home(prefix)) == _origin(spec.url)]
    owner = spec.provider.upper() if spec.provider.upper() in owners else next(iter(owners), None)
    variable = spec.api_key_env or (f"{owner}_API_KEY" if owner else ANY_HOST_KEY)
    key = os.environ.get(variable, "").strip()
    if not key and (spec.api_key_env or (owner and spec.provider != "compatible")):
        raise RootbenchError(f"{spec.name} needs an API key: set {variable}")
    if not (key.isascii() and key.isprintable()):
        raise RootbenchError(f"{variable} holds characters that no API key has")
    scrubber = Scrubber(key)
    for setting, stored in {"extra": json.dumps(spec.extra), "base_url": urlsplit(spec.base_url or "").path}.items():
        if scrubber.output(stored) != stored:
            raise RootbenchError(f"{setting} of {spec.name} holds a credential, and is stored with the run")
    sdk = "ANTHROPIC" if spec.provider == "anthropic" else "OPENAI"
    custom = [line.partition(":")[0].strip() for line in os.environ.get(f"{sdk}_CUSTOM_HEADERS", "").splitlines()]
    foreign = [] if sdk in owners else [*filter(None, custom), "OpenAI-Organization", "OpenAI-Project"]
    return Credentials(key or None, variable, foreign)


def _home(prefix: str) -> str:
    return (os.environ.get(f"{prefix}_BASE_URL") or _HOMES[prefix]).rstrip("/")


def _origin(url: str) -> tuple[str, str]:
    parts = urlsplit(url.lower())
    return parts.scheme, parts.netloc
