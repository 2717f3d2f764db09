"""The Python API. The command line is a thin layer over these functions."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rootbench.runs.blocking import block_on
from rootbench.terminal import printable

if TYPE_CHECKING:
    from rootbench.audit.findings import Finding
    from rootbench.runs.answers import Scored
    from rootbench.runs.checkup import Check
    from rootbench.runs.plan import Plan
    from rootbench.runs.results import Row, Run
    from rootbench.runs.session import Progress
    from rootbench.sandboxes.sandbox import Result
    from rootbench.suites.suite import Summary

Notify = Callable[[str], None]


def to_stderr(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def plan(experiment: str | Path | None = None, *, notify: Notify = to_stderr, **settings: Any) -> Plan:
    """What `run` would do with the same arguments, and an estimate of its cost. Spends nothing."""
    from rootbench.runs.experiment import read_experiment
    from rootbench.runs.plan import make_plan

    return make_plan(read_experiment(Path(experiment) if experiment else None, settings), notify)


def run(
    experiment: str | Path | None = None,
    *,
    notify: Notify = to_stderr,
    watch: Callable[[Progress], None] = lambda progress: None,
    **settings: Any,
) -> Run:
    """Start or resume a run. The settings are the command line's, and take the place of the file's.

    A run that stops early is returned too, with the reason in `stopped`. `watch` is given, once, an object
    that stays up to date.
    """
    from rootbench.runs.session import execute

    return execute(plan(experiment, notify=notify, **settings), notify, watch)


def results(*runs: str | Path) -> list[Row]:
    """One row for each finished episode."""
    from rootbench.runs.results import Run

    return [row for path in runs for row in Run(path).rows]


def score(
    answers: str | Path, suite: str | Path | None = None, *, errata: bool = True, notify: Notify = to_stderr
) -> list[Scored]:
    """Score a file of answers, a folder of agent_output.json files, or a run."""
    from rootbench.runs.answers import score_file, score_run
    from rootbench.runs.results import Run
    from rootbench.runs.store import RunFolder
    from rootbench.suites.sources import BUNDLED, open_suite

    if RunFolder(Path(answers)).exists:
        return score_run(Run(answers), open_suite(suite, notify) if suite else None, errata)
    return score_file(Path(answers), open_suite(suite or BUNDLED, notify), errata)


def scenarios(suite: str | Path = "bundled", *, notify: Notify = to_stderr) -> list[Summary]:
    from rootbench.suites.sources import open_suite

    opened = open_suite(suite, notify)
    opened.fetch(opened.ids(), "summary")
    return [opened.summary(id) for id in opened.ids()]


def shell(
    scenario: str,
    command: str | Sequence[str],
    suite: str | Path = "bundled",
    *,
    whitelist: str | Path = "readonly",
    sandbox: str = "auto",
    notify: Notify = to_stderr,
) -> list[Result]:
    """What an agent would see of one command, or of several in one sandbox."""
    from rootbench.runs.visit import visit

    async def run_all() -> list[Result]:
        async with visit(scenario, suite, str(whitelist), sandbox, notify) as (_, opened):
            return [await opened.run(each) for each in ([command] if isinstance(command, str) else command)]

    return block_on(run_all())


def audit(suite: str | Path = "bundled", *, notify: Notify = to_stderr) -> list[Finding]:
    """Whether a suite is fair and hard."""
    from rootbench.audit.report import audit_suite

    return audit_suite(suite, notify)


def doctor(*, notify: Notify = to_stderr) -> list[Check]:
    """What works on this machine, and the remedy for what does not."""
    from rootbench.runs.checkup import check_machine

    return block_on(check_machine(notify))
