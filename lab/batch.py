"""Record many scenarios, several labs at a time."""

import multiprocessing
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from lab import host
from lab.cluster import Cluster
from lab.plan import Plan
from lab.recorder import PREFIX, record, say
from lab.shelf import Shelf
from rootbench.errors import RootbenchError


def record_all(plans: Sequence[Plan], shelf: Shelf, jobs: int, attempts: int) -> list[str]:
    """Record what the shelf lacks. Returns the ids that failed every attempt."""
    _sweep()
    wanted = []
    for plan in plans:
        if shelf.holds(plan):
            say(plan, "already recorded")
        else:
            wanted.append(plan)
    # Proofs of several causes take longest, so they start first.
    wanted.sort(key=lambda plan: -len(plan.scenario.key))
    failed = []
    for alone, labs in ((False, jobs), (True, 1)):
        if group := [plan for plan in wanted if plan.alone == alone]:
            with multiprocessing.Pool(min(labs, len(group)), _start_worker) as pool:
                recorded = pool.map(partial(_attempt, shelf, attempts), group, chunksize=1)
            failed += [plan.id for plan, done in zip(group, recorded, strict=True) if not done]
    return failed


def exit_on_sigterm() -> None:
    """Leave through the `finally` blocks, which take clusters down. A second signal cannot cut them short."""

    def leave(*_: object) -> None:
        signal.signal(signal.SIGTERM, lambda *_: None)
        sys.exit(1)

    signal.signal(signal.SIGTERM, leave)


def _start_worker() -> None:
    # On Ctrl-C the parent ends the pool, with one SIGTERM for each worker.
    signal.signal(signal.SIGINT, lambda *_: None)
    exit_on_sigterm()


def _attempt(shelf: Shelf, attempts: int, plan: Plan) -> bool:
    for attempt in range(1, attempts + 1):
        try:
            record(plan, shelf)
        except (RootbenchError, OSError) as error:
            say(plan, f"thrown away (attempt {attempt} of {attempts}): {error}")
        else:
            say(plan, f"recorded {shelf.archive(plan.id)}")
            return True
    return False


def _sweep() -> None:
    """A recorder that was killed takes its cluster with it, but leaves the folder and the cgroups."""
    for folder in host.LABS.glob(f"{PREFIX}*"):
        with suppress(RootbenchError, OSError):
            if not (left := Cluster.at(folder)).alive():
                left.stop()
