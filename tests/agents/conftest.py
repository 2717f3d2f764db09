"""A small incident: a flag makes ads slow, among a harmless rollout and a job that was already failing."""

import json

import pytest

from rootbench.evidence import format
from tests.staging.building import DAY, log_row, pod, thing, write_logs, write_objects, write_table

READY = {"conditions": [{"type": "Ready", "status": "True"}]}
KEY = """
key: [[shop/ConfigMap/ads-flags]]
victims: [shop/Deployment/ads, shop/Deployment/frontend]
decoys: [shop/Deployment/cart]
injectors: [shop/Deployment/reports]
investigation:
  commands: [kubectl get cm ads-flags -o yaml, grep -r ranking /var/log/ads, kubectl describe deploy cart]
  causes:
    - entity: shop/ConfigMap/ads-flags
      reasoning: Ads slowed when the flag changed.
      quotes: ["ranking: exhaustive", ranking took 900 ms]
  ruled_out:
    - {entity: shop/Deployment/cart, reasoning: It changed after the alerts., quotes: ["Image: cart:2.0.1"]}
"""


def written(time, manager="ci"):
    return {"managedFields": [{"manager": manager, "time": f"{DAY}T{time}Z", "fieldsV1": {}}]}


def workload(name, image="1.0.0", ready=True, flags=None, metadata=None):
    spec = {"containers": [{"name": "main", "image": f"{name}:{image}"}]}
    spec["volumes"] = [{"name": "flags", "configMap": {"name": flags}}] if flags else []
    plan = {"replicas": 1, "selector": {"matchLabels": {"app": name}}, "template": {"spec": spec}}
    return [
        thing(
            "Deployment",
            name,
            api="apps/v1",
            metadata=metadata,
            spec=plan,
            status={"readyReplicas": int(ready)},
        ),
        pod(f"{name}-7d9f8b6c5-x2k4q", labels={"app": name}, status=READY if ready else None),
    ]


def cluster(later):
    flags = {"ranking": "exhaustive" if later else "greedy", "timeout": "250 milliseconds"}
    return [
        thing("ConfigMap", "ads-flags", data=flags, metadata=written("10:05:00") if later else None),
        thing("ConfigMap", "banners", data={"headline": 'Our "winter" sale is on'}),
        *[thing("ConfigMap", "retired", data={})] * (not later),
        *workload("ads", flags="ads-flags"),
        *workload("frontend"),
        *workload("reports", ready=False),
        *(workload("cart", "2.0.1", metadata=written("10:08:00")) if later else workload("cart")),
    ]


def spans():
    for second in range(0, 600, 10):
        shared = {"Timestamp": f"{DAY} 10:{second // 60:02}:{second % 60:02}", "TraceId": f"{second:032x}"}
        shared |= {
            "Duration": (900 if second > 300 else 9) * 10**6,
            "ResourceAttributes": {"k8s.namespace.name": "shop"},
        }
        for number, (service, kind) in enumerate([("frontend", "Server"), ("frontend", "Client"), ("ads", "Server")]):
            yield shared | {
                "SpanId": number + 1,
                "ParentSpanId": number or "",
                "ServiceName": service,
                "SpanKind": kind,
            }


def write_incident(folder, key=KEY):
    write_objects(folder, {"10:00:00": cluster(False), "10:10:00": cluster(True)})
    write_table(folder / format.TRACES, format.TRACE_COLUMNS, spans())
    lines = [("10:00:30", "ERROR cache 12 is cold"), ("10:07:00", "ERROR cache 34 is cold")]
    lines += [(f"10:05:{n}0", f"ERROR ranking took 900 ms for request {n}, past its deadline") for n in (1, 2, 3)]
    write_logs(folder, [log_row(time, text, "ads-7d9f8b6c5-x2k4q", "ads") for time, text in lines])
    alerts = [
        ("service_name", "ads", "10:06"),
        ("service_name", "frontend", "10:07"),
        ("deployment", "reports", "09:00"),
    ]
    firing = [
        {
            "labels": {"alertname": "Trouble", "namespace": "shop", label: name},
            "activeAt": f"{DAY}T{time}:00Z",
        }
        for label, name, time in alerts
    ]
    (folder / "alerts").mkdir()
    (folder / "alerts/alerts_at_1.json").write_text(json.dumps(firing))
    window = {"start": f"{DAY}T10:00:00Z", "end": f"{DAY}T10:10:00Z", "namespace": "shop"}
    (folder / format.MANIFEST).write_text(json.dumps(window))
    (folder / "scenario.yaml").write_text(key)
    return folder


@pytest.fixture(scope="module")
def incident(tmp_path_factory):
    return write_incident(tmp_path_factory.mktemp("suite") / "incident-1")
