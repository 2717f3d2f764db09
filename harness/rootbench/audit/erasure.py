"""Check that a deleted case holds nothing of its cause, and that its twin does."""

import re
import shlex
from collections.abc import Iterator, Sequence

from rootbench.evidence.staging import Staged
from rootbench.sandboxes.executor import Backend, open_sandbox
from rootbench.sandboxes.whitelist import load_whitelist
from rootbench.scoring.quotes import unseen
from rootbench.suites.suite import Scenario

_NOT_FOUND = re.compile(r"^Error from server \(NotFound\): .*", re.MULTILINE)
"""It only repeats the name that kubectl was given."""


async def traces_left(backend: Backend, case: Scenario) -> list[str]:
    """What can still be found, and where. A search that finds nothing in the twin either proves nothing."""
    assert case.twin and case.twin.investigation
    causes = case.twin.investigation.causes
    # A cause's first quote is about the cause. The others are its symptoms, which stay.
    decisive = [cause.quotes[0] for cause in causes]
    commands = [
        command for command in case.twin.investigation.commands if any(c.entity.name in command for c in causes)
    ]
    words = shlex.join(part for word in case.erased for part in ("-e", word))
    listings = (f"{verb} {cause.entity.kind} -A" for cause in causes for verb in ("describe", "get -o yaml"))
    commands += [f"kubectl {listing} | grep -F {words}" for listing in (*listings, "get events -A")]

    async def found(staged: Staged) -> dict[str, list[str]]:
        async with open_sandbox(backend, staged, load_whitelist("readonly")) as sandbox:
            results = [await sandbox.run(command) for command in commands]
        outputs = [_NOT_FOUND.sub("", result.output) for result in results]
        wanted = [*case.erased, *decisive]
        missing = unseen(wanted, outputs)
        return {
            "kubectl": [text for text in wanted if text not in missing],
            "files": list(_in_files(staged, case.erased, decisive)),
        }

    intact, left = await found(case.twin.staged), await found(case.staged)
    problems = [f"{text!r} in {place}" for place, texts in left.items() for text in texts]
    problems += [f"the twin's kubectl lacks {text!r}" for text in decisive if text not in intact["kubectl"]]
    return problems + [f"the twin's files lack {word!r}" for word in case.erased if word not in intact["files"]]


def _in_files(staged: Staged, words: Sequence[str], decisive: Sequence[str]) -> Iterator[str]:
    contents = [path.read_bytes() for path in staged.root.rglob("*") if path.is_file()]
    yield from (word for word in words if any(word.encode() in content for content in contents))
    # A line at a time, since a quote's ellipsis would otherwise join two objects.
    lines = (line for content in contents for line in content.decode(errors="replace").split("\n"))
    missing = unseen(decisive, lines)
    yield from (quote for quote in decisive if quote not in missing)
