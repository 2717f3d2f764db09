"""A stored run of each format, which every later release must open whole. Its replies are scripted."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

import rootbench
from rootbench.runs.atif import trajectories
from rootbench.runs.results import Run
from tests.support.product import CAUSE, write_suite
from tests.support.provider import in_turn, submit


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def test_it_opens_with_the_figures_that_it_had(stored):
    expected, run = json.loads((stored / "rows.json").read_text()), Run(stored / "run")
    for row, was in zip(run.rows, expected["rows"], strict=True):
        assert asdict(row).items() >= was.items()
    assert run.spent().spent == pytest.approx(expected["spent"])
    assert len(list(trajectories(run))) == len(run.rows) and rootbench.report(run, out=stored / "report.html").exists()


def test_it_resumes(stored, provider, monkeypatch):
    monkeypatch.chdir(stored)
    write_suite(stored / "suite", 2)
    manifest = json.loads((path := stored / "run/run.json").read_text())
    manifest["arms"]["anthropic/claude-opus-4-7"]["model"]["base_url"] = provider.url
    path.write_text(json.dumps(manifest))
    provider.script = in_turn(submit(CAUSE))

    run = rootbench.run(out="run")

    assert ([row.score for row in run.rows], provider.count) == ([1] * 4, 1)
