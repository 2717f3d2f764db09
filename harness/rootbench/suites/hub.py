"""Suites on the Hugging Face Hub, of which only what is asked for is downloaded."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from rich.filesize import decimal

from rootbench import locations
from rootbench.documents import read_json, replace_text
from rootbench.errors import RootbenchError
from rootbench.suites import cloud_opsbench, itbench
from rootbench.suites.suite import REPEATS, Marking, Need, Scenario, Summary

_COMMIT = re.compile("[0-9a-f]{40}")


@dataclass(frozen=True)
class Dataset:
    repository: str
    revision: str
    folder: str
    depth: int
    """How many parts the path of a scenario's folder has."""
    files: Mapping[Need, Sequence[str]]
    layout: Callable[[Path, Iterable[Path]], itbench.ITBench | cloud_opsbench.CloudOpsBench]


DATASETS = {
    "itbench-aa": Dataset(
        "ArtificialAnalysis/ITBench-AA",
        "76df38a82288f75ba9e41dc8c515033332497473",
        "sre",
        2,
        itbench.FILES,
        itbench.ITBench,
    ),
    "itbench-lite": Dataset(
        "ibm-research/ITBench-Lite",
        "d0916b08ba421ce5e672e9ad68aa947d938dfef0",
        "snapshots/sre",
        4,
        itbench.FILES,
        itbench.ITBench,
    ),
    "cloud-opsbench": Dataset(
        "LLM4Ops/Cloud-OpsBench", "main", "benchmark", 4, cloud_opsbench.FILES, cloud_opsbench.CloudOpsBench
    ),
}


class HubSuite:
    def __init__(self, name: str, revision: str | None, notify: Callable[[str], None]) -> None:
        self.name = name
        self._dataset = dataset = DATASETS[name]
        self._notify = notify
        commit = self._commit(revision or dataset.revision)
        self.revision: str | None = commit
        self.repeats = REPEATS
        self.root = locations.cache() / "suites" / name / commit
        self._files: dict[Path, dict[str, int]] = defaultdict(dict)
        for path, size in self._listing().items():
            parts = path.split("/")
            if len(parts) > dataset.depth and {"", ".", ".."}.isdisjoint(parts):
                self._files[self.root.joinpath(*parts[: dataset.depth])]["/".join(parts[dataset.depth :])] = size
        key = dataset.files["summary"][0]
        self._local = dataset.layout(self.root, (folder for folder, files in self._files.items() if key in files))
        if not self._local.ids():
            raise RootbenchError(f"{dataset.repository} has no scenarios at revision {commit}")

    def ids(self) -> list[str]:
        return self._local.ids()

    def summary(self, id: str) -> Summary:
        return self._local.summary(id)

    def marking(self, id: str) -> Marking:
        return self._local.marking(id)

    def scenario(self, id: str) -> Scenario:
        return self._local.scenario(id)

    def size_to_fetch(self, ids: Sequence[str], need: Need) -> int:
        return sum(self._missing(ids, need).values())

    def fetch(self, ids: Sequence[str], need: Need) -> None:
        if not (missing := self._missing(ids, need)):
            return
        from huggingface_hub import hf_hub_download
        from huggingface_hub.utils.tqdm import disable_progress_bars

        def download(path: Path) -> None:
            name = path.relative_to(self.root).as_posix()
            repository = self._dataset.repository
            hf_hub_download(repository, name, repo_type="dataset", revision=self.revision, local_dir=self.root)

        size = decimal(sum(missing.values()))
        self._notify(f"Downloading {size} in {len(missing):,} files of {self.name} to {self.root}")
        with self._hub_errors(), disable_progress_bars(), ThreadPoolExecutor(8) as pool:
            list(pool.map(download, missing))

    def _missing(self, ids: Sequence[str], need: Need) -> dict[Path, int]:
        return {
            folder / name: size
            for folder in map(self._local.places.__getitem__, ids)
            for name, size in self._files[folder].items()
            if any(fnmatchcase(name, pattern) for pattern in self._dataset.files[need]) and not (folder / name).exists()
        }

    def _commit(self, revision: str) -> str:
        if _COMMIT.fullmatch(revision):
            return revision
        from huggingface_hub import HfApi

        with self._hub_errors():
            commit = str(HfApi().dataset_info(self._dataset.repository, revision=revision, timeout=30).sha)
            if not _COMMIT.fullmatch(commit):  # It names a folder.
                raise ValueError(f"{commit[:100]!r} is not a commit.")
            return commit

    def _listing(self) -> dict[str, int]:
        """Every file's size. A commit never changes, so what was downloaded once works offline."""
        cached = self.root / "listing.json"
        if not cached.exists():
            from huggingface_hub import HfApi, RepoFile

            dataset = self._dataset
            with self._hub_errors():
                tree = HfApi().list_repo_tree(
                    dataset.repository,
                    dataset.folder,
                    recursive=True,
                    revision=self.revision,
                    repo_type="dataset",
                )
                sizes = {entry.path: entry.size for entry in tree if isinstance(entry, RepoFile)}
            replace_text(cached, json.dumps(sizes))
        return read_json(cached, dict[str, int])

    @contextmanager
    def _hub_errors(self) -> Iterator[None]:
        """The client's errors and its warnings of a retry quote the URL, which for a mirror may hold a login."""
        import httpx2
        from huggingface_hub.utils.logging import get_logger

        from rootbench.evidence.secrecy import Scrubber

        def scrub(record: logging.LogRecord) -> bool:
            record.msg, record.args = scrubber.output(record.getMessage()), ()
            return True

        scrubber, handlers = Scrubber(), list(get_logger("huggingface_hub").handlers)
        for handler in handlers:
            handler.addFilter(scrub)
        try:
            yield
        except (OSError, ValueError, httpx2.HTTPError) as error:
            cause = (scrubber.output(str(error)).strip() or type(error).__name__).splitlines()[0]
            raise RootbenchError(
                f"cannot download {self._dataset.repository} from the Hugging Face Hub: {cause} "
                "If you have a copy, give its folder as the suite."
            ) from None
        finally:
            for handler in handlers:
                handler.removeFilter(scrub)
