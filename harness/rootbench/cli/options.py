"""Options that several commands have."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

SUITE_HELP = "bundled (the default), itbench-aa, itbench-lite, cloud-opsbench, or a folder."


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def suite(default: str | None = None) -> Decorator:
    return click.option("--suite", metavar="NAME|PATH", default=default, help=SUITE_HELP)


def sandbox(default: str | None = None) -> Decorator:
    help = "auto, the default, is Docker where an engine answers, and otherwise bubblewrap."
    return click.option("--sandbox", type=choice("auto", "docker", "bubblewrap"), default=default, help=help)


def scenario() -> Decorator:
    return click.option("--scenario", multiple=True, metavar="GLOB", help="Only the scenarios whose id fits.")


def split() -> Decorator:
    return click.option("--split", type=choice("dev", "test"))


def price() -> Decorator:
    return click.option(
        "--price", multiple=True, metavar="[MODEL=]INPUT,CACHED,OUTPUT", help="Dollars a million tokens."
    )


def output_format(*formats: str) -> Decorator:
    return click.option("--format", "form", type=choice(*formats), default=formats[0], show_default=True)
