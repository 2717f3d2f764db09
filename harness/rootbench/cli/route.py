"""`rootbench route`."""

import json
import shlex
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from rootbench.cli import options
from rootbench.cli.compare import KEEP
from rootbench.cli.printing import Block, Heading, Table, print_blocks
from rootbench.errors import RootbenchError
from rootbench.wording import dollars, percent, percent_range, seconds

if TYPE_CHECKING:
    from rootbench.routing.scorecard import Routed


@click.command()
@click.argument("golden", required=False)
@options.model()
@click.option("--tools", multiple=True, metavar="FILE", help="Tool schemas, as MCP, OpenAI or Anthropic writes them.")
@click.option("--mcp", multiple=True, metavar="URL|command:...|FILE", help="List these MCP servers' tools.")
@click.option("--ask", "scenario", multiple=True, metavar="GLOB", help="Only the asks whose id fits.")
@click.option("--repeats", type=int, help="Times that each ask is put.  [default: 3]")
@click.option("--prompt", multiple=True, metavar="FILE", help="Your own system prompt.")
@options.running
@options.output_format("table", "json", "markdown")
def route(golden: str | None, tools: tuple[str, ...], mcp: tuple[str, ...], form: str, **settings: Any) -> None:
    """Score whether models pick the right tools out of many. No tool is run.

    GOLDEN is a file of asks, each with id, category, prompt and expected_tools. The default is an on-call set.
    """
    from rootbench.analysis.export import scorecard_json
    from rootbench.analysis.swap import against_baseline
    from rootbench.api import to_stderr
    from rootbench.cli.comparison_text import scorecard_blocks
    from rootbench.cli.progress import play_in_view
    from rootbench.routing.planning import plan_routing
    from rootbench.routing.scorecard import scorecards

    plan = plan_routing(golden, tools, mcp, settings, to_stderr)
    resume = f"To resume, run the same command with --out {shlex.quote(str(plan.folder.path))}"
    finished, baseline = play_in_view(plan, resume), plan.experiment.baseline
    cards = scorecards(finished.path)
    verdicts = against_baseline(baseline, plan) if baseline and not finished.stopped else []
    if form == "json":
        print(json.dumps({"arms": cards, "verdicts": list(map(scorecard_json, verdicts))}, default=vars))
    elif finished.episodes:
        blocks = [*_blocks(cards), *(block for verdict in verdicts for block in scorecard_blocks(verdict))]
        print_blocks([*blocks, f"Run: {finished.path}"], markdown=form == "markdown")
    if finished.stopped:
        raise RootbenchError(f"{finished.stopped}. {resume}")
    sys.exit(0 if all(card.verdict.swap for card in verdicts) else KEEP)


def _blocks(cards: Sequence["Routed"]) -> Iterator[Block]:
    for card in cards:
        yield Heading(card.arm)
        rows = [
            [
                *(ask.id, ask.category or "-", ", ".join(ask.expected)),
                ", ".join(name + f" ({n}/{ask.repeats})" * (n < ask.repeats) for name, n in ask.observed.items())
                or "-",
                percent(ask.recall),
            ]
            for ask in card.asks
        ]
        yield Table(["ask", "category", "expected", "observed", ">recall"], rows)
        if card.categories:
            yield "By category: " + ", ".join(f"{name} {percent(share)}" for name, share in card.categories.items())
    yield Heading("Scorecard")
    rows = [
        [
            *(card.arm, percent(f.score), percent_range(*f.score_interval)),
            *(percent(f.solved), f"{percent(card.error_rate)} of {card.requests}"),
            *(seconds(f.p50_seconds), seconds(f.p95_seconds), dollars(f.cost_usd)),
        ]
        for card in cards
        if (f := card.figures)
    ]
    yield Table(["arm", ">recall", ">95% interval", ">all right", ">errors", ">p50", ">p95", ">cost/ask"], rows)
    yield from (f"{card.arm} has no score for {card.pending} of its asks." for card in cards if card.pending)
