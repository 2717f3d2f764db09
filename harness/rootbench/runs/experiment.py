"""The settings of a run, the same from the command line, an experiment file and Python."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from rootbench.agents.design import Briefing, Channel, EvidenceRule
from rootbench.documents import problems, read_yaml, reading
from rootbench.errors import UsageError
from rootbench.models.spec import ModelSpec, Price
from rootbench.sandboxes.whitelist import BUILT_IN
from rootbench.spelling import AnyCase, OneOrMany, field_name
from rootbench.yaml_values import YesOrNo

_PLURALS = {"model": "models", "agent": "agents", "scenario": "scenarios", "prices": "price"}
_PATHS = ("suite", "whitelist", "prompt", "out", "baseline")


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, Path) else value


def _by_model(value: Any) -> object:
    """`[MODEL=]INPUT,CACHED,OUTPUT`, once or in a list, as a mapping from the model to its price."""
    entries = [value] if isinstance(value, str) else value
    if not isinstance(entries, list | tuple):
        return value
    if not all(isinstance(entry, str) for entry in entries):
        return {"": entries}
    prices: dict[str, str] = {}
    for model, _, price in (entry.rpartition("=") for entry in entries):
        if prices.setdefault(model.strip(), price) != price:
            raise ValueError(f"two are given for {model.strip() or 'all models'}; write each as MODEL=PRICE, once")
    return prices


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("expected a number")
    return value


Positive = Annotated[float, Field(gt=0, allow_inf_nan=False), BeforeValidator(_no_boolean)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_no_boolean)]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


class Designs(BaseModel):
    """Each setting lists the values to try, and there is a design for every combination."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    whitelist: Annotated[list[Annotated[str, BeforeValidator(_as_text)]], OneOrMany] = ["readonly"]
    evidence: Annotated[list[Annotated[EvidenceRule, AnyCase]], OneOrMany] = ["none"]
    answer: Annotated[list[Annotated[Channel, AnyCase]], OneOrMany] = ["tool"]
    briefing: Annotated[list[Annotated[Briefing, AnyCase]], OneOrMany] = ["none"]
    prompt: Annotated[list[Path | None], OneOrMany] = [None]
    max_turns: Annotated[list[Annotated[Count, Field(le=10_000)]], OneOrMany] = [100]
    reasoning_effort: Annotated[list[Annotated[Effort, AnyCase] | None], OneOrMany] = [None]


class ModelEntry(ModelSpec):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    design: Designs = Designs()
    """Settings for this model alone, in place of the experiment's."""


class Experiment(Designs):
    models: Annotated[list[ModelEntry], OneOrMany] = []
    agents: Annotated[list[str], OneOrMany] = []
    suite: str | Path | None = None
    scenarios: Annotated[list[str], OneOrMany] = []
    split: Annotated[Literal["dev", "test"], AnyCase] | None = None
    repeats: Annotated[Count, Field(le=1000)] | None = None
    """By default, the suite's."""
    episode_timeout: Positive | None = None
    base_url: str | None = None
    price: Annotated[dict[str, Price], BeforeValidator(_by_model)] = {}
    """By the model's name. The empty name stands for every model."""
    budget: Positive | None = None
    sandbox: Annotated[Literal["auto", "docker", "bubblewrap", "kubernetes"], AnyCase] = "auto"
    concurrency: Count = Field(8, le=1024)
    out: Path | None = None
    baseline: Annotated[str, BeforeValidator(_as_text), Field(min_length=1)] | None = None
    """RUN[:ARM], the incumbent of a swap verdict."""

    @model_validator(mode="after")
    def _baseline_plans_nothing(self) -> Self:
        """A resume follows the stored plan unless a setting that shapes a plan is given."""
        self.model_fields_set.discard("baseline")
        return self


def read_experiment(file: Path | None, overrides: Mapping[str, Any]) -> Experiment:
    """The settings in `file`, with any of `overrides` that are given in their place."""
    settings = _tidied(read_yaml(file, dict[str, Any]), file) if file else {}
    given = _tidied(overrides, None)
    try:
        return Experiment.model_validate({**settings, **given})
    except ValidationError as error:
        in_file = file and any(fault["loc"][0] not in given for fault in error.errors())
        raise UsageError(f"{file}: {problems(error)}" if in_file else problems(error)) from None


def _tidied(settings: Mapping[str, Any], file: Path | None) -> dict[str, Any]:
    """Settings by their field's name, whether written `max-turns` or `max_turns`, `model` or `models`."""
    tidy: dict[str, Any] = {}
    for key, value in settings.items():
        name = _PLURALS.get(field_name(key), field_name(key))
        if name in tidy:
            raise UsageError(f"{file or 'the settings'}: {name} is given twice")
        if file and value is None and name == "budget":
            raise UsageError(f"{file}: budget has no value; give one, or take the line out to run without")
        if name in ("models", "design"):
            value = _each(value, lambda entry: _tidied(entry, file) if isinstance(entry, dict) else entry)
        elif name == "extra" and (word := next(_unclear(value), None)):
            raise UsageError(f"{file}: extra: {word} may be a boolean or text; write true or false, or quote it")
        elif name in _PATHS and file:
            value = _each(value, partial(_beside, file, name))
        if value not in (None, (), []) or name not in Experiment.model_fields:
            tidy[name] = value
    return tidy


def _unclear(value: object) -> Iterator[str]:
    if isinstance(value, YesOrNo):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _unclear(item)


def _each(value: object, change: Callable[[Any], object]) -> object:
    return [change(item) for item in value] if isinstance(value, list | tuple) else change(value)


def _beside(file: Path, name: str, value: object) -> object:
    """A path in a file is relative to that file. A suite or a whitelist may be a name instead."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return value
    if name == "whitelist" and str(value).lower() in BUILT_IN:
        return value
    with reading(file):
        path = file.parent / os.path.expanduser(str(value))
    return str(path.absolute() if name in ("prompt", "out", "baseline") or os.path.exists(path) else value)
