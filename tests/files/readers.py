"""A clean sample of each file that users write, and what the product makes of such a file."""

import json
import shutil
from pathlib import Path

import rootbench
from rootbench.agents.prompting import read_prompt
from rootbench.evidence.page import write_page
from rootbench.evidence.snapshot import stage
from rootbench.evidence.triage import triage
from rootbench.routing.golden import GoldenSet
from rootbench.routing.toolset import as_tool, read_tools
from rootbench.runs.arms import build_arms
from rootbench.runs.experiment import read_experiment
from rootbench.sandboxes.whitelist import load_whitelist
from rootbench.suites.itbench_key import read_key
from rootbench.suites.native import read_about
from rootbench.suites.scenario_file import read_scenario
from tests.support.product import CAUSE, write_suite

ALERT = {"labels": {"alertname": "Slow", "service_name": "ads"}, "state": "firing", "activeAt": "2026-01-01T11:30:00Z"}
SAMPLES = {
    "answers.jsonl": {
        "scenario": "incident-1",
        "entities": [{"id": CAUSE, "contributing_factor": True}, {"id": "a/Pod/b", "contributing_factor": False}],
    },
    "agent_output.json": {"scenario": "incident-1", "root_causes": [{"name": CAUSE}], "status": "diagnosed"},
    "scenario.yaml": {"key": [[CAUSE]], "split": "dev", "status": "diagnosed", "victims": ["shop/Deployment/ads"]},
    "_suite.yaml": {"version": "1", "preface": "you are on call"},
    "ground_truth.yaml": {
        "groups": [
            {"id": "a", "kind": "Pod", "namespace": "shop", "filter": ["ads-.*"], "root_cause": True},
            {"id": "b", "kind": "Service", "namespace": "shop", "name": "ads"},
        ],
        "aliases": [["a", "b"]],
    },
    "metadata.json": {"namespace": "shop", "query": "slow", "result": {"fault_object": "app/ads", "root_cause": "pvc"}},
    "experiment.yaml": {
        "models": [{"name": "compatible/a", "base_url": "http://localhost:1", "design": {"max_turns": 5}}],
        "agents": ["oracle"],
        "whitelist": ["strict"],
        "evidence": "cited",
        "price": "3,0.3,15",
        "repeats": 2,
        "out": "run",
    },
    "whitelist.yaml": {
        "extends": "strict",
        "read": ["/var/log"],
        "allow": ["jq", {"command": "grep", "under": ["/a"]}],
    },
    "golden.yaml": {"asks": [{"id": "1", "prompt": "show logs", "expected_tools": ["logs"]}]},
    "tools.json": [{"name": "logs", "description": "logs", "input_schema": {}}, {"function": {"name": "pods"}}],
    "alerts_at_1.json": {"data": {"alerts": [ALERT]}},
    "snapshot.json": {"format": 1, "start": "2026-01-01T11:00:00Z", "end": "2026-01-01T12:00:00Z", "namespace": "shop"},
    "topology.json": {"edges": [{"from": "shop/Deployment/ads", "to": CAUSE, "relation": "uses"}]},
}


def fresh(tmp_path, name, content):
    """The file, alone in a folder that is the same for each call."""
    shutil.rmtree(folder := tmp_path / "case", ignore_errors=True)
    folder.mkdir()
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode(errors="surrogatepass"))
    return folder / name


def read(path: Path):
    folder = path.parent
    match path.name:
        case "answers.jsonl" | "agent_output.json":
            suite = folder.with_name("suite")
            answers = path if path.suffix == ".jsonl" else folder
            scored = rootbench.score(answers, suite if suite.exists() else write_suite(suite))
            return [(answer.scenario, answer.score, answer.status) for answer in scored]
        case "scenario.yaml":
            return read_scenario(path)
        case "_suite.yaml":
            return read_about(folder)
        case "ground_truth.yaml":
            return read_key(path, "Scenario-1")
        case "metadata.json":
            (folder / "raw_data").mkdir()
            return rootbench.scenarios(folder)
        case "experiment.yaml":
            experiment = read_experiment(path, {})
            return experiment.model_copy(update={"whitelist": []}), build_arms(experiment)
        case "whitelist.yaml":
            return (whitelist := load_whitelist(str(path))).for_executor(), whitelist.describe(["jq"])
        case "golden.yaml" | "golden.csv":
            golden = GoldenSet(path, [as_tool("logs", "", None)])
            return [(golden.summary(id), golden.scenario(id).page) for id in golden.ids()]
        case "tools.json":
            return read_tools(path)
        case "prompt.md":
            return read_prompt(path)
    staged = stage(folder)
    logs = {file.relative_to(staged.logs): file.read_bytes() for file in staged.logs.rglob("*.log")}
    end = json.loads((staged.index / "cluster.json").read_bytes())["end"]
    return write_page(staged.snapshot, "incident").encode(), triage(staged), staged.inventory().to_json(), logs, end
