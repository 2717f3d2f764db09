"""Our own layout: the bundled suite, and the incidents that users capture."""

from collections.abc import Iterable
from pathlib import Path

from rootbench.documents import read_yaml
from rootbench.entity import Entity
from rootbench.evidence.format import EVIDENCE, KEY_FILE
from rootbench.evidence.page import write_page
from rootbench.evidence.snapshot import stage
from rootbench.evidence.staging import Staged
from rootbench.scoring.key import Group, Key, Role
from rootbench.suites.proofs import Recordings
from rootbench.suites.scenario_file import ScenarioFile, Strict, read_scenario
from rootbench.suites.suite import Marking, OnDisk, Scenario, Summary

_ABOUT = "_suite"


class About(Strict):
    """What holds for a whole suite."""

    version: str | None = None
    preface: str | None = None
    """Goes before every page."""


def find_scenarios(root: Path) -> list[Path]:
    """Folders that hold a key beside their evidence, or `scenarios/<id>.yaml` with `snapshots/<id>.tar.xz`."""
    packed = scenario_files(root / "scenarios") if (root / "snapshots").is_dir() else []
    if found := packed or sorted(root.glob(KEY_FILE)):
        return found
    if not any(root.glob(f"*/{KEY_FILE}")):
        return []
    # A scenario that has lost its key must be an error, not a quietly smaller suite.
    folders = (folder for folder in sorted(root.glob("*/")) if folder.is_dir())
    return [folder / KEY_FILE for folder in folders if any(any(folder.glob(name)) for name in (KEY_FILE, *EVIDENCE))]


def scenario_files(folder: Path) -> list[Path]:
    return [path for path in _yaml_files(folder) if path.stem.lower() != _ABOUT]


def about_files(root: Path) -> list[Path]:
    return [path for place in (root / "scenarios", root) for path in _yaml_files(place) if path.stem.lower() == _ABOUT]


def read_about(root: Path) -> About:
    return next((read_yaml(path, About) for path in about_files(root)), About())


def source_of(root: Path, file: Path) -> Path:
    """The folder or archive that has the evidence for a scenario's file."""
    return file.parent if file.name == KEY_FILE else Recordings(root).archive(file.stem)


def _yaml_files(folder: Path) -> list[Path]:
    """macOS leaves a `._` twin beside each file that it copies."""
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml"))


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
        return assemble(id, read_scenario(path), stage(source_of(self.root, path)), self._about)


def assemble(id: str, file: ScenarioFile, staged: Staged, about: About) -> Scenario:
    inventory = staged.inventory()
    roles: dict[Role, list[Entity]] = {"victim": file.victims, "decoy": file.decoys, "injector": file.injectors}
    others = (Group.of([entity], inventory, role) for role, entities in roles.items() for entity in entities)
    key = Key(groups=(*(Group.of(cause, inventory) for cause in file.key), *others), status=file.status)
    page = "\n\n".join(filter(None, [about.preface, file.page or write_page(staged.snapshot, id)]))
    return Scenario(id, page, staged, Marking(key, inventory), file.investigation)
