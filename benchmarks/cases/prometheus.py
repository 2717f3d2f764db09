"""A generated Prometheus for the capture's cases, and the check that a snapshot holds all that it knows.

Each sample is encoded beforehand, so a reply costs the server no more than joining those in the range.
"""

import csv
import json
import re
import time
from bisect import bisect_right
from datetime import UTC, datetime

from benchmarks.support.incident import WORDS
from rootbench.evidence import format

SAMPLES, SECONDS_APART = 100, 15
LABELS = {"service": "service_name", "pod": "pod"}
_SELECTOR = re.compile(r'\{(\w+)="([^"]+)".*\[(\d+)ms\]')


class Prometheus:
    """Each name is a service and a pod, with so many series each, and has one alert that has fired all along."""

    def __init__(self, chance, names, series):
        self._names, began = list(names), int(time.time()) - SAMPLES * SECONDS_APART
        self.since = datetime.fromtimestamp(began, UTC)
        self._times = [began + SECONDS_APART * number for number in range(1, SAMPLES + 1)]
        self._series = {
            (label, name): [self._generate(chance, {label: name}, number) for number in range(series)]
            for label in LABELS.values()
            for name in names
        }
        self.samples = len(self._series) * series * SAMPLES
        self._alerts = [{"alertname": "HighLatency", "namespace": "shop", "service_name": name} for name in names]

    def matrices(self):
        """Every sample once, as the replies have them."""
        return [self._matrix(series, 0, SAMPLES) for series in self._series.values()]

    def answer(self, path, query, headers):
        match path.removeprefix("/api/v1/").split("/"):
            case ["query"]:
                label, name, milliseconds = _SELECTOR.fullmatch(query["query"]).groups()
                end = round(float(query["time"]) * 1000)
                first, last = (bisect_right(self._times, at / 1000) for at in (end - int(milliseconds), end))
                return 200, self._matrix(self._series[label, name], first, last).encode()
            case ["label", label, "values"]:
                data = self._names if label in LABELS.values() else []
            case ["metadata"]:
                data = {f"{word}_seconds": [{"type": "counter"}] for word in WORDS}
            case ["alerts"]:
                data = {"alerts": [{"labels": labels, "state": "firing"} for labels in self._alerts]}
            case ["query_range"]:
                moments = range(int(query["start"]), int(query["end"]) + 1, int(query["step"]))
                firing, values = {"__name__": "ALERTS", "alertstate": "firing"}, [[at, "1"] for at in moments]
                data = {"result": [{"metric": firing | labels, "values": values} for labels in self._alerts]}
            case _:
                return 404, {"status": "error", "error": "not found"}
        return 200, {"status": "success", "data": data}

    def check(self, snapshot):
        for kind, label in LABELS.items():
            for name in self._names:
                given = [
                    (json.loads(labels)["__name__"], *json.loads(sample))
                    for labels, samples in self._series[label, name]
                    for sample in samples
                ]
                assert sorted(_samples(snapshot / format.metrics_file(kind, name))) == sorted(given), (
                    f"the samples of {kind} {name} are not those given"
                )
        # The file of the present comes last, after one for each minute.
        *minutes, present = (json.loads(path.read_bytes()) for path in sorted((snapshot / format.ALERTS).iterdir()))
        assert len(minutes) >= SAMPLES * SECONDS_APART // 60, "the history of alerts is cut short"
        for alerts in (*minutes, present["data"]["alerts"]):
            assert sorted(a["labels"]["service_name"] for a in alerts) == sorted(self._names), "alerts are missing"

    def _generate(self, chance, subject, number):
        labels = {
            "__name__": f"{chance.choice(WORDS)}_seconds_total",
            "namespace": "shop",
            "instance": f"10.244.{chance.randrange(256)}.{chance.randrange(256)}:8080",
            "route": f"/{chance.choice(WORDS)}/{number}",
        }
        return json.dumps(labels | subject), [f'[{at},"{chance.uniform(0, 1000):.3f}"]' for at in self._times]

    def _matrix(self, series, first, last):
        found = (
            f'{{"metric":{labels},"values":[{",".join(samples[first:last])}]}}'
            for labels, samples in series
            if first < last
        )
        return f'{{"status":"success","data":{{"resultType":"matrix","result":[{",".join(found)}]}}}}'


def _samples(table):
    assert table.exists(), f"{table.name} is missing"
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [(row["metric_name"], format.parse_time(row["timestamp"]).timestamp(), row["value"]) for row in rows]
