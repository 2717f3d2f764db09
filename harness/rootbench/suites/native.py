"""Our own layout: the bundled suite, and the incidents that users capture."""

from collections.abc import Iterable
from pathlib import Path

from rootbench.entity import Entity
from rootbench.evidence.format import KEY_FILE
from rootbench.evidence.page import write_page
from rootbench.evidence.snapshot import stage
from rootbench.scoring.key import Group, Key, Role
from rootbench.suites.scenario_file import read_scenario
from rootbench.suites.suite import Marking, OnDisk, Scenario, Summary


def find_scenarios(root: Path) -> list[Path]:
    """Folders that hold a key beside their evidence, or `scenarios/<id>.yaml` with `snapshots/<id>.tar.xz`."""
    packed = sorted(root.glob("scenarios/*.yaml")) if (root / "snapshots").is_dir() else []
    return packed or sorted(root.glob(KEY_FILE)) or sorted(root.glob(f"*/{KEY_FILE}"))


class Native(OnDisk):
    def __init__(self, root: Path, files: Iterable[Path]) -> None:
        super().__init__(root, ((file.parent.name if file.name == KEY_FILE else file.stem, file) for file in files))

    def summary(self, id: str) -> Summary:
        file = read_scenario(self.places[id])
        causes = [str(cause[0]) for cause in file.key]
        return Summary(id, causes, file.split, file.difficulty, file.mechanism, file.family)

    def marking(self, id: str) -> Marking:
        return self.scenario(id).marking

    def scenario(self, id: str) -> Scenario:
        path = self.places[id]
        file = read_scenario(path)
        staged = stage(path.parent if path.name == KEY_FILE else self.root / "snapshots" / f"{id}.tar.xz")
        inventory = staged.inventory()
        roles: dict[Role, list[Entity]] = {
            "victim": file.victims,
            "decoy": file.decoys,
            "injector": file.injectors,
        }
        others = (Group.of([entity], inventory, role) for role, entities in roles.items() for entity in entities)
        key = Key(groups=(*(Group.of(cause, inventory) for cause in file.key), *others))
        page = file.page or write_page(staged.snapshot)
        return Scenario(id, page, staged, Marking(key, inventory), file.investigation)
