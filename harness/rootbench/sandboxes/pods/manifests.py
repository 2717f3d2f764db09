"""The objects that the back end creates. Its pods meet the restricted Pod Security Standard."""

import secrets
import shlex
from typing import Any, Literal

from rootbench.documents import read_text
from rootbench.locations import bundled
from rootbench.sandboxes.executor import COMMAND
from rootbench.sandboxes.pods.place import Place
from rootbench.sandboxes.sandbox import Limits

Object = dict[str, Any]
Role = Literal["sandbox", "canary"]

RUN, ROLE, NAME = "rootbench/run", "rootbench/role", "rootbench/name"
LOADER, MAIN = "loader", "main"
MOUNTS = {"/snapshot": "snapshot", "/var/log": "log", "/run/index": "index", "/opt/rootbench": "runtime"}
"""Each is a folder of the archive that the loader unpacks."""
CANARY_FAILED = 3

_LOADING_SECONDS = 600
_SMALL = 128 * 2**20


def policies() -> list[Object]:
    """Sandboxes may reach nothing. The canary admits them, so that only their own policy can be what stops them."""
    canaries = {"matchLabels": {ROLE: "canary"}}
    ours = {"matchExpressions": [{"key": ROLE, "operator": "Exists"}]}
    rules: dict[Role, Object] = {
        "sandbox": {},
        "canary": {"ingress": [{"from": [{"podSelector": ours}]}], "egress": [{"to": [{"podSelector": canaries}]}]},
    }
    return [
        {
            "apiVersion": "networking.k8s.io/v1",
            "kind": "NetworkPolicy",
            "metadata": {"name": f"rootbench-{role}"},
            "spec": {"podSelector": {"matchLabels": {ROLE: role}}, "policyTypes": ["Ingress", "Egress"], **allowed},
        }
        for role, allowed in rules.items()
    ]


def canary_job(place: Place, label: str, *arguments: str) -> Object:
    return _job(place, label, "canary", {"containers": [_container(place, MAIN, _canary(*arguments), _SMALL)]})


def sandbox_job(place: Place, label: str, limits: Limits, archive_bytes: int, canary: str) -> Object:
    """The executor starts only once the evidence is there and the pod has been shut off from the network."""
    load = f"timeout {_LOADING_SECONDS} head -c {archive_bytes} | tar -xz -C /stage"
    loader = _container(place, LOADER, ["sh", "-c", f"{load} && exec {shlex.join(_canary('shut', canary))}"], _SMALL)
    loader["volumeMounts"] = [{"name": "stage", "mountPath": "/stage"}]
    main = _container(place, MAIN, list(COMMAND), limits.memory_bytes + limits.scratch_bytes)
    main["workingDir"] = "/snapshot"
    main["volumeMounts"] = [
        *({"name": "stage", "mountPath": path, "subPath": part, "readOnly": True} for path, part in MOUNTS.items()),
        {"name": "scratch", "mountPath": "/tmp"},
        {"name": "nothing", "mountPath": "/dev/shm", "readOnly": True},
    ]
    volumes = [
        {"name": "stage", "emptyDir": {}},
        {"name": "scratch", "emptyDir": {"medium": "Memory", "sizeLimit": str(limits.scratch_bytes)}},
        {"name": "nothing", "emptyDir": {}},
    ]
    return _job(place, label, "sandbox", {"initContainers": [loader], "containers": [main], "volumes": volumes})


def _canary(*arguments: str) -> list[str]:
    return [COMMAND[0], "-I", "-S", "-c", read_text(bundled("sandbox") / "canary.py"), *arguments]


def _container(place: Place, name: str, command: list[str], memory: int) -> Object:
    return {
        "name": name,
        "image": place.image,
        "command": command,
        "stdin": True,
        "stdinOnce": True,  # The input closes when the harness goes, and the container then exits.
        "terminationMessagePath": "/root/message",  # Commands could write to the usual one, which is a host's file.
        "resources": {
            "requests": {"cpu": "50m", "memory": str(min(memory, _SMALL))},
            "limits": {"memory": str(memory)},
        },
        "securityContext": {
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"]},
        },
    }


def _job(place: Place, label: str, role: Role, pod: Object) -> Object:
    """A bare pod would outlast its deadline as an object. A Job's is deleted."""
    name = f"rootbench-{secrets.token_hex(6)}"
    labels = {RUN: label, ROLE: role, NAME: name}
    # The kernel counts processes by user across a node, so each pod has a user of its own.
    user = 100_000 + secrets.randbelow(2**30)
    guarded = {
        "activeDeadlineSeconds": place.deadline,
        "automountServiceAccountToken": False,
        "dnsConfig": {"nameservers": ["127.0.0.1"]},
        "dnsPolicy": "None",
        "enableServiceLinks": False,
        "hostname": "sandbox",
        "restartPolicy": "Never",
        "securityContext": {
            "runAsNonRoot": True,
            "runAsUser": user,
            "runAsGroup": user,
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "terminationGracePeriodSeconds": 1,
    }
    return {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": name, "labels": labels},
        "spec": {
            "activeDeadlineSeconds": place.deadline,
            "backoffLimit": 0,
            "ttlSecondsAfterFinished": 0,
            "template": {"metadata": {"labels": labels}, "spec": guarded | pod},
        },
    }
