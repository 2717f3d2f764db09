"""All that can fail for free, done before the first paid request."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager

from rootbench.errors import RootbenchError
from rootbench.models.remote import RemoteModel
from rootbench.models.spec import find_credentials
from rootbench.runs.blocking import block_on
from rootbench.runs.casting import cast
from rootbench.runs.plan import Plan
from rootbench.sandboxes.backends import Offer, choose_backend, kubectl_version, probe
from rootbench.sandboxes.executor import Backend
from rootbench.suites.loading import stage_scenarios
from rootbench.suites.members import unmatched_causes
from rootbench.suites.suite import Scenario

_MOST_NAMED = 5


def connect_models(plan: Plan) -> dict[str, RemoteModel]:
    """By arm. Arms that differ only in their loop share one model, and so its connections."""
    shared: dict[tuple[str, str | None], RemoteModel] = {}
    models = {}
    for arm in plan.pending_arms:
        if arm.model:
            if (identity := (arm.model.model_dump_json(), arm.design.reasoning_effort)) not in shared:
                shared[identity] = RemoteModel(arm.model, arm.design.reasoning_effort)
            models[arm.label] = shared[identity]
    return models


@asynccontextmanager
async def closing_models(models: Mapping[str, RemoteModel]) -> AsyncIterator[set[RemoteModel]]:
    """Connections open on first use, and belong to the event loop that used them."""
    try:
        yield set(models.values())
    finally:
        for model in models.values():
            await model.close()


def check_models(plan: Plan) -> None:
    async def check_names() -> None:
        async with closing_models(connect_models(plan)) as models:
            for model in models:
                await model.check_name()

    specs = {arm.agent: arm.model for arm in plan.pending_arms if arm.model}
    for spec in specs.values():
        find_credentials(spec)
    # A lone model's first request fails for free. Here it would fail after a download, or after others had spent.
    if len(specs) > 1 or plan.download_bytes:
        block_on(check_names())


def open_backend(plan: Plan, notify: Callable[[str], None]) -> Backend | None:
    """Unless told otherwise, a resume keeps its back end, since another offers other programs."""
    if not any(arm.runs_commands for arm in plan.pending_arms):
        return None
    name: str = plan.experiment.sandbox
    if plan.stored and "sandbox" not in plan.experiment.model_fields_set:
        name = next((s.sandbox for s in reversed(plan.stored.manifest.sessions) if s.sandbox), name)
    return choose_backend(name, plan.folder.label, [plan.suite.root, plan.folder.path], notify)


def load_scenarios(plan: Plan, notify: Callable[[str], None]) -> dict[str, Scenario]:
    with_triage = any(arm.needs_triage for arm in plan.pending_arms)
    scenarios = stage_scenarios(plan.suite, plan.pending_scenarios, with_triage, notify)
    if bare := [id for id, s in scenarios.items() if not (s.staged.has_evidence or s.tools)]:
        others = f" and {len(bare) - 1} more have" if len(bare) > 1 else " has"
        raise RootbenchError(f"{bare[0]}{others} a key but no evidence; choose the others with --scenario")
    # A cause may be an object that is missing, so this cannot be refused.
    if strays := unmatched_causes(s for s in scenarios.values() if s.marking.inventory.owners):
        more = f", and {len(strays) - _MOST_NAMED} more" * (len(strays) > _MOST_NAMED)
        notify(f"Check these keys, which name nothing in their snapshot: {'; '.join(strays[:_MOST_NAMED])}{more}.")
    for scenario in scenarios.values():
        for arm in plan.pending_arms:
            if arm.model is None and not arm.is_outside:
                cast(arm.agent, scenario, arm.design.max_turns)
    return scenarios


async def inspect_sandbox(
    backend: Backend, plan: Plan, scenarios: Mapping[str, Scenario], notify: Callable[[str], None]
) -> dict[str, Offer]:
    designs = (arm.design for arm in plan.pending_arms if arm.runs_commands)
    whitelists = {design.whitelist: design.whitelist_rules for design in designs}
    first = next(iter(scenarios.values())).staged
    offers = {name: await probe(backend, rules, first) for name, rules in whitelists.items()}
    for name, rules in whitelists.items():
        if not rules.is_open and (absent := sorted(rules.programs - set(offers[name].programs))):
            notify(f"The whitelist {name} allows programs that this sandbox lacks: {', '.join(absent)}.")
        if not rules.is_open and "seccomp" not in offers[name].enforcement:
            notify(f"This kernel cannot check arguments as programs start, so {name} holds only in part.")
    needs_kubectl = any(rules.is_open or "kubectl" in rules.programs for rules in whitelists.values())
    if needs_kubectl and backend.name == "bubblewrap" and not all(s.staged.is_recorded for s in scenarios.values()):
        await kubectl_version(backend)
    return offers
