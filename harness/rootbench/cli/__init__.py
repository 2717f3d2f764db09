"""The command line: parse, call, print. Commands import what they need when they run."""

import atexit
import gc
import signal
import sys
from typing import Any

import click

from rootbench.cli.capture import capture
from rootbench.cli.compare import compare, report
from rootbench.cli.inspection import audit, doctor, scenarios, shell
from rootbench.cli.route import route
from rootbench.cli.run import run
from rootbench.cli.scores import results, score
from rootbench.errors import RootbenchError, UsageError
from rootbench.terminal import printable


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        # Being asked to end is treated as Ctrl-C is: sandboxes close, and half-written folders are cleared away.
        # A script's background job starts with Ctrl-C ignored, which would keep asyncio from handling either.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, lambda number, frame: signal.raise_signal(signal.SIGINT))
        # Nearly all that a command loads stays in use, so frequent collections, and the one at exit, find nothing.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise
        except (RootbenchError, OSError) as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            sys.exit(2 if isinstance(error, UsageError) else 1)


@click.group(
    cls=_Commands,
    commands=[run, results, score, compare, report, shell, scenarios, audit, capture, route, doctor],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="rootbench")
def main() -> None:
    """Find out which model, in which loop, finds the root cause of a Kubernetes incident, and at what cost."""
