"""Make sure that sandboxes are cut off from the network. A cluster may accept a NetworkPolicy and ignore it."""

import threading
from contextlib import suppress
from typing import NamedTuple

from websocket import WebSocket

from rootbench.evidence.topology import selects
from rootbench.sandboxes.pods import manifests
from rootbench.sandboxes.pods.attachment import hang_up
from rootbench.sandboxes.pods.manifests import MAIN, ROLE, RUN
from rootbench.sandboxes.pods.namespace import Namespace, state
from rootbench.sandboxes.pods.place import Place
from rootbench.sandboxes.sandbox import SandboxError


class _Listener(NamedTuple):
    job: str
    address: str
    connection: WebSocket
    """The pod lives for as long as this is open."""


class Canary:
    """A pod of ours that other pods can reach, and that each sandbox must fail to reach before it starts."""

    def __init__(self, namespace: Namespace, place: Place, label: str) -> None:
        self._namespace, self._place, self._label = namespace, place, label
        self._listener: _Listener | None = None
        self._starting = threading.Lock()

    def address(self) -> str:
        """The same one again means that the listener has been there all the while."""
        with self._starting:
            pod = self._listener and self._namespace.pod(self._listener.job)
            if not (self._listener and pod and "running" in state(pod, MAIN)):
                self.stop()
                self._listener = self._start()
            return self._listener.address

    def stop(self) -> None:
        if self._listener:
            hang_up(self._listener.connection)
        self._listener = None

    def _start(self) -> _Listener:
        self._put_policies()
        self._namespace.create(job := manifests.canary_job(self._place, self._label, "listen"))
        name = job["metadata"]["name"]
        try:
            pod = next(pod for pod in self._namespace.follow(name) if "running" in state(pod, MAIN))
            listener = _Listener(name, pod["status"]["podIP"], self._namespace.attach(pod, MAIN))
            self._prove_reachable(listener.address)
        except SandboxError:
            with suppress(SandboxError):
                self._namespace.delete(self._label, name)
            raise
        return listener

    def _put_policies(self) -> None:
        for policy in manifests.policies():
            self._namespace.put_policy(policy)
        labels = {ROLE: "sandbox", RUN: self._label}
        for policy in self._namespace.policies():
            spec = policy["spec"]
            if spec.get("egress") and "Egress" in spec["policyTypes"] and selects(spec.get("podSelector", {}), labels):
                raise SandboxError(
                    f"the NetworkPolicy {policy['metadata']['name']} would let sandboxes out, since policies add up; "
                    "use a namespace of their own"
                )

    def _prove_reachable(self, address: str) -> None:
        self._namespace.create(job := manifests.canary_job(self._place, self._label, "reach", address))
        states = (state(pod, MAIN) for pod in self._namespace.follow(job["metadata"]["name"]))
        if next(found["terminated"] for found in states if "terminated" in found)["exitCode"]:
            raise SandboxError("our pods cannot reach each other even where a policy allows it, so none can be tested")
