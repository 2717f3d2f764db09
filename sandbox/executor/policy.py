"""Decide whether a whitelist lets a program run with these arguments."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from executor.arguments import Arguments, files_read, parse

_STREAMS = ("-", "/dev/stdin", "/dev/null")


class Rule(NamedTuple):
    program: str
    words: list[list[str]]
    """The words that must follow the program, each with the spellings that it may have."""
    at_most: dict[str, int]
    under: list[str] | None

    @property
    def is_bare(self) -> bool:
        return not self.words and not self.at_most and self.under is None

    def begins(self, words: list[str]) -> bool:
        return len(words) >= len(self.words) and all(w in forms for w, forms in zip(words, self.words))

    def objection(self, arguments: Arguments, cwd: str | None) -> str | None:
        for flag, most in self.at_most.items():
            values = arguments.flags.get(flag, [""])
            if not all(_is_count(value) and int(value) <= most for value in values):
                return f"`{' '.join([self.program, *(w[0] for w in self.words)])}` needs {flag} of at most {most}"
        if self.under is not None:
            for path in files_read(self.program, arguments):
                if not _is_under(path, self.under, cwd):
                    return f"`{self.program}` may read only a pipe or {', '.join(self.under)}, not {path[:200]}"
        return None


class Policy:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.read: list[str] | None = settings["read"]
        self.rules: dict[str, list[Rule]] = {}
        for rule in settings["rules"]:
            self.rules.setdefault(rule["program"], []).append(Rule(**rule))
        self.unconditional = {name for name, rules in self.rules.items() if any(rule.is_bare for rule in rules)}
        """The programs that may have any arguments."""

    def refuse_program(self, program: str) -> str | None:
        return None if program in self.rules else f"`{program[:200]}` is not on the whitelist"

    def refuse_call(self, program: str, args: list[str], cwd: str | None) -> str | None:
        """Why the call may not run, or None. Before a command starts, its `cwd` is not known."""
        if program in self.unconditional or program not in self.rules:
            return self.refuse_program(program)
        arguments = parse(program, args)
        if "--help" in arguments.flags and len(args) == 1:
            return None
        for words in _requests(program, arguments.words):
            objections = [r.objection(arguments, cwd) for r in self.rules[program] if r.begins(words)]
            if not objections:
                return self.refuse_program(" ".join([program, *words[:2]]) if words else program + " alone")
            if all(objections):
                return objections[0]
        return None

    def refuse_reading(self, path: str) -> str | None:
        """Why the shell may not redirect input from `path`, or None."""
        if self.read is None or _is_under(path, [*self.read, "/tmp"], None):
            return None
        return f"only {', '.join(self.read)} may be read, not {path[:200]}"


def _requests(program: str, words: list[str]) -> list[list[str]]:
    """`kubectl get events,pods` and `kubectl get event/a pod/b` each ask for two things."""
    if program != "kubectl" or len(words) < 2 or words[0] not in ("get", "describe"):
        return [words]
    resources = [word.split("/")[0] for word in words[1:]] if "/" in words[1] else words[1].split(",")
    return [[words[0], resource.split(".")[0].lower()] for resource in resources]


def _is_count(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 20


def _is_under(path: str, folders: list[str], cwd: str | None) -> bool:
    if path in _STREAMS or os.path.dirname(path) == "/dev/fd":
        return True
    if cwd is None and not os.path.isabs(path):
        return True  # It is checked again when the program starts.
    real = os.path.realpath(os.path.join(cwd or "/", path))
    return any((real + "/").startswith(folder.rstrip("/") + "/") for folder in folders)
