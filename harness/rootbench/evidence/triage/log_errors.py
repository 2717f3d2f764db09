"""The commonest errors that the logs did not have while all was calm."""

import re
from collections import Counter
from datetime import datetime
from pathlib import Path

from rootbench.evidence.triage.facts import LogError

_MOST_ERRORS, _MOST_OF_ONE_SERVICE, _MOST_TEMPLATES = 12, 2, 50_000
_MOST_LINE = 2000
_STAMP = len("2026-01-01T00:00:00")
_ERROR = re.compile(r"error|fatal|panic|exception|fail|refused|timed? ?out|denied|critical")
_TIMES = re.compile(r"^(\d{4}-\d\d-\d\d[T ][\d:.,]+(Z|[+-]\d\d:\d\d| UTC)? ){1,2}")
_VARYING = re.compile(r"\b[a-f-]*\d[\w.:-]*")


def new_errors(logs: Path, calm: datetime | None) -> list[LogError]:
    """With `calm`, each line starts with its time, as staging writes it. Without, every error is new."""
    counts: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], str] = {}
    firsts: dict[tuple[str, str], str] = {}
    for path in sorted(logs.glob("*/*.log")):
        service = path.parent.name
        with open(path, encoding="utf-8", errors="replace", newline="\n") as file:
            for line in file:
                if not _ERROR.search(line[:_MOST_LINE].lower()):
                    continue
                message = _TIMES.sub("", line[:_MOST_LINE]).strip()
                template = service, _VARYING.sub("#", message[:300])
                if template in examples or len(examples) < _MOST_TEMPLATES:
                    examples.setdefault(template, message)
                    counts[template] += 1
                    firsts[template] = min(line[:_STAMP], firsts.get(template, "~"))
    found: list[LogError] = []
    for template, count in counts.most_common():
        if len(found) == _MOST_ERRORS:
            break
        first = datetime.fromisoformat(firsts[template] + "Z") if calm else None
        is_new = not calm or not first or first >= calm.replace(microsecond=0)
        if is_new and sum(e.service == template[0] for e in found) < _MOST_OF_ONE_SERVICE:
            found.append(LogError(service=template[0], example=examples[template], count=count, first=first))
    return found
