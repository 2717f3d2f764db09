"""Shifts in errors, latency and load, for each service and each call between two."""

from datetime import UTC, datetime
from pathlib import Path

from rootbench.entity import Entity
from rootbench.evidence.format import TRACES
from rootbench.evidence.tables import Tables, attribute
from rootbench.evidence.topology import PEER
from rootbench.evidence.triage.facts import Shift, Traffic
from rootbench.inventory import Inventory

_FEWEST_REQUESTS = 3
_SPANS = f"""
    SELECT hash(TraceId, SpanId) AS id, hash(TraceId, ParentSpanId) AS parent, try_cast(Timestamp AS TIMESTAMP) AS time,
        coalesce({attribute("ResourceAttributes", "k8s.namespace.name")}, '') AS namespace, ServiceName AS service,
        SpanKind IN ('Client', 'Producer') AS outgoing, coalesce(StatusCode = 'Error', false) AS failed,
        try_cast(Duration AS DOUBLE) / 1e6 AS ms, CASE WHEN outgoing THEN coalesce({PEER}) END AS peer
    FROM source WHERE SpanKind IN ('Client', 'Producer', 'Server', 'Consumer') AND ServiceName IS NOT NULL
"""
# A call that got no answer has no span below it, so its callee is the address that it names.
_TRAFFIC = """
    SELECT a.namespace, a.service,
        CASE WHEN a.outgoing THEN coalesce(b.service, regexp_extract(a.peer, '^[a-z][a-z0-9-]*'), '') END AS callee,
        a.time >= '{turn}' AS after, count(*), avg(a.failed::INT), coalesce(quantile_cont(a.ms, 0.9), 0)
    FROM spans a LEFT JOIN (SELECT parent, min(service) AS service FROM spans WHERE NOT outgoing GROUP BY 1) b
        ON a.id = b.parent
    WHERE (a.time < '{calm}' OR a.time >= '{turn}') AND callee IS DISTINCT FROM '' GROUP BY ALL ORDER BY ALL
"""


class Spans:
    def __init__(self, tables: Tables, folder: Path) -> None:
        self._tables = tables
        optional = ("Timestamp", "SpanKind", "ResourceAttributes", "SpanAttributes", "StatusCode", "Duration")
        tables.load(folder / TRACES, "spans", _SPANS, ("TraceId", "SpanId", "ParentSpanId", "ServiceName"), optional)
        (ends,) = tables.rows("SELECT min(time), max(time) FROM spans")
        self.window: list[datetime] = [time.replace(tzinfo=UTC) for time in ends if time]

    def shifts(self, calm: datetime, turn: datetime, inventory: Inventory) -> list[Shift]:
        """The time before `calm` against the time from `turn` on."""
        if not self.window or not self.window[0] < calm <= turn < self.window[1]:
            return []
        seconds = {
            False: (calm - self.window[0]).total_seconds(),
            True: (self.window[1] - turn).total_seconds(),
        }
        query = _TRAFFIC.format(
            calm=calm.astimezone(UTC).replace(tzinfo=None), turn=turn.astimezone(UTC).replace(tzinfo=None)
        )
        sides: dict[tuple[Entity, Entity | None], dict[bool, Traffic]] = {}
        for namespace, service, callee, after, count, errors, p90 in self._tables.rows(query):
            if after or count >= _FEWEST_REQUESTS:
                pair = (
                    inventory.service(namespace, service),
                    inventory.service(namespace, callee) if callee else None,
                )
                traffic = Traffic(per_second=count / seconds[after], error_rate=errors, p90_ms=p90)
                sides.setdefault(pair, {})[after] = traffic
        silence = Traffic(per_second=0, error_rate=0, p90_ms=0)
        shifts = (
            Shift(service=service, callee=callee, before=traffic[False], after=traffic.get(True, silence))
            for (service, callee), traffic in sides.items()
            if False in traffic
        )
        return [shift for shift in shifts if shift.is_notable]
