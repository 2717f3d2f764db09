"""Record one scenario on a fresh lab: quiet, break, capture, prove, pack."""

import secrets
import shutil
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

from lab import cluster, host, manifest
from lab.alerts import PROMETHEUS, STANDING, Monitor, listed, unexplained
from lab.deploy import deploy
from lab.plan import Plan
from lab.proof import Observation, Proof, TakenStep, observe, prove, settle
from lab.shelf import Shelf, sha256
from lab.world import World
from rootbench.errors import RootbenchError
from rootbench.evidence.archive import pack
from rootbench.evidence.capture import Sources, capture, list_objects

PREFIX = "recording-"
BASELINE_SECONDS = 20
QUIET_SECONDS = 150
ALERT_SECONDS = 90
CAPTURE_SECONDS = 45
SECONDS_BETWEEN_STEPS = 1
TRACES = "node1/log/otlp/traces.jsonl"


def say(plan: Plan, message: str) -> None:
    sys.stderr.write(f"{time.strftime('%T')} {plan.id}: {message}\n")


def record(plan: Plan, shelf: Shelf) -> None:
    """Everything is made in the cluster's folder, which goes with it, so a failure leaves nothing."""
    say(plan, "starting a lab")
    # The folder's name may show in the evidence, so it says nothing of the scenario.
    folder = host.LABS / f"{PREFIX}{secrets.token_hex(4)}"
    with cluster.running(folder, len(manifest.NODES), manifest.images()) as lab:
        world, monitor = World(lab, deploy(lab, plan.id)), Monitor(lab)
        snapshot, archive = folder / "snapshot", folder / "snapshot.tar.xz"
        observations = _capture_incident(plan, world, monitor, snapshot)
        say(plan, "proving")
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


def _capture_incident(plan: Plan, world: World, monitor: Monitor, out: Path) -> list[Observation]:
    lab, key, alerts = monitor.cluster, plan.scenario.key, plan.scenario.alerts
    say(plan, "waiting for a quiet baseline")
    world.take(plan.before)
    monitor.await_firing(STANDING, QUIET_SECONDS)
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

    say(plan, "breaking")
    since = time.time()
    for step in plan.during:
        world.take([step])
        time.sleep(SECONDS_BETWEEN_STEPS)
    settle(plan, monitor)
    firing = monitor.await_firing([*alerts.expected, *STANDING], ALERT_SECONDS)
    incident = observe("incident", key, True, since, firing)

    say(plan, f"capturing {listed(firing - STANDING)}")

    def gaps() -> str | None:
        """A pod that goes, or restarts, between the listing and the reading of its logs leaves one."""
        if lab.kubectl("get", "pods", "-A", "-o", "jsonpath={.items[*].metadata.deletionTimestamp}"):
            return "pods are still terminating"
        shutil.rmtree(out, ignore_errors=True)
        absent = lab.call(capture, sources, out, [earlier]).absent
        return f"the capture is incomplete: {' '.join(absent)}" if absent else None

    host.wait_until(gaps, CAPTURE_SECONDS)
    if strays := unexplained(monitor.fired_since(start), [*alerts.expected, *alerts.possible]):
        raise RootbenchError(f"the scenario does not explain {listed(strays)}")
    return [baseline, incident]
