"""Read ITBench's ground_truth.yaml as a key.

Its filters are regular expressions written for a language model to judge by. Taken as substrings they accept
too much (`frontend\\b` finds `frontend-proxy`), so each is turned into a pattern for a whole name.
"""

import re
from itertools import filterfalse
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

from rootbench.documents import read_yaml, reading
from rootbench.entity import CLUSTER, MAX_NAME_LENGTH, canonical_kind, is_cluster_scoped
from rootbench.inventory import WORKLOAD_KINDS
from rootbench.scoring.key import Group, Key, Pattern
from rootbench.scoring.matching import is_chaos
from rootbench.spelling import OneOrMany, Typed, by_field_name

MAX_GROUPS = 1000

_ANY_NAME = ("*", "*.*")
_GENERATED_SUFFIX = re.compile(r"(-\.\*|(-\[a-z0-9\]\+)+)$")

# A scenario and its published root cause, then what counts as well. A key that was mended upstream is left alone.
_ERRATA = {
    ("Scenario-29", "chaos-mesh/JVMChaos/adservice"): Pattern(
        namespace="chaos-mesh",
        kind="JVMChaos",
        name="otel-demo-ad-jvm-return(-.*)?",
        erratum="the published filter cannot match the name that the experiment has in the snapshot",
    ),
    ("Scenario-102", "cluster/Namespace/otel-demo"): Pattern(
        namespace="otel-demo",
        kind="ResourceQuota",
        name="otel-demo-memory",
        erratum="the published key is the Namespace, while the published prompt says to name the quota",
    ),
}


_Word = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_NAME_LENGTH)]


class _Group(Typed, BaseModel):
    id: _Word
    kind: _Word
    namespace: _Word | None = None
    filter: Annotated[list[_Word], OneOrMany] | None = None
    name: _Word | None = None
    root_cause: bool | None = None

    @model_validator(mode="after")
    def _normalise(self) -> Self:
        if not self.filter and not self.name:
            raise ValueError(f"the group {self.id!r} has neither a filter nor a name")
        self.kind = canonical_kind(self.kind)
        self.namespace = CLUSTER if is_cluster_scoped(self.kind) else (self.namespace or "").lower() or None
        return self

    def stems(self) -> list[str]:
        stems = [re.escape(self.name)] if self.name else []
        for text in self.filter or ():
            stem = ".*" if text in _ANY_NAME else text.removeprefix("^").removesuffix("$").removesuffix(r"\b")
            stems.append(_GENERATED_SUFFIX.sub("", stem) if self.kind in WORKLOAD_KINDS else stem)
        return stems

    def patterns(self) -> tuple[Pattern, ...]:
        # A chaos filter gives part of a name, which also has a prefix and a random suffix.
        whole = "(.*-)?({})(-.*)?" if self.kind == "Schedule" or is_chaos(self.kind) else "{}"
        names = (whole.format(stem.removesuffix("-.*") if whole != "{}" else stem) for stem in self.stems())
        return tuple(Pattern(namespace=self.namespace, kind=self.kind, name=name) for name in names)

    def example(self) -> str:
        name = re.sub(r"\.\*|\*|\\", "", self.stems()[0]).strip("-") or "*"
        return f"{self.namespace or '*'}/{'Deployment' if self.kind == 'Pod' else self.kind}/{name}"


class _GroundTruth(Typed, BaseModel):
    groups: list[_Group] = Field(max_length=MAX_GROUPS)
    aliases: list[list[_Word]] | None = Field(None, max_length=MAX_GROUPS)

    @model_validator(mode="before")
    @classmethod
    def _maybe_under_spec(cls, value: object) -> object:
        if not isinstance(value, dict):
            raise ValueError("expected a mapping with `groups`")
        return by_field_name(value).get("spec", value)


def read_key(path: Path, scenario: str) -> Key:
    # A published key gives a field twice, in a part that is not scored.
    truth = read_yaml(path, _GroundTruth, unique={"spec", *_GroundTruth.model_fields, *_Group.model_fields})
    with reading(path):
        return Key(groups=tuple(_group(members, scenario) for members in _merged(truth)))


def _merged(truth: _GroundTruth) -> list[list[_Group]]:
    """Groups are one if they share an id, an alias list or their patterns, and so on transitively."""
    links: list[set[object]] = [{group.id.lower(), group.patterns()} for group in truth.groups]
    links += [{id.lower() for id in ids} for ids in truth.aliases or ()]
    families: list[set[object]] = []
    for link in links:
        families = [*filter(link.isdisjoint, families), link.union(*filterfalse(link.isdisjoint, families))]
    merged: dict[int, list[_Group]] = {}
    family_of = {member: number for number, family in enumerate(families) for member in family}
    for group in truth.groups:
        merged.setdefault(family_of[group.id.lower()], []).append(group)
    return list(merged.values())


def _group(members: list[_Group], scenario: str) -> Group:
    first = max(members, key=lambda member: bool(member.root_cause))
    patterns = [pattern for member in members for pattern in member.patterns()]
    if first.root_cause and (erratum := _ERRATA.get((scenario, first.example()))):
        patterns.append(erratum)
    # Its other groups are where the fault spread to.
    return Group(name=first.example(), role="cause" if first.root_cause else "victim", patterns=tuple(patterns))
