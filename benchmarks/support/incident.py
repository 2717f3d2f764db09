"""Generate a snapshot of ITBench's shape, in which a changed flag makes requests fail. At scale 1 it is 1 GB."""

import csv
import json
import os
import random
import shutil
from datetime import datetime, timedelta

from rootbench.evidence import format

NAMESPACE = "otel-demo"
START = datetime(2025, 12, 15, 17, 0)
SECONDS = 1800
LISTINGS = 7
WORDS = ["ads", "cart", "catalog", "checkout", "currency", "email", "ledger", "orders", "payment", "quote", "search"]
CUSTOMERS = ["Zoë Müller", "山田 太郎", "Ольга Петрова", "José 🛒", "Sam Lee", "Ana Ruiz", "Kim Park", "Joe King"]


def moment(share):
    return f"{START + timedelta(seconds=share * SECONDS):%Y-%m-%d %H:%M:%S.%f}123"


def pod(service):
    return f"{service}-5f45f75855-j5sn9"


def _resource(service):
    attributes = {
        "host.name": "otel-collector-564d9c7987-jdgrk",
        "k8s.deployment.name": service,
        "k8s.namespace.name": NAMESPACE,
        "k8s.pod.name": pod(service),
    }
    return repr(attributes | {f"telemetry.detail.{n}": "65744211-2403-4b24-a676" for n in range(11)})


def _object(kind, name, size, **fields):
    managed = {f"f:field{n}": {".": {}, "f:name": {}} for n in range(size // 45)}
    metadata = {"name": name, "namespace": NAMESPACE, "managedFields": [{"fieldsV1": managed}]}
    api_version = "apps/v1" if kind == "Deployment" else "v1"
    return json.dumps({"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields})


def _write(path, columns, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, columns, delimiter="\t", lineterminator="\n")
        table.writeheader()
        table.writerows(rows)


class Incident:
    """The first service alerts, and the ConfigMap `flags` is the cause."""

    def __init__(self, seed, scale, config_maps=None):
        self._chance, self._scale = random.Random(seed), scale
        self.config_maps = config_maps or self._scaled(850)
        self.services = [f"{word}{number}" for word in WORDS for number in self._chance.sample(range(10, 100), 2)]
        self._chance.shuffle(self.services)
        self._resources = {service: _resource(service) for service in self.services}

    def write(self, folder):
        """Returns the size in bytes."""
        _write(folder / format.OBJECTS, format.OBJECT_COLUMNS, self._objects())
        _write(folder / format.EVENTS, format.EVENT_COLUMNS, self._events(self._scaled(2000)))
        _write(folder / format.LOGS, format.LOG_COLUMNS, self._logs(self._scaled(230_000)))
        _write(folder / format.TRACES, format.TRACE_COLUMNS, self._traces(self._scaled(60_000)))
        (folder / format.ALERTS).mkdir()
        alert = {"labels": {"alertname": "Errors", "service_name": self.services[0]}, "activeAt": f"{moment(0.6)}Z"}
        (folder / format.ALERTS / "alerts_at_end.json").write_text(json.dumps([alert]))
        for service in self.services:
            of_pod, of_service = format.metrics_file("pod", pod(service)), format.metrics_file("service", service)
            _write(folder / of_pod, format.POD_METRIC_COLUMNS, self._samples("pod", service, 247))
            _write(folder / of_service, format.SERVICE_METRIC_COLUMNS, self._samples("service", service, 102))
        return sum(path.stat().st_size for path in folder.rglob("*.tsv"))

    def write_suite(self, folder, scenario_file, scenarios=1):
        """Returns one snapshot's size. The scenarios share its files, but each is staged apart."""
        size = self.write(first := folder / "incident-1")
        (first / format.KEY_FILE).write_text(json.dumps(scenario_file))
        for number in range(2, scenarios + 1):
            shutil.copytree(first, folder / f"incident-{number}", copy_function=os.link)
        return size

    def _scaled(self, count):
        return max(round(count * self._scale), 1)

    def _objects(self):
        bodies = [_object("ConfigMap", "dashboards", 0, data={"all.json": '{"panel": 1}\n' * self._scaled(120_000)})]
        bodies += [_object("ConfigMap", f"settings-{number}", 4000) for number in range(self.config_maps)]
        for service in self.services:
            spec = {"containers": [{"name": service, "image": f"registry.example/{service}:1.4"}]}
            labels, size = {"app": service}, self._scaled(12_000)
            template = {"metadata": {"labels": labels}, "spec": spec}
            rollout = {"replicas": 1, "selector": {"matchLabels": labels}, "template": template}
            bodies.append(_object("Pod", pod(service), size, spec=spec, status={"phase": "Running"}))
            bodies.append(_object("Deployment", service, size, spec=rollout))
        for listing in range(LISTINGS):
            flags = _object("ConfigMap", "flags", 0, data={"payments": "failing" if listing > LISTINGS / 2 else "fine"})
            yield from ({"Timestamp": moment(listing / (LISTINGS - 1)), "Body": body} for body in [*bodies, flags])

    def _events(self, count):
        for number in range(count):
            subject = pod(self.services[number % len(self.services)])
            event = {
                "apiVersion": "v1",
                "kind": "Event",
                "metadata": {"name": f"event.{number // 2}", "namespace": NAMESPACE},
                "involvedObject": {"kind": "Pod", "namespace": NAMESPACE, "name": subject},
                "message": "Readiness probe failed. " * 55,
            }
            yield {"Timestamp": moment(number / count), "Body": json.dumps({"object": event, "type": "ADDED"})}

    def _logs(self, count):
        chance = self._chance
        for number in range(count):
            service, customer = chance.choice(self.services), chance.choice(CUSTOMERS)
            body = f'order "{chance.getrandbits(128):x}" handled for {customer}, user {chance.getrandbits(64):x}'
            if number > count / 2 and number % 5 == 0:
                body = f"failed: {body}"
            if number % 50 == 0:
                body += "\n\tat Checkout.place(Checkout.java:42)" * (20 if number else self._scaled(80_000))
            yield {
                "Timestamp": moment(number / count + chance.random() / 100),
                "SeverityText": "INFO",
                "ServiceName": service,
                "Body": body,
                "ResourceAttributes": self._resources[service],
                "LogAttributes": "{}",
            }

    def _traces(self, count, depth=5):
        chance, services = self._chance, self.services
        attributes = repr({"server.address": services[1]} | {f"http.detail.{n}": "value" for n in range(6)})
        for number in range(count):
            trace, parent, first = f"{chance.getrandbits(128):032x}", "", number % (len(services) - depth + 1)
            for service in services[first : first + depth]:
                span = f"{chance.getrandbits(64):016x}"
                yield {
                    "Timestamp": moment(number / count),
                    "TraceId": trace,
                    "SpanId": span,
                    "ParentSpanId": parent,
                    "SpanKind": chance.choice(["Client", "Server"]),
                    "ServiceName": service,
                    "ResourceAttributes": self._resources[service],
                    "SpanAttributes": attributes,
                    "Duration": chance.randrange(10**9),
                    "StatusCode": "Error" if number > count / 2 and number % 5 == 0 else "Unset",
                    "StatusMessage": 'RPC ended with:\n\tdetails = "Deadline Exceeded"' if number % 40 == 0 else "",
                }
                parent = span

    def _samples(self, subject, service, series):
        names = ["container_cpu_usage_seconds_total", "container_memory_working_set_bytes"]
        names += [f"container_series_{number}" for number in range(series)]
        tags = repr({"container": service} | {f"label_{n}": "kubepods-burstable-pod65744211" for n in range(10)})
        times = [moment(step / 120) for step in range(120)]
        shared = {f"{subject}_name": service, "namespace": NAMESPACE, "tags": tags}
        for name in names[: self._scaled(series)]:
            yield from ({"metric_name": name, "timestamp": at, "value": n, **shared} for n, at in enumerate(times))
