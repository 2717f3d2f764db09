"""API discovery: the cluster's own where it was captured, and otherwise worked out from the objects."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from rootbench.documents import read_json
from rootbench.entity import spellings
from rootbench.evidence.format import DISCOVERY
from rootbench.evidence.objects import Object, api_group, entries, mapping, text

# Each entry is a kind and its short names. `^` marks a cluster-scoped kind, `*` one that `get all` shows,
# and `?` one that ITBench does not record.
_BUILT_IN = {
    "v1": """ConfigMap:cm Endpoints:ep Event:ev LimitRange:limits ^Namespace:ns ^Node:no
        PersistentVolumeClaim:pvc ^PersistentVolume:pv *Pod:po *ReplicationController:rc ResourceQuota:quota
        ?Secret ServiceAccount:sa *Service:svc""",
    "apps/v1": "?ControllerRevision *DaemonSet:ds *Deployment:deploy *ReplicaSet:rs *StatefulSet:sts",
    "events.k8s.io/v1": "Event:ev",
    "autoscaling/v2": "*HorizontalPodAutoscaler:hpa",
    "batch/v1": "*CronJob:cj *Job",
    "networking.k8s.io/v1": "?^IngressClass Ingress:ing NetworkPolicy:netpol",
    "policy/v1": "PodDisruptionBudget:pdb",
    "rbac.authorization.k8s.io/v1": "^ClusterRoleBinding ^ClusterRole RoleBinding Role",
    "storage.k8s.io/v1": "^StorageClass:sc ^VolumeAttachment",
    "admissionregistration.k8s.io/v1": "?^MutatingWebhookConfiguration ?^ValidatingWebhookConfiguration",
    "apiextensions.k8s.io/v1": "^CustomResourceDefinition:crd:crds",
    "scheduling.k8s.io/v1": "?^PriorityClass:pc",
    "coordination.k8s.io/v1": "?Lease",
    "discovery.k8s.io/v1": "EndpointSlice",
}
_VERBS = ["get", "list", "watch"]


class _Open(BaseModel):
    """Checks the fields that the replay depends on, and passes the rest through."""

    model_config = ConfigDict(extra="allow")


class Resource(_Open):
    name: str
    kind: str
    namespaced: bool = False
    singularName: str = ""
    verbs: list[str] | None = _VERBS
    shortNames: list[str] | None = None
    categories: list[str] | None = None


class ResourceList(_Open):
    resources: list[Resource] = []


class Version(_Open):
    groupVersion: str
    version: str


class Group(_Open):
    name: str
    versions: list[Version]


class Groups(_Open):
    groups: list[Group] = []


class Discovery(BaseModel):
    version: Object
    groups: Groups = Groups()
    resources: dict[str, ResourceList] = {}
    unrecorded: list[tuple[str, str]] = []
    """The group and kind of resources that the cluster may have had, though the snapshot holds none."""

    def add(self, api_version: str, resource: Resource) -> bool:
        """False, and no change, if that version already serves the kind."""
        listed = self.resources.setdefault(api_version, ResourceList()).resources
        if any(other.kind == resource.kind and "/" not in other.name for other in listed):
            return False
        listed.append(resource)
        name, _, version = api_version.rpartition("/")
        if name and len(listed) == 1:
            group = next((group for group in self.groups.groups if group.name == name), None)
            if group is None:
                self.groups.groups.append(group := Group(name=name, versions=[]))
            if all(known.version != version for known in group.versions):
                group.versions.append(Version(groupVersion=api_version, version=version))
        return True


def discover(folder: Path, objects: Sequence[Object], events: Sequence[Object], absent: Sequence[str]) -> Discovery:
    """`absent` is the manifest's account of what could not be captured."""
    if (folder / DISCOVERY).exists():
        discovery = read_json(folder / DISCOVERY, Discovery)
        doubtful = [*_not_listed(discovery, absent), ("", "ComponentStatus")]
    else:
        discovery = _built_in(objects)
        doubtful = discovery.unrecorded + [
            (api_version.rpartition("/")[0], resource.kind)
            for api_version, resource in _named_kinds(objects, events)
            if discovery.add(api_version, resource)
        ]
    recorded = {(api_group(item), item["kind"]) for item in (*objects, *events)}
    discovery.unrecorded = [kind for kind in doubtful if kind not in recorded]
    return discovery


def _not_listed(discovery: Discovery, absent: Sequence[str]) -> Iterator[tuple[str, str]]:
    sentences = [sentence for sentence in absent if re.search(r"\b[Ll]ist(ing)?\b", sentence)]
    named = {word.strip(".,:") for sentence in sentences for word in sentence.split()}
    for api_version, listed in discovery.resources.items():
        group = api_version.rpartition("/")[0]
        yield from ((group, it.kind) for it in listed.resources if f"{it.name}.{group}".rstrip(".") in named)


def _built_in(objects: Sequence[Object]) -> Discovery:
    kubelets = (text(item, "status", "nodeInfo", "kubeletVersion") for item in objects if item["kind"] == "Node")
    version = next(filter(None, kubelets), "v1.32.0")
    major, minor, *_ = *version.removeprefix("v").split("."), ""
    discovery = Discovery(version={"major": major, "minor": minor, "gitVersion": version})
    for api_version, table in _BUILT_IN.items():
        for entry in table.split():
            kind, *short = entry.lstrip("?^*").split(":")
            resource = _guessed(kind, namespaced="^" not in entry)
            resource.shortNames, resource.categories = short, ["all"] if "*" in entry else []
            discovery.add(api_version, resource)
            if "?" in entry:
                discovery.unrecorded.append((api_version.rpartition("/")[0], kind))
    return discovery


def _named_kinds(objects: Sequence[Object], events: Sequence[Object]) -> list[tuple[str, Resource]]:
    """The kinds that definitions, objects and events name, the best informed first."""
    found = {}
    for spec in (mapping(item, "spec") for item in objects if item["kind"] == "CustomResourceDefinition"):
        names = mapping(spec, "names")
        resource = _guessed(text(names, "kind"), text(spec, "scope") != "Cluster")
        resource.name = text(names, "plural") or resource.name
        resource.shortNames, resource.categories = _words(names, "shortNames"), _words(names, "categories")
        for version in sorted(entries(spec, "versions"), key=lambda version: not version.get("storage")):
            if version.get("served", True):
                found[f"{text(spec, 'group')}/{text(version, 'name')}", resource.kind] = resource
    subjects = [(item, mapping(item, "metadata")) for item in objects]
    subjects += [(subject := mapping(event, "involvedObject"), subject) for event in events]
    for item, place in subjects:
        if all(key := (text(item, "apiVersion"), text(item, "kind"))) and key not in found:
            found[key] = _guessed(item["kind"], bool(text(place, "namespace")))
    return [(api_version, resource) for (api_version, kind), resource in found.items() if kind]


def _guessed(kind: str, namespaced: bool) -> Resource:
    singular, plural = spellings(kind)
    name = singular if singular.endswith(("endpoints", "chaos")) else plural
    return Resource(name=name, singularName=singular, kind=kind, namespaced=namespaced)


def _words(names: Object, key: str) -> list[str]:
    return [str(word) for word in names[key]] if isinstance(names.get(key), list) else []
