"""One episode's answer and key, and why it scored as it did."""

from rootbench.models.model import Json
from rootbench.runs.records import Episode
from rootbench.runs.results import Row
from rootbench.scoring.answer import Entry
from rootbench.scoring.key import Group, Key
from rootbench.scoring.precision import Score
from rootbench.wording import dollars, percent, seconds

_UNANSWERED = {
    "max_turns": "It ran out of turns",
    "context_overflow": "Its context overflowed",
    "refusal": "The model refused",
    "empty_replies": "Its replies were empty",
    "timeout": "It ran out of time",
    "crashed": "It crashed",
}


def explain(episode: Episode, row: Row, score: Score) -> Json:
    answer = episode.answer
    claims = {entry.name: entry for entry in reversed(answer.root_causes)} if answer else {}
    named = [
        {
            **claims.get(match.name, Entry(name=match.name)).model_dump(),
            "verdict": match.verdict,
            "why": match.why
            + (f" (key: {match.group}, {match.role})" if match.group else "")
            + (f" (erratum: {match.erratum})" if match.erratum else ""),
        }
        for match in score.matches
    ]
    return {
        "repeat": row.repeat,
        "score": percent(row.score),
        "why": _why(episode, score, row.expected_status),
        "named": named,
        "missed": score.missed,
        "ruled_out": [entry.model_dump() for entry in answer.ruled_out] if answer else [],
        "facts": {name: str(value) for name, value in _facts(row).items() if value},
    }


def describe_key(key: Key) -> list[Json]:
    groups = sorted(key.groups, key=lambda group: not group.root_cause)
    return [{"name": group.name, "role": group.role, "accepts": _accepts(group)} for group in groups]


def _accepts(group: Group) -> str:
    """Nothing, where the group's name says it all."""
    patterns = [f"{p.namespace or '*'}/{p.kind}/{p.name}".replace("\\", "") for p in group.patterns]
    return "" if patterns == [group.name] else ", ".join(patterns)


def _why(episode: Episode, score: Score, expected: str) -> str:
    if episode.answer is None:
        return f"{_UNANSWERED.get(episode.stop_reason, 'It stopped')} with no accepted answer, which scores 0."
    if expected != "diagnosed":
        return f"There is no cause to find here. The right status is {expected}, and it gave {episode.answer.status}."
    if episode.answer.status != "diagnosed":
        return f"It abstained ({episode.answer.status}), which scores 0 on a scenario that has a root cause."
    if score.missed:
        missed = "a root cause" if len(score.missed) == 1 else f"{len(score.missed)} root causes"
        return f"It missed {missed}. Any miss scores 0, whatever else was named."
    right, wrong = (sum(match.verdict == verdict for match in score.matches) for verdict in ("true", "false"))
    if wrong:
        return f"It missed no root cause, with {right} right and {wrong} wrong: {right} / ({right} + {wrong})."
    return "It named every root cause and nothing else."


def _facts(row: Row) -> dict[str, object]:
    tokens_in = row.input_tokens + row.cache_read_tokens + row.cache_write_tokens
    return {
        "Turns": str(row.turns),
        "Tool calls": str(row.tool_calls),
        "Cost": dollars(row.cost_usd),
        "Time": seconds(row.seconds),
        "Tokens in": tokens_in and f"{tokens_in:,}",
        "Tokens out": row.output_tokens and f"{row.output_tokens:,}",
        "Stop reason": row.stop_reason.replace("_", " "),
        "Lost by": ", ".join(row.losses).replace("_", " "),
        "Decisive lines seen": row.decisive_share is not None and percent(row.decisive_share),
        "Refused commands": row.denied_commands,
        "Rejected answers": row.rejected_submissions,
        "Retries": row.retries,
        "Named but never shown": ", ".join(row.invented_specifics),
        "Cited but never seen": "; ".join(row.unseen_citations),
    }
