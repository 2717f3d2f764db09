"""The index that staging wrote. Each file is read when it is first needed."""

from __future__ import annotations

import json
import os
from functools import cached_property
from typing import Any, NamedTuple

from replay.messages import ApiError, Object, get


class Resource(NamedTuple):
    api_version: str
    name: str
    kind: str

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def qualified_name(self) -> str:
        return f"{self.name}.{self.group}" if self.group else self.name


class LogFile(NamedTuple):
    container: str
    """Empty where the records name only the pod."""
    restarts: int | None
    """None where the file holds every run of the container."""
    path: str


class Store:
    def __init__(self, index: str, logs: str) -> None:
        self._index = index
        self._logs = logs
        self._objects: dict[str, list[Object]] = {}

    @cached_property
    def cluster(self) -> Object:
        return dict(self._read("cluster.json"))

    @property
    def end(self) -> float:
        """The moment that counts as now."""
        return float(self.cluster["end"])

    def objects(self, group: str, kind: str) -> list[Object]:
        """Shared between requests, so copy one before changing it."""
        key = f"{group}/{kind}"
        if key not in self._objects:
            file = self.cluster["files"].get(key)
            self._objects[key] = self._read(file) if file else []
        return self._objects[key]

    def find(self, resource: Resource, namespace: str, name: str) -> Object:
        for item in self.objects(resource.group, resource.kind):
            if item["metadata"]["name"] == name and get(item, "metadata.namespace", "") == namespace:
                return item
        details = {"name": name, "group": resource.group, "kind": resource.name}
        raise ApiError(404, f'{resource.qualified_name} "{name}" not found', details)

    def definition(self, resource: Resource) -> Object | None:
        """A custom resource's entry in the `versions` of its definition."""
        for item in self.objects("apiextensions.k8s.io", "CustomResourceDefinition"):
            if item["metadata"]["name"] == resource.qualified_name:
                versions = {version["name"]: version for version in get(item, "spec.versions", [])}
                return versions.get(resource.api_version.rpartition("/")[2])
        return None

    def log_files(self, namespace: str, pod: str) -> list[LogFile]:
        return [
            LogFile(container, restarts, os.path.join(self._logs, path))
            for container, restarts, path in self._log_index.get(f"{namespace}/{pod}", [])
        ]

    @cached_property
    def _log_index(self) -> Object:
        return dict(self._read("logs.json"))

    def _read(self, name: str) -> Any:
        with open(os.path.join(self._index, name), "rb") as file:
            return json.load(file)
