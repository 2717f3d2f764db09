"""Open a suite by its name, or recognise a folder by its layout."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from rootbench.documents import reading
from rootbench.errors import RootbenchError
from rootbench.evidence.format import KEY_FILE
from rootbench.evidence.links import lies_within
from rootbench.locations import bundled
from rootbench.suites import cloud_opsbench, itbench, native, probes
from rootbench.suites.hub import DATASETS, HubSuite
from rootbench.suites.suite import Suite

BUNDLED = "bundled"


def open_suite(
    source: str | Path = BUNDLED,
    notify: Callable[[str], None] = lambda message: None,
    revision: str | None = None,
) -> Suite:
    """`source` is `bundled`, `probes`, a dataset's name with an optional `@revision`, or a folder."""
    if isinstance(source, str):
        name, _, named_revision = source.partition("@")
        if name.lower() in DATASETS:
            return HubSuite(name.lower(), named_revision or revision, notify)
        if source.lower() == probes.NAME:
            return probes.Probes(bundled("scenarios").parent)
        if source.lower() == BUNDLED:
            root = bundled("scenarios").parent
            suite = native.Native(root, native.find_scenarios(root))
            suite.name = BUNDLED
            return suite
    with reading(source):
        if not (folder := Path(os.path.expanduser(source))).is_dir():
            names = ", ".join([BUNDLED, probes.NAME, *DATASETS])
            raise RootbenchError(f"the suite {str(source)!r} is neither a folder nor one of {names}")
        return _recognise(folder.resolve())


def _confine(root: Path, paths: Iterable[Path]) -> None:
    """What lies elsewhere is not hidden from agents with the suite, and may be any file of this machine."""
    for path in paths:
        if not lies_within(path, root):
            raise RootbenchError(f"{path} leads out of the suite's folder by a link; put a copy there")


def _recognise(root: Path) -> Suite:
    if files := native.find_scenarios(root):
        _confine(root, [*files, *native.about_files(root), *(native.source_of(root, file) for file in files)])
        return native.Native(root, files)
    if folders := itbench.find_scenarios(root):
        _confine(root, [*folders, *(folder / itbench.KEY for folder in folders)])
        return itbench.ITBench(root, folders)
    if folders := cloud_opsbench.find_cases(root):
        _confine(root, [*folders, *(folder / cloud_opsbench.KEY for folder in folders)])
        return cloud_opsbench.CloudOpsBench(root, folders)
    raise RootbenchError(
        f"{root} is not a suite: it has no scenario folders with {KEY_FILE} (your own), {itbench.KEY} (ITBench) "
        f"or {cloud_opsbench.KEY} and raw_data (Cloud-OpsBench)"
    )
