"""`rootbench capture`."""

import os
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from rootbench.terminal import printable

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def _since(_context: click.Context, _option: click.Parameter, text: str) -> timedelta | datetime:
    if re.fullmatch(r"(?:\d{1,6}[smhd]){1,4}", text):
        return timedelta(seconds=sum(int(n) * _UNITS[unit] for n, unit in re.findall(r"(\d+)(\w)", text)))
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter("write a length such as 45m, or a time such as 2026-01-31T09:00Z") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@click.command()
@click.option("--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="A new folder.")
@click.option("--kubeconfig", type=click.Path(path_type=Path), metavar="FILE", help="By default, kubectl's.")
@click.option("--context", metavar="NAME", help="By default, the kubeconfig's current context.")
@click.option("--namespace", "-n", "namespaces", multiple=True, metavar="NAME", help="Repeatable; all by default.")
@click.option(
    "--prometheus",
    metavar="URL",
    help="Where alerts and metrics come from. A bearer token is read from ROOTBENCH_PROMETHEUS_TOKEN.",
)
@click.option(
    "--otlp",
    "otlp_files",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Traces as OTLP JSON Lines, plain or .gz. Repeatable.",
)
@click.option(
    "--since",
    default="30m",
    show_default=True,
    callback=_since,
    metavar="LENGTH|TIME",
    help="How far back logs, alerts, metrics and traces go.",
)
@click.option("--redact/--no-redact", default=True, help="Remove credentials (the default), or keep them all.")
def capture(
    out: Path,
    kubeconfig: Path | None,
    context: str | None,
    namespaces: tuple[str, ...],
    prometheus: str | None,
    otlp_files: tuple[Path, ...],
    since: timedelta | datetime,
    redact: bool,
) -> None:
    """Take a snapshot of your own cluster. It only reads."""
    from rootbench.evidence.capture import Sources, recording
    from rootbench.evidence.format import KEY_FILE

    token = os.environ.get("ROOTBENCH_PROMETHEUS_TOKEN", "").strip() or None
    sources = Sources(kubeconfig, context, namespaces, prometheus, otlp_files, since, token, redact)
    click.echo(f"Capturing to {out} ...", err=True)
    manifest = recording.capture(sources, out)
    for sentence in manifest.absent:
        click.echo(f"absent: {printable(sentence)}", err=True)
    if redact:
        click.echo("Redaction works by rule: look through the snapshot before you share it.", err=True)
    else:
        click.echo("Nothing is redacted: the snapshot holds the cluster's Secrets.", err=True)
    click.echo(f"To make it a scenario, write the root causes in {out / KEY_FILE}.", err=True)
    click.echo(out)
