"""Metrics about the state of objects, under the names that kube-state-metrics gives them."""

import re
from collections.abc import Iterable, Iterator

from prometheus_client import CollectorRegistry, Metric, start_http_server
from prometheus_client.registry import Collector
from prometheus_client.samples import Sample

from lab.daemons.api import Api
from lab.merging import Object

PORT = 9100
UNITS = {"": 1, "m": 1e-3, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}
UNITS |= {"Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40}


def quantity(text: str) -> float:
    """The Kubernetes client has a parser, but every daemon would pay to import all its models."""
    number, unit = re.findall(r"([\d.]+)([A-Za-z]*)", text)[0]
    return float(number) * UNITS[unit]


def _sample(name: str, value: float, **labels: str) -> Sample:
    return Sample(f"kube_{name}", labels, float(value))


def _names(kind: str, item: Object) -> dict[str, str]:
    return {"namespace": item["metadata"]["namespace"], kind: item["metadata"]["name"]}


def samples(api: Api) -> Iterator[Sample]:
    for pod in api.items("/api/v1/pods"):
        names = _names("pod", pod)
        yield _sample("pod_status_phase", 1, **names, phase=pod["status"]["phase"])
        for status in pod["status"].get("containerStatuses", ()):
            labels = names | {"container": status["name"]}
            yield _sample("pod_container_status_ready", status["ready"], **labels)
            yield _sample("pod_container_status_restarts_total", status["restartCount"], **labels)
        for container in pod["spec"]["containers"]:
            for resource, limit in container["resources"].get("limits", {}).items():
                labels = names | {"container": container["name"], "resource": resource}
                yield _sample("pod_container_resource_limits", quantity(limit), **labels)
    for deployment in api.items("/apis/apps/v1/deployments"):
        names, available = _names("deployment", deployment), deployment["status"].get("availableReplicas", 0)
        yield _sample("deployment_spec_replicas", deployment["spec"]["replicas"], **names)
        yield _sample("deployment_status_replicas_available", available, **names)
    for node in api.items("/api/v1/nodes"):
        for condition in node["status"].get("conditions", ()):
            labels = {"node": node["metadata"]["name"], "condition": condition["type"], "status": "true"}
            yield _sample("node_status_condition", condition["status"] == "True", **labels)
    for quota in api.items("/api/v1/resourcequotas"):
        for kind in ("hard", "used"):
            for resource, amount in quota["status"].get(kind, {}).items():
                labels = _names("resourcequota", quota) | {"resource": resource, "type": kind}
                yield _sample("resourcequota", quantity(amount), **labels)


class _Objects(Collector):
    def __init__(self, api: Api) -> None:
        self._api = api

    def collect(self) -> Iterable[Metric]:
        families: dict[str, Metric] = {}
        for sample in samples(self._api):
            families.setdefault(sample.name, Metric(sample.name, "", "unknown")).samples.append(sample)
        return families.values()


def serve(api: Api) -> None:
    registry = CollectorRegistry()
    registry.register(_Objects(api))
    _, thread = start_http_server(PORT, "127.0.0.1", registry)
    thread.join()
