"""Stage a Cloud-OpsBench case, which holds recorded text in place of objects, as plain files."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rootbench.documents import read_json, read_text, reading
from rootbench.entity import Entity
from rootbench.evidence.links import evidence_files
from rootbench.evidence.staging import Staged, link, stage_once
from rootbench.evidence.topology import Edge, write_edges
from rootbench.inventory import Inventory

EVIDENCE = (
    "tool_cache.json",
    *(f"raw_data/{name}" for name in ("alert.json", "k8s_states.json", "logs.json", "metrics.csv")),
    "code/**/*",
)

_TOOL_FILES = {
    "CheckNodeServiceStatus": "node-services/{}.txt",
    "CheckServiceConnectivity": "connectivity/{}.txt",
    "GetAlerts": "alerts.json",
    "GetAppYAML": "manifests/{}.yaml",
    "GetClusterConfiguration": "cluster.json",
    "GetErrorLogs": "error-logs/{}.txt",
    "GetRecentLogs": "recent-logs/{}.txt",
    "GetServiceDependencies": "dependencies/{}.txt",
}
_KUBECTL_TOOLS = {"GetResources": "get", "DescribeResource": "describe"}


def stage_recorded(case: Path, namespace: str) -> Staged:
    files = evidence_files(case, EVIDENCE)

    def build(staged: Staged) -> None:
        calls = list(_tool_calls(case / "tool_cache.json"))
        commands = _commands(_read(case / "raw_data/k8s_states.json", dict[str, str | None]), calls)
        _write_commands(commands, namespace, staged)
        for tool, arguments, result in calls:
            if tool in _TOOL_FILES and result:
                subject = _slug(" ".join(str(value) for name, value in arguments.items() if name != "namespace"))
                _write(staged.snapshot / _TOOL_FILES[tool].format(subject), result)
        for service, lines in _read(case / "raw_data/logs.json", dict[str, list[Any] | str]).items():
            text = lines if isinstance(lines, str) else "\n".join(_text(line, indent=None) for line in lines)
            _write(staged.logs / _slug(service) / f"{_slug(service)}.log", text)
        _copy_files(case, files, staged)
        inventory = _inventory(commands, namespace)
        staged.write_inventory(inventory)
        write_edges(staged.snapshot, _edges(calls, inventory, namespace))

    with reading(case):
        return stage_once(f"recorded 1 {namespace}", files, build)


class Recording:
    """The kubectl commands of a staged case."""

    def __init__(self, staged: Staged) -> None:
        index = json.loads(staged.recording.read_bytes())
        self.namespace: str = index["namespace"]
        self._folder, self._files = staged.snapshot, index["commands"]

    def output(self, command: str) -> str:
        """What it printed, or nothing if it was not recorded."""
        return read_text(self._folder / self._files[command]) if command in self._files else ""


def _read(path: Path, shape: type[dict[str, Any]]) -> dict[str, Any]:
    return read_json(path, shape) if path.is_file() else {}


def _tool_calls(path: Path) -> Iterator[tuple[str, dict[str, Any], Any]]:
    for call, result in _read(path, dict[str, Any]).items():
        tool, _, arguments = call.partition(":")
        if arguments.startswith("{"):
            with reading(path):
                yield tool, json.loads(arguments), result


def _commands(states: Mapping[str, str | None], calls: list[tuple[str, dict[str, Any], Any]]) -> dict[str, str]:
    """The recorded kubectl commands, and the few that only the tool cache has."""
    commands = {command: text or "" for command, text in states.items()}
    known = set(commands.values())
    for tool, arguments, result in calls:
        if tool in _KUBECTL_TOOLS and isinstance(result, str) and result not in known:
            words = ["kubectl", _KUBECTL_TOOLS[tool], arguments.get("resource_type"), arguments.get("name")]
            for name, flag in (("namespace", "-n"), ("label_selector", "-l")):
                words += [flag, arguments[name]] if arguments.get(name) else []
            words += ["-o wide" * bool(arguments.get("output_wide"))]
            words += ["--show-labels" * bool(arguments.get("show_labels"))]
            commands.setdefault(" ".join(str(word) for word in words if word), result)
    return commands


def _write_commands(commands: Mapping[str, str], namespace: str, staged: Staged) -> None:
    files: dict[str, str] = {}
    for number, (command, text) in enumerate(commands.items()):
        stem = _slug(command.removeprefix("kubectl ").replace(f" -n {namespace}", "").split("|")[0])
        taken = (staged.snapshot / f"kubectl/{stem}.txt").exists()
        files[command] = f"kubectl/{stem}_{number}.txt" if taken else f"kubectl/{stem}.txt"
        _write(staged.snapshot / files[command], text)
    _write(staged.snapshot / "kubectl/commands.txt", "\n".join(f"{c}\t{name}" for c, name in files.items()))
    _write(staged.recording, {"namespace": namespace, "commands": files})


def _copy_files(case: Path, files: list[Path], staged: Staged) -> None:
    for file in files:
        relative = file.relative_to(case)
        if relative.parts[0] == "code":
            link(file, staged.snapshot / relative)
        elif file.name in ("alert.json", "metrics.csv") and (text := read_text(file)).strip() not in ("", "{}"):
            _write(staged.snapshot / file.name.replace("alert", "alerts"), text)


def _inventory(commands: Mapping[str, str], namespace: str) -> Inventory:
    owners: dict[Entity, Entity | None] = {}
    for command, text in commands.items():
        asked = re.fullmatch(r"kubectl (get|describe) ([a-z]+)(?: ([^-\s]\S*))?(?: -n (\S+))?", command)
        if not asked or asked[2] == "events":
            continue
        verb, kind, name, scope = asked[1], asked[2], asked[3], asked[4] or namespace
        if verb == "get" and text.startswith("NAME"):
            for row in filter(None, map(str.split, text.splitlines()[1:])):
                owners.setdefault(Entity.of(scope, kind, row[0]), None)
        elif name and (owner := re.search(r"^Controlled By:[ \t]+(\w+)/(\S+)", text, re.MULTILINE)):
            owners[Entity.of(scope, kind, name)] = Entity.of(scope, owner[1], owner[2])
    return Inventory(owners)


def _edges(calls: list[tuple[str, dict[str, Any], Any]], inventory: Inventory, namespace: str) -> Iterator[Edge]:
    def workload(service: str) -> Entity:
        return inventory.service(namespace, service.strip())

    yield from (Edge(owner, entity, "owns") for entity, owner in inventory.owners.items() if owner)
    for tool, arguments, result in calls:
        if tool == "GetServiceDependencies" and (callers := re.search(r"Called By\)\]: (.*)", str(result))):
            for caller in map(workload, callers[1].split(",")):
                if caller in inventory:
                    yield Edge(caller, workload(str(arguments.get("service_name", ""))), "calls")


def _slug(text: str) -> str:
    return "_".join(re.findall(r"[A-Za-z0-9][A-Za-z0-9.-]*", text))[:200] or "unnamed"


def _text(value: object, indent: int | None = 2) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=indent, ensure_ascii=False)


def _write(path: Path, value: object) -> None:
    text = _text(value)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes((text if text.endswith("\n") or not text else text + "\n").encode(errors="replace"))
