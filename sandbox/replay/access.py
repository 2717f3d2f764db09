"""`kubectl auth can-i`, decided from the snapshot's roles and bindings."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import NamedTuple

from replay.messages import ApiError, Object, Reply, encode, get
from replay.store import Store

PATH = "/apis/authorization.k8s.io/v1/"
_RBAC = "rbac.authorization.k8s.io"
_EVERYTHING = [{"apiGroups": ["*"], "resources": ["*"]}, {"nonResourceURLs": ["*"]}]
_RESOURCE_FIELDS = ("namespace", "verb", "group", "version", "resource", "subresource", "name")


class Subject(NamedTuple):
    """From --as and --as-group. Without a user it is the agent, who may read everything."""

    user: str
    groups: list[str]


def review(store: Store, resource: str, body: bytes, subject: Subject) -> Reply:
    status: Object
    if resource == "selfsubjectaccessreviews":
        kind, asked = "SelfSubjectAccessReview", _attributes(body)
        rules = _rules(store, subject, asked.get("namespace", ""))
        status = {"allowed": any(_allows(rule, asked) for rule in rules)}
    elif resource == "selfsubjectrulesreviews":
        kind, spec = "SelfSubjectRulesReview", _protobuf_spec(body)
        namespace = json.loads(body)["spec"]["namespace"] if spec is None else spec.get(1, b"").decode()
        rules = _rules(store, subject, namespace)
        status = {
            "resourceRules": [rule for rule in rules if rule.get("resources")],
            "nonResourceRules": [rule for rule in rules if rule.get("nonResourceURLs")],
        }
    else:
        raise ApiError(403, "this is a read-only snapshot of the cluster")
    return Reply(encode({"apiVersion": "authorization.k8s.io/v1", "kind": kind, "status": status}), code=201)


def _rules(store: Store, subject: Subject, namespace: str) -> list[Object]:
    if not subject.user or "system:masters" in subject.groups:
        return [{**rule, "verbs": ["*"] if subject.user else ["get", "list", "watch"]} for rule in _EVERYTHING]
    if not store.objects(_RBAC, "ClusterRoleBinding"):
        raise ApiError(403, "the snapshot lacks the cluster's role bindings, so it cannot tell")
    roles = {
        (kind, get(role, "metadata.namespace", ""), role["metadata"]["name"]): get(role, "rules", [])
        for kind in ("ClusterRole", "Role")
        for role in store.objects(_RBAC, kind)
    }
    rules = []
    for binding in _bindings(store, subject, namespace):
        kind, name = binding["roleRef"]["kind"], binding["roleRef"]["name"]
        rules += roles.get((kind, namespace if kind == "Role" else "", name), [])
    return rules


def _bindings(store: Store, subject: Subject, namespace: str) -> Iterator[Object]:
    groups = [
        *subject.groups,
        "system:unauthenticated" if subject.user == "system:anonymous" else "system:authenticated",
    ]
    if subject.user.startswith("system:serviceaccount:") and not subject.groups:
        groups += ["system:serviceaccounts", f"system:serviceaccounts:{subject.user.split(':')[2]}"]
    for binding in store.objects(_RBAC, "ClusterRoleBinding") + store.objects(_RBAC, "RoleBinding"):
        home = get(binding, "metadata.namespace", "")
        if home in ("", namespace) and any(
            _names(entry, home, subject.user, groups) for entry in get(binding, "subjects", [])
        ):
            yield binding


def _names(entry: Object, home: str, user: str, groups: list[str]) -> bool:
    if entry["kind"] == "ServiceAccount":
        return user == f"system:serviceaccount:{entry.get('namespace') or home}:{entry['name']}"
    return entry["name"] in (groups if entry["kind"] == "Group" else [user])


def _allows(rule: Object, asked: dict[str, str]) -> bool:
    def lists(field: str, *values: str) -> bool:
        return not {"*", *values}.isdisjoint(get(rule, field, []))

    if not lists("verbs", asked.get("verb", "")):
        return False
    if path := asked.get("path"):
        urls = get(rule, "nonResourceURLs", [])
        return any(path == url or (url.endswith("*") and path.startswith(url.rstrip("*"))) for url in urls)
    resource, part = asked.get("resource", ""), asked.get("subresource")
    return (
        lists("apiGroups", asked.get("group", ""))
        and lists("resources", *([f"{resource}/{part}", f"*/{part}"] if part else [resource]))
        and (not rule.get("resourceNames") or asked.get("name") in rule["resourceNames"])
    )


def _attributes(body: bytes) -> dict[str, str]:
    spec = _protobuf_spec(body)
    if spec is None:
        asked = json.loads(body)["spec"]
        return dict(asked.get("resourceAttributes") or asked["nonResourceAttributes"])
    names, message = (_RESOURCE_FIELDS, spec[1]) if 1 in spec else (("path", "verb"), spec[2])
    fields = _fields(message)
    return {name: fields.get(number, b"").decode() for number, name in enumerate(names, 1)}


def _protobuf_spec(body: bytes) -> dict[int, bytes] | None:
    """kubectl sends protobuf since 1.32. The object is field 2 of an envelope, and its spec is field 2."""
    return _fields(_fields(_fields(body[4:])[2])[2]) if body.startswith(b"k8s\0") else None


def _fields(message: bytes) -> dict[int, bytes]:
    """Of a message whose fields are all strings or messages, with numbers below 16."""
    fields, position = {}, 0
    while position < len(message):
        number, length = message[position] >> 3, 0
        for shift in range(0, 35, 7):
            position += 1
            length |= (message[position] & 0x7F) << shift
            if message[position] < 0x80:
                break
        fields[number] = message[position + 1 : position + 1 + length]
        position += 1 + length
    return fields
