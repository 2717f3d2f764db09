"""All that staging adds to a snapshot's own files."""

from rootbench.evidence.events import read_events
from rootbench.evidence.format import TOPOLOGY
from rootbench.evidence.logfiles import write_log_files
from rootbench.evidence.objects import inventory_of, read_objects
from rootbench.evidence.replay_index import write_index
from rootbench.evidence.staging import Staged
from rootbench.evidence.tables import open_tables
from rootbench.evidence.topology import derive_topology
from rootbench.evidence.usage import usage_objects


def derive(staged: Staged) -> None:
    folder = staged.snapshot
    with open_tables() as tables:
        objects = read_objects(tables, folder)
        events = read_events(tables, folder)
        inventory = inventory_of(objects.ever, events.items)
        logs = write_log_files(tables, folder, staged.logs)
        usage = usage_objects(tables, folder, objects.current)
        if not (folder / TOPOLOGY).exists():
            derive_topology(tables, folder, objects.current, inventory)
    staged.write_inventory(inventory)
    write_index(staged.index, folder, objects, events, logs, usage)
