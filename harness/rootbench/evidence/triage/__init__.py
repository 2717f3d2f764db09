"""Triage: what can be read off a snapshot without judgement. It ranks no causes and never sees a key."""

from pathlib import Path

from rootbench.documents import reading
from rootbench.evidence.staging import Staged, cached_folder
from rootbench.evidence.triage.facts import Triage

RECIPE = "triage 1"


def triage(staged: Staged) -> Triage:
    """Worked out once for each staged snapshot."""

    def fill(folder: Path) -> None:
        from rootbench.evidence.triage.survey import survey  # Imports duckdb.

        with reading("the snapshot"):
            (folder / "triage.json").write_text(survey(staged).model_dump_json(), encoding="utf-8")

    folder = cached_folder(f"{RECIPE} {staged.root.name}", [], fill)
    return Triage.model_validate_json((folder / "triage.json").read_bytes())
