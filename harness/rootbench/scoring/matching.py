"""Whether an entity fits a key's pattern, and by which rule."""

from rootbench.entity import Entity, same_kind
from rootbench.inventory import WORKLOAD_KINDS, Inventory
from rootbench.scoring.key import Pattern


def rule_that_fits(entity: Entity, pattern: Pattern, inventory: Inventory) -> str | None:
    if pattern.namespace not in (None, entity.namespace):
        return None
    if same_kind(entity.kind, pattern.kind) and pattern.fits(entity.name):
        return "its namespace, kind and name fit"
    if entity.kind in WORKLOAD_KINDS and pattern.kind in WORKLOAD_KINDS:
        workload = inventory.workload(entity)
        if pattern.fits(workload.name) and _could_be(workload, pattern.kind, inventory):
            return "a workload, its ReplicaSets and its Pods stand for each other"
    kinds = (entity.kind, pattern.kind)
    if "Schedule" in kinds and any(map(is_chaos, kinds)) and pattern.fits(entity.name):
        return "a Schedule and the chaos object that it spawns stand for each other"
    return None


def is_chaos(kind: str) -> bool:
    return kind.lower().endswith("chaos")


def _could_be(workload: Entity, kind: str, inventory: Inventory) -> bool:
    """A Pod, on either side, leaves open which kind of controller is meant."""
    if kind == "Pod":
        return workload.kind in ("Pod", "Deployment") or workload in inventory
    return workload.kind in ("Pod", "Deployment" if kind == "ReplicaSet" else kind)
