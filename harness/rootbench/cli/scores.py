"""`rootbench results` and `rootbench score`."""

from itertools import groupby
from typing import TYPE_CHECKING

import click

from rootbench.cli import options
from rootbench.cli.printing import print_blocks, print_csv, print_jsonl, print_table
from rootbench.terminal import printable
from rootbench.wording import dollars, percent

if TYPE_CHECKING:
    from rootbench.runs.answers import Scored
    from rootbench.runs.ledger import Purse
    from rootbench.runs.results import Run


@click.command()
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@options.output_format("table", "jsonl", "csv", "atif")
def results(runs: tuple[str, ...], form: str) -> None:
    """Show each episode of stored runs.

    atif is Harbor's trajectory format, with one episode on each line.
    """
    from dataclasses import fields

    from rootbench.runs.atif import trajectories
    from rootbench.runs.results import Row, Run

    opened = [Run(path) for path in runs]
    if form == "table":
        for run in opened:
            _print_episodes(run)
            print()
            print_summary(run)
        return
    rows = [row for run in opened for row in run.rows]
    if form == "atif":
        print_jsonl(trajectory for run in opened for trajectory in trajectories(run))
    elif form == "jsonl":
        print_jsonl(rows)
    else:
        print_csv([field.name for field in fields(Row)], map(vars, rows))
    for run in opened:
        if run.pending:
            click.echo(_incomplete(run), err=True)


@click.command()
@click.argument("answers")
@options.suite()
@click.option("--no-errata", is_flag=True, help="Score by ITBench's keys exactly as they were published.")
@options.output_format("table", "jsonl")
def score(answers: str, suite: str | None, no_errata: bool, form: str) -> None:
    """Score answers made elsewhere, or a run, and explain each match.

    ANSWERS is a JSON Lines file, a folder of agent_output.json files, or a run.
    """
    from rootbench import api

    scored = api.score(answers, suite, errata=not no_errata)
    if form == "jsonl":
        return print_jsonl(scored)
    for number, (arm, own) in enumerate(groupby(scored, lambda answer: answer.arm)):
        if arm:
            print("\n" * bool(number) + printable(arm))
        _print_matches(list(own))
    return None


def _print_matches(scored: list["Scored"]) -> None:
    from statistics import fmean

    from rootbench.runs.results import scenario_means

    rows = []
    for answer in scored:
        lines = [[m.name, m.verdict, m.why + (f" (erratum: {m.erratum})" if m.erratum else "")] for m in answer.matches]
        why = "not named" if answer.status == "diagnosed" else answer.status or "no answer"
        lines += [[name, "missed", why] for name in answer.missed]
        lines = lines or [["-", "true" if answer.score else "false", answer.status or "no answer"]]
        rows += [
            [answer.scenario, f"{answer.score:.2f}", *lines[0]],
            *(["", "", *line] for line in lines[1:]),
        ]
    print_table(["scenario", ">score", "entity", "verdict", "why"], rows)
    means = scenario_means((answer.scenario, answer.score) for answer in scored)
    print(f"\nScore: {percent(fmean(means.values()))}. Answers: {len(scored)}. Scenarios: {len(means)}.")


def print_summary(run: "Run") -> None:
    probing = any(row.expected_status != "diagnosed" for row in run.rows)
    print_table(
        ["arm", ">episodes", ">score" + " on controls" * probing, ">turns", ">cost/episode", ">refused", ">no answer"],
        [
            [
                arm.arm,
                f"{arm.finished}/{arm.planned}",
                percent(arm.score),
                "-" if arm.turns is None else f"{arm.turns:.1f}",
                dollars(arm.cost_usd) if arm.finished else "-",
                arm.denied_commands,
                arm.unanswered,
            ]
            for arm in run.summaries()
        ],
    )
    if probing:
        _print_axes(run)
    for arm in dict.fromkeys(episode.arm for episode in run.episodes if episode.keys_hidden is False):
        print(printable(f"The keys were not hidden from {arm}: it could have read the answers."))
    lost = run.abandoned()
    abandoned = f", of which {_amount(lost)} bought no finished episode" if lost.spent or lost.unknown_calls else ""
    print(printable(f"\nSpent: {_amount(run.spent())}{abandoned}. Run: {run.path}"))
    if run.pending:
        print(_incomplete(run))


def _print_axes(run: "Run") -> None:
    from rootbench.analysis.calibration import calibrations
    from rootbench.analysis.sources import View, open_entrants
    from rootbench.cli.comparison_text import probe_blocks

    print()
    print_blocks(probe_blocks(calibrations(open_entrants([run.path], View()))))


def _print_episodes(run: "Run") -> None:
    print_table(
        ["arm", "scenario", ">repeat", ">score", ">turns", ">cost", "stop reason", "lost by", "submitted"],
        [
            [
                *(row.arm, row.scenario, row.repeat, f"{row.score:.2f}", row.turns, dollars(row.cost_usd)),
                *(
                    row.stop_reason,
                    ", ".join(row.losses) or "-",
                    ", ".join(row.submitted)[:200] or row.status or "",
                ),
            ]
            for row in run.rows
        ],
    )


def _amount(purse: "Purse") -> str:
    if not purse.unknown_calls:
        return dollars(purse.spent)
    unknown = f"an unknown sum ({purse.unknown_calls:,} unpriced calls)"
    return f"{dollars(purse.spent)} and {unknown}" if purse.spent else unknown


def _incomplete(run: "Run") -> str:
    return printable(f"{run.path} is incomplete: {len(run.pending)} episodes are pending and have no score.")
