"""Show a run's progress on stderr: a bar on a terminal, and a line now and then in a log."""

import sys
import threading
from contextlib import ExitStack

from rootbench.api import to_stderr
from rootbench.errors import RootbenchError
from rootbench.runs.plan import Plan
from rootbench.runs.results import Run
from rootbench.runs.session import Progress, execute
from rootbench.wording import dollars, percent

_LOG_SECONDS = 15


def play_in_view(plan: Plan, resume: str) -> Run:
    """`resume` tells how, after an interruption."""
    show = _show_bar if sys.stderr.isatty() else _show_lines
    try:
        with ExitStack() as stack:
            return execute(plan, to_stderr, lambda progress: show(progress, stack))
    except KeyboardInterrupt:
        raise RootbenchError(f"interrupted. {resume}" if plan.folder.exists else "interrupted") from None


def describe(progress: Progress) -> str:
    score = percent(sum(progress.scores) / len(progress.scores) if progress.scores else None)
    purse = progress.purse
    spent = "cost unknown" if purse.unknown_calls and not purse.spent else f"{dollars(purse.spent)} spent"
    budget = f" of {dollars(purse.budget)}" if purse.budget else ""
    return f"{progress.finished}/{progress.planned} episodes, score {score}, {spent}{budget}"


def _show_bar(progress: Progress, stack: ExitStack) -> None:
    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table

    def render() -> Table:
        line = Table.grid(padding=(0, 1))
        line.add_row(ProgressBar(progress.planned, progress.finished, width=30), describe(progress))
        return line

    stack.enter_context(Live(console=Console(stderr=True), get_renderable=render, redirect_stdout=False))


def _show_lines(progress: Progress, stack: ExitStack) -> None:
    done = threading.Event()

    def report() -> None:
        while not done.wait(_LOG_SECONDS):
            to_stderr(describe(progress))

    threading.Thread(target=report, daemon=True).start()
    stack.callback(lambda: to_stderr(describe(progress)))
    stack.callback(done.set)
