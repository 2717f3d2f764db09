"""The pods that a label selector picks."""

from collections.abc import Iterable

from lab.merging import Object
from rootbench.evidence.topology import selects


def picks(selector: Object, target: Object) -> bool:
    return selects(selector, target["metadata"].get("labels", {}))


def running_pods(pods: Iterable[Object], namespaces: Iterable[str], selector: Object) -> list[Object]:
    """Those with an address of their own: a finished pod's address may be another's by now."""
    names = set(namespaces)
    return [
        pod
        for pod in pods
        if pod["metadata"]["namespace"] in names
        and pod["status"].get("podIP")
        and pod["status"]["phase"] in ("Pending", "Running")
        and picks(selector, pod)
    ]


def address_set(pods: Iterable[Object]) -> str:
    """The pods' addresses, as an nftables set."""
    return "{ " + ", ".join(sorted({pod["status"]["podIP"] for pod in pods})) + " }"
