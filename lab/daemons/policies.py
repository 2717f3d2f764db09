"""NetworkPolicies as nftables rules for the forward hook, where a Service's address is already a pod's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lab.daemons.selectors import address_set, picks, running_pods
from lab.merging import Object


@dataclass(frozen=True)
class Direction:
    name: str
    own: str
    other: str
    peers: str


INGRESS = Direction("Ingress", own="daddr", other="saddr", peers="from")
EGRESS = Direction("Egress", own="saddr", other="daddr", peers="to")


def chain(
    direction: Direction, policies: Sequence[Object], pods: Sequence[Object], namespaces: Sequence[Object]
) -> list[str]:
    """Rules that return for traffic that is allowed, and drop the rest of an isolated pod's."""
    allowed, isolated = [], []
    for policy in policies:
        spec, home = policy["spec"], policy["metadata"]["namespace"]
        chosen = running_pods(pods, [home], spec.get("podSelector", {}))
        if not chosen or direction.name not in spec["policyTypes"]:
            continue
        own = f"ip {direction.own} {address_set(chosen)}"
        isolated.append(f"{own} drop")
        for rule in spec.get(direction.name.lower(), ()):
            peers = list(_peers(direction, rule, home, pods, namespaces))
            allowed += [f"{own} {peer} {port} return" for peer in peers for port in _ports(rule, pods)]
    return allowed + isolated


def _peers(
    direction: Direction, rule: Object, home: str, pods: Sequence[Object], namespaces: Sequence[Object]
) -> Iterator[str]:
    if not rule.get(direction.peers):
        yield ""
    for peer in rule.get(direction.peers, ()):
        if block := peer.get("ipBlock"):
            outside = [f"ip {direction.other} != {cidr}" for cidr in block.get("except", ())]
            yield " ".join([f"ip {direction.other} {block['cidr']}", *outside])
            continue
        names = [home]
        if "namespaceSelector" in peer:
            names = [n["metadata"]["name"] for n in namespaces if picks(peer["namespaceSelector"], n)]
        if chosen := running_pods(pods, names, peer.get("podSelector", {})):
            yield f"ip {direction.other} {address_set(chosen)}"


def _ports(rule: Object, pods: Sequence[Object]) -> Iterator[str]:
    if not rule.get("ports"):
        yield ""
    for entry in rule.get("ports", ()):
        protocol, port = entry.get("protocol", "TCP").lower(), entry.get("port")
        if port is None:
            yield f"meta l4proto {protocol}"
        elif isinstance(port, int):
            yield f"{protocol} dport {port}" + (f"-{entry['endPort']}" if "endPort" in entry else "")
        else:
            yield from (
                f"ip daddr {pod['status']['podIP']} {protocol} dport {declared['containerPort']}"
                for pod in pods
                for container in pod["spec"]["containers"]
                for declared in container.get("ports", ())
                if declared.get("name") == port and pod["status"].get("podIP")
            )
