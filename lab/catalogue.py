"""The docs' page that lists the bundled scenarios."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from lab.plan import read_plan
from rootbench.suites.scenario_file import Family

_OPENING = """\
# Catalogue

<!-- Written by `python -m lab catalogue`. Change the scenario files, not this page. -->

**This page gives the answers away.** To tune a loop honestly, read only the `dev` rows.

There are {count} scenarios: {splits}. A cause marked *old* was made before the snapshot's window, and a harmless
change in the window set it off. Where a cause has two names, either counts. The keys, families and difficulties are
model-labelled, and each key is tested by its [proof](lab.md#a-recording).
"""


def write_catalogue(files: Sequence[Path]) -> str:
    plans = [plan for plan in map(read_plan, files) if plan.scenario.key]
    splits = Counter(plan.scenario.split for plan in plans)
    lines = [_OPENING.format(count=len(plans), splits=" and ".join(f"{n} in `{s}`" for s, n in splits.items()))]
    for family in get_args(Family):
        lines += [f"## {family.capitalize()}", "", "| Id | Split | Difficulty | Mechanism | Root causes |"]
        lines.append("| --- | --- | --- | --- | --- |")
        for plan in (plan for plan in plans if plan.scenario.family == family):
            scenario, age = plan.scenario, " (*old*)" * bool(plan.with_roles("trigger"))
            causes = "; ".join(" or ".join(f"`{entity}`" for entity in cause) + age for cause in scenario.key)
            lines.append(f"| {plan.id} | {scenario.split} | {scenario.difficulty} | {scenario.mechanism} | {causes} |")
        lines.append("")
    return "\n".join(lines)
