"""`python -m lab`."""

import os
import re
from pathlib import Path
from typing import Any

import click

from lab import cluster, host, manifest
from lab.batch import exit_on_sigterm, record_all
from lab.catalogue import write_catalogue
from lab.deploy import deploy
from lab.plan import read_plan
from lab.shelf import Shelf
from lab.world import World
from rootbench.errors import RootbenchError
from rootbench.suites.native import scenario_files

SCENARIOS = host.CHECKOUT / "scenarios"
CATALOGUE = host.CHECKOUT / "docs" / "catalogue.md"


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (RootbenchError, OSError) as error:
            raise click.ClickException(str(error)) from error


def lab_folder(_context: click.Context, _option: click.Parameter, name: str) -> Path:
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", name):
        raise click.BadParameter("use up to 40 lower-case letters, digits and dashes")
    return host.LABS / name


def bundled_files() -> list[Path]:
    return [*scenario_files(SCENARIOS), *scenario_files(SCENARIOS / "healthy")]


def scenario_path(name: str) -> Path:
    path = Path(name) if name.endswith(".yaml") else {path.stem: path for path in bundled_files()}.get(name, Path())
    if not path.is_file():
        raise click.UsageError(f"no scenario {name}: give a .yaml file, or the id of one in {SCENARIOS}")
    return path


name_option = click.option(
    "--name", "folder", default="default", show_default=True, callback=lab_folder, help="Which lab."
)


@click.group(cls=Commands)
def main() -> None:
    """Run a shop on a real Kubernetes cluster, and record its incidents."""


@main.command()
@name_option
@click.option("--scenario", help="Take this scenario's steps too, to look at its incident live.")
def up(folder: Path, scenario: str | None) -> None:
    """Start a cluster with the shop, its load and Prometheus."""
    plan = read_plan(scenario_path(scenario)) if scenario else None
    exit_on_sigterm()
    lab = cluster.start(folder, len(manifest.NODES), manifest.images())
    try:
        World(lab, deploy(lab, plan.id if plan else folder.name)).take(plan.steps if plan else ())
    except BaseException:
        lab.stop()
        raise
    click.echo(f"Try: python -m lab exec --name {folder.name} kubectl get pods -A", err=True)


@main.command()
@name_option
def down(folder: Path) -> None:
    """End a lab and delete its files."""
    cluster.Cluster.at(folder).stop()


@main.command("exec", context_settings={"allow_interspersed_args": False})
@name_option
@click.argument("command", nargs=-1, required=True)
def execute(folder: Path, command: tuple[str, ...]) -> None:
    """Run COMMAND on a lab's network, with KUBECONFIG set."""
    lab = cluster.Cluster.at(folder)
    wrapped = lab.command(*command)
    os.execvpe(wrapped[0], wrapped, lab.environment)


@main.command()
@click.argument("scenarios", nargs=-1)
@click.option("--jobs", type=click.IntRange(1, 32), default=1, show_default=True, help="Labs side by side.")
@click.option("--attempts", type=click.IntRange(1), default=2, show_default=True, help="Tries a scenario.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=host.CHECKOUT,
    help="Write snapshots/ and scenarios/proofs/ here, and not in the checkout.",
)
def record(scenarios: tuple[str, ...], jobs: int, attempts: int, out: Path) -> None:
    """Record, prove and pack SCENARIOS (ids or files; all by default), skipping those already recorded."""
    paths = sorted({scenario_path(name).resolve() for name in scenarios} or bundled_files())
    plans = [read_plan(path) for path in paths]
    if len({plan.id for plan in plans}) < len(plans):
        raise click.UsageError("two of these files have the same name, and so the same id")
    # What would fail every recording, some of them only at the end, fails here.
    host.require()
    manifest.images()
    out.mkdir(parents=True, exist_ok=True)
    exit_on_sigterm()
    if failed := record_all(plans, Shelf(out), jobs, attempts):
        raise RootbenchError(f"not recorded: {', '.join(failed)}")


@main.command()
def catalogue() -> None:
    """Write docs/catalogue.md from the bundled scenarios."""
    CATALOGUE.write_text(write_catalogue(bundled_files()))
