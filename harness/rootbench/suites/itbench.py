"""ITBench-AA and ITBench-Lite: one folder for each scenario, with its key beside its evidence."""

from collections.abc import Iterable
from pathlib import Path

from rootbench.evidence import format
from rootbench.evidence.page import write_page
from rootbench.evidence.snapshot import stage
from rootbench.suites.itbench_key import read_key
from rootbench.suites.suite import Marking, Need, OnDisk, Scenario, Summary

KEY = "ground_truth.yaml"

FILES: dict[Need, tuple[str, ...]] = {
    "summary": (KEY,),
    "marking": (KEY, format.OBJECTS, format.EVENTS),
    "scenario": (KEY, *format.EVIDENCE),
}

# Where scenarios lie below the folder that a user may point at, nearest first.
_DEPTHS = ("", "*/", "sre/*/", "sre/*/*/", "snapshots/sre/*/*/", "*/*/")


def find_scenarios(root: Path) -> list[Path]:
    for depth in _DEPTHS:
        if found := {key.parent for key in root.glob(depth + KEY)}:
            # A scenario that has lost its key must be an error, not a quietly smaller suite.
            beside = (other for folder in {f.parent for f in found} for other in folder.glob("Scenario-*/"))
            return sorted(found.union(beside) if depth else found)
    return []


class ITBench(OnDisk):
    def __init__(self, root: Path, folders: Iterable[Path]) -> None:
        super().__init__(root, ((folder.name, folder) for folder in folders))

    def summary(self, id: str) -> Summary:
        return Summary(id, [group.name for group in read_key(self.places[id] / KEY, id).root_causes])

    def marking(self, id: str) -> Marking:
        return Marking(read_key(self.places[id] / KEY, id), stage(self.places[id]).inventory())

    def scenario(self, id: str) -> Scenario:
        key, staged = read_key(self.places[id] / KEY, id), stage(self.places[id])
        return Scenario(id, write_page(staged.snapshot, id), staged, Marking(key, staged.inventory()))
