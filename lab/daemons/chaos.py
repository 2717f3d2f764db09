"""The controller of Experiments. Each acts for as long as it exists, but for a pod-kill with no period."""

import subprocess
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from lab.daemons.api import Api
from lab.daemons.selectors import address_set, running_pods
from lab.merging import Object

GROUP = "chaos.shop.internal/v1"
STRESS_SECONDS = 10
"""A stress ends by itself, and is started again if its experiment still exists."""


def _picked(experiment: Object, field: str, pods: Sequence[Object]) -> list[Object]:
    selector = {"matchLabels": experiment["spec"][field]}
    return running_pods(pods, [experiment["metadata"]["namespace"]], selector)


def packet_rules(experiments: Sequence[Object], pods: Sequence[Object]) -> Iterator[str]:
    for experiment in experiments:
        spec = experiment["spec"]
        if not (verdict := _verdict(spec)) or not (targets := _picked(experiment, "selector", pods)):
            continue
        rule = f"ip saddr {address_set(targets)}"
        if "peers" in spec:
            if not (peers := _picked(experiment, "peers", pods)):
                continue
            rule += f" ip daddr {address_set(peers)}"
        # Only the sender's node sees the packet come from its bridge, so the dice are thrown once.
        yield f'iifname "cni0" {rule} {verdict}'


def _verdict(spec: Object) -> str | None:
    chance = f"numgen random mod 100 <= {spec.get('percent', 100) - 1}"
    match spec["action"], spec.get("percent"):
        case _, 0:
            return None
        case "packet-loss", _:
            return f"{chance} drop"
        case "dns-loss", _:
            return f"udp dport 53 {chance} drop"
        case "bandwidth", _:
            return f"limit rate over {spec['bytesPerSecond']} bytes/second burst 4 kbytes drop"
    return None


class Controller:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._killed: dict[str, float] = {}
        self._stresses: dict[tuple[str, str], subprocess.Popen[bytes]] = {}

    def reconcile(self, experiment: Object, pods: Sequence[Object]) -> None:
        spec, uid = experiment["spec"], experiment["metadata"]["uid"]
        if experiment.get("status", {}).get("phase") == "Finished":
            return
        names = sorted(pod["metadata"]["name"] for pod in _picked(experiment, "selector", pods))
        namespace, killing = experiment["metadata"]["namespace"], spec["action"] == "pod-kill"
        if killing:
            if uid in self._killed and time.monotonic() < self._killed[uid] + spec.get("everySeconds", 0):
                return
            self._killed[uid] = time.monotonic()
        self._report(experiment, "Finished" if killing and "everySeconds" not in spec else "Running", names)
        for name in names:
            if killing:
                self._api.send("DELETE", f"/api/v1/namespaces/{namespace}/pods/{name}", {"gracePeriodSeconds": 0})
            elif spec["action"].endswith("-stress"):
                self._stress(uid, namespace, name, spec)

    def _stress(self, uid: str, namespace: str, pod: str, spec: Object) -> None:
        if (running := self._stresses.get((uid, pod))) and running.poll() is None:
            return
        work = "while :; do :; done"
        if spec["action"] == "memory-stress":
            work = f"python3 -c 'import time; held = b\".\" * ({spec['megabytesEach']} << 20); time.sleep(60)'"
        script = f"for _ in $(seq {spec['workers']}); do {work} & done; wait"
        command = ["kubectl", "exec", "-n", namespace, pod, "--", "timeout", str(STRESS_SECONDS), "bash", "-c", script]
        self._stresses[uid, pod] = subprocess.Popen(command)

    def _report(self, experiment: Object, phase: str, names: list[str]) -> None:
        """Say which pods the experiment acts on, whenever that changes."""
        meta, status = experiment["metadata"], {"phase": phase, "pods": names}
        if experiment.get("status") == status:
            return
        home = f"namespaces/{meta['namespace']}"
        self._api.send("PATCH", f"/apis/{GROUP}/{home}/experiments/{meta['name']}/status", {"status": status})
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        about = {field: meta[field] for field in ("namespace", "name", "uid")}
        event = {
            "metadata": {"generateName": f"{meta['name']}."},
            "involvedObject": about | {"apiVersion": GROUP, "kind": "Experiment"},
            "type": "Normal",
            "reason": "Applied",
            "message": f"Applied {experiment['spec']['action']} to {', '.join(names) or 'no pods'}",
            "source": {"component": "chaos-controller"},
            "firstTimestamp": now,
            "lastTimestamp": now,
            "count": 1,
        }
        self._api.send("POST", f"/api/v1/{home}/events", event)
