"""Put the shop, its customers and Prometheus on a bare cluster."""

import json
import random
import shutil
import sys
from collections.abc import Sequence

from lab import host, manifest
from lab.alerts import PROMETHEUS
from lab.cluster import Cluster
from lab.merging import Object, merge
from lab.rollouts import await_rollouts


def deploy(cluster: Cluster, seed: str) -> list[Object]:
    """Returns the objects as they were sent. `seed` decides which workloads have how much history."""
    user = manifest.postgres_user()
    platform, shop = (manifest.objects(part, user) for part in (manifest.PLATFORM, manifest.APPLICATIONS))
    workloads = [item for item in shop if item["kind"] == "Deployment"]
    _send(cluster, platform + [item for item in shop if item not in workloads])
    _write_history(cluster, workloads, random.Random(seed))
    _start_monitoring(cluster)
    # nginx looks its upstream up as it starts, so DNS comes first.
    await_rollouts(cluster)
    _send(cluster, workloads)
    await_rollouts(cluster)
    _spawn(cluster, "customers")
    return platform + shop


def _send(cluster: Cluster, items: Sequence[Object]) -> None:
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    cluster.kubectl("apply", "--server-side", "--validate=false", "--field-manager=helm", "-f-", stdin=listing)


def _write_history(cluster: Cluster, workloads: Sequence[Object], dice: random.Random) -> None:
    """Roll out earlier revisions with no replicas, which leaves their ReplicaSets and costs no CPU."""

    def earlier(item: Object, memory: bool) -> Object:
        container = item["spec"]["template"]["spec"]["containers"][0]
        change = {
            "name": container["name"],
            "image": container["image"].replace(manifest.RELEASE, manifest.EARLIER),
        }
        if memory:
            change["resources"] = {"limits": {"memory": "512Mi"}}
        return merge(item, {"spec": {"replicas": 0, "template": {"spec": {"containers": [change]}}}})

    for memory, items in ((True, dice.sample(workloads, len(workloads) // 2)), (False, workloads)):
        _send(cluster, [earlier(item, memory) for item in items])
        await_rollouts(cluster, sparing=("coredns", "collector"))


def _start_monitoring(cluster: Cluster) -> None:
    for settings in (host.LAB / "monitoring").iterdir():
        shutil.copy(settings, cluster.folder)
    cluster.spawn(
        "prometheus",
        "prometheus",
        f"--config.file={cluster.folder}/prometheus.yaml",
        f"--storage.tsdb.path={cluster.folder}/prometheus",
        f"--web.listen-address={PROMETHEUS.removeprefix('http://')}",
        "--web.external-url=http://prometheus.monitoring:9090",
    )
    _spawn(cluster, "object-state")
    _spawn(cluster, "network")
    _spawn(cluster, "registry")


def _spawn(cluster: Cluster, daemon: str) -> None:
    cluster.spawn(daemon, sys.executable, "-m", "lab.daemons", daemon, str(cluster.kubeconfig))
