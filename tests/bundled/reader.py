"""A reader who types the manual's examples: in an empty folder, with a scripted provider for every hosted model."""

import gc
import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from rootbench import api, cli
from tests.bundled.manual import split_on
from tests.support.parts import REPOSITORY, public_data
from tests.support.product import CAUSE, write_suite
from tests.support.provider import Say, shell, submit

# What stands for a whole suite: a scenario of each split, and a probe of each kind.
SAMPLES = {"bundled": ["shop-001", "shop-021"], "probes": ["*-1"]}
DATASETS = ("itbench-aa", "itbench-lite", "cloud-opsbench")
KEEP = 3

_SERVER = {"command": sys.executable, "args": [str(REPOSITORY / "tests/routing/server.py")]}
# The files that a page may take its reader to have.
BELONGINGS = {
    "examples": lambda path: shutil.copytree(REPOSITORY / "examples", path),
    "incident": lambda path: (write_suite(path.with_name("made")) / "incident-1").rename(path),
    "incidents": write_suite,
    "answers.jsonl": lambda path: path.write_text(json.dumps({"scenario": "Scenario-1", "root_causes": [CAUSE]})),
    "asks.csv": lambda path: path.write_text("id,prompt,expected_tools\nlogs,What did it print?,get_logs\n"),
    "mcp.json": lambda path: path.write_text(json.dumps({"mcpServers": {"cluster": _SERVER}})),
}


def script(request):
    """Looks, then answers. It abstains if the answer is refused."""
    offered = [tool.get("function", tool)["name"] for tool in request.body["tools"]]
    if "shell" not in offered:
        return Say([(offered[0], {})])
    if request.turn == 1:
        return shell("ls")
    if "submit" not in offered or "Accepted" in str(request.last):
        return Say(text=json.dumps({"root_causes": [], "status": "insufficient_evidence"}))
    return submit(CAUSE) if request.turn == 2 else Say([("submit", {"root_causes": [], "status": "no_incident"})])


class Reader:
    def __init__(self, folder, provider, monkeypatch, capfd):
        self._provider, self._patch, self._capfd = provider, monkeypatch, capfd
        self._plan, self._resolve, self.folders = api.plan, socket.getaddrinfo, set()
        provider.script = script
        monkeypatch.chdir(folder)
        monkeypatch.setattr(sys, "path", list(sys.path))
        monkeypatch.setattr(api, "plan", self._plan_a_sample)
        monkeypatch.setattr(socket, "getaddrinfo", self._resolve_loopback)
        monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        monkeypatch.setenv("KUBECONFIG", str(folder / "no-kubeconfig"))
        for name in [name for name in os.environ if name.startswith("ROOTBENCH_KUBE_")]:
            monkeypatch.delenv(name)
        for name in ("ANTHROPIC", "OPENAI"):
            monkeypatch.setenv(f"{name}_BASE_URL", provider.url)
            monkeypatch.setenv(f"{name}_API_KEY", "scripted")

    def _plan_a_sample(self, experiment=None, **settings):
        is_new = experiment or settings.get("model") or settings.get("agent")
        if is_new and not (settings.get("scenario") or settings.get("split")):
            settings["scenario"] = SAMPLES.get(settings.get("suite") or "bundled")
        planned = self._plan(experiment, **settings | ({"repeats": 1} if is_new else {}))
        self.folders.add(planned.folder.path)
        return planned

    def _resolve_loopback(self, host, *others, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            pytest.fail(f"an example reached for {host!r}")
        return self._resolve(host, *others, **options)

    def prepare(self, text):
        """Provide what the text reads, and return it with local stand-ins for servers and datasets."""
        for name, make in BELONGINGS.items():
            if re.search(rf"""[ "']{re.escape(name)}(?![\w-])""", text) and not Path(name).exists():
                make(Path(name))
        written = re.findall(r"""out[ =]["']?(runs/[\w-]+)""", text)
        for name in set(re.findall(r"runs/[\w-]+", text)) - set(written):
            if not Path(name).exists():
                api.run(model="openai/gpt-5.5", sandbox="bubblewrap", out=name)
        text = re.sub(rf"\b({'|'.join(DATASETS)})\b", lambda found: str(public_data(found[0])), text)
        return re.sub(r"""https?://[^\s"']+""", self._provider.url, text).replace("PROVIDER/NAME", "openai/gpt-5.5")

    def type(self, command):
        first, *rest = split_on("|", self.prepare(command))
        first, *redirected = split_on(">", first)
        program, *words = shlex.split(first)
        if program == "export":
            for word in words:
                self._patch.setenv(*word.split("=", 1))
        elif program == "rootbench":
            printed = self._rootbench(words)
            assert printed.strip(), f"{command} printed nothing"
            if rest or redirected:
                self._bash("|".join([">".join(["cat", *redirected]), *rest]), printed)
        else:
            self._bash(command, "")

    def _rootbench(self, words):
        """In this process, since a start costs more than most commands do."""
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        thresholds = gc.get_threshold()
        self._capfd.readouterr()
        try:
            with pytest.raises(SystemExit) as ending:
                cli.main(words, prog_name="rootbench")
        finally:
            gc.set_threshold(*thresholds)
            for number, handler in handlers.items():
                signal.signal(number, handler)
        printed, errors = self._capfd.readouterr()
        fine = (0, KEEP) if {"--swap", "--baseline"} & set(words) else (0,)
        assert (ending.value.code or 0) in fine, f"rootbench {shlex.join(words)}\n{printed}{errors}"
        return printed

    def _bash(self, command, typed):
        environment = os.environ | {"PYTHONPATH": str(REPOSITORY / ".build/harbor")}
        options = {"input": typed, "env": environment, "capture_output": True, "text": True, "timeout": 120}
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], **options)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
