"""Keep API keys and this machine's paths out of a page that is made to be passed on."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rootbench import locations
from rootbench.evidence.secrecy import Scrubber
from rootbench.runs.results import Run

# The folders of an absolute path, but not those of a URL or of an entity's name.
_FOLDERS = re.compile(r"/(?<![\w.~…-]/)(?<!://)(?:[\w.@+~-]++/)++")


@dataclass(frozen=True, repr=False)
class Censor:
    scrubber: Scrubber
    folders: list[tuple[re.Pattern[str], str, str]]
    """A pattern for the folder, its path and what stands for it; the longest path comes first."""

    @classmethod
    def of(cls, runs: Iterable[Run]) -> "Censor":
        variables: set[str] = set()
        places = {Path.cwd(): ".", Path.home(): "~", locations.cache(): "…/cache", locations.PACKAGE: "…/rootbench"}
        stored: set[Path] = set()
        for run in runs:
            variables |= {arm.model.api_key_env for arm in run.arms.values() if arm.model and arm.model.api_key_env}
            suite = Path(run.manifest.suite)
            stored |= {run.path.absolute(), run.path.resolve(), *[suite] * suite.is_absolute()}
        places |= {path: _own_name(path, stored) for path in stored}
        # A folder at the top, such as /app, tells nothing of the host, and a cluster's logs may well have their own.
        paths = sorted((path for path in places if len(path.parts) > 2), key=lambda path: -len(str(path)))
        folders = [(re.compile(rf"{re.escape(str(path))}(?![\w-])"), str(path), places[path]) for path in paths]
        return cls(Scrubber(*(os.environ.get(name, "").strip() for name in variables)), folders)

    def evidence(self, text: str) -> str:
        """For what an agent read or wrote. Its other paths are the sandbox's or the cluster's, and they stay."""
        return self._without_folders(self.scrubber.known(text))

    def host(self, text: str) -> str:
        """For what arose on the host, such as a label or a provider's error. No absolute path keeps its folders."""
        return _FOLDERS.sub("…/", self._without_folders(self.scrubber.output(text)))

    def _without_folders(self, text: str) -> str:
        for pattern, path, short in self.folders:
            if path in text:
                text = pattern.sub(short.replace("\\", r"\\"), text)
        return text


def _own_name(path: Path, among: set[Path]) -> str:
    """Its last part, with a number if another folder ends alike."""
    namesakes = sorted({other.resolve() for other in among if other.name == path.name})
    return path.name if len(namesakes) == 1 else f"{path.name}#{namesakes.index(path.resolve()) + 1}"
