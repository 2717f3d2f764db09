"""Write small snapshots, row by row."""

import csv
import json

from rootbench.evidence import format

DAY = "2025-12-15"


def write_table(path, columns, rows, encoding="utf-8", newline="\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding=encoding) as file:
        # Python quotes a cell for the characters of the line terminator alone.
        table = csv.DictWriter(file, columns, delimiter="\t", lineterminator=newline, quoting=csv.QUOTE_ALL)
        file.write("\t".join(columns) + newline)
        table.writerows(rows)


def thing(kind, name, namespace="shop", api="v1", owner=None, metadata=None, **fields):
    place = {"name": name, "creationTimestamp": f"{DAY}T09:00:00Z", **(metadata or {})}
    if namespace:
        place["namespace"] = namespace
    if owner:
        owner_kind, owner_name = owner.split("/")
        place["ownerReferences"] = [{"kind": owner_kind, "name": owner_name, "controller": True}]
    return {"apiVersion": api, "kind": kind, "metadata": place, **fields}


def pod(name, containers=("main",), labels=None, status=None, **more):
    spec = {"containers": [{"name": container} for container in containers], "nodeName": "worker-1"}
    metadata = {"labels": labels or {}, **more.pop("metadata", {})}
    return thing("Pod", name, metadata=metadata, spec=spec, status={"phase": "Running", **(status or {})}, **more)


def write_objects(folder, listings):
    """`listings` maps a time of day to the objects listed then."""
    rows = [
        {"Timestamp": f"{DAY} {time}", "Body": json.dumps(item)} for time, items in listings.items() for item in items
    ]
    write_table(folder / format.OBJECTS, format.OBJECT_COLUMNS, rows)


def write_events(folder, events, time="12:00:00"):
    rows = [{"Timestamp": f"{DAY} {time}", "Body": json.dumps({"object": it, "type": "ADDED"})} for it in events]
    write_table(folder / format.EVENTS, format.EVENT_COLUMNS, rows)


def log_row(time, body, pod="web-0", service="web", container=None, restarts=None, **cells):
    resource = {"k8s.namespace.name": "shop", "k8s.pod.name": pod} if pod else {}
    if container:
        resource |= {"k8s.container.name": container, "k8s.container.restart_count": str(restarts or 0)}
    row = {"Timestamp": f"{DAY} {time}", "Body": body, "ServiceName": service, "ResourceAttributes": resource}
    return row | cells


def write_logs(folder, rows, **options):
    write_table(folder / format.LOGS, format.LOG_COLUMNS, rows, **options)


def files_under(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
