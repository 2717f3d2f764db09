"""What a command's text shows that it will do, so that it can be refused before any of it runs.

Whatever depends on an expansion is left out, as is a very long command. The kernel checks those as programs start.
"""

import shlex
from dataclasses import dataclass, field
from functools import cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser, Query, QueryCursor

MAX_CHARACTERS = 4000
"""The grammar recovers from errors in quadratic time, which would hold up every episode."""

_BUILTINS = """
    . : [ alias bg bind break builtin caller cd command compgen complete compopt continue coproc declare dirs
    disown echo enable eval exec exit export false fc fg getopts hash help history jobs kill let local logout
    mapfile popd printf pushd pwd read readarray readonly return set shift shopt source suspend test time
    times trap true type typeset ulimit umask unalias unset wait
"""
_QUERY = """
    (command) @command
    (function_definition name: (word) @function)
    (file_redirect) @redirect
    (heredoc_redirect) @heredoc
"""


@dataclass(frozen=True)
class Outline:
    programs: list[str] = field(default_factory=list)
    calls: list[list[str]] = field(default_factory=list)
    """Each program with its arguments, where all are written out."""
    inputs: list[str] = field(default_factory=list)
    """The files that input is redirected from."""


def outline(command: str) -> Outline:
    found = Outline()
    if len(command) > MAX_CHARACTERS:
        return found
    parser, query, builtins = _grammar()
    root = parser.parse(command.encode(errors="replace")).root_node
    if root.has_error:  # Bash is the judge of syntax, and words its own errors well.
        return found
    nodes = QueryCursor(query).captures(root)
    internal = builtins | {_literal(node) for node in nodes.get("function", ())}
    # The grammar hands the arguments that follow a redirection to the redirection.
    arguments_whole = "heredoc" not in nodes
    for redirect in nodes.get("redirect", ()):
        targets = redirect.children_by_field_name("destination")
        arguments_whole &= len(targets) <= 1
        if targets and any(part.type == "<" for part in redirect.children) and (path := _literal(targets[0])):
            found.inputs.append(path)
    for node in sorted(nodes.get("command", ()), key=lambda node: node.start_byte):
        name = node.child_by_field_name("name")
        program = _literal(name.children[0]) if name and name.children else None
        if program and program not in internal:
            found.programs.append(program)
            arguments = [_literal(argument) for argument in node.children_by_field_name("argument")]
            if arguments_whole and None not in arguments:
                found.calls.append([program, *(argument or "" for argument in arguments)])
    return found


def _literal(node: Node) -> str | None:
    if not _is_literal(node):
        return None
    text = (node.text or b"").decode()
    if "\n" in text:
        return None
    if not set(text) & set("'\"\\"):
        return text
    try:
        return "".join(shlex.split(text))
    except ValueError:
        return None


def _is_literal(node: Node) -> bool:
    if node.type == "word":
        return not set(node.text or b"") & set(b"*?[{~$")
    if node.type in ("string", "concatenation"):
        return all(_is_literal(child) for child in node.named_children)
    return node.type in ("raw_string", "string_content", "number")


@cache
def _grammar() -> tuple[Parser, Query, frozenset[str]]:
    language = Language(tree_sitter_bash.language())
    return Parser(language), Query(language, _QUERY), frozenset(_BUILTINS.split())
