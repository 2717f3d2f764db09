"""An arm is one agent with one design. An experiment's settings multiply into arms."""

from collections import ChainMap
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from rootbench.agents.baselines import BASELINES
from rootbench.agents.design import Design
from rootbench.agents.outside.names import is_outside
from rootbench.agents.prompting import read_prompt
from rootbench.documents import problems
from rootbench.errors import UsageError
from rootbench.models.spec import ModelSpec, Price
from rootbench.runs.casting import ORACLE, check_agent
from rootbench.runs.experiment import Designs, Experiment
from rootbench.sandboxes.whitelist import BUILT_IN, Whitelist, load_whitelist

MAX_ARMS = 1000
MAX_EPISODES_A_SCENARIO = 10_000
OUTSIDE_SECONDS = 1800
"""An outside agent's time limit unless one is given, since no turn cap ends a program that hangs."""

_BINDS_THE_ORACLE = ("whitelist", "whitelist_rules", "evidence", "max_turns", "episode_timeout")
_BINDS_OUTSIDE = (*_BINDS_THE_ORACLE, "briefing", "prompt", "prompt_text")
_FILE_SETTINGS = {"whitelist_rules": "the whitelist's content", "prompt_text": "the prompt's text"}


class Origin(BaseModel):
    """Where an outside agent was found."""

    model_config = ConfigDict(frozen=True)

    folder: Path
    """What its paths and imports are relative to."""
    digest: str | None
    """Of its script or module."""


class Arm(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    agent: str
    model: ModelSpec | None
    design: Design
    origin: Origin | None = None
    outside_price: Price | None = None
    """For the tokens that an outside agent reports."""
    routes: bool = False
    """It chooses tools for the asks of a golden set, and runs none."""
    default_host: str | None = None
    """Where a model with no base URL was found. A variable of the environment may decide that."""

    @property
    def host(self) -> str | None:
        return self.model.host if self.model and self.model.base_url else self.default_host

    @property
    def label(self) -> str:
        return f"{self.agent} {self.design.label()}".strip()

    @property
    def is_outside(self) -> bool:
        """The user's own agent, for which each tool call is a turn."""
        return self.model is None and is_outside(self.agent)

    @property
    def runs_commands(self) -> bool:
        return (self.model is not None and not self.routes) or self.agent == ORACLE or self.is_outside

    @property
    def needs_triage(self) -> bool:
        return self.agent in BASELINES or self.design.briefing == "triage" or self.design.evidence == "exclusion"

    @property
    def price(self) -> Price | None:
        """The user's own price, which takes the place of the list price."""
        return self.model.price if self.model else self.outside_price

    @property
    def seller(self) -> tuple[str, str | None]:
        """Arms that share it share a price."""
        return self.agent, self.host

    def at_price(self, price: Price | None) -> "Arm":
        if self.model:
            return self.model_copy(update={"model": self.model.model_copy(update={"price": price})})
        return self.model_copy(update={"outside_price": price})

    def at_present_host(self) -> "Arm":
        by_default = self.model.host if self.model and not self.model.base_url else None
        return self.model_copy(update={"default_host": by_default})

    def differences(self, stored: "Arm") -> list[str]:
        """What keeps this arm's episodes from standing beside those of `stored`, which has its label."""
        changed = [
            _FILE_SETTINGS.get(name, name) for name, value in self.design if value != getattr(stored.design, name)
        ]
        if self.model and stored.model:
            new, old = self.model, stored.model
            changed += [name for name in ("name", "extra") if getattr(new, name) != getattr(old, name)]
            # A local server comes back on another port, and is the same model still.
            changed += [f"the host (it was {stored.host})"] * (stored.host not in (None, self.host))
        if self.origin and stored.origin:
            changed += ["the agent's code"] * (self.origin.digest != stored.origin.digest)
        return [name.replace("_", "-") for name in changed]


def build_arms(experiment: Experiment) -> list[Arm]:
    own = [*(entry.design for entry in experiment.models), *(Designs() for _ in experiment.agents)]
    counts = [prod(map(len, _values(experiment, settings).values())) for settings in own]
    if (most := sum(counts)) > MAX_ARMS:
        raise UsageError(f"the settings multiply into {most:,} arms, and the limit is {MAX_ARMS:,}")
    if most * (experiment.repeats or 1) > MAX_EPISODES_A_SCENARIO:
        raise UsageError(f"arms times repeats is more than {MAX_EPISODES_A_SCENARIO:,}; make several runs")
    designs = _designs(experiment, Designs()) if experiment.agents else []
    arms = [
        Arm(agent=entry.label or entry.name, model=_at(entry, experiment.base_url), design=design)
        for entry in experiment.models
        for design in _designs(experiment, entry.design)
    ]
    for name in map(check_agent, experiment.agents):
        # A setting that does not bind an agent would only make the same arm again under another label.
        binding = _BINDS_THE_ORACLE if name == ORACLE else _BINDS_OUTSIDE if is_outside(name) else ()
        unbound = {"whitelist_rules": Whitelist(), "prompt_text": ""}
        limit = {"episode_timeout": experiment.episode_timeout or OUTSIDE_SECONDS} if is_outside(name) else {}
        kept = ({**unbound, **{s: getattr(design, s) for s in binding}, **limit} for design in designs)
        arms += [Arm(agent=name, model=None, design=Design.model_validate(settings)) for settings in kept]
    by_label: dict[str, Arm] = {}
    for arm in arms:
        if by_label.setdefault(arm.label, arm) != arm:
            raise UsageError(f"two arms are both called {arm.label!r}; rename a file, or give a model a `label`")
    return list(by_label.values())


def _at(spec: ModelSpec, base_url: str | None) -> ModelSpec:
    try:
        placed = ModelSpec.model_validate(spec.model_dump(exclude={"design"}) | {"base_url": spec.base_url or base_url})
    except ValidationError as error:
        raise UsageError(problems(error)) from None
    if placed.provider == "compatible" and placed.base_url is None:
        raise UsageError(f"{spec.name} needs --base-url, such as http://localhost:8000/v1")
    return placed


def _values(experiment: Experiment, own: Designs) -> dict[str, list[Any]]:
    return {name: getattr(own if name in own.model_fields_set else experiment, name) for name in Designs.model_fields}


def _designs(experiment: Experiment, own: Designs) -> list[Design]:
    choices = [[_setting(name, value) for value in values] for name, values in _values(experiment, own).items()]
    timeout = {"episode_timeout": experiment.episode_timeout}
    return [Design.model_validate(dict(ChainMap(timeout, *parts))) for parts in product(*choices)]


def _setting(name: str, value: Any) -> dict[str, Any]:
    if name == "whitelist":
        label = value.lower() if value.lower() in BUILT_IN else Path(value).name
        return {name: label, "whitelist_rules": load_whitelist(value)}
    if name == "prompt":
        return {name: value and value.name, "prompt_text": read_prompt(value)}
    return {name: value}
