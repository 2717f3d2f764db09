"""Write the page, which is what the on-call engineer was told, from the alerts that were firing."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from rootbench.documents import read_json, reading

_MOST_ALERTS = 25
_MOST_CHARACTERS = 400
_SUBJECTS = ("namespace", "service_name", "deployment", "pod", "node")


class _Alert(BaseModel):
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}
    state: str = "firing"
    activeAt: str = ""

    def __str__(self) -> str:
        subject = ", ".join(f"{label}={self.labels[label]}" for label in _SUBJECTS if label in self.labels)
        since = f" since {self.activeAt[:19]}Z" if self.activeAt else ""
        detail = self.annotations.get("description") or self.annotations.get("summary", "")
        line = f"- {self.labels.get('alertname', 'An alert')} ({subject}){since}: {detail}"
        return " ".join(line.split())[:_MOST_CHARACTERS]


def write_page(snapshot: Path) -> str:
    alerts = sorted(_firing(snapshot / "alerts"), key=lambda alert: (alert.activeAt, str(alert)))
    if not alerts:
        return "You were asked to look into this cluster. No alert was firing when the snapshot was taken."
    more = [f"- and {len(alerts) - _MOST_ALERTS} more, in alerts/"] if len(alerts) > _MOST_ALERTS else []
    return "\n".join(["These alerts are firing:", *map(str, alerts[:_MOST_ALERTS]), *more])


def _firing(folder: Path) -> list[_Alert]:
    files = sorted(folder.glob("alerts_in_alerting_state_*.json")) or sorted(folder.glob("alerts_at_*.json"))
    if not files:
        return []
    data: Any = read_json(files[-1], object)
    with reading(files[-1].name):
        listed = (data.get("data") or {}).get("alerts") if isinstance(data, dict) else data
        alerts = TypeAdapter(list[_Alert]).validate_python(listed or [])
    # Alerts of severity "none", such as Watchdog, always fire and page nobody.
    return [alert for alert in alerts if alert.state == "firing" and alert.labels.get("severity") != "none"]
