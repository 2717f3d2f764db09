"""Where recordings are kept. One counts only when its proof names its archive and its scenario's recipe."""

import shutil
import tempfile
from pathlib import Path

from lab.plan import Plan
from rootbench.suites.proofs import Proof, Recordings


class Shelf(Recordings):
    def holds(self, plan: Plan) -> bool:
        proof = self.proof(plan.id)
        return proof is not None and proof.recipe_sha256 == plan.digest

    def put(self, archive: Path, proof: Proof) -> None:
        places = {"archive": self.archive(proof.scenario), "proof": self.proof_path(proof.scenario)}
        for place in places.values():
            place.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=self.root) as scratch:
            shutil.copyfile(archive, Path(scratch, "archive"))
            Path(scratch, "proof").write_text(proof.model_dump_json(indent=1) + "\n")
            for name, place in places.items():
                Path(scratch, name).replace(place)
