"""`rootbench shell`, `rootbench scenarios`, `rootbench audit` and `rootbench doctor`."""

import sys
from collections.abc import Iterator
from contextlib import suppress

import click

from rootbench.cli import options
from rootbench.cli.printing import print_jsonl, print_table
from rootbench.terminal import printable


@click.command()
@click.argument("scenario")
@options.suite("bundled")
@click.option("--whitelist", default="readonly", show_default=True, metavar="readonly|strict|open|FILE")
@options.sandbox("auto")
@click.option("-c", "command", metavar="COMMAND", help="Run this and exit with its status, or 126 if it is refused.")
def shell(scenario: str, suite: str, whitelist: str, sandbox: str, command: str | None) -> None:
    """Look at a scenario as an agent would. Without -c, show the page and read one command a line."""
    import asyncio

    from rootbench.api import to_stderr
    from rootbench.runs.visit import visit

    status = 0
    # The loop rests while a person types, so that Ctrl-C at the prompt works as it does anywhere.
    with asyncio.Runner() as runner:
        visiting = visit(scenario, suite, whitelist, sandbox, to_stderr)
        page, opened = runner.run(visiting.__aenter__())
        try:
            if command is None:
                to_stderr(f"{page}\n\nYou may run: {opened.permitted}.\n")
            for line in _typed_lines() if command is None else [command]:
                result = runner.run(opened.run(line))
                text = printable(result.text) if sys.stdout.isatty() else result.text
                print(text, end="" if text.endswith("\n") else "\n", flush=True)
                status = result.status
        finally:
            runner.run(visiting.__aexit__(None, None, None))
    sys.exit(status)


def _typed_lines() -> Iterator[str]:
    if sys.stdin.isatty():
        with suppress(ImportError):  # Some builds of Python lack it.
            import readline  # noqa: F401  Importing it gives input() editing and history.
    while True:
        try:
            line = input("$ " * sys.stdin.isatty()).strip()
        except EOFError:
            return
        if line == "exit":
            return
        if line:
            yield line


@click.command()
@options.suite("bundled")
@options.output_format("table", "jsonl")
def scenarios(suite: str, form: str) -> None:
    """List a suite's scenarios and their root causes."""
    from rootbench import api

    summaries = api.scenarios(suite)
    if form == "jsonl":
        return print_jsonl(summaries)
    return print_table(
        ["id", "split", "difficulty", "mechanism", "root causes"],
        [
            [
                s.id,
                s.split or "-",
                s.difficulty or "-",
                s.mechanism or "-",
                ", ".join(s.root_causes) or f"none: {s.status}",
            ]
            for s in summaries
        ],
    )


@click.command()
@options.suite("bundled")
@options.output_format("table", "jsonl")
def audit(suite: str, form: str) -> None:
    """Check that a suite is fair and hard. Exits with 1 if a check fails; falling short of a count does not."""
    from rootbench import api

    findings = api.audit_suite(suite)
    if form == "jsonl":
        print_jsonl(findings)
    else:
        print_table(["check", "state", "detail"], [[f.check, f.state, f.detail] for f in findings])
    sys.exit(int(any(finding.state == "failed" for finding in findings)))


@click.command()
def doctor() -> None:
    """Check what works on this machine, and name the remedy for what does not. Exits with 1 if no run could start."""
    from rootbench import api

    checks = api.doctor()
    print_table(["check", "state", "detail"], [[check.name, check.state, check.detail] for check in checks])
    sys.exit(int(any(check.state == "failed" for check in checks)))
