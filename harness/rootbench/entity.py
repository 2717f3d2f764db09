"""The entity: a Kubernetes object, written `namespace/Kind/name`."""

import re
from dataclasses import dataclass

CLUSTER = "cluster"
"""Stands in the namespace's place for a cluster-scoped object."""

MAX_NAME_LENGTH = 600

# Each entry is a kind, then its short forms.
_NAMESPACED = """
    ConfigMap:cm ControllerRevision CronJob:cj DaemonSet:ds Deployment:deploy Endpoints:ep:endpoint
    EndpointSlice Event:ev HorizontalPodAutoscaler:hpa Ingress:ing Job Lease LimitRange:limits
    NetworkPolicy:netpol PersistentVolumeClaim:pvc Pod:po PodDisruptionBudget:pdb ReplicaSet:rs
    ReplicationController:rc ResourceQuota:quota Role RoleBinding Secret Service:svc ServiceAccount:sa
    StatefulSet:sts Schedule DNSChaos HTTPChaos IOChaos JVMChaos KernelChaos NetworkChaos PodChaos
    StressChaos TimeChaos
"""
_CLUSTER_SCOPED = """
    APIService CertificateSigningRequest:csr ClusterRole ClusterRoleBinding CSIDriver CSINode
    CustomResourceDefinition:crd:crds FlowSchema IngressClass MutatingWebhookConfiguration Namespace:ns
    Node:no PersistentVolume:pv PriorityClass:pc PriorityLevelConfiguration RuntimeClass StorageClass:sc
    ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration
    VolumeAttachment
"""


def spellings(kind: str) -> tuple[str, str]:
    """A kind's singular and plural, in lower case."""
    word = kind.lower()
    if re.search(r"[^aeiou]y$", word):
        return word, word[:-1] + "ies"
    return word, word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


_KINDS = {
    spelling: kind
    for kind, *short in (entry.split(":") for entry in (_NAMESPACED + _CLUSTER_SCOPED).split())
    for spelling in (*spellings(kind), *short)
}
_CLUSTER_KINDS = frozenset(entry.split(":")[0] for entry in _CLUSTER_SCOPED.split())


def canonical_kind(spelling: str) -> str:
    """`deploy`, `Deployments` and `deployment.apps` are all `Deployment`. Other kinds keep their spelling."""
    word = spelling.split(".")[0]
    return _KINDS.get(word.lower(), word)


def is_known_kind(spelling: str) -> bool:
    return spelling.lower() in _KINDS


def kind_forms(spelling: str) -> list[str]:
    """Every way to write a kind, in lower case."""
    kind = canonical_kind(spelling)
    return [form for form, known in _KINDS.items() if known == kind] or list(spellings(kind))


def same_kind(a: str, b: str) -> bool:
    return a.lower() in spellings(b) or b.lower() in spellings(a)


def is_cluster_scoped(kind: str) -> bool:
    return kind in _CLUSTER_KINDS


@dataclass(frozen=True, order=True, slots=True)
class Entity:
    namespace: str
    kind: str
    name: str

    def __str__(self) -> str:
        return f"{self.namespace}/{self.kind}/{self.name}"

    @classmethod
    def of(cls, namespace: str | None, kind: str, name: str) -> "Entity":
        """The entity in its one spelling. No namespace means that it is cluster-scoped."""
        kind = canonical_kind(kind)
        scope = namespace.lower() if namespace and not is_cluster_scoped(kind) else CLUSTER
        return cls(scope, kind, name.lower())

    @classmethod
    def parse(cls, text: str) -> "Entity":
        """Read `namespace/Kind/name`, or `Kind/name` of a cluster-scoped kind. Raises ValueError."""
        namespace, kind, name = split_name(text)
        if namespace is None and not is_cluster_scoped(canonical_kind(kind)):
            raise ValueError(f"{text!r} has no namespace: write namespace/Kind/name")
        return cls.of(namespace, kind, name)


def split_name(text: str) -> tuple[str | None, str, str]:
    """The namespace, if there is one, the kind and the name as typed. Raises ValueError."""
    parts = [part.strip() for part in text.strip(" \t\r\n`'\"").strip("/").split("/")]
    well_formed = len(parts) in (2, 3) and all(len(part.split()) == 1 for part in parts)
    if not well_formed or parts[-2].startswith(".") or len(text) > MAX_NAME_LENGTH:
        raise ValueError(f"{text[:80]!r} is not of the form namespace/Kind/name")
    return parts[0] if len(parts) == 3 else None, parts[-2], parts[-1]
