"""Read `command:...` into a program and its arguments that can start from an empty folder."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from rootbench.agents.outside.names import COMMAND
from rootbench.errors import UsageError
from rootbench.evidence.secrecy import credentials, holds_credential

_SCRIPT = re.compile(r"[^-].*\.(py|js|mjs|cjs|ts|sh|rb|pl|jar)")
_SHELL_SYNTAX = re.compile(r"&&?|\|\|?|<|[12]?>>?|2>&1")
_OUR_VARIABLE = re.compile(r"\$(ROOTBENCH_\w+)|\$\{(ROOTBENCH_\w+)\}")
_FIND_MODULE = "import importlib.util, sys; print(importlib.util.find_spec(sys.argv[1]).origin)"
_USE_A_SHELL = f"no shell reads it, so write {COMMAND}sh -c '...' for pipes, redirections and variables"


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    script: Path | None
    """The file that holds the agent's own code, where that can be told."""
    environment: Mapping[str, str] = field(default_factory=dict)

    def filled(self, variables: Mapping[str, str]) -> list[str]:
        """Only a whole word is replaced: inside a longer one, such as a shell's script, a prompt would be code."""
        found = ((word, _OUR_VARIABLE.fullmatch(word)) for word in self.words)
        return [variables.get(match[1] or match[2], word) if match else word for word, match in found]


def read_command(name: str, folder: Path) -> Command:
    """Paths are relative to `folder`."""
    text = name[len(COMMAND) :]
    held = [variable for variable, value in credentials(os.environ) if value in text]
    if held or holds_credential(text):
        what = f"the value of {held[0]}" if held else "what looks like a credential"
        raise UsageError(f"the agent's command holds {what}, and is stored with the run; pass it in the environment")
    try:
        typed = shlex.split(text)
    except ValueError as error:
        raise UsageError(f"the agent {name!r}: {str(error).lower()}") from error
    if not typed or "\0" in text:
        raise UsageError(f"the agent {COMMAND} needs a command, as in '{COMMAND}python agent.py'")
    if re.match(r"\w+=", typed[0]) or any(map(_SHELL_SYNTAX.fullmatch, typed)):
        raise UsageError(f"the agent {name!r}: {_USE_A_SHELL}")
    words = (_program(typed[0], folder), *(_anchored(word, folder) for word in typed[1:]))
    if Path(words[0]).name.startswith("python") and words[1:2] == ("-m",) and len(words) > 2:
        return _python_module(words, folder)
    return Command(words, _script(typed[0], words, folder))


def _python_module(words: tuple[str, ...], folder: Path) -> Command:
    """`python -m` would look in the folder that it starts in, which is empty."""
    environment = {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}
    lookup = [words[0], "-c", _FIND_MODULE, words[2]]
    found = subprocess.run(lookup, capture_output=True, stdin=subprocess.DEVNULL, cwd=folder)
    if found.returncode:
        raise UsageError(f"{words[0]} cannot find the agent's module {words[2]!r} from {folder}")
    file = folder / os.fsdecode(found.stdout.splitlines()[-1])
    return Command(words, file if file.is_file() else None, environment)


def _program(word: str, folder: Path) -> str:
    search = os.pathsep.join([os.environ.get("PATH", os.defpath), str(Path(sys.executable).parent)])
    path = folder / os.path.expanduser(word)
    if found := shutil.which(path if "/" in word else word, path=search):
        return os.path.abspath(found)  # Not resolved: a virtual environment's python is a link.
    if os.path.isfile(path):
        raise UsageError(f"the agent's program {word!r} cannot be run; make it executable and give it as a path")
    raise UsageError(f"the agent's program {word!r} was not found")


def _anchored(word: str, folder: Path) -> str:
    option, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
    path = folder / os.path.expanduser(value)
    is_path = os.path.exists(path) if "/" in value else "." in value and os.path.isfile(path)
    return f"{option}{equals}{os.path.abspath(path)}" if is_path else word


def _script(typed: str, words: tuple[str, ...], folder: Path) -> Path | None:
    with open(words[0], "rb") as program:
        if "/" in typed and program.read(2) == b"#!" and Path(words[0]).parent.name != "bin":
            return Path(words[0])
    for before, word in pairwise(words):
        if before in ("-c", "-e", "-m") or before.startswith("--"):
            break
        if _SCRIPT.fullmatch(word) and os.path.isfile(word) and os.path.isabs(word):
            return Path(word)
        if not word.startswith("-"):
            if _SCRIPT.fullmatch(word) and " " not in word:
                raise UsageError(f"the agent's script {word!r} was not found from {folder}")
            if word != "run":  # As in `uv run agent.py`.
                break
    return None
