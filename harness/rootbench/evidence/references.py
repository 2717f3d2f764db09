"""The objects that an object names in its spec: volumes, settings, accounts and back ends."""

from collections.abc import Iterator

from rootbench.evidence.objects import Object, entries, mapping, text

# A kind, then the path to the name of such an object.
_VOLUME_REFERENCES = (
    ("ConfigMap", "configMap", "name"),
    ("Secret", "secret", "secretName"),
    ("Secret", "secret", "name"),
    ("PersistentVolumeClaim", "persistentVolumeClaim", "claimName"),
)
_ENVIRONMENT_REFERENCES = (
    ("ConfigMap", "configMapRef", "name"),
    ("Secret", "secretRef", "name"),
    ("ConfigMap", "valueFrom", "configMapKeyRef", "name"),
    ("Secret", "valueFrom", "secretKeyRef", "name"),
)
# Every pod has these, so an edge to them would make every workload a neighbour of every other.
_UBIQUITOUS = {("ConfigMap", "kube-root-ca.crt"), ("ServiceAccount", "default")}


def used_by(item: Object) -> Iterator[tuple[str, str]]:
    """Kinds and names."""
    return (used for used in _named(item) if used[1] and used not in _UBIQUITOUS)


def _named(item: Object) -> Iterator[tuple[str, str]]:
    spec = mapping(item, "spec")
    match item["kind"]:
        case "Pod":
            yield from _used_by_pod(spec)
        case "Deployment" | "StatefulSet" | "DaemonSet" | "Job":
            yield from _used_by_pod(mapping(spec, "template", "spec"))
        case "CronJob":
            yield from _used_by_pod(mapping(spec, "jobTemplate", "spec", "template", "spec"))
        case "PersistentVolumeClaim":
            yield "PersistentVolume", text(spec, "volumeName")
            yield "StorageClass", text(spec, "storageClassName")
        case "Ingress":
            yield "Service", text(spec, "defaultBackend", "service", "name")
            for rule in entries(spec, "rules"):
                for path in entries(rule, "http", "paths"):
                    yield "Service", text(path, "backend", "service", "name")


def _used_by_pod(spec: Object) -> Iterator[tuple[str, str]]:
    yield "ServiceAccount", text(spec, "serviceAccountName")
    yield from (("Secret", text(secret, "name")) for secret in entries(spec, "imagePullSecrets"))
    for volume in entries(spec, "volumes"):
        for source in (volume, *entries(volume, "projected", "sources")):
            yield from ((kind, text(source, *path)) for kind, *path in _VOLUME_REFERENCES)
    for container in entries(spec, "containers") + entries(spec, "initContainers"):
        for variable in entries(container, "env") + entries(container, "envFrom"):
            yield from ((kind, text(variable, *path)) for kind, *path in _ENVIRONMENT_REFERENCES)
