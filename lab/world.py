"""Takes steps on a cluster and takes them back, in any order."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime

from lab.changes import Run, StopKubelet
from lab.cluster import Cluster
from lab.merging import Object, difference
from lab.steps import Step, outcome, starting_state
from rootbench.entity import CLUSTER, Entity

# A change's manager depends on its kind alone, so that none can mark a fault.
MANAGERS = {"ConfigMap": "config-sync", "Deployment": "deploy-bot", "Secret": "secret-sync"}
OTHER_MANAGER = "platform-ci"


class World:
    def __init__(self, cluster: Cluster, deployed: Iterable[Object]) -> None:
        self._cluster = cluster
        self._start = starting_state(deployed)
        self._state = dict(self._start)
        self._undone: set[Step] = set()
        self.taken: dict[Step, str] = {}
        """When each step was first taken, in order."""

    def holds(self, step: Step) -> bool:
        return step in self.taken and step not in self._undone

    def take(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if self.holds(step):
                continue
            self.taken.setdefault(step, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"))
            self._undone.discard(step)
            self._sync(step.change.target)
            if isinstance(step.change, StopKubelet):
                self._cluster.set_kubelet(step.change.target.name, running=False)

    def undo(self, steps: Iterable[Step]) -> None:
        """Other steps on the same objects stay in place."""
        for step in reversed(list(steps)):
            if not self.holds(step):
                continue
            self._undone.add(step)
            self._sync(step.change.target)
            match step.change:
                case StopKubelet(stop_kubelet=node):
                    self._cluster.set_kubelet(node.name, running=True)
                case Run(undo_sql=str(sql)):
                    self._cluster.kubectl("exec", "-n", "shop", "deploy/postgres", "--", "psql", "-c", sql, "shop")

    def _sync(self, target: Entity) -> None:
        in_place = ((step, at) for step, at in self.taken.items() if self.holds(step))
        old, new = self._state.pop(target, None), outcome(self._start, in_place).get(target)
        if new is not None:
            self._state[target] = new
        if old == new:
            return
        named = [target.kind, target.name] + ([] if target.namespace == CLUSTER else ["-n", target.namespace])
        manager = f"--field-manager={MANAGERS.get(target.kind, OTHER_MANAGER)}"
        if new is None:
            self._cluster.kubectl("delete", *named, "--wait=false")
        elif old is None:
            self._cluster.kubectl("create", manager, "--validate=false", "-f-", stdin=json.dumps(new))
        else:
            patch = json.dumps(difference(old, new))
            self._cluster.kubectl("patch", *named, manager, "--type=merge", f"--patch={patch}")
