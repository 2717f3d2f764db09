"""Where recordings are kept. One counts only when its proof names its archive and its scenario's recipe."""

import hashlib
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from lab.plan import Plan
from lab.proof import Proof
from rootbench.documents import read_json
from rootbench.errors import RootbenchError


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Shelf:
    root: Path
    """Laid out as the checkout is."""

    def archive(self, scenario: str) -> Path:
        return self.root / "snapshots" / f"{scenario}.tar.xz"

    def proof(self, scenario: str) -> Path:
        return self.root / "scenarios" / "proofs" / f"{scenario}.json"

    def holds(self, plan: Plan) -> bool:
        try:
            proof = read_json(self.proof(plan.id), Proof)
            return (proof.recipe_sha256, proof.archive_sha256) == (plan.digest, sha256(self.archive(plan.id)))
        except (RootbenchError, OSError):
            return False

    def put(self, archive: Path, proof: Proof) -> None:
        places = {"archive": self.archive(proof.scenario), "proof": self.proof(proof.scenario)}
        for place in places.values():
            place.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=self.root) as scratch:
            shutil.copyfile(archive, Path(scratch, "archive"))
            Path(scratch, "proof").write_text(proof.model_dump_json(indent=1) + "\n")
            for name, place in places.items():
                Path(scratch, name).replace(place)
