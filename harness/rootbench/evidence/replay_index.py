"""/run/index: what the kubectl replay answers from. sandbox/replay/store.py reads it."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from rootbench.documents import read_json
from rootbench.evidence.discovery import discover
from rootbench.evidence.events import Events, in_events_api
from rootbench.evidence.format import DISCOVERY, MANIFEST
from rootbench.evidence.logfiles import LogFile
from rootbench.evidence.manifest import Manifest
from rootbench.evidence.objects import Object, Objects, api_group, entries, mapping, text

SERVER = "http://127.0.0.1:8080"


def write_kubeconfig(index: Path, namespace: str) -> None:
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "snapshot", "cluster": {"server": SERVER}}],
        "contexts": [{"name": "snapshot", "context": {"cluster": "snapshot", "namespace": namespace}}],
        "current-context": "snapshot",
    }
    _write(index / "kubeconfig", config)


def write_index(
    index: Path, folder: Path, objects: Objects, events: Events, logs: Sequence[LogFile], usage: list[Object]
) -> None:
    items = [*objects.current, *events.items, *map(in_events_api, events.items), *usage]
    kinds = {item["kind"] for item in objects.ever}
    if "Pod" not in kinds:
        items += _pods_known_from(logs)
    if "Namespace" not in kinds:
        items += _namespaces_known_from(items)
    if "EndpointSlice" not in kinds and not (folder / DISCOVERY).exists():
        items += [part for item in objects.current if item["kind"] == "Endpoints" for part in _slices(item)]

    if (folder / MANIFEST).exists():
        manifest = read_json(folder / MANIFEST, Manifest)
        end, namespace, absent = manifest.end, manifest.namespace, manifest.absent
    else:
        times = [objects.listed, events.last_arrival, *(file.last for file in logs)]
        end = max(filter(None, times), default=datetime.fromtimestamp(0, UTC))
        namespace, absent = _busiest_namespace(items, logs), []

    discovery = discover(folder, objects.current, events.items, absent).model_dump(exclude_none=True)
    # ITBench has only the logs that applications sent through an SDK.
    all_logs = (folder / MANIFEST).exists() and not any(line.startswith("Logs") for line in absent)
    facts = {"end": end.timestamp(), "all_logs": all_logs, "files": _write_objects(index, items)}
    _write(index / "cluster.json", facts | discovery)
    streams = defaultdict(list)
    for file in logs:
        streams[f"{file.namespace}/{file.pod}"].append([file.container, file.restarts, file.path])
    _write(index / "logs.json", streams)
    write_kubeconfig(index, namespace)


def _write_objects(index: Path, items: Iterable[Object]) -> dict[str, str]:
    """One file for each kind, in the API server's order. Returns the file of each `group/Kind`."""
    by_kind = defaultdict(list)
    for item in items:
        by_kind[f"{api_group(item)}/{item['kind']}"].append(item)
    (index / "objects").mkdir()
    files = {kind: f"objects/{number}.json" for number, kind in enumerate(sorted(by_kind))}
    for kind, members in by_kind.items():
        members.sort(key=lambda item: f"{text(item, 'metadata', 'namespace')}/{item['metadata']['name']}")
        _write(index / files[kind], members)
    return files


def _write(path: Path, data: object) -> None:
    path.write_text(json.dumps(data, separators=(",", ":"), default=json.loads), encoding="ascii")


def _busiest_namespace(items: Iterable[Object], logs: Iterable[LogFile]) -> str:
    """Where the application is: the namespace with the most logging pods, or else the most workloads."""
    homes = [(item["kind"], text(item, "metadata", "namespace")) for item in items]
    for namespaces in (
        [file.namespace for file in logs],
        [namespace for kind, namespace in homes if kind == "Deployment"],
        [namespace for _, namespace in homes],
    ):
        if counts := Counter(name for name in namespaces if name and not name.startswith("kube-")):
            return counts.most_common(1)[0][0]
    return "default"


def _pods_known_from(logs: Iterable[LogFile]) -> Iterator[Object]:
    """kubectl reads a pod before its log, so a snapshot that lists no pods needs these."""
    containers: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for file in logs:
        if file.namespace and file.pod:
            containers[file.namespace, file.pod][file.container or file.path.split("/")[0]] = None
    for (namespace, name), names in containers.items():
        yield {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": name, "namespace": namespace},
            "spec": {"containers": [{"name": container} for container in names]},
            "status": {"phase": "Unknown", "message": "The snapshot has this pod's logs, but not the pod."},
        }


def _namespaces_known_from(items: Iterable[Object]) -> list[Object]:
    """Otherwise kubectl would blame a mistyped name on its namespace."""
    names = {text(item, "metadata", "namespace") for item in items} - {""}
    return [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}} for name in names]


def _slices(endpoints: Object) -> Iterator[Object]:
    """`describe service` reads EndpointSlices, where ITBench has only Endpoints."""
    metadata = endpoints["metadata"]
    for number, subset in enumerate(entries(endpoints, "subsets"), 1):
        addresses = [(address, True) for address in entries(subset, "addresses")]
        addresses += [(address, False) for address in entries(subset, "notReadyAddresses")]
        yield {
            "apiVersion": "discovery.k8s.io/v1",
            "kind": "EndpointSlice",
            "metadata": {
                "name": f"{metadata['name']}-{number}",
                "namespace": text(metadata, "namespace"),
                "creationTimestamp": metadata.get("creationTimestamp"),
                "labels": mapping(metadata, "labels") | {"kubernetes.io/service-name": metadata["name"]},
            },
            "addressType": "IPv6" if any(":" in text(address, "ip") for address, _ in addresses) else "IPv4",
            "ports": [{"name": ""} | port for port in entries(subset, "ports")],
            "endpoints": [
                {"addresses": [text(address, "ip")], "conditions": {"ready": ready}}
                | {key: address[key] for key in ("nodeName", "targetRef") if key in address}
                for address, ready in addresses
            ],
        }
