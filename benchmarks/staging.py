"""Stage a generated 1 GB snapshot of ITBench's shape and brief on it, each twice. Exits with 1 on a missed target.

python -m benchmarks.staging
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from rootbench.evidence import format
from rootbench.evidence.staging import Staged

FIRST_SECONDS, FIRST_MEGABYTES, SECOND_SECONDS = {"staging": 5, "briefing": 6}, 750, 0.2

START = datetime(2025, 12, 15, 17, 0)
SECONDS = 1800
SERVICES = [f"service{number}" for number in range(22)]
LISTINGS = 7
# Each process imports what it needs, so the times include that.
MEASURE = """
import json, pathlib, resource, sys, time
began = time.perf_counter()
from rootbench.evidence.snapshot import stage
staged = stage(pathlib.Path(sys.argv[1]))
if sys.argv[2] == "briefing":
    from rootbench.evidence.triage import triage
    from rootbench.evidence.triage.briefing import write_briefing
    briefing = write_briefing(triage(staged))
    assert briefing.count("none found") == 0, briefing
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([time.perf_counter() - began, peak / 1e6, str(staged.root)]))
"""


def pod(service):
    return f"{service}-5f45f75855-j5sn9"


def moment(share):
    return f"{START + timedelta(seconds=share * SECONDS):%Y-%m-%d %H:%M:%S.%f}123"


def resource(service):
    attributes = {
        "host.name": "otel-collector-564d9c7987-jdgrk",
        "k8s.deployment.name": service,
        "k8s.namespace.name": "otel-demo",
        "k8s.pod.name": pod(service),
    }
    return repr(attributes | {f"telemetry.detail.{n}": "65744211-2403-4b24-a676" for n in range(11)})


def write(path, columns, rows):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, columns, delimiter="\t", lineterminator="\n")
        table.writeheader()
        table.writerows(rows)


def objects():
    def item(kind, name, size, **fields):
        managed = {f"f:field{n}": {".": {}, "f:name": {}} for n in range(size // 45)}
        metadata = {"name": name, "namespace": "otel-demo", "managedFields": [{"fieldsV1": managed}]}
        api_version = "apps/v1" if kind == "Deployment" else "v1"
        return json.dumps({"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields})

    bodies = [item("ConfigMap", "dashboards", 0, data={"all.json": '{"panel": 1}\n' * 120_000})]
    bodies += [item("ConfigMap", f"settings-{number}", 4000) for number in range(850)]
    for service in SERVICES:
        spec = {"containers": [{"name": service}]}
        bodies.append(item("Pod", pod(service), 12_000, spec=spec, status={"phase": "Running"}))
        bodies.append(item("Deployment", service, 12_000))
    for listing in range(LISTINGS):
        flags = item("ConfigMap", "flags", 0, data={"failing": str(listing > LISTINGS / 2)})
        yield from ({"Timestamp": moment(listing / (LISTINGS - 1)), "Body": body} for body in [*bodies, flags])


def events(count=2000):
    for number in range(count):
        event = {
            "apiVersion": "v1",
            "kind": "Event",
            "metadata": {"name": f"event.{number // 2}", "namespace": "otel-demo"},
            "involvedObject": {"kind": "Pod", "namespace": "otel-demo", "name": pod(SERVICES[number % 22])},
            "message": "Readiness probe failed. " * 55,
        }
        yield {"Timestamp": moment(number / count), "Body": json.dumps({"object": event, "type": "ADDED"})}


def logs(chance, resources, count=230_000):
    for number in range(count):
        service = chance.choice(SERVICES)
        body = f'order "{chance.getrandbits(128):x}" handled for user {chance.getrandbits(128):x}'
        if number > count / 2 and number % 5 == 0:
            body = f"failed: {body}"
        if number % 50 == 0:
            body += "\n\tat Checkout.place(Checkout.java:42)" * (20 if number else 80_000)
        yield {
            "Timestamp": moment(number / count + chance.random() / 100),
            "SeverityText": "INFO",
            "ServiceName": service,
            "Body": body,
            "ResourceAttributes": resources[service],
            "LogAttributes": "{}",
        }


def traces(chance, resources, count=60_000, depth=5):
    attributes = repr({"server.address": "service1"} | {f"http.detail.{n}": "value" for n in range(6)})
    for number in range(count):
        trace, parent, first = f"{chance.getrandbits(128):032x}", "", chance.randrange(len(SERVICES) - depth)
        for service in SERVICES[first : first + depth]:
            span = f"{chance.getrandbits(64):016x}"
            yield {
                "Timestamp": moment(number / count),
                "TraceId": trace,
                "SpanId": span,
                "ParentSpanId": parent,
                "SpanKind": chance.choice(["Client", "Server"]),
                "ServiceName": service,
                "ResourceAttributes": resources[service],
                "SpanAttributes": attributes,
                "Duration": chance.randrange(10**9),
                "StatusCode": "Error" if number > count / 2 and number % 5 == 0 else "Unset",
                "StatusMessage": 'RPC ended with:\n\tdetails = "Deadline Exceeded"' if number % 40 == 0 else "",
            }
            parent = span


def samples(subject, service, series):
    names = ["container_cpu_usage_seconds_total", "container_memory_working_set_bytes"]
    tags = repr({"container": service} | {f"label_{n}": "kubepods-burstable-pod65744211" for n in range(10)})
    times = [moment(step / 120) for step in range(120)]
    shared = {f"{subject}_name": service, "namespace": "otel-demo", "tags": tags}
    for name in names + [f"container_series_{number}" for number in range(series)]:
        yield from ({"metric_name": name, "timestamp": at, "value": n, **shared} for n, at in enumerate(times))


def generate(folder):
    chance, resources = random.Random(1), {service: resource(service) for service in SERVICES}
    write(folder / format.OBJECTS, format.OBJECT_COLUMNS, objects())
    write(folder / format.EVENTS, format.EVENT_COLUMNS, events())
    write(folder / format.LOGS, format.LOG_COLUMNS, logs(chance, resources))
    write(folder / format.TRACES, format.TRACE_COLUMNS, traces(chance, resources))
    (folder / format.ALERTS).mkdir()
    alert = {"labels": {"alertname": "Errors", "service_name": SERVICES[0]}, "activeAt": f"{moment(0.6)}Z"}
    (folder / format.ALERTS / "alerts_at_end.json").write_text(json.dumps([alert]))
    for service in SERVICES:
        of_pod, of_service = format.metrics_file("pod", pod(service)), format.metrics_file("service", service)
        write(folder / of_pod, format.POD_METRIC_COLUMNS, samples("pod", service, 245))
        write(folder / of_service, format.SERVICE_METRIC_COLUMNS, samples("service", service, 100))
    return sum(path.stat().st_size for path in folder.rglob("*.tsv"))


def measure(snapshot, cache, step):
    environment = os.environ | {"ROOTBENCH_CACHE": str(cache)}
    return json.loads(subprocess.check_output([sys.executable, "-c", MEASURE, snapshot, step], env=environment))


def main():
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        snapshot, cache = Path(scratch, "snapshot"), Path(scratch, "cache")
        print(f"snapshot: {generate(snapshot) / 1e9:.2f} GB")
        for step, target in FIRST_SECONDS.items():
            first, megabytes, root = measure(snapshot, cache, step)
            second, _, _ = measure(snapshot, cache, step)
            print(f"{step}: {first:.2f} s (target {target}), {megabytes:.0f} MB (target {FIRST_MEGABYTES})")
            # The briefing has only to come from the cache; its second time is mostly the import of pydantic.
            again = SECOND_SECONDS if step == "staging" else first / 4
            print(f"{step} again: {second:.3f} s (target {again:.2f})")
            missed |= first > target or megabytes > FIRST_MEGABYTES or second >= again
        staged = Staged(Path(root))
        edges = json.loads((staged.snapshot / format.TOPOLOGY).read_bytes())["edges"]
        if len(list(staged.logs.iterdir())) != len(SERVICES) or not edges:
            sys.exit("staging left out logs or the topology")
    sys.exit(missed)


if __name__ == "__main__":
    main()
