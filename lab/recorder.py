"""Record one scenario on a fresh lab: quiet, break, capture, prove, pack."""

import random
import secrets
import shutil
import sys
import time
from collections.abc import Iterable
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from lab import cluster, host, manifest
from lab.alerts import PROMETHEUS, STANDING, Monitor, listed, unexplained
from lab.changes import StopKubelet
from lab.deploy import deploy
from lab.plan import Plan
from lab.proof import ALERT_SECONDS, HOLD_SECONDS, observe, prove, settle
from lab.rollouts import await_rollouts
from lab.shelf import Shelf
from lab.steps import Step
from lab.world import World
from rootbench.errors import RootbenchError
from rootbench.evidence.archive import pack
from rootbench.evidence.capture import Sources, capture, list_objects
from rootbench.suites.proofs import Observation, Proof, TakenStep, sha256

PREFIX = "recording-"
BASELINE_SECONDS = 20
QUIET_SECONDS = 150
CAPTURE_SECONDS = 45
SECONDS_BETWEEN_STEPS = (0.5, 2.5)
SECONDS_TO_LOOK = 6
"""From the expected alerts to the capture."""
UNWATCHED, PROVING, WATCHED = 512, 1024, 8192
"""CPU weights, so that a lab that is starting does not slow one whose latency is being recorded."""
TRACES = "node1/log/otlp/traces.jsonl"


def say(plan: Plan, message: str) -> None:
    sys.stderr.write(f"{time.strftime('%T')} {plan.id}: {message}\n")


def record(plan: Plan, shelf: Shelf) -> None:
    """Everything is made in the cluster's folder, which goes with it, so a failure leaves nothing."""
    say(plan, "starting a lab")
    # The folder's name may show in the evidence, so it says nothing of the scenario.
    folder = host.LABS / f"{PREFIX}{secrets.token_hex(4)}"
    with ExitStack() as stack:
        # Starting takes the most CPU, so labs take turns at it, which also keeps them out of step afterwards.
        with FileLock(host.BUILD / "starting.lock"):
            lab = stack.enter_context(cluster.running(folder, len(manifest.NODES), manifest.images()))
            lab.set_cpu_weight(UNWATCHED)
            world, monitor = World(lab, deploy(lab, plan.id)), Monitor(lab)
        snapshot, archive = folder / "snapshot", folder / "snapshot.tar.xz"
        observations = _capture_window(plan, world, monitor, snapshot)
        if plan.scenario.key:
            observations += prove(plan, world, monitor)
        pack(snapshot, archive)
        steps = [
            TakenStep(at=datetime.fromisoformat(at), role=step.role, entity=step.change.target)
            for step, at in world.taken.items()
        ]
        proof = Proof(
            scenario=plan.id,
            recipe_sha256=plan.digest,
            archive_sha256=sha256(archive),
            steps=steps,
            observations=observations,
        )
        shelf.put(archive, proof)


def _capture_window(plan: Plan, world: World, monitor: Monitor, out: Path) -> list[Observation]:
    lab, key = monitor.cluster, plan.scenario.key
    say(plan, "waiting for a quiet baseline")
    for step in plan.before:
        if step.role == "fault":
            await_rollouts(lab)
        _take(world, [step])
    monitor.await_firing(STANDING, QUIET_SECONDS)
    lab.set_cpu_weight(WATCHED)
    start = monitor.await_quiet(BASELINE_SECONDS, QUIET_SECONDS)
    baseline = observe("baseline", key if plan.with_roles("trigger") else [], False, start, monitor.firing())
    sources = Sources(
        kubeconfig=lab.kubeconfig,
        namespaces=manifest.NAMESPACES,
        prometheus=PROMETHEUS,
        otlp_files=[lab.folder / TRACES],
        since=datetime.fromtimestamp(start, UTC),
    )
    earlier = lab.call(list_objects, sources)

    say(plan, "changing")
    since = time.time()
    _take(world, plan.during)
    settle(plan, monitor)
    expected = [*plan.scenario.alerts.expected, *STANDING]
    monitor.await_firing(expected, ALERT_SECONDS)
    time.sleep(SECONDS_TO_LOOK if key else HOLD_SECONDS)

    def gaps() -> str | None:
        """A pod that goes, or restarts, between the listing and the reading of its logs leaves one."""
        monitor.await_firing(expected, ALERT_SECONDS)
        shutil.rmtree(out, ignore_errors=True)
        absent = lab.call(capture, sources, out, [earlier]).absent
        # No logs can be read from a node whose kubelet has stopped.
        if absent and not any(isinstance(step.change, StopKubelet) for step in plan.steps):
            return f"the capture is incomplete: {' '.join(absent)}"
        return None

    host.wait_until(gaps, CAPTURE_SECONDS)
    firing = monitor.firing()
    lab.set_cpu_weight(PROVING)
    say(plan, f"captured {listed(firing - STANDING)}")
    if strays := unexplained(monitor.fired_since(start), plan.explained):
        raise RootbenchError(f"the scenario does not explain {listed(strays)}")
    return [baseline, observe("incident" if key else "healthy", key, True, since, firing)]


def _take(world: World, steps: Iterable[Step]) -> None:
    for step in steps:
        world.take([step])
        time.sleep(random.uniform(*SECONDS_BETWEEN_STEPS))
