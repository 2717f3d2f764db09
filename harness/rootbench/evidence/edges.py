"""Read and write topology.json."""

import json
from collections.abc import Iterable
from pathlib import Path

from rootbench.entity import Entity
from rootbench.evidence.format import TOPOLOGY

Edge = tuple[Entity, str, Entity]


def write_edges(folder: Path, edges: Iterable[Edge]) -> None:
    lines = [
        json.dumps({"from": str(a), "to": str(b), "relation": how})
        for a, how, b in sorted(set(edges))
        if a != b
    ]
    # One edge a line, so that grep can answer questions about it.
    body = ",".join(f"\n  {line}" for line in lines)
    (folder / TOPOLOGY).write_text(f'{{"format": 1, "edges": [{body}\n]}}\n', encoding="utf-8")
