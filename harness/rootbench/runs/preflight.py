"""All that can fail for free, done before the first paid request."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack

from rootbench.errors import RootbenchError
from rootbench.evidence.format import TOPOLOGY
from rootbench.evidence.triage import triage
from rootbench.models.remote import RemoteModel
from rootbench.runs.casting import cast
from rootbench.runs.plan import Plan
from rootbench.sandboxes.backends import Offer, kubectl_version, probe
from rootbench.sandboxes.executor import Backend
from rootbench.suites.suite import Scenario


async def open_models(plan: Plan, stack: AsyncExitStack) -> dict[str, RemoteModel]:
    shared: dict[tuple[str, str | None], RemoteModel] = {}
    models = {}
    for label in dict.fromkeys(slot.arm for slot in plan.pending):
        if spec := (arm := plan.arms[label]).model:
            if (identity := (arm.agent, arm.design.reasoning_effort)) not in shared:
                shared[identity] = RemoteModel(spec, arm.design.reasoning_effort)
                stack.push_async_callback(shared[identity].close)
            models[label] = shared[identity]
    # A lone model's first request fails for free. Beside others, it would fail after they had spent.
    if len(by_name := {name: model for (name, _), model in shared.items()}) > 1:
        await asyncio.gather(*(model.check_name() for model in by_name.values()))
    return models


def load_scenarios(plan: Plan) -> dict[str, Scenario]:
    plan.suite.fetch(plan.pending_scenarios, "scenario")
    scenarios = {id: plan.suite.scenario(id) for id in plan.pending_scenarios}
    if bare := [
        id for id, s in scenarios.items() if all(p.name == TOPOLOGY for p in s.staged.snapshot.iterdir())
    ]:
        others = f" and {len(bare) - 1} more have" if len(bare) > 1 else " has"
        raise RootbenchError(f"{bare[0]}{others} a key but no evidence; choose the others with --scenario")
    for scenario in scenarios.values():
        for arm in plan.arms.values():
            if arm.model is None:
                cast(arm.agent, scenario, arm.design.max_turns)
        if any(arm.needs_triage for arm in plan.arms.values()):
            triage(scenario.staged)
    return scenarios


async def inspect_sandbox(
    backend: Backend, plan: Plan, scenarios: Mapping[str, Scenario], notify: Callable[[str], None]
) -> dict[str, Offer]:
    designs = (arm.design for arm in plan.arms.values() if arm.runs_commands)
    whitelists = {design.whitelist: design.whitelist_rules for design in designs}
    first = next(iter(scenarios.values())).staged
    offers = {name: await probe(backend, rules, first) for name, rules in whitelists.items()}
    for name, rules in whitelists.items():
        if not rules.is_open and (absent := sorted(rules.programs - set(offers[name].programs))):
            notify(f"The whitelist {name} allows programs that this sandbox lacks: {', '.join(absent)}.")
        if not rules.is_open and "seccomp" not in offers[name].enforcement:
            notify(f"This kernel cannot check arguments as programs start, so {name} holds only in part.")
    needs_kubectl = any(rules.is_open or "kubectl" in rules.programs for rules in whitelists.values())
    if (
        needs_kubectl
        and backend.name == "bubblewrap"
        and not all(s.staged.is_recorded for s in scenarios.values())
    ):
        await kubectl_version(backend)
    return offers
