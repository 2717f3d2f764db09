"""What a kubectl command asks for, in one form for all the ways of typing it."""

from __future__ import annotations

from typing import NamedTuple

from executor.arguments import Arguments

# Each entry is a kind, then its short forms.
_NAMESPACED = """
    configmap:cm cronjob:cj daemonset:ds deployment:deploy endpoints:ep:endpoint endpointslice event:ev
    horizontalpodautoscaler:hpa ingress:ing job limitrange:limits networkpolicy:netpol:networkpolicies
    persistentvolumeclaim:pvc pod:po poddisruptionbudget:pdb replicaset:rs resourcequota:quota role
    rolebinding secret service:svc serviceaccount:sa statefulset:sts
"""
_CLUSTER_SCOPED = "clusterrole clusterrolebinding namespace:ns node:no persistentvolume:pv storageclass:sc"
_KINDS = {
    spelling: kind
    for kind, *short in (entry.split(":") for entry in f"{_NAMESPACED} {_CLUSTER_SCOPED}".split())
    for spelling in (kind, f"{kind}s", f"{kind}es", *short)
}
_WITHOUT_NAMESPACE = {entry.split(":")[0] for entry in _CLUSTER_SCOPED.split()}
_ALL = "pod,service,daemonset,deployment,replicaset,statefulset,job"
_WITHOUT_EFFECT = ("--namespace", "--context", "--chunk-size", "--request-timeout", "--watch", "--v")


class Query(NamedTuple):
    verb: str
    kind: str
    name: str
    namespace: str
    flags: tuple[tuple[str, str], ...]

    def flag(self, name: str) -> str:
        return dict(self.flags).get(name, "")

    def without(self, *names: str) -> Query:
        return self._replace(flags=tuple(flag for flag in self.flags if flag[0] not in names))


def queries(arguments: Arguments, default_namespace: str) -> list[Query]:
    """One for each object or list that the command names; never none."""
    verb, *words = arguments.words or [""]
    if verb == "events":
        verb, words = "get", ["events"]
    elif verb == "rollout" and words:
        verb, words = f"rollout {words[0]}", words[1:]
    flags = {flag: values[-1] for flag, values in arguments.flags.items() if values[-1] != "false"}
    namespace = flags.get("--namespace", default_namespace)
    if "--selector" in flags:
        flags["--selector"] = ",".join(sorted(flags["--selector"].replace("==", "=").split(",")))

    found = []
    for spelling, name in _targets(words):
        kind = _KINDS.get(spelling.lower().split(".")[0], spelling.lower())
        query = Query(verb, kind, name, namespace, tuple(sorted(flags.items()))).without(*_WITHOUT_EFFECT)
        if kind in _WITHOUT_NAMESPACE:
            query = query._replace(namespace="").without("--all-namespaces")
        if kind == "event" and "time" in query.flag("--sort-by").lower():
            query = query.without("--sort-by")  # Events are recorded in order of time.
        found.append(query)
    return found


def _targets(words: list[str]) -> list[tuple[str, str]]:
    if not words:
        return [("", "")]
    if "/" in words[0]:
        return [(kind, name) for kind, _, name in (word.partition("/") for word in words)]
    kinds = (_ALL if words[0] == "all" else words[0]).split(",")
    return [(kind, name) for kind in kinds for name in words[1:] or [""]]
