"""Find the user's own agents, and make them ready before the first episode."""

import hashlib
import importlib
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rootbench.agents.outside.command import Command, read_command
from rootbench.agents.outside.names import is_command
from rootbench.agents.outside.objects import InProcess, load_object, side_loop
from rootbench.agents.outside.program import Program
from rootbench.agents.outside.runner import Runner
from rootbench.agents.outside.veil import CannotHide, Veil
from rootbench.errors import RootbenchError, UsageError
from rootbench.runs.arms import Arm, Origin
from rootbench.runs.hiding import places_with_keys

_MARKED = "its episodes are marked keys_hidden=false"


def located(arm: Arm) -> Arm:
    return arm.model_copy(update={"origin": _locate(arm.agent, Path.cwd())}) if arm.is_outside else arm


def _locate(name: str, folder: Path) -> Origin:
    """Raises UsageError if the agent is not to be found from `folder`."""
    if is_command(name):
        source = read_command(name, folder).script
    else:
        load_object(name, folder)
        module = name.partition(":")[0]
        # A script that starts the run holds the run's settings too, and those may change.
        file = None if module == "__main__" else getattr(sys.modules[module], "__file__", None)
        source = Path(file) if file else None
    digest = hashlib.sha256(source.read_bytes()).hexdigest()[:16] if source and source.is_file() else None
    return Origin(folder=folder, digest=digest)


def check_unchanged(arms: Sequence[Arm]) -> None:
    for arm in arms:
        if arm.origin and _locate(arm.agent, arm.origin.folder).digest != arm.origin.digest:
            raise RootbenchError(f"cannot resume: the agent's code changed for {arm.label}; choose another --out")


@contextmanager
def open_runners(
    arms: Sequence[Arm], suite: Path, run: Path, notify: Callable[[str], None]
) -> Iterator[dict[str, Runner]]:
    """By the agent's name."""
    runners: dict[str, Runner] = {}
    with ExitStack() as stack:
        origins = {arm.agent: arm.origin for arm in arms if arm.origin}
        if origins:
            importlib.import_module("rootbench.agents.outside.server")  # Or the first episodes would be timed with it.
        if any(map(is_command, origins)):
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rootbench-agents-")))
        for name, origin in origins.items():
            if not is_command(name):
                notify(f"{name} runs in this process, where the keys cannot be hidden; {_MARKED}.")
                runners[name] = InProcess(load_object(name, origin.folder), stack.enter_context(side_loop()))
                continue
            command, veil = read_command(name, origin.folder), None
            try:
                veil = _veil(command, suite, run, scratch)
            except CannotHide as error:
                notify(f"The keys cannot be hidden from {name}, and {_MARKED}: {error}")
            runners[name] = Program(command, veil, scratch.resolve())
        yield runners


def _veil(command: Command, suite: Path, run: Path, scratch: Path) -> Veil:
    needed = [Path(command.words[0]), *filter(None, [command.script])]
    veil = Veil([*places_with_keys(suite, run, [path.resolve() for path in needed]), scratch])
    for path in needed:
        if hidden := veil.covering(path):
            raise UsageError(f"{path} lies in {hidden}, which is hidden from the agent; move it out")
    return veil
