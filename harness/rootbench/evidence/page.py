"""Write the page, which is what the on-call engineer was told, from the alerts that were firing."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, RootModel, model_validator

from rootbench.documents import read_json
from rootbench.errors import RootbenchError
from rootbench.evidence.format import ALERTS, parse_time
from rootbench.spelling import AnyCase, Typed, by_field_name

_MOST_ALERTS = 25
_MOST_CHARACTERS = 400
_SUBJECTS = ("namespace", "service_name", "deployment", "pod", "node")
_FILES = ("alerts_in_alerting_state_*.json", "alerts_at_*.json", "alerts_*.json")

_Text = Annotated[str, AfterValidator(lambda text: text.encode(errors="replace").decode())]


def _in_utc(moment: datetime) -> datetime:
    return parse_time(moment.isoformat())


class FiringAlert(Typed, BaseModel):
    labels: dict[_Text, _Text] = {}
    annotations: dict[_Text, _Text] = {}
    state: Annotated[Literal["firing", "pending", "inactive"], AnyCase] = "firing"
    since: Annotated[AwareDatetime, AfterValidator(_in_utc)] | None = Field(None, alias="activeat")

    @property
    def name(self) -> str:
        return self.labels.get("alertname", "An alert")

    def __str__(self) -> str:
        subject = ", ".join(f"{label}={self.labels[label]}" for label in _SUBJECTS if label in self.labels)
        since = f" since {self.since:%Y-%m-%dT%H:%M:%SZ}" if self.since else ""
        detail = self.annotations.get("description") or self.annotations.get("summary", "")
        line = f"- {self.name} ({subject}){since}: {detail}"
        return " ".join(line.split())[:_MOST_CHARACTERS]


def write_page(snapshot: Path, scenario: str) -> str:
    try:
        alerts = firing_alerts(snapshot)
    except RootbenchError as error:  # A path in the cache would tell the user nothing.
        raise RootbenchError(str(error).replace(f"{snapshot}/", f"{scenario}: ")) from error
    if not alerts:
        quiet = "No alert was firing when the snapshot was taken" if _last_file(snapshot) else "No alerts were recorded"
        return f"You were asked to look into this cluster. {quiet}."
    more = [f"- and {len(alerts) - _MOST_ALERTS} more, in alerts/"] if len(alerts) > _MOST_ALERTS else []
    return "\n".join(["These alerts are firing:", *map(str, alerts[:_MOST_ALERTS]), *more])


class _Alerts(RootModel[list[FiringAlert]]):
    @model_validator(mode="before")
    @classmethod
    def _listed(cls, data: object) -> object:
        """Prometheus answers with the list under `data` and `alerts`, and people save it with either taken off."""
        for name in ("data", "alerts"):
            data = by_field_name(data).get(name, data) if isinstance(data, dict) else data
        if data and not isinstance(data, list):
            raise ValueError("expected a list of alerts, or Prometheus's answer with one at data.alerts")
        return data or []


def _last_file(snapshot: Path) -> Path | None:
    return next(filter(None, (max((snapshot / ALERTS).glob(pattern), default=None) for pattern in _FILES)), None)


def firing_alerts(snapshot: Path) -> list[FiringAlert]:
    """Oldest first."""
    alerts = read_json(file, _Alerts).root if (file := _last_file(snapshot)) else []
    # Alerts of severity "none", such as Watchdog, always fire and page nobody.
    firing = (alert for alert in alerts if alert.state == "firing" and alert.labels.get("severity") != "none")
    return sorted(firing, key=lambda alert: (alert.since.timestamp() if alert.since else 0, str(alert)))
