"""What an audit reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rootbench.wording import some

_MOST_NAMED = 10


@dataclass(frozen=True)
class Finding:
    check: str
    state: Literal["ok", "note", "short", "failed"]
    """`failed` makes scores wrong. `short` is below what a full benchmark needs, and makes them less telling."""
    detail: str


def none_of(check: str, offenders: Sequence[str], state: Literal["note", "short", "failed"] = "failed") -> Finding:
    return Finding(check, state, some(offenders, _MOST_NAMED, "; ")) if offenders else Finding(check, "ok", "none")


def at_least(check: str, count: int, wanted: int) -> Finding:
    return Finding(check, "ok" if count >= wanted else "short", f"{count}, of {wanted} wanted")


def at_most(check: str, share: float, most: float, what: str = "") -> Finding:
    return Finding(check, "ok" if share <= most else "short", f"{share:.1%}{what}, of {most:.1%} at most")
