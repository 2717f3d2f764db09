"""Label and field selectors."""

from __future__ import annotations

import re
from collections.abc import Callable

from replay.messages import ApiError, Object, get

Predicate = Callable[[Object], bool]

_KEY = r"[A-Za-z0-9][-\w./]*"
_REQUIREMENT = re.compile(
    rf"\s*(?:!\s*(?P<absent>{_KEY})"
    rf"|(?P<key>{_KEY})(?:\s*(?P<operator>==|!=|=|<|>)\s*(?P<value>[-\w.]*)"
    r"|\s+(?P<membership>in|notin)\s*\((?P<values>[-\w.,\s]*)\))?)\s*(?:,(?!\s*$)|$)"
)
_TERM = re.compile(r"([^=!]*)(!=|==|=)(.*)", re.DOTALL)
_SUBJECT = ("kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath")
_FIELDS = {
    "CertificateSigningRequest": "spec.signerName",
    "Event": "reason reportingComponent reportingController source type "
    + " ".join(f"{subject}.{field}" for subject in ("involvedObject", "regarding") for field in _SUBJECT),
    "Job": "status.successful",
    "Namespace": "status.phase",
    "Node": "spec.unschedulable",
    "Pod": "spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName spec.hostNetwork "
    "status.phase status.podIP status.nominatedNodeName",
    "ReplicaSet": "status.replicas",
    "ReplicationController": "status.replicas",
    "Secret": "type",
    "Service": "spec.clusterIP spec.type",
}
_ZERO_VALUES = {
    "spec.hostNetwork": "false",
    "spec.unschedulable": "false",
    "status.replicas": "0",
    "status.successful": "0",
}


def label_selector(text: str) -> Predicate:
    """A test of an object's labels."""
    # A long run of spaces would keep the pattern backtracking, and the whole executor waiting.
    text, position, requirements = " ".join(text.split()), 0, []
    while position < len(text):
        match = _REQUIREMENT.match(text, position)
        if not match or (match["operator"] in ("<", ">") and not match["value"].isdecimal()):
            raise ApiError(400, f"unable to parse requirement: {text[position:][:200]!r}")
        requirements.append(match)
        position = match.end()
    return lambda labels: all(_holds(requirement, labels) for requirement in requirements)


def _holds(requirement: re.Match[str], labels: Object) -> bool:
    if requirement["absent"]:
        return requirement["absent"] not in labels
    actual, operator, value = labels.get(requirement["key"]), requirement["operator"], requirement["value"]
    if requirement["membership"]:
        listed = actual in [word.strip() for word in requirement["values"].split(",")]
        return listed == (requirement["membership"] == "in")
    if operator in ("<", ">"):
        if not str(actual).isdecimal():
            return False
        return int(str(actual)) < int(value) if operator == "<" else int(str(actual)) > int(value)
    return actual is not None if not operator else bool(actual == value) == (operator != "!=")


def field_selector(text: str, kind: str, definition: Callable[[], Object | None]) -> Predicate:
    """A test of an object. As on a cluster, a field that the kind cannot be selected by is an error."""
    allowed = ["metadata.name", "metadata.namespace", *_FIELDS.get(kind, "").split()]
    terms = []
    for term in filter(None, re.split(r"(?<!\\),", text)):
        match = _TERM.fullmatch(term)
        if not match:
            raise ApiError(400, f"invalid selector: '{text[:200]}'; can't understand '{term[:200]}'")
        field = match[1].strip()
        if field not in allowed and {"jsonPath": f".{field}"} not in get(definition(), "selectableFields", []):
            raise ApiError(400, f"field label not supported: {field}")
        terms.append((field, match[2] != "!=", re.sub(r"\\(.)", r"\1", match[3])))
    return lambda item: all((_value(item, field) == value) == equal for field, equal, value in terms)


def _value(item: Object, field: str) -> str:
    if field == "source":
        return str(get(item, "source.component") or get(item, "reportingComponent", ""))
    value = get(item, field.replace("status.successful", "status.succeeded"), _ZERO_VALUES.get(field, ""))
    return str(value).lower() if isinstance(value, bool) else str(value)
