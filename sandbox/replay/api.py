"""Route a reading request to its answer."""

from __future__ import annotations

from replay import clock, discovery, logs, printers, selectors
from replay.messages import ApiError, Object, Reply, Request, encode, get
from replay.store import Resource, Store


def answer(store: Store, request: Request) -> Reply:
    path = request.path
    if path == ["version"]:
        return Reply(encode(store.cluster["version"]))
    if path in (["api"], ["apis"]):
        return discovery.root(store, request)
    if path[:1] == ["api"]:
        return _in_version(store, request, path[1], path[2:])
    if path[:1] == ["apis"] and len(path) == 2:
        return discovery.group(store, request, path[1])
    if path[:1] == ["apis"]:
        return _in_version(store, request, f"{path[1]}/{path[2]}", path[3:])
    refusal = ApiError(403, "the snapshot holds objects, events and logs, but no schemas or other endpoints")
    # `kubectl explain` hides an error's message, but shows a warning.
    return refusal.reply().warning(str(refusal)) if path[:1] == ["openapi"] else refusal.reply()


def _in_version(store: Store, request: Request, api_version: str, path: list[str]) -> Reply:
    if not path:
        return discovery.resource_list(store, api_version)
    namespace = ""
    if path[0] == "namespaces" and len(path) > 2 and path[2] != "status":
        namespace, path = path[1], path[2:]
    resource = discovery.find_resource(store, api_version, path[0])
    if len(path) == 1:
        return _list(store, request, resource, namespace)
    item = store.find(resource, namespace, path[1])
    if path[2:] == ["log"] and resource.qualified_name == "pods":
        return logs.read(store, request, item)
    if path[2:] not in ([], ["status"]):
        raise ApiError(403, f"this is a read-only snapshot of the cluster, without {path[0]}/{path[2]}")
    if _wants_table(request):
        return _found(store, request, resource, _table(store, request, resource, [item]))
    return _found(store, request, resource, clock.as_of_now([item], store.end, request)[0])


def _list(store: Store, request: Request, resource: Resource, namespace: str) -> Reply:
    if request.switch("watch"):
        return _watch(request, resource)
    labels = selectors.label_selector(request.query.get("labelSelector", ""))
    fields = selectors.field_selector(
        request.query.get("fieldSelector", ""), resource.kind, lambda: store.definition(resource)
    )
    items = [
        item
        for item in store.objects(resource.group, resource.kind)
        if namespace in ("", get(item, "metadata.namespace"))
        and labels(get(item, "metadata.labels", {}))
        and fields(item)
    ]
    if _wants_table(request):
        if resource.kind == "FlowSchema":
            items.sort(key=lambda item: get(item, "spec.matchingPrecedence", 0))
        return _found(store, request, resource, _table(store, request, resource, items))
    listing = {
        "kind": f"{resource.kind}List",
        "apiVersion": resource.api_version,
        "metadata": {"resourceVersion": "1"},
        "items": clock.as_of_now(items, store.end, request),
    }
    return _found(store, request, resource, listing)


def _watch(request: Request, resource: Resource) -> Reply:
    """Nothing will change, so a watch ends at once."""
    if request.switch("sendInitialEvents"):
        raise ApiError(400, "sendInitialEvents is not supported")  # The client then lists.
    if request.command not in ("kubectl rollout status", "kubectl wait"):
        return Reply(b"")
    # These two reopen a watch that ends or fails, without limit. Only an object that they cannot read
    # stops them, and they then quote the value.
    reason = "that state was not reached and the snapshot ends here; this error is no fault of the cluster"
    name = request.query.get("fieldSelector", "").rpartition("=")[2]
    place = {"name": name, "namespace": request.path[-2]} if "namespaces" in request.path[:-1] else {"name": name}
    item = {
        "apiVersion": resource.api_version,
        "kind": resource.kind,
        "metadata": {**place, "resourceVersion": "2", "creationTimestamp": reason},
        "status": {"conditions": reason},
    }
    return Reply(encode({"type": "MODIFIED", "object": item}) + b"\n")


def _wants_table(request: Request) -> bool:
    return ";as=Table" in request.accept


def _table(store: Store, request: Request, resource: Resource, items: list[Object]) -> Object:
    printer = printers.built_in(resource) or printers.custom(store.definition(resource))
    return printers.table(printer, items, store.end, request.query.get("includeObject") == "Object")


def _found(store: Store, request: Request, resource: Resource, document: Object) -> Reply:
    warnings = []
    # Without this, "No resources found" would pass for a fact about the cluster.
    unrecorded = [resource.group, resource.kind] in store.cluster["unrecorded"]
    if unrecorded and request.command in ("kubectl get", "kubectl rollout history"):
        warnings.append(f"{resource.qualified_name} were not recorded in this snapshot")
    minor = str(get(store.cluster, "version.minor", "")).rstrip("+")
    if resource.qualified_name == "endpoints" and minor.isdecimal() and int(minor) >= 33:
        warnings.append("v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice")
    return Reply(encode(document)).warning(*warnings)
