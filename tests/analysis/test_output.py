import csv
import io
import json
import re

import pytest

import rootbench
from rootbench.cli.comparison_text import comparison_blocks, scorecard_blocks
from rootbench.cli.printing import print_blocks, print_csv
from rootbench.wording import dollars
from tests.analysis.building import Played, write_run
from tests.support.parts import REPOSITORY
from tests.support.product import CAUSE, write_suite
from tests.support.product import rootbench as command
from tests.support.provider import Say, in_turn, shell

HOSTILE = "openai/\x1b[2J\x9b\u202e<img src=x>|[a](b)\n# c"


@pytest.fixture
def run(tmp_path):
    return write_run(tmp_path / "run", Played("openai/a", [1] * 20, 2), Played("openai/b", [0] * 20, None))


def test_json_has_the_contracts_fields(run):
    printed = json.loads(command("compare", run, "--format", "json", "--split", "dev").stdout)
    (a, b), (pair,) = printed["arms"], printed["pairs"]
    assert (a["arm"], a["score"], a["turns"], a["cost_usd"], a["cost_per_point"]) == ("openai/a", 1, 10, 2, 0.02)
    assert (b["cost_usd"], b["cost_per_point"], b["score_interval"][0]) == (None, None, 0)
    assert (pair["a"], pair["b"], pair["difference"], pair["significant"]) == ("openai/a", "openai/b", 1, True)
    assert pair["cases"] == 10 and 0 < pair["interval"][0] < pair["interval"][1] == 1


def test_the_exit_status_is_the_verdict(run):
    swap = ["compare", "--swap", "--by", "cost", "--price", "openai/b=9,9,9"]
    assert "Verdict: swap" in command(*swap, f"{run}:openai/b", f"{run}:openai/a").stdout
    kept = command(*swap, f"{run}:openai/a", f"{run}:openai/b", "--format", "json", status=3)
    assert json.loads(kept.stdout)["verdict"] == "keep"
    command(*swap, run, status=2)
    command("compare", run, "--tolerance", "0.1", status=2)


@pytest.mark.parametrize("markdown", [False, True])
def test_names_stay_text(tmp_path, capsys, markdown):
    run = write_run(tmp_path, Played(HOSTILE, [1, 1], None), Played("rules", [0, 1]))
    card = rootbench.swap(f"{run}:rules", f"{run}:{HOSTILE}")
    print_blocks([*comparison_blocks(rootbench.compare(run)), *scorecard_blocks(card)], markdown)
    printed = capsys.readouterr().out
    assert "x1b" in printed and not re.search("[\x1b\x9b\u202e]|^# c", printed, re.MULTILINE)
    if markdown:
        assert not re.search(r"(?<!\\)[<\[]", printed)
        for table in (block.splitlines() for block in printed.split("\n\n") if block.startswith("|")):
            assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table}) == 1


def test_no_csv_cell_is_a_formula(capsys):
    texts = ["=1+1", " +1", "\n-1", "\u00a0@SUM(A1)", "\t1", "\uff1d1"]
    print_csv(["cell"], [{"cell": cell} for cell in [*texts, -1, "a=b"]])
    _, *cells, number, plain = (row[0] for row in csv.reader(io.StringIO(capsys.readouterr().out)))
    assert cells == [f"'{text}" for text in texts] and (number, plain) == ("-1", "a=b")


def test_a_small_cost_does_not_read_as_free():
    assert [dollars(amount) for amount in (0, 0.0000123, 0.5, 1234)] == ["$0.00", "$0.000012", "$0.5000", "$1,234.00"]


def test_a_dry_run_states_the_difference_that_the_manual_gives(tmp_path):
    plan = ["run", "--dry-run", "--suite", write_suite(tmp_path, 19), "--agent", "rules", "--agent", "alerting"]
    points = re.search(r"between two arms: (\d+) points\.", command(*plan).stdout)[1]
    assert re.search(rf"\| 19 \| \d+ \| {points} \|", (REPOSITORY / "docs/comparing.md").read_text())


def test_a_report_replaces_only_html(run):
    with pytest.raises(rootbench.UsageError, match="HTML file"):
        rootbench.report(run, out=run / "run.json")


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", (REPOSITORY / "docs/comparing.md").read_text(), re.DOTALL)[1], {})
    assert "cost is not lower" in capsys.readouterr().out and "alerting" in (tmp_path / "baselines.html").read_text()


def test_score_gives_each_arm_of_a_run_its_own_mean(play):
    run = play(None, model=None, agent=[f"constant:{CAUSE}", "constant:shop/Pod/other"])
    assert [(answer.arm, answer.score) for answer in rootbench.score(run)] == list(zip(run.arms, [1, 0], strict=True))
    assert re.findall(r"Score: (\S+)%", command("score", run.path).stdout) == ["100.0", "0.0"]
    assert rootbench.results(run) == run.rows


@pytest.mark.parametrize(("reply", "failures"), [(Say(text="It is the flags."), 1), (shell("true"), 0)])
def test_prose_alone_is_a_format_failure_and_running_out_of_turns_is_none(play, reply, failures):
    (arm,) = rootbench.compare(play(in_turn(reply), max_turns=2)).arms
    assert arm.figures.format_failures == failures
