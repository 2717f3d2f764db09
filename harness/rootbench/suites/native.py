"""Our own layout: the bundled suite, and the incidents that users capture."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from rootbench.documents import read_yaml
from rootbench.entity import Entity
from rootbench.evidence.format import KEY_FILE
from rootbench.evidence.page import write_page
from rootbench.evidence.snapshot import stage
from rootbench.evidence.staging import Staged
from rootbench.scoring.key import Group, Key, Role
from rootbench.suites.proofs import Recordings
from rootbench.suites.scenario_file import ScenarioFile, read_scenario
from rootbench.suites.suite import Marking, OnDisk, Scenario, Summary

SUITE_FILE = "_suite.yaml"


class About(BaseModel):
    """What holds for a whole suite."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    version: str | None = None
    preface: str | None = None
    """Goes before every page."""


def find_scenarios(root: Path) -> list[Path]:
    """Folders that hold a key beside their evidence, or `scenarios/<id>.yaml` with `snapshots/<id>.tar.xz`."""
    packed = scenario_files(root / "scenarios") if (root / "snapshots").is_dir() else []
    return packed or sorted(root.glob(KEY_FILE)) or sorted(root.glob(f"*/{KEY_FILE}"))


def scenario_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.yaml") if path.name != SUITE_FILE)


def read_about(root: Path) -> About:
    places = (root / "scenarios" / SUITE_FILE, root / SUITE_FILE)
    return next((read_yaml(path, About) for path in places if path.is_file()), About())


class Native(OnDisk):
    def __init__(self, root: Path, files: Iterable[Path]) -> None:
        super().__init__(root, ((file.parent.name if file.name == KEY_FILE else file.stem, file) for file in files))
        self._about = read_about(root)
        self.revision = self._about.version

    def summary(self, id: str) -> Summary:
        file = read_scenario(self.places[id])
        causes = [str(cause[0]) for cause in file.key]
        return Summary(id, causes, file.split, file.difficulty, file.mechanism, file.family, file.status)

    def marking(self, id: str) -> Marking:
        return self.scenario(id).marking

    def scenario(self, id: str) -> Scenario:
        path = self.places[id]
        file = read_scenario(path)
        staged = stage(path.parent if path.name == KEY_FILE else Recordings(self.root).archive(id))
        return assemble(id, file, staged, self._about)


def assemble(id: str, file: ScenarioFile, staged: Staged, about: About) -> Scenario:
    inventory = staged.inventory()
    roles: dict[Role, list[Entity]] = {"victim": file.victims, "decoy": file.decoys, "injector": file.injectors}
    others = (Group.of([entity], inventory, role) for role, entities in roles.items() for entity in entities)
    key = Key(groups=(*(Group.of(cause, inventory) for cause in file.key), *others), status=file.status)
    page = "\n\n".join(filter(None, [about.preface, file.page or write_page(staged.snapshot)]))
    return Scenario(id, page, staged, Marking(key, inventory), file.investigation)
