"""Write run folders whose every score, cost and time the test chooses."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from rootbench.agents.design import Design
from rootbench.entity import Entity
from rootbench.inventory import Inventory
from rootbench.models.model import Usage
from rootbench.models.spec import ModelSpec
from rootbench.runs.arms import Arm
from rootbench.runs.records import Episode, Manifest, Pin, Session, Spend
from rootbench.runs.store import EPISODES, RunFolder
from rootbench.sandboxes.backends import Offer
from rootbench.sandboxes.whitelist import Whitelist
from rootbench.scoring.answer import Answer
from rootbench.scoring.key import Group, Key
from rootbench.scoring.precision import SCORING_VERSION
from rootbench.suites.suite import Marking

WRONG = "shop/ConfigMap/wrong"


def own_cause(number):
    return [f"shop/ConfigMap/cause-{number}"]


@dataclass
class Played:
    agent: str
    scores: list
    """For each scenario 0, 0.5 or 1, or a tuple of its repeats. None is a pending episode."""
    usd: float | None = 1
    design: dict = field(default_factory=dict)
    facts: dict = field(default_factory=dict)
    """Fields of every episode."""

    @property
    def arm(self):
        model = ModelSpec(name=self.agent) if self.agent.startswith(("openai/", "anthropic/")) else None
        design = Design(**{"whitelist_rules": Whitelist(), "prompt_text": "", **self.design})
        return Arm(agent=self.agent, model=model, design=design)

    def repeats(self):
        return [each if isinstance(each, tuple) else (each,) for each in self.scores]

    def episodes(self, causes):
        usage = Usage(input=1_000_000, output=100_000)
        defaults = {
            **dict.fromkeys(("session", "denied_commands", "rejected_submissions", "retries"), 0),
            "turns": 10,
            "tool_calls": 12,
            "seconds": 60,
            "stop_reason": "submitted",
            "format_valid": True,
            "invented_specifics": [],
            "decisive_share": None,
            "wasted": Spend(),
            "transcript": "none.jsonl",
            "spend": Spend(usage=usage, listed_usd=self.usd or 0, unlisted=int(self.usd is None)),
        }
        for number, scores in enumerate(self.repeats(), start=1):
            for repeat, score in enumerate(scores, start=1):
                if score is not None:
                    answer = Answer(root_causes=causes(number) * (score > 0) + [WRONG] * (score < 1))
                    slot = {"arm": self.arm.label, "scenario": f"incident-{number}", "repeat": repeat}
                    yield Episode(**slot | defaults | {"answer": answer} | self.facts)


def write_run(path, *played, causes=own_cause, programs=("grep", "jq"), fingerprints=None, **manifest):
    """Odd scenarios are dev and even ones test. The first two are hard."""
    folder, pins = RunFolder(path), {}
    for number in range(1, max(len(each.scores) for each in played) + 1):
        pins[id := f"incident-{number}"] = Pin(
            fingerprint=(fingerprints or {}).get(number, "same"),
            split="dev" if number % 2 else "test",
            difficulty="hard" if number <= 2 else "easy",
            mechanism=None,
            family=None,
        )
        entities = [Entity.parse(name) for name in causes(number)]
        inventory = Inventory(dict.fromkeys([*entities, Entity.parse(WRONG)]))
        folder.write_marking(id, Marking(Key(groups=[Group.of([e], inventory) for e in entities]), inventory))
    offers = {"readonly": Offer(list(programs), [])}
    fields = {
        "suite": "made-up",
        "revision": "1",
        "scoring_version": SCORING_VERSION,
        "scenarios": pins,
        "arms": {each.arm.label: each.arm for each in played},
        "planned": {each.arm.label: dict(zip(pins, map(len, each.repeats()), strict=False)) for each in played},
        "sessions": [Session(started=datetime(2026, 3, 4, tzinfo=UTC), version="0", sandbox="docker", offers=offers)],
    }
    folder.write_manifest(Manifest(**fields | manifest))
    episodes = (episode for each in played for episode in each.episodes(causes))
    (path / EPISODES).write_text("".join(episode.model_dump_json() + "\n" for episode in episodes))
    return path
