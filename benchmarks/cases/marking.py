"""The cases that read keys and answers made elsewhere."""

import json
import random

from benchmarks.cases.case import Case, api, cli, megabytes, mentions, parsing, prints, prints_lines
from benchmarks.support import investigating
from benchmarks.support.incident import CUSTOMERS, NAMESPACE, Incident, pod
from rootbench.evidence.snapshot import stage
from tests.support.product import CAUSE, write_suite


class Marking:
    def __init__(self, setting):
        self._size, self._chance = setting.size, random.Random(setting.seed)
        self._keys = write_suite(setting.folder / "keys", setting.size.keys)
        self._suite, self._answers = setting.folder / "marked", setting.folder / "answers.jsonl"
        incident = Incident(setting.seed, 0.003, setting.size.config_maps)
        incident.write_suite(self._suite, investigating.scenario_file(incident))
        stage(self._suite / "incident-1")
        self._wrong = [f"{NAMESPACE}/ConfigMap/settings-{number}" for number in range(incident.config_maps)]
        self._wrong += [name for s in incident.services for name in (f"pods/{pod(s)}", f"{NAMESPACE}/deploy/{s}")]
        answers = [self._answer(right=number % 2 == 0) for number in range(setting.size.answers)]
        self._answers.write_text("".join(json.dumps(a, ensure_ascii=False) + "\n" for a in answers), encoding="utf-8")

    def score(self, form):
        def count_right(stdout):
            return sum(json.loads(line)["score"] > 0 for line in stdout.splitlines())

        right, listed = prints(self._size.answers // 2, count_right), mentions("incident-1", self._size.answers)
        command = cli("score", "--suite", self._suite, self._answers, f"--format={form}")
        return self._scoring(command, right if form == "jsonl" else listed)

    def api_score(self):
        command = api("score", self._answers, self._suite, then="sum(each.score > 0 for each in result)")
        return self._scoring(command, prints(self._size.answers // 2))

    def scenarios(self, form):
        check = prints_lines(self._size.keys) if form == "jsonl" else mentions(CAUSE, self._size.keys)
        return self._listing(cli("scenarios", "--suite", self._keys, f"--format={form}"), check)

    def api_scenarios(self):
        return self._listing(api("scenarios", self._keys), prints(self._size.keys))

    def _scoring(self, command, check):
        given = f"{self._size.answers:,} answers, {megabytes(self._answers)}"
        return Case(command, given, parsing(self._answers), check)

    def _listing(self, command, check):
        return Case(command, f"{self._size.keys:,} scenarios", parsing(*self._keys.glob("*/*.yaml")), check)

    def _answer(self, right):
        names = [investigating.CAUSE] * right + self._chance.sample(self._wrong, self._chance.randint(1, 4))
        reasoning = f"Orders of {self._chance.choice(CUSTOMERS)} fail from the moment that it changed. " * 5
        return {"scenario": "incident-1", "root_causes": [{"name": name, "reasoning": reasoning} for name in names]}


CASES = {
    **{f"score --format {f}": lambda inputs, f=f: inputs.score(f) for f in ("table", "jsonl")},
    **{f"scenarios --format {f}": lambda inputs, f=f: inputs.scenarios(f) for f in ("table", "jsonl")},
    "rootbench.score": Marking.api_score,
    "rootbench.scenarios": Marking.api_scenarios,
}
