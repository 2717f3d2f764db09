"""Alerts and metrics from a real Prometheus."""

import ast
import json
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import httpx2
import pytest

from lab import host
from rootbench.evidence import format
from rootbench.evidence.capture import Sources, alerts, metrics
from rootbench.evidence.capture.prometheus import connect_prometheus
from rootbench.evidence.capture.redaction import Redactor
from rootbench.evidence.capture.sources import Window
from tests.capture.reading import all_text, rows
from tests.capture.servers import refusing, serving
from tests.support.parts import require

EXPOSITION = b"""\
# TYPE latency_seconds histogram
latency_seconds_bucket{service_name="ads",namespace="shop",pod="ads-1",le="0.5",status_code="500"} 7
# TYPE db_up gauge
db_up{service_name="../cart",namespace="shop",dsn="postgres://app:swordfish@db/shop",api_key="swordfish"} 0
db_up{service_name="billing",namespace="other"} 0
container_memory_working_set_bytes{pod="ads-1",namespace="shop",container="app",node="worker-1"} 1048576
container_memory_working_set_bytes{id="/",node="worker-1"} 2097152
machine_cpu_cores{instance="worker-2"} 2
"""
RULES = [
    {"alert": "Down", "expr": "db_up == 0", "annotations": {"summary": "no route to {{ $labels.dsn }}"}},
    {"alert": "Slow", "expr": "latency_seconds_bucket > 0", "for": "1h"},
]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    program = shutil.which("prometheus", path=host.environment()["PATH"])
    require(program, "Prometheus, which lab/install.sh installs")
    home = tmp_path_factory.mktemp("prometheus")
    with serving(lambda *_: (200, EXPOSITION, {"Content-Type": "text/plain; version=0.0.4"})) as exporter:
        job = {"job_name": "shop", "honor_labels": True, "static_configs": [{"targets": [exporter[7:]]}]}
        often = {"scrape_interval": "250ms", "evaluation_interval": "250ms"}
        config = {"global": often, "rule_files": ["rules"], "scrape_configs": [job]}
        (home / "config").write_text(json.dumps(config))
        (home / "rules").write_text(json.dumps({"groups": [{"name": "shop", "rules": RULES}]}))
        with refusing() as url:
            command = [program, "--config.file=config", f"--web.listen-address={url[7:]}"]
        with subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL) as process:
            try:
                host.wait_until(lambda: _obstacle(url), 60, every=0.25)
                yield url
            finally:
                process.kill()


def _obstacle(url):
    try:
        query = {"query": "count_over_time(ALERTS[1m]) > 12"}
        found = httpx2.get(f"{url}/api/v1/query", params=query).json()["data"]["result"]
    except (httpx2.HTTPError, ValueError):
        return "Prometheus is not up"
    return None if len(found) == 3 else "the alerts have no history"


def last(seconds):
    end = datetime.now(UTC).replace(microsecond=0) - timedelta(seconds=1)
    return Window(end - timedelta(seconds=seconds), end)


def write_metrics(folder, window, **settings):
    sources = Sources(**settings)
    with connect_prometheus(sources) as prometheus:
        return metrics.write_metrics(folder, prometheus, sources, window, ["worker-2"], Redactor())


def test_each_series_goes_to_its_service_pod_or_node(url, tmp_path):
    assert write_metrics(tmp_path, last(60), prometheus=url, namespaces=["shop"]) == []
    tables = {path.name.removesuffix("_raw.tsv"): rows(path) for path in (tmp_path / "metrics").iterdir()}
    cart = f"service_{metrics.file_name('../cart')}"
    assert set(tables) == {"service_ads", cart, "pod_ads-1", "node_worker-1", "node_worker-2"}
    bucket = tables["service_ads"][0]
    assert tuple(bucket) == format.SERVICE_METRIC_COLUMNS
    assert [bucket[it] for it in ("value", "bucket_le", "metric_type", "status_code")] == [
        "7",
        "0.5",
        "histogram",
        "500",
    ]
    assert {(row["pod_name"], row["value"]) for row in tables["pod_ads-1"]} == {("ads-1", "1048576")}
    assert ast.literal_eval(tables["pod_ads-1"][0]["tags"])["container"] == "app"
    assert {row["value"] for row in tables["node_worker-1"]} == {"2097152"}
    assert "@db/shop" in tables[cart][0]["tags"]
    assert "swordfish" not in all_text(tmp_path)


def test_slices_neither_repeat_nor_drop_a_sample(url, tmp_path_factory, monkeypatch):
    def samples(window):
        write_metrics(folder := tmp_path_factory.mktemp("slices"), window, prometheus=url)
        return [row["timestamp"] for row in rows(folder / format.metrics_file("pod", "ads-1"))]

    whole = samples(window := last(4))
    monkeypatch.setattr(metrics, "SLICE_SECONDS", 1)
    edge = format.parse_time(whole[1])
    assert samples(Window(edge - timedelta(seconds=5), window.end))[-len(whole) :] == whole
    assert len(set(whole)) == len(whole) > 3


def test_firing_alerts_and_their_history(url, tmp_path):
    sources = Sources(prometheus=url, namespaces=["shop"])
    with connect_prometheus(sources) as prometheus:
        assert alerts.write_alerts(tmp_path, prometheus, sources, last(150), Redactor()) == []
    *history, now = (json.loads(path.read_text()) for path in sorted((tmp_path / "alerts").iterdir()))
    (firing,) = now["data"]["alerts"]
    assert firing["labels"]["service_name"] == "../cart"
    assert firing["annotations"]["summary"].startswith("no route to postgres://app:REDACTED-")
    states = [{(alert["labels"]["alertname"], alert["state"]) for alert in minute} for minute in history]
    assert states == [set(), set(), {("Down", "firing"), ("Slow", "pending")}]
    assert history[-1][0]["activeAt"] == firing["activeAt"][:19] + "Z"
    assert "swordfish" not in all_text(tmp_path)


def test_a_wrong_path_is_reported(url, tmp_path):
    (sentence,) = write_metrics(tmp_path, last(60), prometheus=f"{url}/elsewhere")
    assert "HTTP 404, is not that of Prometheus" in sentence


def test_the_token_is_sent(tmp_path):
    seen = set()
    with serving(lambda _, __, headers: seen.add(headers["Authorization"]) or (401, b"")) as url:
        (sentence,) = write_metrics(tmp_path, last(60), prometheus=url, prometheus_token="swordfish")
    assert seen == {"Bearer swordfish"}
    assert "HTTP 401" in sentence
