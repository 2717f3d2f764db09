"""Metrics about the state of objects, under the names that kube-state-metrics gives them."""

import json
import re
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer

from lab.daemons.api import Api
from lab.merging import Object

PORT = 9100
UNITS = {"": 1, "m": 1e-3, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}
UNITS |= {"Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40}


def quantity(text: str) -> float:
    number, unit = re.findall(r"([\d.]+)([A-Za-z]*)", text)[0]
    return float(number) * UNITS[unit]


def _sample(name: str, value: float, **labels: str) -> str:
    return f"kube_{name}{{{','.join(f'{k}={json.dumps(v)}' for k, v in labels.items())}}} {float(value)}\n"


def _names(kind: str, item: Object) -> dict[str, str]:
    return {"namespace": item["metadata"]["namespace"], kind: item["metadata"]["name"]}


def samples(api: Api) -> Iterator[str]:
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


def serve(api: Api) -> None:
    class Exporter(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = "".join(samples(api)).encode()
            self.send_response_only(200)
            self.send_header("Content-Type", "text/plain; version=0.0.4")
            self.end_headers()
            self.wfile.write(body)

    HTTPServer(("127.0.0.1", PORT), Exporter).serve_forever()
