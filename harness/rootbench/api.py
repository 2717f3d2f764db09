"""The Python API. The command line is a thin layer over these functions."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rootbench.analysis import TOLERANCE
from rootbench.errors import UsageError
from rootbench.runs.blocking import block_on
from rootbench.terminal import printable

if TYPE_CHECKING:
    from rootbench.analysis.comparison import Comparison
    from rootbench.analysis.sources import View
    from rootbench.analysis.swap import Scorecard
    from rootbench.audit.findings import Finding
    from rootbench.routing.scorecard import Routed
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

    planned = make_plan(read_experiment(Path(experiment) if experiment else None, settings), notify)
    if planned.experiment.baseline:
        from rootbench.analysis.swap import check_baseline

        check_baseline(planned.experiment.baseline, planned, notify)
    return planned


def run(
    experiment: str | Path | None = None,
    *,
    notify: Notify = to_stderr,
    watch: Callable[[Progress], None] = lambda progress: None,
    **settings: Any,
) -> Run:
    """Start or resume a run. The settings are the command line's, and take the place of the file's.

    A run that stops early is returned too, with the reason in `stopped`. `watch` is given, once, an object
    that stays up to date. The verdicts against a `baseline` go to `notify`; `swap` returns one as data.
    """
    return _play(plan(experiment, notify=notify, **settings), notify, watch)


def route(
    golden: str | Path | None = None,
    *,
    tools: str | Path | Sequence[str | Path] = (),
    mcp: str | Path | Sequence[str | Path] = (),
    notify: Notify = to_stderr,
    **settings: Any,
) -> list[Routed]:
    """Whether each model picks the right tools for a golden set's asks. The settings are the command line's."""
    from rootbench.routing.planning import plan_routing
    from rootbench.routing.scorecard import scorecards

    finished = _play(plan_routing(golden, tools, mcp, settings, notify), notify, lambda progress: None)
    if finished.stopped:
        notify(f"The run is incomplete: {finished.stopped}.")
    return scorecards(finished.path)


def _play(planned: Plan, notify: Notify, watch: Callable[[Progress], None]) -> Run:
    from rootbench.runs.session import execute

    finished = execute(planned, notify, watch)
    if planned.experiment.baseline and not finished.stopped:
        from rootbench.analysis.swap import against_baseline

        for card in against_baseline(planned.experiment.baseline, planned):
            notify(f"{card.candidate.arm}: {'swap' if card.verdict.swap else 'keep'}, because {card.verdict.reason}")
    return finished


def results(*runs: str | Path | Run) -> list[Row]:
    """One row for each finished episode."""
    from rootbench.runs.results import Run

    return [row for path in runs for row in Run(_path(path)).rows]


def score(
    answers: str | Path | Run, suite: str | Path | None = None, *, errata: bool = True, notify: Notify = to_stderr
) -> list[Scored]:
    """Score a file of answers, a folder of agent_output.json files, or a run."""
    from rootbench.runs.answers import score_file, score_run
    from rootbench.runs.results import Run
    from rootbench.runs.store import RunFolder
    from rootbench.suites.sources import BUNDLED, open_suite

    if RunFolder(path := Path(_path(answers))).exists:
        return score_run(Run(path), open_suite(suite, notify) if suite else None, errata)
    return score_file(path, open_suite(suite or BUNDLED, notify), errata)


def compare(*runs: str | Path | Run, notify: Notify = to_stderr, **view: Any) -> Comparison:
    """Which arm is better, and at what cost.

    `split` and `scenario` choose the episodes, `price` reprices them, and `suite` and `errata` rescore them.
    """
    from rootbench.analysis.comparison import compare_runs

    return compare_runs([_path(run) for run in runs], _view(notify, **view))


def swap(
    incumbent: str | Path | Run,
    candidate: str | Path | Run,
    *,
    tolerance: float = TOLERANCE,
    by: str = "latency",
    notify: Notify = to_stderr,
    **view: Any,
) -> Scorecard:
    """Whether the candidate should replace the incumbent. Each is a run of one arm, or "RUN:ARM"."""
    from rootbench.analysis.swap import swap_scorecard

    return swap_scorecard(_path(incumbent), _path(candidate), _view(notify, **view), tolerance, by)


def report(*runs: str | Path | Run, out: str | Path = "report.html", notify: Notify = to_stderr, **view: Any) -> Path:
    """Write what `compare` gives as one HTML file, and return its path."""
    from rootbench.analysis.report import write_report

    if (path := Path(out)).suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise UsageError(f"the report is an HTML file, such as report.html; {out} is not")
    comparison = compare(*runs, notify=notify, **view)
    if any(arm.arm.routes for arm in comparison.arms):
        raise UsageError("the report is of incidents; for a golden set, use the scorecard of `route`, or `compare`")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_report(comparison, path)
    return path.absolute()


def _path(run: str | Path | Run) -> str | Path:
    return run if isinstance(run, str | Path) else run.path


def _view(
    notify: Notify,
    *,
    split: str | None = None,
    scenario: str | Sequence[str] = (),
    price: object = None,
    suite: str | Path | None = None,
    errata: bool = True,
) -> View:
    from rootbench.analysis.sources import View
    from rootbench.runs.experiment import read_experiment
    from rootbench.suites.sources import open_suite

    given = read_experiment(None, {"split": split, "scenario": scenario, "price": price})
    return View(given.split, given.scenarios, given.price, open_suite(suite, notify) if suite else None, errata)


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


def audit_suite(suite: str | Path = "bundled", *, notify: Notify = to_stderr) -> list[Finding]:
    """Whether a suite is fair and hard. `rootbench.audit` is a package, so this cannot have the command's name."""
    from rootbench.audit.report import audit_suite

    return audit_suite(suite, notify)


def doctor(*, notify: Notify = to_stderr) -> list[Check]:
    """What works on this machine, and the remedy for what does not."""
    from rootbench.runs.checkup import check_machine

    return block_on(check_machine(notify))
