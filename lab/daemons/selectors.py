"""Label selectors, and the pods that they pick."""

from collections.abc import Iterable

from lab.merging import Object


def selects(selector: Object, target: Object) -> bool:
    labels = target["metadata"].get("labels", {})

    def holds(rule: Object) -> bool:
        listed = labels.get(rule["key"]) in rule.get("values", ())
        exists = rule["key"] in labels
        return {"In": listed, "NotIn": not listed, "Exists": exists, "DoesNotExist": not exists}[rule["operator"]]

    equal = selector.get("matchLabels", {}).items() <= labels.items()
    return equal and all(holds(rule) for rule in selector.get("matchExpressions", ()))


def running_pods(pods: Iterable[Object], namespaces: Iterable[str], selector: Object) -> list[Object]:
    """Those with an address of their own: a finished pod's address may be another's by now."""
    names = set(namespaces)
    return [
        pod
        for pod in pods
        if pod["metadata"]["namespace"] in names
        and pod["status"].get("podIP")
        and pod["status"]["phase"] in ("Pending", "Running")
        and selects(selector, pod)
    ]


def address_set(pods: Iterable[Object]) -> str:
    """The pods' addresses, as an nftables set."""
    return "{ " + ", ".join(sorted({pod["status"]["podIP"] for pod in pods})) + " }"
