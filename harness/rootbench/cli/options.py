"""Options that several commands have."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

SUITE_HELP = "bundled (the default), probes, itbench-aa, itbench-lite, cloud-opsbench, or a folder."


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def suite(default: str | None = None) -> Decorator:
    return click.option("--suite", metavar="NAME|PATH", default=default, help=SUITE_HELP)


def sandbox(default: str | None = None) -> Decorator:
    help = "auto, the default, is Docker where an engine answers, and otherwise bubblewrap."
    return click.option(
        "--sandbox", type=choice("auto", "docker", "bubblewrap", "kubernetes"), default=default, help=help
    )


def scenario() -> Decorator:
    return click.option("--scenario", multiple=True, metavar="GLOB", help="Only the scenarios whose id fits.")


def split() -> Decorator:
    return click.option("--split", type=choice("dev", "test"))


def price() -> Decorator:
    return click.option(
        "--price", multiple=True, metavar="[MODEL=]INPUT,CACHED,OUTPUT", help="Dollars a million tokens."
    )


def model() -> Decorator:
    return click.option(
        "--model", multiple=True, metavar="PROVIDER/NAME", help="anthropic/..., openai/... or compatible/..."
    )


def running(command: Callable[..., Any]) -> Callable[..., Any]:
    """What any command that calls models and stores a run takes."""
    listed = (
        click.option("--reasoning-effort", multiple=True, metavar="EFFORT", help="none, minimal, low, ... max."),
        click.option("--base-url", metavar="URL", help="Send requests here, with the key in ROOTBENCH_API_KEY if any."),
        price(),
        click.option("--budget", type=float, metavar="USD", help="Stop at this spend, counted over all resumes."),
        click.option("--concurrency", type=int, help="Episodes at a time.  [default: 8]"),
        click.option("--baseline", metavar="RUN[:ARM]", help="End with a swap verdict against this; exit 3 on keep."),
        click.option(
            "--out", metavar="DIR", help="The run's folder. The same one again resumes.  [default: runs/TIME]"
        ),
    )
    for option in reversed(listed):
        command = option(command)
    return command


def output_format(*formats: str) -> Decorator:
    return click.option("--format", "form", type=choice(*formats), default=formats[0], show_default=True)
