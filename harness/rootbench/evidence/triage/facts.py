"""The facts that triage finds."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict

from rootbench.entity import Entity


class Fact(BaseModel):
    model_config = ConfigDict(frozen=True)


class Alert(Fact):
    name: str
    subject: Entity | None
    since: datetime | None
    standing: bool = False
    """It was already firing when the snapshot began."""


class Change(Fact):
    entity: Entity
    time: datetime
    what: str


class Trouble(Fact):
    entity: Entity
    what: str


class Traffic(Fact):
    per_second: float
    error_rate: float
    p90_ms: float


class Shift(Fact):
    """How the requests that a service answers differ, or else its calls to one other."""

    service: Entity
    callee: Entity | None
    before: Traffic
    after: Traffic

    @property
    def is_worse(self) -> bool:
        before, after = self.before, self.after
        return after.error_rate >= before.error_rate + 0.05 or after.p90_ms >= 2 * before.p90_ms + 20

    @property
    def is_notable(self) -> bool:
        return self.is_worse or not 0.2 <= self.after.per_second / self.before.per_second <= 3


class LogError(Fact):
    service: str
    example: str
    count: int
    first: datetime | None


class Triage(Fact):
    start: datetime | None = None
    end: datetime | None = None
    onset: datetime | None = None
    """When the first alert that is not a standing one became active."""
    alerts: list[Alert] = []
    changes: list[Change] = []
    """Oldest first."""
    unhealthy: list[Trouble] = []
    shifts: list[Shift] = []
    log_errors: list[LogError] = []
    links: list[tuple[Entity, Entity, str]] = []
    """The topology, with each workload as one entity."""

    @property
    def recent_changes(self) -> list[Change]:
        """Those made while the snapshot was being recorded."""
        return [change for change in self.changes if self.start is None or change.time >= self.start]

    def suspects(self) -> set[Entity]:
        """What changed, alerts or is unhealthy, and whatever lies next to one of those."""
        marked = {fact.entity for fact in self.recent_changes} | {fact.entity for fact in self.unhealthy}
        marked |= {alert.subject for alert in self.alerts if alert.subject}
        return marked | {end for a, b, _ in self.links if a in marked or b in marked for end in (a, b)}
