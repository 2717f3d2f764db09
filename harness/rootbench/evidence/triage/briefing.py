"""Triage as text for an agent, within a fixed size. Each list is in order of time, name or count."""

from datetime import UTC, datetime

from rootbench.evidence.triage.facts import Alert, LogError, Shift, Triage

MAX_CHARACTERS = 7500
"""About 3,000 tokens at most: names and times take one for every two or three characters."""

_MOST_LINE = 230


def write_briefing(triage: Triage) -> str:
    def clock(time: datetime) -> str:
        same_day = triage.end and time.astimezone(UTC).date() == triage.end.astimezone(UTC).date()
        return time.astimezone(UTC).strftime("%H:%M:%S" if same_day else "%Y-%m-%d %H:%M:%S")

    def alert(fact: Alert) -> str:
        since = f" since {clock(fact.since)}" if fact.since else ""
        return f"{fact.name} on {fact.subject or 'the cluster'}{since}" + " (before the snapshot)" * fact.standing

    def error(fact: LogError) -> str:
        return f"{fact.service}, {fact.count} times{f' from {clock(fact.first)}' if fact.first else ''}: {fact.example}"

    sections = {
        "Firing alerts": [alert(fact) for fact in sorted(triage.alerts, key=lambda fact: fact.standing)],
        "Changes, newest first": [f"{clock(c.time)} {c.entity} {c.what}" for c in reversed(triage.changes)],
        "Unhealthy objects": [f"{fact.entity}: {fact.what}" for fact in triage.unhealthy],
        "Traffic, early against late": [_shift(fact) for fact in sorted(triage.shifts, key=lambda s: not s.is_worse)],
        "Commonest new log errors": [error(fact) for fact in triage.log_errors],
    }
    window = (
        f"The snapshot covers {clock(triage.start)} to {clock(triage.end)} UTC." if triage.start and triage.end else ""
    )
    return "\n\n".join(filter(None, [window, *_fitted(sections, MAX_CHARACTERS - 100)]))


def _shift(shift: Shift) -> str:
    before, after = shift.before, shift.after
    subject = f"{shift.service.name} calling {shift.callee.name}" if shift.callee else shift.service.name
    return (
        f"{subject}: errors {before.error_rate:.0%} -> {after.error_rate:.0%}, "
        f"p90 {before.p90_ms:.0f} -> {after.p90_ms:.0f} ms, {before.per_second:.1f} -> {after.per_second:.1f}/s"
    )


def _fitted(sections: dict[str, list[str]], room: int) -> list[str]:
    """Short sections are laid out first, and leave what they do not need to the long ones."""
    texts = {}
    by_size = sorted(sections, key=lambda title: sum(map(len, sections[title])))
    for place, title in enumerate(by_size):
        share, text = room // (len(by_size) - place), f"{title}:" + " none found" * (not sections[title])
        for number, line in enumerate(sections[title]):
            item = "\n- " + " ".join(line.split())[:_MOST_LINE]
            if len(text) + len(item) > share - 30:
                text += f"\n- and {len(sections[title]) - number} more"
                break
            text += item
        texts[title], room = text, room - len(text)
    return [texts[title] for title in sections]
