"""`rootbench run`."""

import shlex
import sys
from typing import TYPE_CHECKING, Any

import click

from rootbench.cli import options
from rootbench.cli.compare import KEEP
from rootbench.errors import RootbenchError
from rootbench.terminal import printable

if TYPE_CHECKING:
    from rootbench.runs.plan import Plan


_AGENTS = (
    "Your own, as 'command:PROGRAM ARGS' or MODULE:OBJECT. Or oracle, rules, alerting, unhealthy, last-change, "
    "last-change-before-onset, all-changes or constant:ENTITY."
)


@click.command()
@click.argument("experiment", required=False)
@options.model()
@click.option("--agent", multiple=True, metavar="NAME", help=_AGENTS)
@options.suite()
@options.scenario()
@options.split()
@click.option("--repeats", type=int, help="Episodes of each arm on each scenario.  [default: 3, and 5 for probes]")
@click.option("--whitelist", multiple=True, metavar="readonly|strict|open|FILE", help="[default: readonly]")
@click.option(
    "--evidence",
    multiple=True,
    type=options.choice("none", "cited", "exclusion"),
    help="What an answer must rest on.",
)
@click.option("--answer", multiple=True, type=options.choice("tool", "text"), help="How the answer is given.")
@click.option("--briefing", multiple=True, type=options.choice("none", "triage"), help="What the model is told first.")
@click.option("--prompt", multiple=True, metavar="FILE", help="A template for the system prompt.")
@click.option("--max-turns", multiple=True, type=int, help="[default: 100]")
@click.option(
    "--episode-timeout",
    type=float,
    metavar="SECONDS",
    help="An episode that takes longer scores 0.  [default: none, and 1800 for your own agent]",
)
@options.running
@options.sandbox()
@click.option("--dry-run", is_flag=True, help="Show the plan and an estimate, and spend nothing.")
def run(experiment: str | None, dry_run: bool, **settings: Any) -> None:
    """Run agents on a suite and score them.

    Models and agents add up, and each design option that is repeated multiplies the arms. EXPERIMENT is a YAML
    file of the same settings.
    """
    from rootbench import api
    from rootbench.cli.progress import play_in_view
    from rootbench.cli.scores import print_summary

    plan = api.plan(experiment, **settings)
    if dry_run:
        return _print_plan(plan)
    verdict = ["--baseline", plan.experiment.baseline] if plan.experiment.baseline else []
    resume = f"Resume with: {shlex.join(['rootbench', 'run', '--out', str(plan.folder.path), *verdict])}"
    finished = play_in_view(plan, resume)
    if finished.episodes or finished.spent().spent:
        print_summary(finished)
    if finished.stopped:
        raise RootbenchError(f"{finished.stopped}. {resume}")
    if plan.experiment.baseline:
        _print_verdicts(plan.experiment.baseline, plan)
    return None


def _print_verdicts(baseline: str, plan: "Plan") -> None:
    from rootbench.analysis.swap import against_baseline
    from rootbench.cli.comparison_text import scorecard_blocks
    from rootbench.cli.printing import print_blocks

    cards = against_baseline(baseline, plan)
    print()
    print_blocks(block for card in cards for block in scorecard_blocks(card))
    if not all(card.verdict.swap for card in cards):
        sys.exit(KEEP)


def _print_plan(plan: "Plan") -> None:
    from rich.filesize import decimal

    from rootbench.cli.printing import print_table
    from rootbench.runs.estimate import ASSUMPTION
    from rootbench.wording import dollars

    estimates, scenarios = plan.estimates(), len({slot.scenario for slot in plan.slots})
    print(printable(f"Suite: {plan.suite.name}" + (f" at {plan.suite.revision}" if plan.suite.revision else "")))
    print(f"Arms: {len(plan.arms)}. Scenarios: {scenarios}. Episodes: {len(plan.slots)}, {len(plan.pending)} to run.")
    if plan.download_bytes:
        print(f"To download: {decimal(plan.download_bytes)}")
    print_table(
        ["arm", ">episodes", ">estimate", ">at the turn cap", "basis"],
        [
            [e.arm, e.pending, dollars(e.usd), dollars(e.usd_at_cap), "measured" if e.measured else "assumed"]
            for e in estimates
        ],
    )
    known = [estimate.usd for estimate in estimates if estimate.usd is not None]
    unpriced = any(estimate.usd is None and plan.arms[estimate.arm].model for estimate in estimates)
    unknown = "unknown; give the missing --price" if unpriced else "unknown until your agent has reported some usage"
    total = dollars(sum(known)) if len(known) == len(estimates) else unknown
    print(f"Estimated cost: {total}" + (f". Budget: {dollars(plan.budget)}." if plan.budget else "."))
    print(f"Assumed: {ASSUMPTION}. A real model can cost several times more or less.")
    _print_power(plan)


def _print_power(plan: "Plan") -> None:
    from rootbench.analysis.power import ASSUMPTION, smallest_difference

    def points(difference: float | None) -> str:
        return "none, with so few scenarios" if difference is None else f"{difference * 100:.0f} points"

    alone, among_all = points(smallest_difference(plan, corrected=False)), points(smallest_difference(plan))
    corrected = f"; corrected for every pair of the {len(plan.arms)} arms, {among_all}" * (among_all != alone)
    print(f"Smallest detectable difference between two arms: {alone}{corrected}.")
    print(f"Assumed: found four times in five at the 5% level, with {ASSUMPTION}.")
