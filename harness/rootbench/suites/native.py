"""Our own layout: the bundled suite, and the incidents that users capture."""

from collections.abc import Iterable
from pathlib import Path

from rootbench.documents import read_text
from rootbench.entity import Entity
from rootbench.evidence.format import KEY_FILE
from rootbench.evidence.page import write_page
from rootbench.evidence.snapshot import stage
from rootbench.evidence.staging import Staged
from rootbench.scoring.key import Group, Key, Role
from rootbench.suites.proofs import Recordings
from rootbench.suites.scenario_file import ScenarioFile, read_scenario
from rootbench.suites.suite import Marking, OnDisk, Scenario, Summary

VERSION_FILE = "VERSION"


def find_scenarios(root: Path) -> list[Path]:
    """Folders that hold a key beside their evidence, or `scenarios/<id>.yaml` with `snapshots/<id>.tar.xz`."""
    packed = sorted(root.glob("scenarios/*.yaml")) if (root / "snapshots").is_dir() else []
    return packed or sorted(root.glob(KEY_FILE)) or sorted(root.glob(f"*/{KEY_FILE}"))


def read_version(folder: Path) -> str | None:
    return (read_text(path).strip() or None) if (path := folder / VERSION_FILE).is_file() else None


class Native(OnDisk):
    def __init__(self, root: Path, files: Iterable[Path]) -> None:
        super().__init__(root, ((file.parent.name if file.name == KEY_FILE else file.stem, file) for file in files))
        self.revision = read_version(root / "scenarios") or read_version(root)

    def summary(self, id: str) -> Summary:
        file = read_scenario(self.places[id])
        causes = [str(cause[0]) for cause in file.key]
        return Summary(id, causes, file.split, file.difficulty, file.mechanism, file.family, file.status)

    def marking(self, id: str) -> Marking:
        return self.scenario(id).marking

    def scenario(self, id: str) -> Scenario:
        path = self.places[id]
        file = read_scenario(path)
        return assemble(id, file, stage(path.parent if path.name == KEY_FILE else Recordings(self.root).archive(id)))


def assemble(id: str, file: ScenarioFile, staged: Staged) -> Scenario:
    inventory = staged.inventory()
    roles: dict[Role, list[Entity]] = {"victim": file.victims, "decoy": file.decoys, "injector": file.injectors}
    others = (Group.of([entity], inventory, role) for role, entities in roles.items() for entity in entities)
    key = Key(groups=(*(Group.of(cause, inventory) for cause in file.key), *others), status=file.status)
    return Scenario(id, file.page or write_page(staged.snapshot), staged, Marking(key, inventory), file.investigation)
