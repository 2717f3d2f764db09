import json

import pytest

from rootbench.errors import RootbenchError
from rootbench.evidence import format
from rootbench.evidence.snapshot import stage
from rootbench.evidence.topology import read_edges, write_topology
from tests.staging.building import pod, thing, write_objects, write_table


def edges(folder):
    listed = json.loads((folder / format.TOPOLOGY).read_text())["edges"]
    return {f"{edge['from']} {edge['relation']} {edge['to']}".replace("shop/", "") for edge in listed}


def span(id, parent, service, trace="t", peer=None, **resource):
    return {
        "TraceId": trace,
        "SpanId": id,
        "ParentSpanId": parent,
        "ServiceName": service,
        "SpanKind": "Client" if peer else "Server",
        "SpanAttributes": {"server.address": peer} if peer else {},
        "ResourceAttributes": {f"k8s.{key}.name": value for key, value in resource.items()},
        "StatusMessage": 'ended with:\n\tdetails = "late"',
    }


def test_calls_come_from_traces(folder):
    objects = [thing("Service", "db"), thing("Service", "ads"), thing("Deployment", "mail", api="apps/v1")]
    write_objects(folder, {"12:00:00": [*objects, pod("queue-0", owner="StatefulSet/queue")]})
    web = {"namespace": "shop", "deployment": "web"}
    spans = [
        span("1", "", "web", **web),
        span("2", "1", "web", peer="ads", **web),
        span("3", "2", "ads", namespace="shop", deployment="ads"),
        span("4", "1", "web", peer="db.shop.svc.cluster.local", **web),
        span("5", "1", "web", peer="example.com", **web),
        span("6", "3", "queue", namespace="shop", pod="queue-0"),
        span("7", "6", "mail"),
        span("8", "1", "other", trace="another", namespace="shop", deployment="other"),
    ]
    write_table(folder / format.TRACES, format.TRACE_COLUMNS, spans)
    assert {edge for edge in edges(stage(folder).snapshot) if " calls " in edge} == {
        "Deployment/web calls Deployment/ads",
        "Deployment/web calls Service/db",
        "Deployment/ads calls StatefulSet/queue",
        "StatefulSet/queue calls Deployment/mail",
    }


def test_the_rest_comes_from_the_last_listing(folder):
    spec = {
        "serviceAccountName": "default",
        "volumes": [{"persistentVolumeClaim": {"claimName": "data"}}, {"configMap": {"name": "flags"}}],
        "containers": [{"env": [{"valueFrom": {"secretKeyRef": {"name": "login"}}}]}],
    }
    not_web = {"matchExpressions": [{"key": "app", "operator": "NotIn", "values": ["web"]}]}
    now = [
        thing("StatefulSet", "web", api="apps/v1", spec={"template": {"spec": spec}}),
        pod("web-0", labels={"app": "web"}, owner="StatefulSet/web"),
        pod("lone"),
        thing("Service", "web", spec={"selector": {"app": "web"}}),
        thing("Service", "manual", spec={}),
        thing("NetworkPolicy", "others", api="networking.k8s.io/v1", spec={"podSelector": not_web}),
        thing("PersistentVolumeClaim", "data", spec={"volumeName": "disk"}),
    ]
    write_objects(folder, {"11:55:00": [pod("gone", labels={"app": "web"})], "12:00:00": now})
    write_topology(folder)
    assert edges(folder) == {
        "StatefulSet/web owns Pod/web-0",
        "StatefulSet/web uses ConfigMap/flags",
        "StatefulSet/web uses PersistentVolumeClaim/data",
        "StatefulSet/web uses Secret/login",
        "Pod/web-0 runs-on cluster/Node/worker-1",
        "Pod/lone runs-on cluster/Node/worker-1",
        "Service/web selects Pod/web-0",
        "NetworkPolicy/others selects Pod/lone",
        "PersistentVolumeClaim/data uses cluster/PersistentVolume/disk",
    }


def test_a_snapshots_own_topology_is_kept(folder):
    own = {"format": 1, "edges": [{"from": "shop/Pod/a", "to": "shop/Pod/b", "relation": "calls"}]}
    (folder / format.TOPOLOGY).write_text(json.dumps(own))
    assert edges(stage(folder).snapshot) == {"Pod/a calls Pod/b"}


def test_a_name_that_is_none_is_refused(folder):
    folder.mkdir(exist_ok=True)
    edge = {"from": "shop/Deployment/cart", "to": "redis", "relation": "calls"}
    (folder / format.TOPOLOGY).write_text(json.dumps({"edges": [edge]}))
    with pytest.raises(RootbenchError, match=r"topology\.json: 'redis' is not of the form"):
        read_edges(folder)
