"""The documents that tell kubectl which resources there are."""

from __future__ import annotations

from replay.messages import ApiError, Object, Reply, Request, encode, get
from replay.store import Resource, Store

METRICS_GROUP = "metrics.k8s.io"
_METRICS_API = f"{METRICS_GROUP}/v1beta1"
_METRICS = [
    {"name": "nodes", "kind": "NodeMetrics", "namespaced": False, "verbs": ["get", "list"]},
    {"name": "pods", "kind": "PodMetrics", "namespaced": True, "verbs": ["get", "list"]},
]
# With this form kubectl needs two requests, where the older one takes one for each group.
_AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"


def root(store: Store, request: Request) -> Reply:
    """/api or /apis."""
    core = request.path == ["api"]
    groups = {"": ["v1"]} if core else _groups(store, request)
    if _AGGREGATED in request.accept.split(","):
        items = [
            {"metadata": {"name": name}, "versions": [_aggregated(store, version) for version in versions]}
            for name, versions in groups.items()
        ]
        document = {"kind": "APIGroupDiscoveryList", "apiVersion": "apidiscovery.k8s.io/v2", "items": items}
        return Reply(encode(document), _AGGREGATED)
    if core:
        return Reply(encode({"kind": "APIVersions", "versions": ["v1"]}))
    listed = [_group(name, versions) for name, versions in groups.items()]
    return Reply(encode({"kind": "APIGroupList", "apiVersion": "v1", "groups": listed}))


def group(store: Store, request: Request, name: str) -> Reply:
    versions = _groups(store, request).get(name)
    if not versions:
        raise unknown()
    return Reply(encode({"kind": "APIGroup", "apiVersion": "v1", **_group(name, versions)}))


def resource_list(store: Store, api_version: str) -> Reply:
    resources = _resources(store, api_version)
    if not resources:
        raise unknown()
    document = {"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": api_version}
    return Reply(encode({**document, "resources": resources}))


def find_resource(store: Store, api_version: str, name: str) -> Resource:
    for entry in _resources(store, api_version):
        if entry["name"] == name:
            return Resource(api_version, name, entry["kind"])
    raise unknown()


def unknown() -> ApiError:
    return ApiError(404, "the server could not find the requested resource")


def _resources(store: Store, api_version: str) -> list[Object]:
    if api_version == _METRICS_API:
        return list(_METRICS)
    return list(get(store.cluster["resources"].get(api_version), "resources", []))


def _groups(store: Store, request: Request) -> dict[str, list[str]]:
    """Each group's versions, the preferred one first."""
    groups = {}
    for entry in store.cluster["groups"]["groups"]:
        preferred = get(entry, "preferredVersion.groupVersion")
        versions = [version["groupVersion"] for version in entry["versions"]]
        groups[entry["name"]] = sorted(versions, key=lambda version: version != preferred)
    # `top` works from Prometheus's series, whether or not the cluster had a metrics server to list.
    if request.command.startswith("kubectl top"):
        groups[METRICS_GROUP] = [_METRICS_API]
    return {name: versions for name, versions in groups.items() if versions}


def _group(name: str, api_versions: list[str]) -> Object:
    versions = [{"groupVersion": text, "version": text.rpartition("/")[2]} for text in api_versions]
    return {"name": name, "versions": versions, "preferredVersion": versions[0]}


def _aggregated(store: Store, api_version: str) -> Object:
    name, _, version = api_version.rpartition("/")
    resources: dict[str, Object] = {}
    for entry in sorted(_resources(store, api_version), key=lambda entry: "/" in entry["name"]):
        resource, _, subresource = entry["name"].partition("/")
        kind = {"group": entry.get("group", name), "version": entry.get("version", version)}
        common = {"responseKind": {**kind, "kind": entry["kind"]}, "verbs": entry.get("verbs", [])}
        if not subresource:
            resources[resource] = {
                "resource": resource,
                "scope": "Namespaced" if entry["namespaced"] else "Cluster",
                "singularResource": entry.get("singularName", ""),
                "shortNames": entry.get("shortNames", []),
                "categories": entry.get("categories", []),
                "subresources": [],
                **common,
            }
        elif resource in resources:
            resources[resource]["subresources"].append({"subresource": subresource, **common})
    return {"version": version, "resources": list(resources.values()), "freshness": "Current"}
