"""Wait for a cluster's Deployments."""

from collections.abc import Sequence

from lab import host
from lab.cluster import Cluster
from lab.daemons.api import Api
from lab.merging import Object

START_SECONDS = 240
FAILING = "report-builder"
"""The workload that never becomes available."""


def await_rollouts(cluster: Cluster, seconds: float = START_SECONDS, sparing: Sequence[str] = ()) -> None:
    """Wait until each Deployment that is not spared runs its latest template alone."""

    def obstacle() -> str | None:
        late = [
            item["metadata"]["name"]
            for item in _deployments(cluster)
            if item["metadata"]["name"] not in (FAILING, *sparing) and not _rolled_out(item)
        ]
        return f"these Deployments have not rolled out: {', '.join(late)}" if late else None

    host.wait_until(obstacle, seconds, every=2)


def _deployments(cluster: Cluster) -> list[Object]:
    return list(cluster.call(Api.of(cluster.kubeconfig).send, "GET", "/apis/apps/v1/deployments")["items"])


def _rolled_out(deployment: Object) -> bool:
    status = deployment["status"]
    counts = {status.get(count, 0) for count in ("replicas", "updatedReplicas", "availableReplicas")}
    observed = status.get("observedGeneration") == deployment["metadata"]["generation"]
    return observed and counts == {deployment["spec"]["replicas"]}
