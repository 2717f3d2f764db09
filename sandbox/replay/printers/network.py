"""Services, their endpoints, ingresses and network policies."""

from __future__ import annotations

from typing import Any

from replay.messages import Object, get
from replay.printers.cells import NONE, UNSET, abridged, joined, labels, printer, selector


def _balancers(item: Object) -> list[str]:
    points = get(item, "status.loadBalancer.ingress", [])
    return sorted({point.get("ip") or point.get("hostname", "") for point in points} - {""})


def _service(item: Object, now: float) -> list[Any]:
    kind, external = get(item, "spec.type", "ClusterIP"), get(item, "spec.externalIPs", [])
    addresses = {
        "LoadBalancer": joined(_balancers(item) + external, "<pending>"),
        "ExternalName": get(item, "spec.externalName"),
    }
    return [
        kind,
        get(item, "spec.clusterIP") or NONE,
        addresses.get(kind, joined(external)),
        joined(map(_port, get(item, "spec.ports", []))),
        labels(get(item, "spec.selector")),
    ]


def _port(port: Object) -> str:
    on_nodes = f":{port['nodePort']}" if port.get("nodePort") else ""
    return f"{port['port']}{on_nodes}/{port.get('protocol', 'TCP')}"


def _endpoints(item: Object, now: float) -> list[Any]:
    subsets = get(item, "subsets", [])
    places = [
        _place(address["ip"], port.get("port"))
        for subset in subsets
        for port in subset.get("ports") or [{}]
        for address in get(subset, "addresses", [])
    ]
    return [abridged(places, "" if subsets else NONE)]


def _place(ip: str, port: int | None) -> str:
    if port is None:
        return ip
    return f"[{ip}]:{port}" if ":" in ip else f"{ip}:{port}"


def _slice(item: Object, now: float) -> list[Any]:
    ports = [str(port.get("port") or port.get("name") or "*") for port in get(item, "ports", [])]
    addresses = [address for endpoint in get(item, "endpoints", []) for address in endpoint["addresses"]]
    return [item["addressType"], abridged(ports, UNSET), abridged(addresses, UNSET)]


def _ingress(item: Object, now: float) -> list[Any]:
    return [
        get(item, "spec.ingressClassName", NONE),
        abridged([rule["host"] for rule in get(item, "spec.rules", []) if rule.get("host")], "*"),
        joined(_balancers(item), ""),
        "80, 443" if get(item, "spec.tls") else "80",
    ]


def _ingress_class(item: Object, now: float) -> list[Any]:
    source = get(item, "spec.parameters")
    kind = source and ".".join(filter(None, [source["kind"], source.get("apiGroup")]))
    return [get(item, "spec.controller", ""), f"{kind}/{source['name']}" if source else NONE]


def _address(item: Object, now: float) -> list[Any]:
    parent = get(item, "spec.parentRef", {})
    resource = ".".join(filter(None, [parent.get("resource"), parent.get("group")]))
    return ["/".join(filter(None, [resource, parent.get("namespace"), parent.get("name")])) or NONE]


PRINTERS = {
    "services": printer("Name, Type, Cluster-IP, External-IP, Port(s), Age, +Selector", _service),
    "endpoints": printer("Name, Endpoints, Age", _endpoints),
    "endpointslices.discovery.k8s.io": printer("Name, AddressType, Ports, Endpoints, Age", _slice),
    "ingresses.networking.k8s.io": printer("Name, Class, Hosts, Address, Ports, Age", _ingress),
    "ingressclasses.networking.k8s.io": printer("Name, Controller, Parameters, Age", _ingress_class),
    "networkpolicies.networking.k8s.io": printer(
        "Name, Pod-Selector, Age", lambda item, now: [selector(get(item, "spec.podSelector"))]
    ),
    "ipaddresses.networking.k8s.io": printer("Name, ParentRef", _address),
    "servicecidrs.networking.k8s.io": printer(
        "Name, CIDRs, Age", lambda item, now: [joined(get(item, "spec.cidrs", []))]
    ),
}
