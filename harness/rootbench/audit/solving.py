"""How far shortcuts get on a suite, and whether an honest investigation gets all the way."""

import asyncio
import shlex
import tempfile
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from rootbench.agents.baselines import BASELINES
from rootbench.analysis.constant import Constants
from rootbench.audit.erasure import traces_left
from rootbench.audit.findings import Finding, at_most, none_of
from rootbench.errors import RootbenchError
from rootbench.runs.blocking import block_on
from rootbench.runs.experiment import read_experiment
from rootbench.runs.plan import make_plan
from rootbench.runs.results import Row
from rootbench.runs.session import execute
from rootbench.sandboxes.backends import choose_backend, explained
from rootbench.sandboxes.executor import Backend, open_sandbox
from rootbench.sandboxes.whitelist import load_whitelist
from rootbench.scoring.quotes import unseen
from rootbench.suites.suite import Scenario, Suite

MOST_CONSTANT, MOST_SHORTCUT, MOST_RULES = 0.051, 0.25, 0.5
_AT_ONCE = 4

T = TypeVar("T")


class Solving:
    def __init__(self, source: str | Path, suite: Suite, notify: Callable[[str], None]) -> None:
        self._source, self._suite, self._notify = source, suite, notify

    def constant(self, scenarios: Sequence[Scenario]) -> Iterator[Finding]:
        best = Constants([scenario.marking for scenario in scenarios]).best(range(len(scenarios)))
        yield at_most("the best constant answer", best.score, MOST_CONSTANT, f" for {' with '.join(best.entities)}")

    def shortcuts(self, scenarios: Sequence[Scenario]) -> Iterator[Finding]:
        rows = self._rows(scenarios, agents=list(BASELINES))
        splits = {scenario.id: self._suite.summary(scenario.id).split for scenario in scenarios}
        for name in BASELINES:
            for split in sorted(set(splits.values()), key=str) if name == "rules" else [None]:
                share = fmean(r.score for r in rows if r.arm == name and split in (None, splits[r.scenario]))
                check = f"the baseline {name}" + (f" on {split}" if split else "")
                if split == "dev":  # Rules are developed on it, so they may do well there.
                    yield Finding(check, "note", f"{share:.1%}")
                else:
                    yield at_most(check, share, MOST_RULES if name == "rules" else MOST_SHORTCUT)

    def references(self, scenarios: Sequence[Scenario]) -> Iterator[Finding]:
        unsolved = [s.id for s in scenarios if s.marking.key.root_causes and not s.investigation]
        yield none_of("with no reference investigation", unsolved, "note")
        if not (documented := [scenario for scenario in scenarios if scenario.investigation]):
            return
        rows = self._rows(documented, agents="oracle", evidence="exclusion")
        yield none_of("that the oracle fails under exclusion", [row.scenario for row in rows if row.score < 1])
        yield none_of("whose reference cites what it never saw", [r.scenario for r in rows if "fabrication" in r.axes])
        beyond = [scenario.id for scenario, solved in self._in_sandboxes(_strict_suffices, documented) if not solved]
        yield none_of("that strict cannot solve", beyond, "note")

    def erasures(self, scenarios: Sequence[Scenario]) -> Iterator[Finding]:
        for case, problems in self._in_sandboxes(traces_left, [scenario for scenario in scenarios if scenario.twin]):
            yield none_of(f"traces of the cause in {case.id}, in any file or from kubectl", problems)

    def _in_sandboxes(
        self, check: Callable[[Backend, Scenario], Awaitable[T]], scenarios: Sequence[Scenario]
    ) -> list[tuple[Scenario, T]]:
        backend, room = self._backend, asyncio.Semaphore(_AT_ONCE)

        async def one(scenario: Scenario) -> tuple[Scenario, T]:
            async with room:
                return scenario, await check(backend, scenario)

        async def every() -> list[tuple[Scenario, T]]:
            return await asyncio.gather(*map(one, scenarios))

        with explained(backend):
            return block_on(every())

    @cached_property
    def _backend(self) -> Backend:
        return choose_backend("auto", "audit", [self._suite.root], self._notify)

    def _rows(self, scenarios: Sequence[Scenario], **settings: object) -> list[Row]:
        with tempfile.TemporaryDirectory() as out:
            ids = [scenario.id for scenario in scenarios]
            fixed = {"suite": self._source, "scenarios": ids, "repeats": 1, "out": out}
            plan = make_plan(read_experiment(None, fixed | settings), self._notify)
            run = execute(plan, self._notify, lambda progress: None)
            if run.stopped:
                raise RootbenchError(f"the audit could not finish: {run.stopped}")
            return run.rows


async def _strict_suffices(backend: Backend, scenario: Scenario) -> bool:
    """Whether `describe`, the events or the logs hold a decisive line for every cause."""
    assert scenario.investigation
    async with open_sandbox(backend, scenario.staged, load_whitelist("strict")) as sandbox:
        for cause in scenario.investigation.causes:
            entity, patterns = (
                cause.entity,
                [part for quote in cause.quotes for part in ("-e", quote.partition("...")[0].strip())],
            )
            commands = [
                shlex.join(["kubectl", "describe", entity.kind, entity.name, "-n", entity.namespace]),
                "kubectl get events -A | " + shlex.join(["grep", "-F", *patterns]),
                shlex.join(["grep", "-rhF", "-m", "1", *patterns, "/var/log"]),
            ]
            texts = [(await sandbox.run(command)).output for command in commands]
            # `describe` rules a ConfigMap's key off from its value, and writes a label as key=value.
            outputs = [*texts, texts[0].replace("\n----\n", " ").replace("=", ": ")]
            if unseen(cause.quotes, outputs) == cause.quotes:
                return False
    return True
