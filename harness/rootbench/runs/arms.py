"""An arm is one agent with one design. An experiment's settings multiply into arms."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, ValidationError

from rootbench.agents.design import Design
from rootbench.agents.prompting import read_prompt
from rootbench.documents import problems
from rootbench.errors import UsageError
from rootbench.models.spec import ModelSpec, Price
from rootbench.runs.casting import check_agent
from rootbench.runs.experiment import Experiment
from rootbench.sandboxes.whitelist import BUILT_IN, load_whitelist

_FILE_SETTINGS = {"whitelist_rules": "the whitelist's content", "prompt_text": "the prompt's text"}


class Arm(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    agent: str
    model: ModelSpec | None
    design: Design

    @property
    def label(self) -> str:
        return f"{self.agent} {self.design.label()}".strip()

    @property
    def price(self) -> Price | None:
        """The user's own price, which takes the place of the list price."""
        return self.model.price if self.model else None

    def priced(self, prices: Mapping[str, Price]) -> "Arm":
        return self.model_copy(update={"model": with_price(self.model, prices)}) if self.model else self

    def differences(self, stored: "Arm") -> list[str]:
        """What keeps this arm's episodes from standing beside those of `stored`, which has its label."""
        changed = [
            _FILE_SETTINGS.get(name, name)
            for name, value in self.design
            if value != getattr(stored.design, name)
        ]
        if self.model and stored.model:
            new, old = self.model, stored.model
            changed += [name for name in ("name", "extra") if getattr(new, name) != getattr(old, name)]
            # A local server comes back on another port, and is the same model still.
            changed += ["base_url"] * (
                urlsplit(new.base_url or "").hostname != urlsplit(old.base_url or "").hostname
            )
            changed += ["price"] * bool(new.price and old.price and new.price != old.price)
        return [name.replace("_", "-") for name in changed]


def build_arms(experiment: Experiment) -> list[Arm]:
    designs = _designs(experiment)
    models = [_at(spec, experiment.base_url) for spec in experiment.models]
    arms = [Arm(agent=spec.label or spec.name, model=spec, design=d) for spec in models for d in designs]
    for name in map(check_agent, experiment.agents):
        # What only a model reads would make the same arm again under another label.
        unread = {"prompt": None, "prompt_text": "", "reasoning_effort": None}
        arms += [Arm(agent=name, model=None, design=design.model_copy(update=unread)) for design in designs]
    by_label: dict[str, Arm] = {}
    for arm in arms:
        if by_label.setdefault(arm.label, arm) != arm:
            raise UsageError(
                f"two arms are both called {arm.label!r}; rename a file, or give a model a `label`"
            )
    return list(by_label.values())


def apply_prices(arms: Sequence[Arm], prices: Mapping[str, Price]) -> list[Arm]:
    known = {name for arm in arms if arm.model for name in _names(arm.model)}
    if unknown := prices.keys() - known - {""}:
        raise UsageError(f"a price is given for {min(unknown)!r}, which is none of the models")
    return [arm.priced(prices) for arm in arms]


def with_price(spec: ModelSpec, prices: Mapping[str, Price]) -> ModelSpec:
    named = next((prices[name] for name in _names(spec) if name in prices), None)
    return spec.model_copy(update={"price": named or prices.get("") or spec.price})


def _names(spec: ModelSpec) -> list[str]:
    return [spec.label or spec.name, spec.name, spec.model]


def _at(spec: ModelSpec, base_url: str | None) -> ModelSpec:
    try:
        placed = ModelSpec.model_validate({**dict(spec), "base_url": spec.base_url or base_url})
    except ValidationError as error:
        raise UsageError(problems(error)) from error
    if placed.provider == "compatible" and placed.base_url is None:
        raise UsageError(f"{spec.name} needs --base-url, such as http://localhost:8000/v1")
    return placed


def _designs(experiment: Experiment) -> list[Design]:
    whitelists = [
        {
            "whitelist": name.lower() if name.lower() in BUILT_IN else Path(name).name,
            "whitelist_rules": load_whitelist(name),
        }
        for name in experiment.whitelist
    ]
    prompts = [{"prompt": path and path.name, "prompt_text": read_prompt(path)} for path in experiment.prompt]
    plain = [
        [{name: value} for value in getattr(experiment, name)] for name in ("max_turns", "reasoning_effort")
    ]
    return [
        Design(
            episode_timeout=experiment.episode_timeout, **{k: v for part in parts for k, v in part.items()}
        )
        for parts in product(whitelists, prompts, *plain)
    ]
