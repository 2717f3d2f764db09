"""Cloud-OpsBench: cases of recorded text, with keys at the level of a service."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, StringConstraints

from rootbench.documents import read_json, read_text
from rootbench.entity import Entity
from rootbench.evidence.recorded import EVIDENCE, Recording, stage_recorded
from rootbench.evidence.staging import Staged
from rootbench.inventory import Inventory
from rootbench.scoring.key import Group, Key
from rootbench.spelling import AnyCase, Typed
from rootbench.suites.suite import Marking, Need, OnDisk, Scenario, Summary

KEY = "metadata.json"

FILES: dict[Need, tuple[str, ...]] = {
    "summary": (KEY,),
    "marking": (KEY, "tool_cache.json", "raw_data/k8s_states.json"),
    "scenario": (KEY, *EVIDENCE),
}

_DEPTHS = ("benchmark/*/*/*/", "", "*/", "*/*/", "*/*/*/")

# The words of a root cause that concern a kind, and how a manifest or `describe` refers to one of that kind.
_NAME = r"""["']?([a-z0-9][a-z0-9.-]*)"""
_REFERENCES = {
    "PersistentVolumeClaim": ("pvc|pv|volume|claim", [rf"[cC]laimName:[ \t]+{_NAME}"]),
    "Secret": (
        "secret",
        [
            rf"[sS]ecretName:[ \t]+{_NAME}",
            rf"(?:secretKeyRef|secretRef|imagePullSecrets):\s++"
            rf"(?:(?:key|optional): .*+\s++){{0,2}}(?:- )?name: {_NAME}",
            rf"in secret {_NAME}",
            rf"^[ \t]++{_NAME}\s+Secret\s+Optional:",
        ],
    ),
    "ServiceAccount": ("service_?account", [rf"(?:serviceAccount(?:Name)?|Service Account):[ \t]+{_NAME}"]),
}


class _Result(Typed, BaseModel):
    fault_object: Annotated[
        str,
        StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"(?i)^(app|node|namespace)/[^/\s]+$"),
    ]
    root_cause: Annotated[str, AnyCase] = ""


class _Metadata(Typed, BaseModel):
    namespace: Annotated[str, StringConstraints(pattern=r"^[^/\s]+$"), AnyCase]
    query: str
    result: _Result
    difficulty: Annotated[str, AnyCase] | None = None

    def subject(self) -> Entity:
        level, name = self.result.fault_object.split("/")
        return Entity.of(self.namespace, "Deployment" if level == "app" else level, name)


def find_cases(root: Path) -> list[Path]:
    for depth in _DEPTHS:
        if found := {path.parent for name in ("raw_data", "tool_cache.json") for path in root.glob(depth + name)}:
            return sorted(found.union(key.parent for key in root.glob(depth + KEY)))
    return []


class CloudOpsBench(OnDisk):
    def __init__(self, root: Path, folders: Iterable[Path]) -> None:
        super().__init__(root, (("/".join(folder.parts[-3:]), folder) for folder in folders))

    def summary(self, id: str) -> Summary:
        case = read_json(self.places[id] / KEY, _Metadata)
        return Summary(id, [str(case.subject())], difficulty=case.difficulty, mechanism=case.result.root_cause)

    def marking(self, id: str) -> Marking:
        return self.scenario(id).marking

    def scenario(self, id: str) -> Scenario:
        case = read_json(self.places[id] / KEY, _Metadata)
        staged = stage_recorded(self.places[id], case.namespace)
        inventory = staged.inventory()
        key = Key(groups=(Group.of(list(_same_answer(case, staged, inventory)), inventory),))
        page = f"A problem was reported in the namespace {case.namespace}: {case.query}"
        return Scenario(id, page, staged, Marking(key, inventory))


def _same_answer(case: _Metadata, staged: Staged, inventory: Inventory) -> Iterator[Entity]:
    subject = case.subject()
    if subject.kind == "Deployment":
        found = inventory.service(subject.namespace, subject.name)
        workload = subject if found.kind == "Service" else found
        yield from (workload, Entity(subject.namespace, "Service", subject.name))
        yield from _referred_to(workload, case.result.root_cause, staged, inventory)
    else:
        yield subject
    if subject.kind == "Namespace":
        yield from (e for e in inventory.owners if e.kind == "ResourceQuota" and e.namespace == subject.name)


def _referred_to(workload: Entity, cause: str, staged: Staged, inventory: Inventory) -> Iterator[Entity]:
    """The claims, volumes, Secrets or ServiceAccounts of a workload, where the cause concerns that kind."""
    recording = Recording(staged)

    def described(entity: Entity) -> str:
        return recording.output(f"kubectl describe {entity.kind.lower()}s {entity.name} -n {entity.namespace}")

    for kind, (words, references) in _REFERENCES.items():
        if not re.search(rf"(^|_)({words})(_|$)", cause):
            continue
        manifest = staged.snapshot / "manifests" / f"{workload.name}.yaml"
        parts = [entity for entity in inventory.owners if inventory.workload(entity) == workload]
        text = "\n".join([read_text(manifest) if manifest.is_file() else "", *map(described, parts)])
        for name in sorted({name for pattern in references for name in re.findall(pattern, text, re.MULTILINE)}):
            yield (referred := Entity.of(workload.namespace, kind, name))
            if kind == "PersistentVolumeClaim":
                bound = re.findall(rf"^Volume:[ \t]+{_NAME}", described(referred), re.MULTILINE)
                # An unbound claim names no volume, but the workload's manifest declares the one meant for it.
                declared = re.findall(rf"kind: PersistentVolume\s+metadata:\s+name: {_NAME}", text)
                yield from (Entity.of(None, "PersistentVolume", volume) for volume in {*bound, *declared})
