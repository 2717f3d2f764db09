"""The cases that read a stored run."""

import json

from benchmarks.cases.case import Case, api, cli, megabytes, mentions, parsing, prints, prints_lines
from benchmarks.support.made_up_run import generate
from rootbench.runs.results import Run
from rootbench.runs.store import TRANSCRIPTS


class Reading:
    def __init__(self, setting):
        self.path = generate(setting.folder / "stored", **setting.size.stored_run, seed=setting.seed)
        run = Run(self.path)
        self._page, self._episodes, self._arms = setting.folder / "report.html", len(run.episodes), len(run.arms)
        self._sides = [f"{self.path}:{label}" for label in list(run.arms)[:2]]
        self._shared = setting.size.stored_run["scenarios"]
        records = [path for path in self.path.iterdir() if path.name != TRANSCRIPTS]
        self._floors = {
            False: (megabytes(*records), parsing(*records)),
            True: (megabytes(self.path), parsing(self.path)),
        }

    def results(self, form):
        checks = {"table": mentions("made-up-0", self._episodes), "csv": prints_lines(self._episodes + 1)}
        check = checks.get(form, prints_lines(self._episodes))
        return self._case(cli("results", self.path, f"--format={form}"), check, transcripts=form == "atif")

    def api_results(self):
        return self._case(api("results", self.path), prints(self._episodes))

    def score(self):
        return self._case(cli("score", self.path, "--format=jsonl"), prints_lines(self._episodes))

    def compare(self, form):
        arms = prints(self._arms, lambda stdout: len(json.loads(stdout)["arms"]))
        check = arms if form == "json" else mentions("made-up-", self._arms)
        return self._case(cli("compare", self.path, f"--format={form}"), check)

    def api_compare(self):
        return self._case(api("compare", self.path, then="len(result.arms)"), prints(self._arms))

    def swap(self):
        return self._case(cli("compare", "--swap", *self._sides), mentions("made-up-", 2), statuses=(0, 3))

    def api_swap(self):
        then = "[f'{side.run}:{side.arm}' for side in (result.incumbent, result.candidate)]"
        return self._case(api("swap", *self._sides, then=then), prints(self._sides))

    def report(self):
        return self._reporting(cli("report", self.path, "--out", self._page))

    def api_report(self):
        return self._reporting(api("report", self.path, out=self._page, then="result"))

    def _reporting(self, command):
        def check(stdout):
            mentions("made-up-0", self._shared)(self._page.read_text(encoding="utf-8"))

        return self._case(command, check, transcripts=True, writes=self._page)

    def _case(self, command, check, transcripts=False, **more):
        """The floor reads the transcripts only for a command that has to."""
        size, floor = self._floors[transcripts]
        return Case(command, f"{self._episodes:,} episodes, {size}", floor, check, **more)


CASES = {
    **{f"results --format {f}": lambda inputs, f=f: inputs.results(f) for f in ("table", "jsonl", "csv", "atif")},
    "score RUN": Reading.score,
    **{f"compare --format {f}": lambda inputs, f=f: inputs.compare(f) for f in ("table", "json", "markdown")},
    "compare --swap": Reading.swap,
    "report": Reading.report,
    "rootbench.results": Reading.api_results,
    "rootbench.compare": Reading.api_compare,
    "rootbench.swap": Reading.api_swap,
    "rootbench.report": Reading.api_report,
}
