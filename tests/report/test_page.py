"""The page for a generated run, in a browser."""

import json
import math
import re
import shutil

import pytest
from playwright.sync_api import expect

import rootbench
from benchmarks.analysis import generate
from rootbench.analysis.report import packs, write_report
from rootbench.errors import RootbenchError


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("runs") / "run", arms=8, scenarios=12, repeats=2, turns=4)


@pytest.fixture(scope="module")
def comparison(stored):
    return rootbench.compare(stored)


@pytest.fixture(scope="module")
def report(stored, comparison):
    write_report(comparison, out := stored.parent / "report.html")
    return out


def outputs(arm, row):
    return [event["result"] for event in arm.run.folder.events(row.transcript) if event.get("name") == "shell"]


def centre(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_tables_hold_the_comparison(visit, report, comparison):
    page = visit(report)
    rows = page.locator("#leaderboard table").first.locator("tbody tr").all_inner_texts()
    for text, arm in zip(rows, comparison.arms, strict=True):
        low, high = arm.figures.score_interval
        assert arm.name in " ".join(text.split())
        assert re.search(rf"{arm.figures.score:.1%}\s+{low * 100:.0f}.{high:.0%}\s+\${arm.figures.cost_usd:.4f}", text)
    against_best = [pair.gap for pair in comparison.pairs if pair.a == comparison.arms[0].name]
    shown = page.locator("#differences td.lead b").all_inner_texts()
    assert [float(text.replace("\N{MINUS SIGN}", "-")) for text in shown] == pytest.approx(
        [-100 * gap.difference for gap in against_best], abs=0.051
    )
    expect(page.locator(".pairs td.strong")).to_have_count(2 * sum(pair.gap.significant for pair in comparison.pairs))
    for arm in comparison.arms:
        expect(page.locator(f'#design-matrix [title="{arm.name}"] b')).to_have_text(f"{arm.figures.score:.1%}")
    expect(page.locator("#effects tbody tr")).to_have_count(2)
    expect(page.locator("#breakdowns td.heat")).to_have_count(8 * len(comparison.breakdowns))
    cells = [f"{arm.scores[id] * 100:.0f}" for id in comparison.scenarios for arm in comparison.arms]
    assert page.locator("#grid td").all_inner_texts() == cells
    expect(page.locator("#caveats, .shortened")).to_have_count(0)


def test_dots_lie_on_a_log_scale_under_the_frontier(visit, stored, tmp_path):
    comparison = rootbench.compare(stored, price={"made-up-medium": "0.001,0.001,0.001"})
    write_report(comparison, out := tmp_path / "report.html")
    page = visit(out)
    ticks = {
        float(text[1:]): centre(page, f'#cost .wide text:text-is("{text}")')[0]
        for text in page.locator("#cost .wide text").all_text_contents()
        if text.startswith("$")
    }
    (low, left), *_, (high, right) = sorted(ticks.items())
    bottom, top = (centre(page, f'#cost .wide text:text-is("{text}")')[1] for text in ("0%", "100%"))
    for number, arm in enumerate(comparison.arms, start=1):
        x = left + (right - left) * math.log(arm.figures.cost_usd / low) / math.log(high / low)
        y = bottom + (top - bottom) * arm.figures.score
        assert centre(page, f'#cost .wide .dot[data-arm="{number}"] use') == pytest.approx((x, y), abs=3)
    line = page.locator('#cost .wide [id$="frontier"]').bounding_box()
    cheapest = 1 + [arm.name for arm in comparison.arms].index(comparison.frontier[0])
    assert line["x"] == pytest.approx(centre(page, f'#cost .wide .dot[data-arm="{cheapest}"] use')[0], abs=5)
    assert line["y"] == pytest.approx(centre(page, '#cost .wide .dot[data-arm="1"] use')[1], abs=5)


def test_a_cell_opens_its_episodes_whole(visit, report, comparison):
    page, arm = visit(report), comparison.arms[2]
    first, second = (row for row in arm.rows if row.scenario == "made-up-005")
    printed = page.locator("#viewer .command pre:not(.typed)")
    expect(printed).to_have_count(0)
    page.locator("#filter").fill("up-005")
    page.locator("#grid td a:visible").nth(2).click()
    expect(printed).to_have_text(outputs(arm, first))
    page.get_by_role("link", name="Repeat 2").click()
    expect(printed).to_have_text(outputs(arm, second))
    expect(page.locator("#viewer .score")).to_have_text(f"{second.score:.1%}")
    key = page.locator("#viewer .entries").last.locator("code")
    expect(key).to_have_text([group.name for group in arm.run.marking("made-up-005").key.groups])

    linked = visit(report, fragment="#" + page.url.split("#")[1])
    expect(linked.locator("#viewer .command pre:not(.typed)")).to_have_text(outputs(arm, second))

    page.get_by_label("Arm").select_option("1")
    best = comparison.arms[0]
    expect(printed).to_have_text(outputs(best, next(row for row in best.rows if row.scenario == "made-up-005")))
    page.keyboard.press("Escape")
    expect(page.locator("#viewer")).to_be_hidden()
    page.locator("#grid td a:visible").first.click()
    expect(page.locator("#viewer")).to_be_visible()


@pytest.mark.parametrize(
    ("score", "why", "tags"),
    [
        (1, "every root cause and nothing else", ["right"]),
        (0.5, "1 / (1 + 1)", ["right", "wrong"]),
        (0, "missed a root cause", ["wrong", "missed"]),
    ],
)
def test_a_score_is_explained(visit, report, comparison, score, why, tags):
    number, row = next((n, r) for n, arm in enumerate(comparison.arms, 1) for r in arm.rows if r.score == score)
    page = visit(report, fragment=f"#scenario={row.scenario}&arm={number}&episode={row.repeat}")
    expect(page.locator("#viewer .why")).to_contain_text(why)
    expect(page.locator("#viewer .entries").first.locator(".tag")).to_have_text(tags)


def test_a_phone_does_not_scroll_sideways(visit, report):
    page = visit(report, width=360)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#cost .narrow .dot:visible")).to_have_count(8)
    page.locator("#grid td a").first.click()
    expect(page.locator("#viewer .command").first).to_be_visible()
    assert page.locator("#viewer .body").evaluate("body => body.scrollWidth") == 360


def test_what_is_shortened_or_lost_is_said(visit, stored, tmp_path, monkeypatch):
    monkeypatch.setattr(packs, "ROOM", 1000)
    comparison = rootbench.compare(shutil.copytree(stored, tmp_path / "run"), scenario="made-up-001")
    arm, (row, lost) = comparison.arms[0], comparison.arms[0].rows
    (tmp_path / "run/transcripts" / lost.transcript).write_text("not JSON\n")
    lines = [f"line {number} of the log" for number in range(400)]
    lines[200] = quoted = (
        next(e for e in arm.run.episodes if e.transcript == row.transcript).answer.root_causes[0].evidence
    )
    events = [
        {"type": "message", "role": "user", "text": "task " * 1000},
        {"type": "tool", "name": "shell", "arguments": {"command": "cat log"}, "result": "\n".join(lines)},
    ]
    (tmp_path / "run/transcripts" / row.transcript).write_text("".join(json.dumps(event) + "\n" for event in events))
    write_report(comparison, out := tmp_path / "report.html")

    page = visit(out, fragment="#scenario=made-up-001&arm=1")
    expect(page.locator("#episodes p.shortened")).to_contain_text(["the middle is left out", "damaged for 1 episode."])
    expect(page.locator("#viewer .shortened")).to_be_visible()
    expect(page.locator("#viewer .told pre")).to_have_text("task " * 1000)
    expect(page.locator("#viewer .gap")).to_have_count(2)
    for line in (lines[0], quoted, lines[-1]):
        expect(page.locator("#viewer .command")).to_contain_text(line)
    page.get_by_role("link", name="Repeat 2").click()
    expect(page.locator("#viewer .notice")).to_contain_text("missing or damaged")


def test_a_page_that_cannot_be_written_leaves_nothing(comparison, tmp_path):
    (tmp_path / "report.html").mkdir()
    with pytest.raises(RootbenchError, match=r"report\.html: Is a directory"):
        write_report(comparison, tmp_path / "report.html")
    assert [path.name for path in tmp_path.rglob("*")] == ["report.html"]
