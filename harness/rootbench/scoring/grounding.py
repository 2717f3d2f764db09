"""Find the specifics and the citations in an answer that appear in nothing that the agent was shown."""

import re
from collections.abc import Callable, Sequence
from operator import contains

from rootbench.entity import is_known_kind
from rootbench.scoring.answer import Answer
from rootbench.scoring.moments import unseen_moments
from rootbench.scoring.quotes import unseen

_END = r"(?![a-z0-9])"
_NAME = r"[a-z0-9](?:[a-z0-9.-]{0,250}[a-z0-9])?"

# Each is looked for as it is written. The group is the part that must have been seen.
_LITERAL = re.compile(
    "|".join(
        [
            rf"\b[a-z][a-z0-9-]{{0,62}}/[A-Z][A-Za-z]{{1,62}}/({_NAME})",
            r"(?<![\w-])([a-z][a-z0-9-]{0,200}-(?=[a-z]*\d)[a-z0-9]{8,10}-[a-z0-9]{5})\b",
            r"(?<![\w.])((?:\d{1,3}\.){3}\d{1,3})(?!\w|\.\d)",
            r"(?<![\w.-])([a-z][a-z0-9._-]{0,200}:(?:v?\d+\.\d[\w.-]{0,100}(?<![.-])|latest\b|stable\b))",
            r"\b((?=[a-f]*\d)(?:[0-9a-f]{32}|[0-9a-f]{16}))\b",
        ]
    )
)
# `configmap/ads-flags` and ConfigMap `ads-flags`. A plain word, as in "service/pod", is not taken for a name.
_OBJECT = re.compile(rf"\b([A-Za-z]{{2,40}})(?:/(?=[a-z0-9]{{1,63}}-)| `(?={_NAME}`))({_NAME})")
_PORT = re.compile(r"(?:\b[Pp]ort |[a-z]:|\.\d{1,3}:)(\d{2,5})(?![\w:]|\.\d)")
_FILE = re.compile(r"(?<![\w./-])(?:[\w./-]{0,300}/)?([\w.-]{1,200}\.(?:tsv|log|json|jsonl|csv|txt))\b")
_COMMENTARY = re.compile(r"`([^`\n]{12,})`")
_MOST_SHOWN = 200


def invented_specifics(answer: Answer, shown: Sequence[str]) -> list[str]:
    """Object names, addresses, ports, image tags, trace ids, times and dates."""
    text = _prose(answer)
    literals = [
        *(entry.name.strip(" `'\"").rpartition("/")[2] for entry in (*answer.root_causes, *answer.ruled_out)),
        *(found[found.lastindex or 0] for found in _LITERAL.finditer(text)),
        *(name for kind, name in _OBJECT.findall(text) if is_known_kind(kind)),
        *_PORT.findall(text),
    ]
    invented = _absent({literal: literal.lower() for literal in literals}, shown, _appears)
    return list(dict.fromkeys([*invented, *unseen_moments(text, shown)]))


def unseen_citations(answer: Answer, shown: Sequence[str], opened: Sequence[str]) -> list[str]:
    """The files that nothing shown and no command in `opened` names, and the evidence that nothing printed."""
    cited = {found[0]: found[1].lower() for found in _FILE.finditer(_prose(answer))}
    files = _absent(cited, [*shown, *opened], contains)
    # Evidence may join lines of several outputs, or set a quote in backticks among the agent's own words.
    lines = (line.strip() for entry in (*answer.root_causes, *answer.ruled_out) for line in entry.evidence.splitlines())
    missing = unseen(filter(None, lines), reversed(shown))  # Most quotes are recent.
    quotes = unseen((quote for line in missing for quote in _COMMENTARY.findall(line) or [line]), reversed(shown))
    return list(dict.fromkeys(citation[:_MOST_SHOWN] for citation in (*files, *quotes)))


def _absent(sought: dict[str, str], texts: Sequence[str], holds: Callable[[str, str], bool]) -> list[str]:
    """The keys whose values no text holds in any letter case."""
    for text in map(str.lower, reversed(texts)):
        if not (sought := {name: form for name, form in sought.items() if not holds(text, form)}):
            break
    return list(sought)


def _prose(answer: Answer) -> str:
    entries = (*answer.root_causes, *answer.ruled_out)
    return "\n".join(part for entry in entries for part in (entry.reasoning, entry.evidence))


def _appears(shown: str, literal: str) -> bool:
    if literal not in shown:
        return False
    # The lookbehind comes last so that the search skips ahead.
    end = r"(?!\d)" if literal[-1:].isdigit() else _END
    escaped = re.escape(literal)
    return re.search(f"{escaped}(?<![a-z0-9]{escaped}){end}", shown) is not None
