"""Gather all the evidence into a folder that appears whole or not at all."""

import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from rootbench.errors import RootbenchError
from rootbench.evidence import format
from rootbench.evidence.capture.alerts import write_alerts
from rootbench.evidence.capture.api import connect
from rootbench.evidence.capture.listing import Listing, take_listing
from rootbench.evidence.capture.logs import write_logs
from rootbench.evidence.capture.metrics import write_metrics
from rootbench.evidence.capture.objects import write_events, write_objects
from rootbench.evidence.capture.prometheus import connect_prometheus
from rootbench.evidence.capture.redaction import Redactor, Verbatim
from rootbench.evidence.capture.sources import Sources
from rootbench.evidence.capture.traces import write_traces
from rootbench.evidence.format import KEY_FILE
from rootbench.evidence.manifest import Manifest
from rootbench.evidence.topology import write_topology

_KEY_TEMPLATE = """\
# Fill in the key, and this folder is a scenario. No agent sees the key.
#
# Each entry is one root cause: the object that an engineer would change to end the incident, written
# namespace/Kind/name. Where changing either of two objects is a sound fix, list both in one entry.
#
#   key:
#     - [{namespace}/ConfigMap/NAME]
#     - [{namespace}/Service/NAME, {namespace}/Deployment/NAME]
key: []

# What the on-call engineer was told. Without it, the page is written from the alerts that were firing.
# page: Checkout is slow.
"""


def capture(sources: Sources, out: Path, earlier: Sequence[Listing] = ()) -> Manifest:
    """Write a snapshot to the new folder `out`. The `earlier` listings go before the present one."""
    if os.path.lexists(out):
        raise RootbenchError(f"{out} exists already; name a new folder")
    sources.window(datetime.now(UTC))  # A bad window is refused before any request.
    with connect(sources) as api, connect_prometheus(sources) as prometheus:
        listing = take_listing(api, sources)
        listings = [*sorted(earlier, key=lambda it: it.time), listing]
        window = sources.window(listing.time)
        redactor = Redactor([item for it in listings for item in it.objects]) if sources.redact else Verbatim()
        absent = list(listing.absent)
        with _new_folder(out) as folder:
            # What changes fastest is read first, to be as near to the listing as it can.
            if prometheus:
                absent += write_alerts(folder, prometheus, sources, window, redactor)
            if gaps := write_logs(folder, api, listing, window, redactor):
                api.version()
                absent += gaps
            if prometheus:
                nodes = [item["metadata"]["name"] for item in listing.objects if item["kind"] == "Node"]
                absent += write_metrics(folder, prometheus, sources, window, nodes, redactor)
            else:
                absent.append("Alerts and metrics are absent: no Prometheus was given.")
            absent += write_traces(folder, sources, window, redactor)
            write_objects(folder, listings, redactor)
            write_events(folder, listing, redactor)
            manifest = Manifest(
                start=window.start,
                end=window.end,
                namespace=next(iter(sources.namespaces), api.namespace),
                absent=redactor.data(absent),
            )
            _write_description(folder, manifest, listing)
    return manifest


def _write_description(folder: Path, manifest: Manifest, listing: Listing) -> None:
    (folder / format.DISCOVERY).parent.mkdir()
    (folder / format.DISCOVERY).write_text(json.dumps(listing.discovery))
    (folder / format.MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
    (folder / KEY_FILE).write_text(_KEY_TEMPLATE.format(namespace=manifest.namespace))
    write_topology(folder)


@contextmanager
def _new_folder(out: Path) -> Iterator[Path]:
    """It is for its owner's eyes alone until they have looked through it."""
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=out.parent) as scratch:
            draft = Path(scratch, "snapshot")
            draft.mkdir(mode=0o700)
            yield draft
            draft.rename(out)
    except OSError as error:
        raise RootbenchError(f"cannot write {out}: {error.strerror or error}") from error
