"""List every object that the API's discovery offers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from rootbench.errors import RootbenchError, UsageError
from rootbench.evidence.capture.api import Api, Refused, connect, workers
from rootbench.evidence.capture.sources import Sources, Unavailable

PAGE_SIZE = 500

Object = dict[str, Any]


@dataclass(frozen=True)
class Listing:
    """The cluster at one moment. It is not redacted yet, so it belongs in memory only."""

    time: datetime
    objects: list[Object] = field(repr=False)
    events: list[Object] = field(repr=False)
    discovery: dict[str, Any] = field(repr=False)
    absent: list[str]


@dataclass(frozen=True)
class _Resource:
    version: str
    plural: str
    kind: str
    namespaced: bool

    def __str__(self) -> str:
        group = self.version.rpartition("/")[0]
        return f"{self.plural}.{group}" if group else self.plural

    def path(self, namespace: str | None) -> str:
        return _root(self.version) + (f"/namespaces/{namespace}" if namespace else "") + f"/{self.plural}"


@dataclass
class _Found:
    objects: list[Object] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    """Sentences with `{}` where the resource's name goes, so that resources with the same gap share one."""


def list_objects(sources: Sources) -> Listing:
    """The cluster's objects now. `capture` takes such listings as history."""
    with connect(sources) as api:
        return take_listing(api, sources)


def take_listing(api: Api, sources: Sources) -> Listing:
    for namespace in sources.namespaces:
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,62}", namespace):
            raise UsageError(f"{namespace!r} is not the name of a namespace")
    with workers() as pool:
        discovery, absent = _discover(api, pool)
        resources = list(_listable(discovery))
        results = list(pool.map(lambda resource: _list(api, resource, sources), resources))
    time = datetime.now(UTC)
    objects: list[Object] = []
    events: list[Object] = []
    gaps = defaultdict(list)
    for resource, found in zip(resources, results, strict=True):
        (events if str(resource) == "events" else objects).extend(found.objects)
        for gap in found.gaps:
            gaps[gap].append(str(resource))
        if str(resource) == "namespaces" and not found.gaps:
            _check_namespaces(sources, found.objects)
        if str(resource) == "secrets" and found.gaps and sources.redact:
            absent.append("Some Secrets could not be read, so their values were redacted only where a rule saw them.")
    absent += [gap.replace("{}", ", ".join(names), 1) for gap, names in gaps.items()]
    if absent:
        api.version()  # A cluster that went away is an error, not a list of gaps.
    if not objects:
        raise RootbenchError("these credentials may list nothing; grant get and list, or pass --namespace")
    return Listing(time, objects, events, discovery, absent)


def _root(version: str) -> str:
    return f"/apis/{version}" if "/" in version else f"/api/{version}"


def _discover(api: Api, pool: ThreadPoolExecutor) -> tuple[dict[str, Any], list[str]]:
    version = api.version()
    try:
        groups = api.get("/apis")
        versions = ["v1", *(it["groupVersion"] for group in groups["groups"] for it in group["versions"])]
    except (Unavailable, KeyError) as error:
        raise RootbenchError(f"cannot read the cluster's API discovery: {error}") from error
    replies = {name: pool.submit(api.get, _root(name), patience=15) for name in versions}
    resources, absent = {}, []
    for name, reply in replies.items():
        try:
            resources[name] = reply.result()
        except Unavailable as error:
            absent.append(f"The API {name} did not answer ({error}), so its objects are absent.")
    return {"version": version, "groups": groups, "resources": resources}, absent


def _listable(discovery: dict[str, Any]) -> Iterator[_Resource]:
    """Each resource once, in the version that kubectl would choose."""
    preferred = {group.get("preferredVersion", {}).get("groupVersion") for group in discovery["groups"]["groups"]}
    # The first are the core API's events over again. The second are the API server's probes of its own machine,
    # which call a scheduler that runs anywhere else unhealthy.
    seen = {"events.events.k8s.io", "componentstatuses"}
    for version in sorted(discovery["resources"], key=lambda name: name != "v1" and name not in preferred):
        for entry in discovery["resources"][version].get("resources") or ():
            resource = _Resource(version, entry["name"], entry["kind"], entry["namespaced"])
            if "list" in (entry.get("verbs") or ()) and "/" not in resource.plural and str(resource) not in seen:
                seen.add(str(resource))
                yield resource


def _list(api: Api, resource: _Resource, sources: Sources) -> _Found:
    found = _Found()
    scopes: list[str | None] = [*sorted(set(sources.namespaces))] if resource.namespaced else []
    for namespace in scopes or [None]:
        where = f" in namespace {namespace}" if namespace else ""
        try:
            found.objects += _all_pages(api, resource, namespace)
        except Unavailable as error:
            if not (isinstance(error, Refused) and error.status == 403):
                found.gaps.append(f"Listing {{}}{where} failed ({error}).")
                continue
            if resource.namespaced and not namespace:
                with suppress(Unavailable):
                    found.objects += _all_pages(api, resource, api.namespace)
                    where = f" outside namespace {api.namespace}"
            found.gaps.append(f"No permission to list{where}: {{}}.")
    return found


def _all_pages(api: Api, resource: _Resource, namespace: str | None) -> list[Object]:
    items: list[Object] = []
    query: dict[str, object] = {"limit": PAGE_SIZE}
    while True:
        try:
            page = api.get(resource.path(namespace), query)
        except Refused as error:
            if error.status != 410 or "continue" not in query:
                raise
            # The server no longer has the state that the first page came from; one whole list cannot expire.
            items, query = [], {}
            continue
        items += page.get("items") or ()
        if not (token := (page.get("metadata") or {}).get("continue")):
            return [{"apiVersion": resource.version, "kind": resource.kind, "metadata": {}} | it for it in items]
        query["continue"] = token


def _check_namespaces(sources: Sources, namespaces: list[Object]) -> None:
    if missing := sorted(set(sources.namespaces) - {item["metadata"]["name"] for item in namespaces}):
        raise RootbenchError(f"the cluster has no namespace {', '.join(missing)}")
