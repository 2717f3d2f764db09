"""Volumes, claims and their classes, and the objects that hold configuration."""

from __future__ import annotations

from typing import Any

from replay.messages import Object, get
from replay.printers.cells import UNSET, Printer, fields, joined, printer

_MODES = {"ReadWriteOnce": "RWO", "ReadOnlyMany": "ROX", "ReadWriteMany": "RWX", "ReadWriteOncePod": "RWOP"}
_DEFAULT_CLASS = (
    "storageclass.kubernetes.io/is-default-class",
    "storageclass.beta.kubernetes.io/is-default-class",
)


def _modes(listed: list[str]) -> str:
    return joined((short for mode, short in _MODES.items() if mode in listed), "")


def _phase(item: Object) -> str:
    return "Terminating" if get(item, "metadata.deletionTimestamp") else str(get(item, "status.phase", ""))


def _classes(item: Object) -> list[str]:
    legacy = get(item, "metadata.annotations", {}).get("volume.beta.kubernetes.io/storage-class")
    return [
        legacy or get(item, "spec.storageClassName", ""),
        get(item, "spec.volumeAttributesClassName", UNSET),
    ]


def _claim(item: Object, now: float) -> list[Any]:
    volume = get(item, "spec.volumeName", "")
    size = [get(item, "status.capacity.storage", "0"), _modes(get(item, "status.accessModes", []))]
    return [
        _phase(item),
        volume,
        *(size if volume else ["", ""]),
        *_classes(item),
        get(item, "spec.volumeMode", UNSET),
    ]


def _volume(item: Object, now: float) -> list[Any]:
    claim = get(item, "spec.claimRef")
    return [
        get(item, "spec.capacity.storage", "0"),
        _modes(get(item, "spec.accessModes", [])),
        get(item, "spec.persistentVolumeReclaimPolicy", ""),
        _phase(item),
        f"{claim['namespace']}/{claim['name']}" if claim else "",
        *_classes(item),
        get(item, "status.reason", ""),
        get(item, "spec.volumeMode", UNSET),
    ]


def _storage_class() -> Printer:
    plain = printer(
        "Name, Provisioner, ReclaimPolicy, VolumeBindingMode, AllowVolumeExpansion, Age",
        lambda item, now: [
            item["provisioner"],
            item.get("reclaimPolicy", "Delete"),
            item.get("volumeBindingMode", "Immediate"),
            item.get("allowVolumeExpansion", False),
        ],
    )

    def cells(item: Object, now: float) -> list[Any]:
        name, *rest = plain.cells(item, now)
        default = "true" in map(get(item, "metadata.annotations", {}).get, _DEFAULT_CLASS)
        return [f"{name} (default)" if default else name, *rest]

    return Printer(plain.columns, cells)


def _driver(item: Object, now: float) -> list[Any]:
    return [
        get(item, "spec.attachRequired", True),
        get(item, "spec.podInfoOnMount", False),
        get(item, "spec.storageCapacity", False),
        joined((request["audience"] for request in get(item, "spec.tokenRequests", [])), UNSET),
        get(item, "spec.requiresRepublish", False),
        joined(get(item, "spec.volumeLifecycleModes", [])),
    ]


def _keys(item: Object) -> int:
    return len(get(item, "data", {})) + len(get(item, "binaryData", {}))


PRINTERS = {
    "configmaps": printer("Name, Data, Age", lambda item, now: [_keys(item)]),
    "secrets": printer("Name, Type, Data, Age", lambda item, now: [item.get("type", ""), _keys(item)]),
    "persistentvolumeclaims": printer(
        "Name, Status, Volume, Capacity, Access Modes, StorageClass, VolumeAttributesClass, Age, +VolumeMode",
        _claim,
    ),
    "persistentvolumes": printer(
        "Name, Capacity, Access Modes, Reclaim Policy, Status, Claim, StorageClass, VolumeAttributesClass, "
        "Reason, Age, +VolumeMode",
        _volume,
    ),
    "storageclasses.storage.k8s.io": _storage_class(),
    "volumeattachments.storage.k8s.io": fields(
        "Name, Attacher, PV, Node, Attached, Age",
        "spec.attacher",
        "spec.source.persistentVolumeName",
        "spec.nodeName",
        "status.attached",
    ),
    "csinodes.storage.k8s.io": printer("Name, Drivers, Age", lambda item, now: [len(get(item, "spec.drivers", []))]),
    "csidrivers.storage.k8s.io": printer(
        "Name, AttachRequired, PodInfoOnMount, StorageCapacity, TokenRequests, RequiresRepublish, Modes, Age",
        _driver,
    ),
}
