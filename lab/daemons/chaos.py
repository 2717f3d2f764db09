"""The controller of Experiments. One loses packets for as long as it exists, or kills pods once."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from lab.daemons.api import Api
from lab.daemons.selectors import address_set, running_pods
from lab.merging import Object

GROUP = "chaos.shop.internal/v1"


def _picked(experiment: Object, field: str, pods: Sequence[Object]) -> list[Object]:
    selector = {"matchLabels": experiment["spec"][field]}
    return running_pods(pods, [experiment["metadata"]["namespace"]], selector)


def loss_rules(experiments: Sequence[Object], pods: Sequence[Object]) -> Iterator[str]:
    for experiment in experiments:
        spec = experiment["spec"]
        if spec["action"] != "packet-loss" or not (targets := _picked(experiment, "selector", pods)):
            continue
        rule = f"ip saddr {address_set(targets)}"
        if "peers" in spec:
            if not (peers := _picked(experiment, "peers", pods)):
                continue
            rule += f" ip daddr {address_set(peers)}"
        # Only the sender's node sees the packet come from its bridge, so the dice are thrown once.
        if percent := spec.get("percent", 100):
            yield f'iifname "cni0" {rule} numgen random mod 100 <= {percent - 1} drop'


def reconcile(api: Api, experiment: Object, pods: Sequence[Object]) -> None:
    """Kill what is to be killed, and report which pods the experiment acts on."""
    meta, action = experiment["metadata"], experiment["spec"]["action"]
    names = sorted(pod["metadata"]["name"] for pod in _picked(experiment, "selector", pods))
    status = {"phase": "Finished" if action == "pod-kill" else "Running", "pods": names}
    if experiment.get("status") == status or experiment.get("status", {}).get("phase") == "Finished":
        return
    home = f"namespaces/{meta['namespace']}"
    api.send("PATCH", f"/apis/{GROUP}/{home}/experiments/{meta['name']}/status", {"status": status})
    if action == "pod-kill":
        for name in names:
            api.send("DELETE", f"/api/v1/{home}/pods/{name}", {"gracePeriodSeconds": 0})
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    about = {field: meta[field] for field in ("namespace", "name", "uid")}
    event = {
        "metadata": {"generateName": f"{meta['name']}."},
        "involvedObject": about | {"apiVersion": GROUP, "kind": "Experiment"},
        "type": "Normal",
        "reason": "Applied",
        "message": f"Applied {action} to {', '.join(names) or 'no pods'}",
        "source": {"component": "chaos-controller"},
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }
    api.send("POST", f"/api/v1/{home}/events", event)
