"""New objects for the steps that create them."""

from collections.abc import Mapping, Sequence
from typing import Literal

from lab.manifest import REGISTRY, RELEASE
from lab.merging import Object, merge
from rootbench.entity import CLUSTER, Entity

Store = Literal["postgres", "redis", "nats", "acquirer"]

_API_VERSIONS = {
    "admissionregistration.k8s.io/v1": ["ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"],
    "apps/v1": ["Deployment", "DaemonSet", "StatefulSet"],
    "autoscaling/v2": ["HorizontalPodAutoscaler"],
    "batch/v1": ["Job", "CronJob"],
    "chaos.shop.internal/v1": ["Experiment"],
    "networking.k8s.io/v1": ["NetworkPolicy", "Ingress"],
    "policy/v1": ["PodDisruptionBudget"],
    "rbac.authorization.k8s.io/v1": ["Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"],
    "scheduling.k8s.io/v1": ["PriorityClass"],
}
_ADDRESSES: dict[Store, dict[str, str]] = {
    "postgres": {"PGHOST": "postgres.shop", "PGDATABASE": "shop", "PGUSER": "batch"},
    "redis": {"REDIS_URL": "redis://redis.shop:6379/0"},
    "nats": {"NATS_URL": "nats://nats.shop:4222"},
    "acquirer": {},
}


def blank(entity: Entity) -> Object:
    version = next((version for version, kinds in _API_VERSIONS.items() if entity.kind in kinds), "v1")
    place = {} if entity.namespace == CLUSTER else {"namespace": entity.namespace}
    return {"apiVersion": version, "kind": entity.kind, "metadata": {"name": entity.name, **place}}


def workload(
    entity: Entity, command: Sequence[str], env: Mapping[str, str], uses: Sequence[Store], replicas: int, pod: Object
) -> Object:
    labels = {"app": entity.name, "tier": "batch"}
    template = {"metadata": {"labels": labels}, "spec": merge(_pod(entity.name, command, env, uses), pod)}
    job = {"template": merge(template, {"spec": {"restartPolicy": "OnFailure"}})}
    specs = {
        "Job": job,
        "CronJob": {"schedule": "* * * * *", "concurrencyPolicy": "Forbid", "jobTemplate": {"spec": job}},
        "Deployment": {"replicas": replicas, "selector": {"matchLabels": {"app": entity.name}}, "template": template},
    }
    if entity.kind not in specs:
        raise ValueError(f"a step runs a {', a '.join(specs)}, and not a {entity.kind}")
    return merge(blank(entity), {"metadata": {"labels": labels}, "spec": specs[entity.kind]})


def _pod(name: str, command: Sequence[str], env: Mapping[str, str], uses: Sequence[Store]) -> Object:
    settings = {**env, **{key: value for store in uses for key, value in _ADDRESSES[store].items()}}
    container: Object = {
        "name": name,
        "image": f"{REGISTRY}/batch:{RELEASE}",
        "command": list(command),
        "env": [{"name": key, "value": value} for key, value in settings.items()],
        "resources": {"requests": {"cpu": "20m", "memory": "32Mi"}, "limits": {"cpu": "300m", "memory": "96Mi"}},
    }
    spec = {"enableServiceLinks": False, "terminationGracePeriodSeconds": 2, "nodeSelector": {"pool": "general"}}
    if "postgres" in uses:
        source = {"secretKeyRef": {"name": "batch-db", "key": "password"}}
        container["env"].append({"name": "PGPASSWORD", "valueFrom": source})
    if "acquirer" in uses:
        container["volumeMounts"] = [{"name": "partners", "mountPath": "/etc/partners"}]
        spec["volumes"] = [{"name": "partners", "configMap": {"name": "partner-ca"}}]
    return spec | {"containers": [container]}
