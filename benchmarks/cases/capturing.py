"""The cases that capture from a generated API server and Prometheus on loopback, and from a file of traces.

Each reply is made beforehand, so the servers cost next to nothing and the floor reads the same bytes.
"""

import base64
import json
import random
import time
from datetime import UTC, datetime

from benchmarks.cases.case import Case, cli, megabytes, parsing
from benchmarks.cases.prometheus import Prometheus
from benchmarks.support.incident import CUSTOMERS, WORDS
from rootbench.evidence import format
from tests.capture.servers import serving, write_kubeconfig

KINDS = {"pods": "Pod", "configmaps": "ConfigMap", "secrets": "Secret", "events": "Event"}
SPANS_A_POD = 100


class Capturing:
    def __init__(self, setting):
        self._size, self._chance, self._out = setting.size, random.Random(setting.seed), setting.folder / "captured"
        self._given, self._metrics = setting.folder / "cluster", setting.folder / "prometheus"
        self._closing = setting.closing
        self._given.mkdir()
        self._passwords = {f"{self._chance.choice(WORDS)}-{n}": self._random(24) for n in range(setting.size.pods)}
        self._files = {path: self._keep(f"{n}{suffix}", text) for n, (path, suffix, text) in enumerate(self._replies())}
        self._traces = self._keep(
            "traces.jsonl", "".join(json.dumps(self._spans(pod)) + "\n" for pod in self._passwords)
        )
        url = setting.closing.enter_context(serving(self._answer))
        self._kubeconfig = write_kubeconfig(setting.folder / "capture.kubeconfig", {"server": url})

    def capture(self, redact):
        def check(stdout):
            logs, traces = ((self._out / name).read_text(encoding="utf-8") for name in (format.LOGS, format.TRACES))
            assert logs.count("handled for") == self._size.pods * self._size.log_lines, "log lines are missing"
            assert traces.count("GET /orders") == self._size.pods * SPANS_A_POD, "spans are missing"
            assert all((password in logs) != redact for password in self._passwords.values()), "wrongly redacted"

        command = cli("capture", "--kubeconfig", self._kubeconfig, "--otlp", self._traces, "--out", self._out)
        given = f"{self._size.pods} pods, {megabytes(self._given)}"
        return Case([*command, "--redact" if redact else "--no-redact"], given, parsing(self._given), check, self._out)

    def with_prometheus(self):
        prometheus, plain = Prometheus(self._chance, self._passwords, self._size.series), self.capture(True)
        self._metrics.mkdir()
        for number, matrix in enumerate(prometheus.matrices()):
            (self._metrics / f"{number}.json").write_text(matrix, encoding="utf-8")
        url = self._closing.enter_context(serving(prometheus.answer))

        def check(stdout):
            plain.check(stdout)
            prometheus.check(self._out)

        command = [*plain.command, "--prometheus", url, "--since", prometheus.since.isoformat()]
        given = f"{self._size.pods} pods, {prometheus.samples:,} samples, {megabytes(self._given, self._metrics)}"
        return Case(command, given, parsing(self._given, self._metrics), check, self._out)

    def _answer(self, path, query, headers):
        return (200, self._files[path].read_bytes()) if path in self._files else (404, {"message": "not found"})

    def _keep(self, name, text):
        (path := self._given / name).write_text(text, encoding="utf-8")
        return path

    def _random(self, digits):
        return f"{self._chance.getrandbits(4 * digits):0{digits}x}"

    def _replies(self):
        resources = [
            {"name": name, "kind": kind, "namespaced": True, "verbs": ["list"]} for name, kind in KINDS.items()
        ]
        bodies = {"/version": {"gitVersion": "v1.34.0"}, "/apis": {"groups": []}}
        bodies["/api/v1"] = {"groupVersion": "v1", "resources": resources}
        objects = [self._objects(pod, password) for pod, password in self._passwords.items()]
        bodies |= {f"/api/v1/{name}": {"items": [each[name] for each in objects]} for name in KINDS}
        yield from ((path, ".json", json.dumps(body)) for path, body in bodies.items())
        for pod, password in self._passwords.items():
            yield f"/api/v1/namespaces/shop/pods/{pod}/log", ".log", "".join(self._log(password))

    def _objects(self, pod, password):
        settings = {f"{word.upper()}_URL": f"http://{word}.shop.svc:8080/{self._random(6)}" for word in WORDS}
        container = {"name": "app", "env": [{"name": name, "value": value} for name, value in settings.items()]}
        status = {"containerStatuses": [{"name": "app", "restartCount": 0, "state": {"running": {}}}]}
        fields = {
            "pods": {"spec": {"nodeName": "worker-1", "containers": [container]}, "status": status},
            "configmaps": {
                "data": {"settings.json": json.dumps(settings), "app.yaml": "retries: 3\nlocale: 日本\n" * 40}
            },
            "secrets": {"data": {"password": base64.b64encode(password.encode()).decode()}},
            "events": {"involvedObject": {"kind": "Pod", "name": pod}, "message": "Readiness probe failed: 503"},
        }
        return {name: {"metadata": {"name": pod, "namespace": "shop"}, **rest} for name, rest in fields.items()}

    def _log(self, password):
        now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%f}000Z"
        for number in range(self._size.log_lines):
            line = f"order {self._random(16)} handled for {self._chance.choice(CUSTOMERS)}"
            login = f" db=postgres://shop:{password}@db/shop" * (number % 100 == 0)
            yield f'{now} level=info trace_id={self._random(32)} status=200 msg="{line}"{login}\n'

    def _spans(self, pod):
        def attributes(values):
            return [{"key": key, "value": {"stringValue": value}} for key, value in values.items()]

        began = time.time_ns() - 10**9
        spans = [
            {
                "traceId": self._random(32),
                "spanId": self._random(16),
                "name": "GET /orders",
                "kind": 2,
                "startTimeUnixNano": str(began),
                "endTimeUnixNano": str(began + self._chance.randrange(10**9)),
                "attributes": attributes({"url.path": f"/orders/{self._random(8)}", "http.request.method": "GET"}),
            }
            for _ in range(SPANS_A_POD)
        ]
        resource = {"attributes": attributes({"service.name": pod, "k8s.namespace.name": "shop"})}
        return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": spans}]}]}


CASES = {
    "capture": lambda inputs: inputs.capture(True),
    "capture --no-redact": lambda inputs: inputs.capture(False),
    "capture --prometheus": Capturing.with_prometheus,
}
