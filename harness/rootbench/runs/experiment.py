"""The settings of a run, the same from the command line, an experiment file and Python."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    field_validator,
)

from rootbench.documents import problems, read_yaml
from rootbench.errors import UsageError
from rootbench.models.spec import ModelSpec, Price

_PLURALS = {"model": "models", "agent": "agents", "scenario": "scenarios", "prices": "price"}
_PATHS = ("suite", "whitelist", "prompt", "out")


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_lower)
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


class Experiment(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    models: list[ModelSpec] = []
    agents: list[str] = []
    suite: str | Path | None = None
    scenarios: list[str] = []
    split: Annotated[Literal["dev", "test"], AnyCase] | None = None
    repeats: int = Field(3, ge=1, le=1000)

    whitelist: list[str] = ["readonly"]
    prompt: list[Path | None] = [None]
    max_turns: list[Annotated[int, Field(ge=1, le=10_000)]] = [100]
    reasoning_effort: list[Annotated[Effort, AnyCase] | None] = [None]
    episode_timeout: Positive | None = None

    base_url: str | None = None
    price: dict[str, Price] = {}
    """By the model's name. The empty name stands for every model."""
    budget: Positive | None = None
    sandbox: Annotated[Literal["auto", "docker", "bubblewrap"], AnyCase] = "auto"
    concurrency: int = Field(8, ge=1, le=1024)
    out: Path | None = None

    @field_validator(
        "models", "agents", "scenarios", "whitelist", "prompt", "max_turns", "reasoning_effort", mode="before"
    )
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return value if isinstance(value, list | tuple) else [value]

    @field_validator("whitelist", mode="before")
    @classmethod
    def _paths_as_text(cls, value: Any) -> object:
        values = value if isinstance(value, list | tuple) else [value]
        return [str(item) if isinstance(item, Path) else item for item in values]

    @field_validator("price", mode="before")
    @classmethod
    def _by_model(cls, value: object) -> object:
        return name_prices(value)


def name_prices(value: Any) -> object:
    """`[MODEL=]INPUT,CACHED,OUTPUT`, once or in a list, as a mapping from the model to its price."""
    entries = [value] if isinstance(value, str) else value
    if not isinstance(entries, list | tuple):
        return value
    if not all(isinstance(entry, str) for entry in entries):
        return {"": entries}
    return {model.strip(): price for model, _, price in (entry.rpartition("=") for entry in entries)}


def read_prices(value: object) -> dict[str, Price]:
    try:
        return TypeAdapter(dict[str, Price]).validate_python(name_prices(value))
    except ValidationError as error:
        raise UsageError(f"price{problems(error)}") from error


def read_experiment(file: Path | None, overrides: Mapping[str, Any]) -> Experiment:
    """The settings in `file`, with any of `overrides` that are given in their place."""
    settings: dict[str, Any] = {}
    if file is not None:
        settings = _named(read_yaml(file, dict[str, Any]), file)
        settings.update({name: _beside(file, name, settings[name]) for name in _PATHS if name in settings})
    try:
        return Experiment.model_validate({**settings, **_named(overrides, "the settings")})
    except ValidationError as error:
        raise UsageError(f"{file}: {problems(error)}" if file else problems(error)) from error


def _named(settings: Mapping[str, Any], source: object) -> dict[str, Any]:
    """Settings by their field's name, whether written `max-turns` or `max_turns`, `model` or `models`."""
    named = {}
    for key, value in settings.items():
        name = key.strip().lower().replace("-", "_")
        name = _PLURALS.get(name, name)
        if name in named:
            raise UsageError(f"{source}: {name} is given twice")
        if value not in (None, (), []) or name not in Experiment.model_fields:
            named[name] = value
    return named


def _beside(file: Path, name: str, value: Any) -> Any:
    """A path in a file is relative to that file. A suite or a whitelist may be a name instead."""
    if isinstance(value, list):
        return [_beside(file, name, item) for item in value]
    if not isinstance(value, str):
        return value
    path = file.parent / Path(value).expanduser()
    return str(path.absolute()) if name in ("prompt", "out") or path.exists() else value
