"""Get many scenarios ready side by side. Unpacking and SQL leave the interpreter free for other threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from rootbench.evidence.triage import triage
from rootbench.suites.suite import Scenario, Suite

_MOST_THREADS = 4
_QUIET_SECONDS = 3


def stage_scenarios(
    suite: Suite, ids: Sequence[str], with_triage: bool, notify: Callable[[str], None]
) -> dict[str, Scenario]:
    suite.fetch(ids, "scenario")

    def load(id: str) -> Scenario:
        scenario = suite.scenario(id)
        if with_triage and scenario.staged.has_evidence:
            triage(scenario.staged)
        return scenario

    threads = ThreadPoolExecutor(min(1 + (os.cpu_count() or 1), _MOST_THREADS))
    try:
        loading = {id: threads.submit(load, id) for id in ids}
        done, waiting = wait(loading.values(), _QUIET_SECONDS, "FIRST_EXCEPTION")
        if waiting and not any(future.exception() for future in done):
            notify("Staging the snapshots; this happens once.")
        return {id: future.result() for id, future in loading.items()}
    finally:
        threads.shutdown(cancel_futures=True)
