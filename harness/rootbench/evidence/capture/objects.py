"""Write the tables of objects and events."""

import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from rootbench.evidence import format
from rootbench.evidence.capture.listing import Listing, Object
from rootbench.evidence.capture.redaction import Redactor
from rootbench.evidence.capture.tables import log_cells, nanoseconds_of, open_table, time_cells


def write_objects(folder: Path, listings: Sequence[Listing], redactor: Redactor) -> None:
    with open_table(folder / format.OBJECTS, format.OBJECT_COLUMNS) as table:
        for listing in listings:
            table.write(_row(item, redactor.object(item), listing.time) for item in listing.objects)


def write_events(folder: Path, listing: Listing, redactor: Redactor) -> None:
    def last_seen(event: Object) -> datetime:
        latest = (event.get("series") or {}).get("lastObservedTime") or event.get("lastTimestamp")
        text = latest or event.get("eventTime") or event["metadata"].get("creationTimestamp")
        return format.parse_time(text) if text else listing.time

    with open_table(folder / format.EVENTS, format.EVENT_COLUMNS) as table:
        for event in sorted(listing.events, key=last_seen):
            table.write([_row(event, {"object": redactor.object(event), "type": "ADDED"}, last_seen(event))])


def _row(item: Object, body: Object, time: datetime) -> dict[str, str]:
    namespace = item["metadata"].get("namespace")
    return {
        **log_cells({"k8s.namespace.name": namespace} if namespace else {}),
        **time_cells(nanoseconds_of(time)),
        "Body": json.dumps(body, ensure_ascii=False, separators=(",", ":")),
    }
