"""Write the page, which is what the on-call engineer was told, from the alerts that were firing."""

from datetime import UTC
from pathlib import Path
from typing import Any

from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter

from rootbench.documents import read_json, reading
from rootbench.evidence.format import ALERTS

_MOST_ALERTS = 25
_MOST_CHARACTERS = 400
_SUBJECTS = ("namespace", "service_name", "deployment", "pod", "node")


class FiringAlert(BaseModel):
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}
    state: str = "firing"
    since: AwareDatetime | None = Field(None, alias="activeAt")

    @property
    def name(self) -> str:
        return self.labels.get("alertname", "An alert")

    def __str__(self) -> str:
        subject = ", ".join(f"{label}={self.labels[label]}" for label in _SUBJECTS if label in self.labels)
        since = f" since {self.since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if self.since else ""
        detail = self.annotations.get("description") or self.annotations.get("summary", "")
        line = f"- {self.name} ({subject}){since}: {detail}"
        return " ".join(line.split())[:_MOST_CHARACTERS]


def write_page(snapshot: Path) -> str:
    alerts = firing_alerts(snapshot)
    if not alerts:
        return "You were asked to look into this cluster. No alert was firing when the snapshot was taken."
    more = [f"- and {len(alerts) - _MOST_ALERTS} more, in alerts/"] if len(alerts) > _MOST_ALERTS else []
    return "\n".join(["These alerts are firing:", *map(str, alerts[:_MOST_ALERTS]), *more])


def firing_alerts(snapshot: Path) -> list[FiringAlert]:
    """Oldest first."""
    folder = snapshot / ALERTS
    files = sorted(folder.glob("alerts_in_alerting_state_*.json")) or sorted(folder.glob("alerts_at_*.json"))
    if not files:
        return []
    data: Any = read_json(files[-1], object)
    with reading(files[-1].name):
        listed = (data.get("data") or {}).get("alerts") if isinstance(data, dict) else data
        alerts = TypeAdapter(list[FiringAlert]).validate_python(listed or [])
    # Alerts of severity "none", such as Watchdog, always fire and page nobody.
    firing = (alert for alert in alerts if alert.state == "firing" and alert.labels.get("severity") != "none")
    return sorted(firing, key=lambda alert: (alert.since.timestamp() if alert.since else 0, str(alert)))
