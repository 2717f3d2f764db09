"""Nodes, namespaces, events, quotas, access and the control plane's own objects."""

from __future__ import annotations

from typing import Any

from replay import clock
from replay.messages import Object, get
from replay.printers.cells import NONE, UNSET, condition, fields, holds, joined, printer

_UNKNOWN = "<unknown>"


def _node(item: Object, now: float) -> list[Any]:
    state = ("Ready" if holds(item, "Ready") else "NotReady") if condition(item, "Ready") else "Unknown"
    labels = get(item, "metadata.labels", {})
    roles = {key.partition("/")[2] for key in labels if key.startswith("node-role.kubernetes.io/")}
    addresses = {entry["type"]: entry["address"] for entry in reversed(get(item, "status.addresses", []))}
    info = get(item, "status.nodeInfo", {})
    return [
        state + (",SchedulingDisabled" if get(item, "spec.unschedulable") else ""),
        joined(sorted((roles | {labels.get("kubernetes.io/role", "")}) - {""})),
        info.get("kubeletVersion", ""),
        addresses.get("InternalIP", NONE),
        addresses.get("ExternalIP", NONE),
        *(info.get(key) or _UNKNOWN for key in ("osImage", "kernelVersion", "containerRuntimeVersion")),
    ]


def _event(item: Object, now: float) -> list[Any]:
    def field(core: str, newer: str, default: Any = "") -> Any:
        return item.get(core) or item.get(newer) or default

    subject, source = field("involvedObject", "regarding", {}), field("source", "deprecatedSource", {})
    first = field("firstTimestamp", "deprecatedFirstTimestamp", item.get("eventTime"))
    last = get(item, "series.lastObservedTime") or field("lastTimestamp", "deprecatedLastTimestamp", first)
    component = source.get("component") or field("reportingComponent", "reportingController")
    instance = source.get("host") or item.get("reportingInstance")
    return [
        clock.age(last, now),
        item.get("type", ""),
        item.get("reason", ""),
        "/".join(filter(None, [subject.get("kind", "").lower(), subject.get("name")])),
        subject.get("fieldPath", ""),
        f"{component}, {instance}" if instance else component,
        field("message", "note").strip(),
        clock.age(first, now),
        get(item, "series.count") or field("count", "deprecatedCount", 1),
    ]


def _quota(item: Object, now: float) -> list[Any]:
    used = get(item, "status.used", {})
    lines = [f"{name}: {used.get(name, 0)}/{hard}" for name, hard in sorted(get(item, "status.hard", {}).items())]
    return [", ".join(line for line in lines if line.startswith("limits.") == limit) for limit in (False, True)]


def _binding(item: Object, now: float) -> list[Any]:
    def names(kind: str) -> str:
        subjects = [subject for subject in get(item, "subjects", []) if subject["kind"] == kind]
        if kind == "ServiceAccount":
            return ", ".join(f"{subject.get('namespace', '')}/{subject['name']}" for subject in subjects)
        return ", ".join(subject["name"] for subject in subjects)

    role = item["roleRef"]
    return [f"{role['kind']}/{role['name']}", names("User"), names("Group"), names("ServiceAccount")]


def _api_service(item: Object, now: float) -> list[Any]:
    service, available = get(item, "spec.service"), condition(item, "Available")
    reason = f" ({available['reason']})" if available.get("reason") and not holds(item, "Available") else ""
    return [
        f"{service['namespace']}/{service['name']}" if service else "Local",
        available.get("status", "Unknown") + reason,
    ]


def _component(item: Object, now: float) -> list[Any]:
    health: Object = next((entry for entry in get(item, "conditions", []) if entry["type"] == "Healthy"), {})
    state = ("Healthy" if health["status"] == "True" else "Unhealthy") if health else "Unknown"
    return [state, health.get("message", ""), health.get("error", "")]


def _signing_request(item: Object, now: float) -> list[Any]:
    states = [next((state for state in ("Denied", "Approved") if condition(item, state)), "Pending")]
    states += ["Failed"] if condition(item, "Failed") else []
    states += ["Issued"] if get(item, "status.certificate") else []
    seconds = get(item, "spec.expirationSeconds")
    return [
        get(item, "spec.signerName", NONE),
        get(item, "spec.username", ""),
        clock.duration(seconds) if seconds else NONE,
        joined(states),
    ]


def _priority_class(item: Object, now: float) -> list[Any]:
    return [item["value"], item.get("globalDefault", False), item.get("preemptionPolicy", "")]


def _flow_schema(item: Object, now: float) -> list[Any]:
    return [
        get(item, "spec.priorityLevelConfiguration.name"),
        get(item, "spec.matchingPrecedence"),
        get(item, "spec.distinguisherMethod.type", NONE),
        condition(item, "Dangling").get("status", "?"),
    ]


def _policy(item: Object, now: float) -> list[Any]:
    kind = get(item, "spec.paramKind")
    return [len(get(item, "spec.validations", [])), f"{kind['apiVersion']}/{kind['kind']}" if kind else UNSET]


def _policy_binding(item: Object, now: float) -> list[Any]:
    name = get(item, "spec.paramRef.name")
    return [
        item["spec"]["policyName"],
        f"{get(item, 'spec.paramRef.namespace', '*')}/{name}" if name else UNSET,
    ]


_EVENTS = printer("Last Seen, Type, Reason, Object, +Subobject, +Source, Message, +First Seen, +Count, +Name", _event)
_BINDINGS = printer("Name, Role, Age, +Users, +Groups, +ServiceAccounts", _binding)
_WEBHOOKS = printer("Name, Webhooks, Age", lambda item, now: [len(get(item, "webhooks", []))])

PRINTERS = {
    "nodes": printer(
        "Name, Status, Roles, Age, Version, +Internal-IP, +External-IP, +OS-Image, +Kernel-Version, +Container-Runtime",
        _node,
    ),
    "namespaces": fields("Name, Status, Age", "status.phase"),
    "events": _EVENTS,
    "events.events.k8s.io": _EVENTS,
    "resourcequotas": printer("Name, Request, Limit, Age", _quota),
    "serviceaccounts": printer("Name, Secrets, Age", lambda item, now: [len(get(item, "secrets", []))]),
    "componentstatuses": printer("Name, Status, Message, Error", _component),
    "rolebindings.rbac.authorization.k8s.io": _BINDINGS,
    "clusterrolebindings.rbac.authorization.k8s.io": _BINDINGS,
    "leases.coordination.k8s.io": fields("Name, Holder, Age", "spec.holderIdentity"),
    "priorityclasses.scheduling.k8s.io": printer("Name, Value, Global-Default, Age, PreemptionPolicy", _priority_class),
    "runtimeclasses.node.k8s.io": fields("Name, Handler, Age", "handler"),
    "apiservices.apiregistration.k8s.io": printer("Name, Service, Available, Age", _api_service),
    "certificatesigningrequests.certificates.k8s.io": printer(
        "Name, Age, SignerName, Requestor, RequestedDuration, Condition", _signing_request
    ),
    "mutatingwebhookconfigurations.admissionregistration.k8s.io": _WEBHOOKS,
    "validatingwebhookconfigurations.admissionregistration.k8s.io": _WEBHOOKS,
    "validatingadmissionpolicies.admissionregistration.k8s.io": printer("Name, Validations, ParamKind, Age", _policy),
    "validatingadmissionpolicybindings.admissionregistration.k8s.io": printer(
        "Name, PolicyName, ParamRef, Age", _policy_binding
    ),
    "flowschemas.flowcontrol.apiserver.k8s.io": printer(
        "Name, PriorityLevel, MatchingPrecedence, DistinguisherMethod, Age, MissingPL", _flow_schema
    ),
    "prioritylevelconfigurations.flowcontrol.apiserver.k8s.io": fields(
        "Name, Type, NominalConcurrencyShares, Queues, HandSize, QueueLengthLimit, Age",
        "spec.type",
        "spec.limited.nominalConcurrencyShares",
        "spec.limited.limitResponse.queuing.queues",
        "spec.limited.limitResponse.queuing.handSize",
        "spec.limited.limitResponse.queuing.queueLengthLimit",
        default=NONE,
    ),
}
