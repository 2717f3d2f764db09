"""The manual's examples and links. An example is run, or else it is listed here with the reason."""

import ast
import importlib.util
import inspect
import json
import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import click
import pytest
import yaml

import rootbench
from lab import cli as lab_cli
from lab.plan import read_plan
from rootbench import cli, locations
from rootbench.sandboxes.whitelist import load_whitelist
from tests.bundled.manual import PAGES, examples, prose, split_on
from tests.bundled.reader import Reader
from tests.support.parts import REPOSITORY, require

RUN = r"rootbench |export |python -m harbor\.|(cat|echo|head|jq|ls) "
NOT_RUN = {
    r"make ": "it is what runs these tests",
    r"(\.|source) \S+/activate|python3 -m venv |pipx? install |uv tool install ": "it installs; see test_package.py",
    r"sudo |lab/install\.sh": "it changes the machine",
    r"python -m benchmarks|pytest ": "it takes minutes",
    r"python -m lab ": "it boots a cluster; see tests/lab",
    r"rootbench capture ": "it needs a live cluster; see tests/capture",
    r"kubectl |export ROOTBENCH_KUBE_|rootbench .*--sandbox kubernetes": "it needs a live cluster; see tests/sandboxes",
    r"docker (tag|push) ": "it needs a registry",
    r"\$EDITOR ": "it needs a person",
}
PYTHON_NOT_RUN = {r"\blist_objects\(": "it needs a live cluster; see tests/capture"}
ONLY_SHOWN = ("", "text")


@pytest.fixture
def reader(tmp_path, provider, monkeypatch, capfd):
    require(shutil.which("bwrap"), "bubblewrap")
    return Reader(tmp_path, provider, monkeypatch, capfd)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, reader):
    for example in examples(page):
        try:
            follow(example, reader)
        except BaseException as error:
            error.add_note(f"in the example at {example.place}")
            raise
    rows = rootbench.results(*(folder for folder in reader.folders if folder.exists()))
    assert {row.stop_reason for row in rows} <= {"submitted"}


def follow(example, reader):
    if example.language in ("bash", "sh"):
        for command in example.commands():
            follow_command(command, reader)
    elif example.language == "python":
        follow_python(example.text, reader)
    elif example.language == "yaml":
        follow_yaml(example.text, reader)
    elif example.language in ("json", "jsonl"):
        for document in [example.text] if example.language == "json" else example.text.splitlines():
            json.loads(document)
    else:
        assert example.language in ONLY_SHOWN, f"nothing runs {example.language}"
        assert not re.search(r"^(\$ )?rootbench ", example.text, re.MULTILINE), "mark a command as bash"


def follow_command(command, reader):
    if any(re.match(pattern, command) for pattern in NOT_RUN):
        return parse(command)
    assert re.match(RUN, command), f"add {command!r} to RUN, or to NOT_RUN with the reason"
    require("harbor" not in command or (REPOSITORY / ".build/harbor").is_dir(), "Harbor (scripts/install-harbor)")
    return reader.type(command)


def parse(command):
    """All that can be checked of a command without running it."""
    subprocess.run(["bash", "-n", "-c", command], check=True)
    match shlex.split(split_on("|", command)[0]):
        case ["rootbench", name, *words]:
            cli.main.commands[name].make_context(name, words)
        case ["python", "-m", "lab", name, *words]:
            lab_cli.main.commands[name].make_context(name, words)
        case ["python", "-m", module, *_]:
            assert importlib.util.find_spec(module), module
        case ["make", *words]:
            subprocess.run(["make", "--dry-run", *words], cwd=REPOSITORY, check=True, capture_output=True)


def follow_python(text, reader):
    if any(re.search(pattern, text) for pattern in PYTHON_NOT_RUN):
        return bind_calls(text)
    Path("from_the_manual.py").write_text(reader.prepare(text))
    if "agent" in runpy.run_path("from_the_manual.py", run_name="__main__"):
        assert rootbench.run(agent="from_the_manual:agent").rows
    return None


def bind_calls(text):
    """What the example imports exists, and takes the arguments that it is given."""
    tree, names = ast.parse(text), {}
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    exec(compile(ast.Module(imports, []), "example", "exec"), names)
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        if called := names.get(ast.unparse(call.func)):
            inspect.signature(called).bind(*call.args, **{keyword.arg: None for keyword in call.keywords})


def follow_yaml(text, reader):
    (file := Path("example.yaml")).write_text(text)
    match yaml.safe_load(text):
        case [{"expected_tools": _}, *_]:
            tools = locations.PACKAGE / "routing/on_call/tools.yaml"
            reader.type(f"rootbench route {file} --tools {shlex.quote(str(tools))} --model openai/gpt-5.5 --repeats 1")
        case {"allow": _} | {"extends": _}:
            assert load_whitelist(str(file)).programs
            assert rootbench.shell("shop-001", "true", whitelist=file)[0].status == 0
        case {"key": _}:
            follow_scenario(file)
        case _:
            reader.type(f"rootbench run {file} --dry-run")


def follow_scenario(file):
    """The manual's scenario is about the incident of shop-001."""
    for folder in ("scenarios", "snapshots"):
        Path("mine", folder).mkdir(parents=True, exist_ok=True)
    shutil.copy(file, "mine/scenarios/mine.yaml")
    shutil.copy(REPOSITORY / "snapshots/shop-001.tar.xz", "mine/snapshots/mine.tar.xz")
    fields = yaml.safe_load(file.read_text())
    assert rootbench.scenarios("mine")
    if "steps" in fields:
        assert read_plan(Path("mine/scenarios/mine.yaml")).steps
    if "investigation" in fields:
        assert [row.score for row in rootbench.run(agent="oracle", evidence="exclusion", suite="mine").rows] == [1]


@pytest.mark.parametrize("file", sorted((REPOSITORY / "examples").glob("*.yaml")), ids=lambda file: file.name)
def test_an_example_experiment_has_an_estimate(file):
    assert all(estimate.usd is not None for estimate in rootbench.plan(file).estimates())


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("curl example.com", AssertionError),
        ("rootbench compare --no-such-option", AssertionError),
        ("rootbench capture --out x --since yesterday", click.UsageError),
        ("python -m lab record --no-such-option", click.UsageError),
        ("make no-such-target", subprocess.CalledProcessError),
    ],
)
def test_a_wrong_example_is_caught(command, error, reader):
    with pytest.raises(error):
        follow_command(command, reader)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w/.-]*)(?:#([\w-]+))?\)", prose(page)):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], name
