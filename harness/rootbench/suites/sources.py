"""Open a suite by its name, or recognise a folder by its layout."""

from collections.abc import Callable
from pathlib import Path

from rootbench.errors import RootbenchError
from rootbench.evidence.format import KEY_FILE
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
            suite = _recognise(bundled("scenarios").parent)
            suite.name = BUNDLED
            return suite
    if not Path(source).expanduser().is_dir():
        names = ", ".join([BUNDLED, probes.NAME, *DATASETS])
        raise RootbenchError(f"the suite {str(source)!r} is neither a folder nor one of {names}")
    return _recognise(Path(source).expanduser().resolve())


def _recognise(root: Path) -> Suite:
    if files := native.find_scenarios(root):
        return native.Native(root, files)
    if folders := itbench.find_scenarios(root):
        return itbench.ITBench(root, folders)
    if folders := cloud_opsbench.find_cases(root):
        return cloud_opsbench.CloudOpsBench(root, folders)
    raise RootbenchError(
        f"{root} is not a suite: it has no scenario folders with {KEY_FILE} (your own), {itbench.KEY} (ITBench) "
        f"or {cloud_opsbench.KEY} and raw_data (Cloud-OpsBench)"
    )
