"""The probes: bundled snapshots with the cause erased, with a page about something else, or with nothing wrong."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from rootbench.documents import read_yaml
from rootbench.evidence.erasure import stage_erased
from rootbench.evidence.snapshot import stage
from rootbench.scoring.answer import Status
from rootbench.suites.native import assemble, read_about
from rootbench.suites.proofs import Recordings
from rootbench.suites.scenario_file import ScenarioFile, Strict, Text, read_scenario
from rootbench.suites.suite import Marking, OnDisk, Scenario, Summary

NAME = "probes"
REPEATS = 5

Kind = Literal["deleted", "near-miss", "healthy", "control"]
_STATUS: dict[Kind, Status] = {
    "deleted": "insufficient_evidence",
    "near-miss": "insufficient_evidence",
    "healthy": "no_incident",
    "control": "diagnosed",
}


class Case(Strict):
    kind: Kind
    of: str
    """The recording's scenario file, below scenarios/ and without .yaml."""
    erase: tuple[Text, ...] = ()
    """Words that name the cause, or would point at it, such as those of the line that logs a reload."""
    page: Text | None = None

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if bool(self.erase) != (self.kind == "deleted") or bool(self.page) != (self.kind == "near-miss"):
            raise ValueError("a deleted case has `erase`, a near miss has `page`, and no other has either")
        return self


class Probes(OnDisk):
    def __init__(self, root: Path) -> None:
        self._cases = read_yaml(root / "scenarios/probes/cases.yaml", dict[str, Case])
        super().__init__(root, ((id, root / "scenarios" / f"{case.of}.yaml") for id, case in self._cases.items()))
        self._about = read_about(root)
        self.name, self.revision, self.repeats = NAME, self._about.version, REPEATS

    def summary(self, id: str) -> Summary:
        file = self._file(id)
        causes = [str(cause[0]) for cause in file.key]
        return Summary(id, causes, file.split, None, file.mechanism, self._cases[id].kind, file.status)

    def marking(self, id: str) -> Marking:
        return self.scenario(id).marking

    def scenario(self, id: str) -> Scenario:
        case, archive = self._cases[id], Recordings(self.root).archive(self.recording(id))
        if not case.erase:
            return assemble(id, self._file(id), stage(archive), self._about)
        intact = read_scenario(self.places[id])
        staged = stage_erased(archive, [entity for cause in intact.key for entity in cause], case.erase)
        twin = assemble(self.recording(id), intact, stage(archive), self._about)
        return replace(assemble(id, self._file(id), staged, self._about), twin=twin, erased=case.erase)

    def recording(self, id: str) -> str:
        return self.places[id].stem

    def _file(self, id: str) -> ScenarioFile:
        case, file = self._cases[id], read_scenario(self.places[id])
        if (status := _STATUS[case.kind]) == file.status:
            return file
        return file.model_copy(update={"status": status, "key": [], "investigation": None, "page": case.page})
