"""`rootbench compare` and `rootbench report`."""

import json
import sys
from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from rootbench.analysis import TOLERANCE
from rootbench.cli import options
from rootbench.terminal import printable

KEEP = 3
"""The exit status of a verdict that says keep."""


def _view(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option("--no-errata", "errata", flag_value=False, default=True, help="Score by ITBench's own keys."),
        click.option("--suite", metavar="NAME|PATH", help="Score by this suite's keys, not the stored ones."),
        options.price(),
        options.scenario(),
        options.split(),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@_view
@click.option("--swap", is_flag=True, help="Take INCUMBENT[:ARM] CANDIDATE[:ARM], and exit with 3 to say keep.")
@click.option("--tolerance", default=TOLERANCE, show_default=True, help="The score that a swap may lose.")
@click.option(
    "--by", type=options.choice("latency", "cost"), default="latency", show_default=True, help="What a swap must lower."
)
@options.output_format("table", "json", "markdown")
def compare(runs: tuple[str, ...], swap: bool, tolerance: float, by: str, form: str, **view: Any) -> None:
    """Say which arm is better and at what cost, or whether to swap one for another.

    Stored answers are scored and priced afresh. No model is called.
    """
    for name in ("tolerance", "by"):
        if not swap and click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name} goes with --swap")
    if swap and len(runs) != 2:
        raise click.UsageError("--swap takes two: INCUMBENT[:ARM] CANDIDATE[:ARM]")

    from rootbench import api
    from rootbench.analysis.export import comparison_json, scorecard_json
    from rootbench.cli.comparison_text import comparison_blocks, scorecard_blocks
    from rootbench.cli.printing import print_blocks

    if swap:
        card = api.swap(*runs, tolerance=tolerance, by=by, **view)
        if form == "json":
            print(json.dumps(scorecard_json(card)))
        else:
            print_blocks(scorecard_blocks(card), markdown=form == "markdown")
        sys.exit(0 if card.verdict.swap else KEEP)
    comparison = api.compare(*runs, **view)
    if form == "json":
        print(json.dumps(comparison_json(comparison)))
    else:
        print_blocks(comparison_blocks(comparison), markdown=form == "markdown")


@click.command()
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@_view
@click.option("--out", metavar="FILE.html", default="report.html", show_default=True)
def report(runs: tuple[str, ...], out: str, **view: Any) -> None:
    """Write the comparison and its transcripts as one HTML file that works offline."""
    from rootbench import api

    print(printable(f"Report: {api.report(*runs, out=out, **view)}"))
