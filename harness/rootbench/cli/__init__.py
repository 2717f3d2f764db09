"""The command line: parse, call, print. Commands import what they need when they run."""

import signal
import sys
from types import FrameType
from typing import Any

import click

from rootbench.cli.capture import capture
from rootbench.cli.inspection import audit, doctor, scenarios, shell
from rootbench.cli.run import run
from rootbench.cli.scores import results, score
from rootbench.errors import RootbenchError, UsageError
from rootbench.terminal import printable


def _interrupt(number: int, frame: FrameType | None) -> None:
    # asyncio's own handler cancels the work gently. A job in a shell's background has none.
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(number, frame)


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        # Being asked to end is treated as Ctrl-C is, so that half-written folders are cleared away.
        signal.signal(signal.SIGTERM, _interrupt)
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise
        except (RootbenchError, OSError) as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            sys.exit(2 if isinstance(error, UsageError) else 1)


@click.group(
    cls=_Commands,
    commands=[run, results, score, shell, scenarios, audit, capture, doctor],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="rootbench")
def main() -> None:
    """Find out which model, in which loop, finds the root cause of a Kubernetes incident, and at what cost."""
