"""A recording's proof: what was done to the cluster, and what it showed with each part undone."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from rootbench.documents import read_json
from rootbench.errors import RootbenchError
from rootbench.suites.scenario_file import Name, Strict

Role = Literal["history", "routine", "decoy", "trigger", "fault"]
Stage = Literal["baseline", "incident", "healthy", "causes alone", "causes undone", "one cause alone"]


class TakenStep(Strict):
    at: datetime
    role: Role
    entity: Name


class Observation(Strict):
    stage: Stage
    causes_in_place: list[Name]
    harmless_in_place: bool
    """Whether the window's routine changes and decoys were."""
    seconds: int
    """How long that state was watched."""
    firing: list[str]


class Proof(Strict):
    format: Literal[1] = 1
    scenario: str
    recipe_sha256: str
    archive_sha256: str
    steps: list[TakenStep]
    observations: list[Observation]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Recordings:
    """The archives and proofs of a folder that is laid out as the bundled suite is."""

    root: Path

    def archive(self, scenario: str) -> Path:
        return self.root / "snapshots" / f"{scenario}.tar.xz"

    def proof_path(self, scenario: str) -> Path:
        return self.root / "scenarios" / "proofs" / f"{scenario}.json"

    def proof(self, scenario: str) -> Proof | None:
        """None unless there is one, and it is of this very archive."""
        try:
            proof = read_json(self.proof_path(scenario), Proof)
            return proof if proof.archive_sha256 == sha256(self.archive(scenario)) else None
        except (RootbenchError, OSError):
            return None
