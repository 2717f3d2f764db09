"""Stage a recorded snapshot with every trace of some objects' changes taken out. Nothing is added."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rootbench.entity import Entity
from rootbench.evidence import format
from rootbench.evidence.snapshot import RECIPE, build_from_archive
from rootbench.evidence.staging import Staged, stage_once
from rootbench.evidence.tables import open_tables

Row = dict[str, str]


def stage_erased(archive: Path, causes: Sequence[Entity], words: Sequence[str]) -> Staged:
    """A cause that was created in the window goes. One that was changed stays as the first listing has it,
    less the fields that `words` name. Every row of any table that holds one of `words` goes.
    """

    def concerned(path: Path) -> bool:
        unquoted = path.read_bytes().replace(b'"', b"")
        return path.name == format.OBJECTS or any(word.replace('"', "").encode() in unquoted for word in words)

    def erase(folder: Path) -> None:
        from rootbench.evidence.capture.tables import open_table

        (folder / format.TOPOLOGY).unlink()  # Staging derives it again from what is left.
        with open_tables() as tables:
            for path in filter(concerned, sorted(folder.rglob("*.tsv"))):
                columns, rows = tables.records(path)
                if path.name == format.OBJECTS:
                    rows = list(_unchanged(rows, causes, words))
                path.unlink()
                with open_table(path, columns) as table:
                    table.write(row for row in rows if not any(w in text for text in row.values() for w in words))

    recipe = json.dumps([RECIPE, "erased 1", *map(str, causes), *words])
    return stage_once(recipe, [archive], lambda staged: build_from_archive(staged, archive, erase))


def _unchanged(rows: Sequence[Row], causes: Sequence[Entity], words: Sequence[str]) -> Iterator[Row]:
    from rootbench.evidence.objects import entity_of

    first: dict[Entity, str] = {}
    for row in rows:
        item = json.loads(row["Body"])
        if (entity := entity_of(item)) not in causes:
            yield row
            continue
        if row["Timestamp"] == rows[0]["Timestamp"]:
            first[entity] = json.dumps(_without(item, words), ensure_ascii=False, separators=(",", ":"))
        if entity in first:
            yield row | {"Body": first[entity]}


def _without(value: Any, words: Sequence[str]) -> Any:
    if isinstance(value, list):
        return [_without(entry, words) for entry in value]
    if isinstance(value, dict):
        return {name: _without(entry, words) for name, entry in value.items() if not any(w in name for w in words)}
    return value
