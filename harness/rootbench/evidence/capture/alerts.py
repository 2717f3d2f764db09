"""Write the alerts that fire now, and those of each minute of the window."""

import json
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from rootbench.evidence import format
from rootbench.evidence.capture.prometheus import Matrix, Prometheus, namespace_matcher
from rootbench.evidence.capture.redaction import Redactor
from rootbench.evidence.capture.sources import Sources, Unavailable, Window

_STEP_SECONDS = 60
_STEPS_A_QUERY = 60


class _Alert(BaseModel):
    model_config = ConfigDict(extra="allow")

    labels: dict[str, str]
    annotations: dict[str, str] = {}
    state: str


class _Alerts(BaseModel):
    alerts: list[_Alert]


def write_alerts(
    folder: Path, prometheus: Prometheus, sources: Sources, window: Window, redactor: Redactor
) -> list[str]:
    """Returns what is absent."""
    absent = []
    try:
        alerts = prometheus.get("alerts", _Alerts).alerts
        firing = [
            redactor.data(alert.model_dump())
            for alert in alerts
            if alert.state == "firing" and sources.covers(alert.labels.get("namespace"))
        ]
        _write(
            folder,
            f"alerts_in_alerting_state_{window.end:%Y-%m-%dT%H%M%S.%f}Z.json",
            {"data": {"alerts": firing}, "status": "success", "timestamp": _rfc3339(window.end.timestamp())},
        )
    except Unavailable as error:
        absent.append(f"The firing alerts are absent ({error}).")
    last = int(window.end.timestamp())
    moments = range(last, int(window.start.timestamp()), -_STEP_SECONDS)[::-1]
    try:
        for first in range(0, len(moments), _STEPS_A_QUERY):
            for moment, then in _history(prometheus, sources, moments[first : first + _STEPS_A_QUERY]).items():
                name = f"alerts_at_{datetime.fromtimestamp(moment, UTC):%Y-%m-%dT%H-%M-%S.%f}.json"
                _write(folder, name, redactor.data(then))
    except Unavailable as error:
        absent.append(f"The history of alerts is absent or cut short ({error}).")
    return absent


def _history(prometheus: Prometheus, sources: Sources, moments: range) -> dict[int, list[dict[str, Any]]]:
    """Prometheus keeps an alert's labels, state and onset, but neither its annotations nor its value."""
    selector = f'{{__name__=~"ALERTS|ALERTS_FOR_STATE"{namespace_matcher(sources)}}}'
    span = {"start": moments[0], "end": moments[-1], "step": _STEP_SECONDS}
    alerts: defaultdict[tuple[int, str], dict[str, Any]] = defaultdict(dict)
    for series in prometheus.get("query_range", Matrix, {"query": selector, **span}).result:
        labels = dict(sorted(series.metric.items()))
        is_onset = labels.pop("__name__") == "ALERTS_FOR_STATE"
        state = labels.pop("alertstate", "")
        for moment, value in series.values:
            alert = alerts[round(moment), repr(labels)]
            if is_onset:
                alert["activeAt"] = _rfc3339(float(value))
            else:
                alert.update(labels=labels, annotations={}, state=state)
    history: dict[int, list[dict[str, Any]]] = {moment: [] for moment in moments}
    for (moment, _), alert in sorted(alerts.items()):
        if "state" in alert:
            history.setdefault(moment, []).append(alert)
    return history


def _rfc3339(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def _write(folder: Path, name: str, content: object) -> None:
    (folder / format.ALERTS).mkdir(exist_ok=True)
    (folder / format.ALERTS / name).write_text(json.dumps(content, indent=4, sort_keys=True) + "\n")
