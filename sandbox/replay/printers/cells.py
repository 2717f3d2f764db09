"""What the printers of several kinds share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from replay import clock
from replay.messages import Object, get

NONE = "<none>"
UNSET = "<unset>"

Cells = Callable[[Object, float], list[Any]]


class Printer(NamedTuple):
    columns: list[Object]
    cells: Cells


def printer(headings: str, cells: Cells) -> Printer:
    """`+` marks a column of `-o wide`. `cells` leaves out Name and Age, which are the same for every kind."""
    names = headings.split(", ")
    columns = [
        {
            "name": name.lstrip("+"),
            "type": "string",
            "format": "name" if name.lstrip("+") == "Name" else "",
            "priority": int(name.startswith("+")),
        }
        for name in names
    ]

    def row(item: Object, now: float) -> list[Any]:
        common = {"Name": item["metadata"]["name"], "Age": clock.age(created(item), now)}
        own = list(reversed(cells(item, now)))
        return [common[name] if name in common else own.pop() for name in (n.lstrip("+") for n in names)]

    return Printer(columns, row)


def fields(headings: str, *paths: str, default: Any = "") -> Printer:
    """For a kind whose cells are plain fields."""
    return printer(headings, lambda item, now: [get(item, path, default) for path in paths])


def created(item: Object) -> Any:
    return get(item, "metadata.creationTimestamp")


def condition(item: Object, kind: str) -> Object:
    return next((entry for entry in get(item, "status.conditions", []) if entry["type"] == kind), {})


def holds(item: Object, kind: str) -> bool:
    return condition(item, kind).get("status") == "True"


def joined(values: Iterable[Any], empty: str = NONE) -> str:
    return ",".join(map(str, values)) or empty


def abridged(values: list[str], empty: str = NONE) -> str:
    more = f" + {len(values) - 3} more..." if len(values) > 3 else ""
    return joined(values[:3], empty) + more


def labels(pairs: Object | None) -> str:
    return joined(f"{key}={value}" for key, value in sorted((pairs or {}).items()))


def selector(spec: Object | None) -> str:
    terms = [(key, f"{key}={value}") for key, value in get(spec, "matchLabels", {}).items()]
    for rule in get(spec, "matchExpressions", []):
        key, operator, values = rule["key"], rule["operator"], ",".join(sorted(get(rule, "values", [])))
        forms = {"Exists": key, "DoesNotExist": f"!{key}"}
        terms.append((key, forms.get(operator, f"{key} {operator.lower()} ({values})")))
    return joined(text for _, text in sorted(terms, key=lambda term: term[0]))
