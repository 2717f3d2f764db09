"""The manual's examples and links."""

import re

import pytest

import rootbench
from rootbench.sandboxes.whitelist import load_whitelist
from tests.support.parts import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (REPOSITORY / "docs" / page).read_text(), re.DOTALL)[1]


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(example("running.md", "python"), {})
    assert "[1.0]" in capsys.readouterr().out


def test_the_example_files_load(tmp_path):
    (tmp_path / "plan.yaml").write_text(example("designs.md", "yaml"))
    (tmp_path / "mine.yaml").write_text(example("sandboxes.md", "yaml"))
    assert len(rootbench.plan(tmp_path / "plan.yaml").arms) == 5
    assert load_whitelist(str(tmp_path / "mine.yaml")).programs == {"grep", "jq", "kubectl"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w/.-]+\.md)(?:#([\w-]+))?\)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / name).read_text(), re.MULTILINE)
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]
