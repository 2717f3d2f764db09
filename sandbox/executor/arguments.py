"""Tell flags from other words, as the programs that whitelists have argument rules for do."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple


class Arguments(NamedTuple):
    words: list[str]
    flags: dict[str, list[str]]
    """Every value given to each flag, by its long name. A switch has the value "true"."""


_KUBECTL_SHORT = {
    "A": "--all-namespaces",
    "L": "--label-columns",
    "R": "--recursive",
    "c": "--container",
    "f": "--filename",
    "h": "--help",
    "k": "--kustomize",
    "l": "--selector",
    "n": "--namespace",
    "o": "--output",
    "p": "--previous",
    "s": "--server",
    "v": "--v",
    "w": "--watch",
}
# kubectl takes any flag that it does not know to have a value, so it is the switches that are listed.
_KUBECTL_SWITCHES = """
    --all-containers --all-namespaces --all-pods --allow-missing-template-keys --cached --client --containers
    --disable-compression --flatten --follow --help --ignore-errors --ignore-not-found
    --insecure-skip-tls-verify --insecure-skip-tls-verify-backend --list --match-server-version --minify
    --namespaced --no-headers --output-watch-events --prefix --previous --recursive --server-print
    --show-capacity --show-events --show-kind --show-labels --show-managed-fields --show-swap --sum
    --timestamps --use-protocol-buffers --warnings-as-errors --watch --watch-only
"""

_GREP_SHORT = {
    "A": "--after-context",
    "B": "--before-context",
    "C": "--context",
    "D": "--devices",
    "R": "--dereference-recursive",
    "d": "--directories",
    "e": "--regexp",
    "f": "--file",
    "m": "--max-count",
    "r": "--recursive",
}
_GREP_VALUED = """
    --after-context --before-context --binary-files --context --devices --directories --exclude --exclude-dir
    --exclude-from --file --group-separator --include --label --max-count --regexp
"""


def parse_kubectl(args: list[str]) -> Arguments:
    switches = _KUBECTL_SWITCHES.split()

    def parse(short: dict[str, str]) -> Arguments:
        return _parse(args, short, lambda flag: flag not in switches)

    as_logs = parse({**_KUBECTL_SHORT, "f": "--follow"})
    return as_logs if as_logs.words[:1] == ["logs"] else parse(_KUBECTL_SHORT)


def parse(program: str, args: list[str]) -> Arguments:
    """Of a program whose flags are not known here, every flag is taken for a switch."""
    if program == "kubectl":
        return parse_kubectl(args)
    if program == "grep":
        return _parse(args, _GREP_SHORT, _GREP_VALUED.split().__contains__)
    return _parse(args, {}, lambda flag: False)


def files_read(program: str, arguments: Arguments) -> list[str]:
    """The paths that a program is asked to read."""
    words, flags = arguments
    if program != "grep":
        return words
    targets = words if "--regexp" in flags or "--file" in flags else words[1:]
    if not targets and ("--recursive" in flags or "--dereference-recursive" in flags):
        targets = ["."]
    return targets + flags.get("--file", []) + flags.get("--exclude-from", [])


def _parse(args: list[str], short: dict[str, str], has_value: Callable[[str], bool]) -> Arguments:
    parsed = Arguments([], {})
    remaining = iter(args)

    def add(flag: str, value: str | None) -> None:
        if value is None:
            value = next(remaining, "") if has_value(flag) else "true"
        parsed.flags.setdefault(flag, []).append(value)

    for arg in remaining:
        if arg == "--":
            parsed.words.extend(remaining)
        elif arg.startswith("--"):
            flag, equals, value = arg.partition("=")
            add(flag, value if equals else None)
        elif arg.startswith("-") and arg != "-":
            for after, letter in enumerate(arg[1:], start=2):
                flag, rest = short.get(letter, "-" + letter), arg[after:]
                if rest and (has_value(flag) or rest.startswith("=")):
                    add(flag, rest.removeprefix("="))
                    break
                add(flag, None)
        else:
            parsed.words.append(arg)
    return parsed
