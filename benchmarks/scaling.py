"""Ten times the episodes, the snapshot or the turns must take at most 11 times as long, in flat memory.

python -m benchmarks.scaling [episodes] [snapshot] [turns] [--size 100] [--seed N]

Memory is flat if the peak is at most 1.25 times the smaller job's. Each time is a whole `rootbench run` under
bubblewrap. Start-up flatters the ratio, so it is also shown without: less the time of one episode that answers at once.
"""

import argparse
import shutil
import sys

import rootbench
from benchmarks.support import investigating
from benchmarks.support.incident import Incident
from benchmarks.support.scripted import Investigation, Scripted, timed_run
from benchmarks.support.seeding import parse_with_seed
from benchmarks.support.table import at_most, print_table
from benchmarks.support.timing import scratch

MOST_TIME, MOST_MEMORY = 11, 1.25
SCENARIOS = 10
LONG_EPISODES = 4


class Jobs:
    """Each job takes a size, of which 100 and 1,000 are the full ones, and returns what it was and what it used."""

    def __init__(self, folder, model, seed):
        self._folder, self._model, self._seed = folder, model, seed
        self._incident = Incident(seed, 0.003)
        self._incident.write_suite(folder / "suite", investigating.scenario_file(self._incident), SCENARIOS)
        rootbench.run(agent="oracle", suite=folder / "suite", repeats=1, sandbox="bubblewrap", out=folder / "warm-up")

    def start_up(self):
        done, _ = self._play(1, 1, scenario="incident-1", repeats=1)
        return done.seconds

    def episodes(self, size):
        repeats = max(size // SCENARIOS, 1)
        return f"{repeats * SCENARIOS:,} episodes of 8 turns", *self._play(repeats * SCENARIOS, 8, repeats=repeats)

    def turns(self, size):
        """One at a time: an episode must hold its history, so several at once would multiply what is measured."""
        settings = {"scenario": "incident-1", "repeats": LONG_EPISODES, "concurrency": 1, "max_turns": size + 30}
        return f"{LONG_EPISODES} episodes of {size:,} turns", *self._play(LONG_EPISODES, size, **settings)

    def snapshot(self, size):
        """It has never been staged, so this is staging, the briefing and an episode with kubectl."""
        incident, suite = Incident(self._seed, size / 1000), self._folder / f"snapshot-{size}"
        megabytes = incident.write_suite(suite, investigating.scenario_file(incident)) / 1e6
        script = Investigation(investigating.mixed_steps(incident), 16, investigating.submission(incident))
        return f"a snapshot of {megabytes:,.0f} MB", *self._run(script, 1, suite=suite, repeats=1, briefing="triage")

    def _play(self, episodes, turns, **settings):
        steps, answer = investigating.text_steps(self._incident), investigating.submission(self._incident)
        return self._run(Investigation(steps, turns, answer), episodes, suite=self._folder / "suite", **settings)

    def _run(self, script, episodes, **settings):
        self._model.script, out = script, self._folder / "run"
        shutil.rmtree(out, ignore_errors=True)
        return timed_run(self._model, episodes, sandbox="bubblewrap", out=out, **settings)


def rows(job, size, start_up):
    (small_name, small, small_server), (large_name, large, large_server) = job(size), job(10 * size)
    ratios = {
        "Time ratio": at_most(large.seconds / small.seconds, MOST_TIME),
        "Without start-up": (large.seconds - start_up) / gain if (gain := small.seconds - start_up) > 0 else "",
        "Memory ratio": at_most(large.megabytes / small.megabytes, MOST_MEMORY),
    }
    yield {"Job": small_name, **small.cells, "The server's CPU seconds": small_server, **dict.fromkeys(ratios, "")}
    yield {"Job": large_name, **large.cells, "The server's CPU seconds": large_server, **ratios}


def main():
    names = ["episodes", "snapshot", "turns"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"of {', '.join(names)}; all by default")
    parser.add_argument("--size", type=int, default=100, help="the smaller job's episodes, megabytes or turns")
    options = parse_with_seed(parser)
    if unknown := set(options.jobs) - set(names):
        parser.error(f"there is no job {min(unknown)}")
    with scratch() as folder, Scripted() as model:
        jobs = Jobs(folder, model, options.seed)
        start_up = min(jobs.start_up() for _ in range(3))
        print(f"Start-up: {start_up:.2f} s\n")
        chosen = (getattr(jobs, name) for name in options.jobs or names)
        return print_table(row for job in chosen for row in rows(job, options.size, start_up))


if __name__ == "__main__":
    sys.exit(main())
