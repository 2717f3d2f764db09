"""Plan a routing run. It is stored, resumed, budgeted and compared as any other run is."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rootbench.analysis.swap import check_baseline
from rootbench.documents import read_text
from rootbench.errors import UsageError
from rootbench.routing.golden import GoldenSet
from rootbench.routing.toolset import Listing, gather, read_tools
from rootbench.runs.arms import Arm, build_arms
from rootbench.runs.blocking import block_on
from rootbench.runs.experiment import read_experiment
from rootbench.runs.plan import Plan, make_plan

BUNDLED = "on-call"

_DATA = Path(__file__).parent / "on_call"
_SETTINGS = {
    "models",
    "scenarios",
    "repeats",
    "prompt",
    "reasoning_effort",
    "base_url",
    "price",
    "budget",
    "concurrency",
    "out",
}

Sources = str | Path | Sequence[str | Path]


def plan_routing(
    golden: str | Path | None, tools: Sources, mcp: Sources, settings: Mapping[str, Any], notify: Callable[[str], None]
) -> Plan:
    """Without a golden set it is the bundled one, and then the bundled tools unless others are given."""
    experiment = read_experiment(None, settings)
    if stray := experiment.model_fields_set - _SETTINGS:
        raise UsageError(f"{min(stray)} is no setting of routing")
    if not experiment.models:
        raise UsageError("give a --model")
    arms = [_routing(arm) for arm in build_arms(experiment)]
    listings = [*(read_tools(Path(path)) for path in _each(tools)), *_listed(_each(mcp))]
    if golden and not listings:
        raise UsageError("a golden set of your own needs its tools: give --tools FILE or --mcp SERVER")
    suite = GoldenSet(Path(golden or _DATA / "asks.yaml"), gather(listings or [read_tools(_DATA / "tools.yaml")]))
    if not golden:
        suite.name = BUNDLED
    plan = make_plan(experiment, notify, arms, suite)
    if experiment.baseline:
        check_baseline(experiment.baseline, plan, notify)
    return plan


def _routing(arm: Arm) -> Arm:
    text = arm.design.prompt_text if arm.design.prompt else read_text(_DATA / "system.md")
    return arm.model_copy(update={"routes": True, "design": arm.design.model_copy(update={"prompt_text": text})})


def _each(sources: Sources) -> list[str]:
    return [str(sources)] if isinstance(sources, str | Path) else list(map(str, sources))


def _listed(servers: Sequence[str]) -> list[Listing]:
    if not servers:
        return []
    from rootbench.routing.servers import list_servers

    return [listing for server in servers for listing in block_on(list_servers(server))]
