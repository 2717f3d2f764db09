"""The cases that open sandboxes, on a suite of generated incidents."""

import json
import os
import shlex
import sys
from dataclasses import asdict, replace
from functools import cache, cached_property

import rootbench
from benchmarks.cases.case import FLOOR, Case, api, cli, megabytes, mentions, parsing, prints
from benchmarks.support import investigating, outside_agent
from benchmarks.support.incident import Incident
from benchmarks.support.scripted import Investigation, check_solved, flags
from benchmarks.support.timing import timed
from rootbench.evidence.snapshot import stage
from rootbench.evidence.triage import triage
from tests.replay.support import replaying
from tests.support.provider import Say


class Playing:
    def __init__(self, setting):
        self._model, self._folder, self._size = setting.model, setting.folder, setting.size
        self._incident = incident = Incident(setting.seed, setting.size.snapshot_scale, setting.size.config_maps)
        self._suite, self._out = setting.folder / "suite", setting.folder / "run"
        incident.write_suite(self._suite, investigating.scenario_file(incident), setting.size.scenarios)
        for scenario in self._suite.iterdir():
            triage(stage(scenario))
        self._first, self._episodes = self._suite / "incident-1", setting.size.scenarios * setting.size.repeats
        self._where = {"suite": self._suite, "sandbox": setting.sandbox}
        self._settings = self._where | {"repeats": setting.size.repeats, "out": self._out}
        self._bare = cache(self._run_bare)

    def run(self, model="compatible/scripted", **design):
        script = self._model.script = self._script(design)
        return self._playing(cli("run", *flags(self._settings | self._model.settings(model) | design)), script.taken)

    def api_run(self):
        script = self._model.script = self._script({})
        return self._playing(
            api("run", then="len(result.rows)", **self._settings, **self._model.settings()), script.taken
        )

    def prompt(self):
        (path := self._folder / "prompt.md").write_text("Du bist im Bereitschaftsdienst. 根本原因: {{ page }}\n" * 50)
        return self.run(prompt=path)

    def unstaged(self):
        """The cache lies in the run's folder, and so is removed with it."""
        return replace(self.run(), environment={"ROOTBENCH_CACHE": str(self._out / ".cache")})

    def against_baseline(self):
        case = self.run(baseline=self._finished, model="compatible/candidate")
        return replace(case, statuses=(0, 3))

    def outside(self, agent):
        steps, path = self._script({}).taken, self._folder / "script.json"
        path.write_text(json.dumps({"steps": list(map(asdict, steps)), "answer": investigating.answer(self._incident)}))
        case = self._playing(cli("run", *flags(self._settings | {"agent": agent})), steps)
        return replace(case, environment={outside_agent.SCRIPT: str(path)})

    def oracle(self):
        command = cli("run", "--agent=oracle", *flags(self._settings))
        return self._playing(command, investigating.decisive_steps(self._incident))

    def baseline_agent(self):
        def check(stdout):
            check_solved(self._out, self._episodes)

        command = cli("run", "--agent=last-change", *flags(self._settings))
        return Case(command, f"{self._episodes} episodes", parsing(*self._keys), check, self._out)

    def dry_run(self):
        return self._planning(cli("run", "--dry-run", *flags(self._settings | self._model.settings())))

    def api_plan(self):
        command = api("plan", then="len(result.pending), 'to run'", **self._settings, **self._model.settings())
        return self._planning(command)

    def resume(self):
        command = cli("run", "--out", self._finished)
        return Case(command, f"{self._episodes} episodes", parsing(self._finished), mentions("compatible/scripted"))

    def shell(self):
        step = investigating.decisive_steps(self._incident)[0]
        command = cli("shell", self._first.name, *flags(self._where), "-c", step.command)
        return Case(command, f"1 command on {megabytes(self._first)}", self._bare(1, step), mentions(step.sign))

    def api_shell(self):
        steps = self._script({}).taken
        typed, then = [step.command for step in steps], "sum(r.status == 0 and r.output != '' for r in result)"
        command = api("shell", self._first.name, typed, then=then, **self._where)
        given = f"{len(steps)} commands on {megabytes(self._first)}"
        return Case(command, given, self._bare(1, *steps), prints(len(steps)))

    def audit(self):
        def findings(stdout):
            return {finding["check"]: finding["state"] for finding in map(json.loads, stdout.splitlines())}

        check = prints("ok", lambda stdout: findings(stdout)["that the oracle fails under exclusion"])
        return self._auditing(cli("audit", "--suite", self._suite, "--format=jsonl"), check)

    def api_audit(self):
        then = "[finding.state for finding in result if 'oracle fails' in finding.check]"
        return self._auditing(api("audit_suite", self._suite, then=then), prints(["ok"]))

    def _auditing(self, command, check):
        return Case(command, f"{self._size.scenarios} x {megabytes(self._first)}", parsing(self._suite), check)

    def _planning(self, command):
        check = mentions(f"{self._episodes} to run")
        return Case(command, f"{self._episodes} episodes", parsing(*self._keys), check, self._out)

    def _playing(self, command, steps):
        def check(stdout):
            check_solved(self._out, self._episodes, len(steps) + 1)

        given = f"{self._episodes} x {len(steps) + 1} turns on {megabytes(self._first)}"
        return Case(command, given, self._bare(self._episodes, *steps), check, self._out)

    def _script(self, design):
        incident, strict = self._incident, design.get("whitelist") == "strict"
        steps = (investigating.strict_steps if strict else investigating.mixed_steps)(incident)
        as_text = Say(text=f"The flag did it.\n```json\n{json.dumps(investigating.answer(incident))}\n```")
        answer = as_text if design.get("answer") == "text" else investigating.submission(incident)
        return Investigation(steps, self._size.turns, answer)

    def _run_bare(self, times, *steps):
        """The same commands in no sandbox, with kubectl's replay started beforehand."""
        with replaying(staged := stage(self._first), self._folder) as kubectl:
            path = os.pathsep.join([str(kubectl.program.parent), os.environ["PATH"]])
            environment = {"KUBECONFIG": str(kubectl.kubeconfig), "HOME": str(self._folder), "PATH": path}
            command = [*FLOOR, "commands", times, *(step.command for step in steps)]
            return timed(command, cwd=staged.snapshot, env=environment).seconds

    @property
    def _keys(self):
        return self._suite.glob("*/scenario.yaml")

    @cached_property
    def _finished(self):
        self._model.script = self._script({})
        return rootbench.run(**self._settings | self._model.settings() | {"out": self._folder / "incumbent"}).path


def _with(**settings):
    return lambda inputs: inputs.run(**settings)


_OPTIONS = [
    *(("model", name) for name in ("compatible/scripted", "anthropic/claude-opus-4-7", "openai/gpt-5.5")),
    *(("whitelist", name) for name in ("strict", "open")),
    *(("evidence", name) for name in ("cited", "exclusion")),
    ("answer", "text"),
    ("briefing", "triage"),
    ("max-turns", 20),
    ("reasoning-effort", "high"),
    ("episode-timeout", 600),
    ("budget", 1000),
]
_PROGRAM = "command:" + shlex.join([sys.executable, outside_agent.__file__])

CASES = {
    **{f"run --{option} {value}": _with(**{option: value}) for option, value in _OPTIONS},
    "run --prompt": Playing.prompt,
    "run --baseline": Playing.against_baseline,
    "run, from an empty cache": Playing.unstaged,
    "run --agent oracle": Playing.oracle,
    "run --agent last-change": Playing.baseline_agent,
    "run --agent MODULE:OBJECT": lambda inputs: inputs.outside(f"{outside_agent.__name__}:agent"),
    "run --agent command:PROGRAM": lambda inputs: inputs.outside(_PROGRAM),
    "run --dry-run": Playing.dry_run,
    "run, resumed with nothing left": Playing.resume,
    "shell": Playing.shell,
    "audit": Playing.audit,
    "rootbench.plan": Playing.api_plan,
    "rootbench.run": Playing.api_run,
    "rootbench.shell": Playing.api_shell,
    "rootbench.audit_suite": Playing.api_audit,
}
