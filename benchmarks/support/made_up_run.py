"""Generate a stored run without playing it. The arms are made up, and so are their scores."""

import json
import random
from datetime import UTC, datetime
from pathlib import Path

from rootbench.agents.design import Design
from rootbench.agents.prompting import read_prompt
from rootbench.entity import Entity
from rootbench.inventory import Inventory
from rootbench.models.spec import ModelSpec, Price
from rootbench.runs.arms import Arm
from rootbench.runs.ledger import spend_of
from rootbench.runs.records import Episode, Manifest, Pin, Session, Spend
from rootbench.runs.store import EPISODES, RunFolder
from rootbench.sandboxes.whitelist import load_whitelist
from rootbench.scoring.answer import Answer
from rootbench.scoring.key import Group, Key
from rootbench.scoring.precision import SCORING_VERSION
from rootbench.suites.suite import Marking

SERVICES = "ads cart catalog checkout currency email frontend ledger orders payment quote search shipping".split()  # noqa: SIM905
FAMILIES = ("configuration", "network", "resources", "rollout", "storage")
# Each model's skill, and its price for input.
MODELS = {"large": (0.7, 5), "medium": (0.58, 1.5), "verbose": (0.45, 3), "small": (0.4, 0.3), "tiny": (0.2, 0.05)}
DESIGNS = [{}, {"briefing": "triage"}, {"evidence": "cited"}, {"briefing": "triage", "evidence": "cited"}]
SHARED_COMMANDS = 300
"""Agents on one snapshot often type the same command. A third of the calls come from so many; the rest are unique."""


def log_line(chance):
    at = f"2026-01-05T10:{chance.randrange(60):02}:{chance.randrange(60):02}.{chance.randrange(1000):03}Z"
    service, other, trace = *chance.sample(SERVICES, 2), f"{chance.getrandbits(64):016x}"
    return chance.choice(
        [
            f'{at} INFO {service} "GET /api/{other}/{chance.randrange(9999)}" 200 {chance.randrange(900)}ms {trace=}',
            f"{at} WARN {service} retrying «注文» → {other}.shop.svc:8080, attempt {chance.randrange(1, 5)} of 5",
            f"{at} ERROR {service} upstream {other} failed: context deadline exceeded {trace=}",
            f"{service}-{trace[:9]}-{trace[-5:]}   1/1   Running   {chance.randrange(4)}   {chance.randrange(90)}m",
            f"  Normal  Pulled  {chance.randrange(60)}m  kubelet  Container image shop/{service}:1.4 already present",
        ]
    )


def command(chance, lines):
    """A command, and 3 KB of output on average, with a long tail."""
    count = min(int(chance.lognormvariate(3.25, 0.8)) + 1, 200)
    typed = f"kubectl logs -n shop deploy/{chance.choice(SERVICES)} --since={chance.randrange(1800)}s | tail -{count}"
    return typed, "\n".join(chance.choices(lines, k=count))


def transcript(chance, slot, turns, lines, shared, answer):
    yield {"type": "start", **slot._asdict()}
    yield {"type": "message", "role": "system", "text": "You are the on-call engineer. Find the root cause."}
    yield {"type": "message", "role": "user", "text": f"Checkout is failing in {slot.scenario}.\n" + shared[0][1]}
    for turn in range(1, turns + 1):
        typed, output = chance.choice(shared) if chance.random() < 1 / 3 else command(chance, lines)
        call = ("shell", {"command": typed}, output) if turn < turns else ("submit", answer, "[Accepted.]")
        text = f"The errors in {chance.choice(SERVICES)} start at 10:{chance.randrange(60):02}. I will look upstream."
        calls = [{"id": f"call_{turn}", "name": call[0], "arguments": json.dumps(call[1])}]
        usage = {"input": 900, "cache_read": 900 * turn, "output": chance.randrange(40, 400)}
        yield {
            "type": "reply",
            "at": f"2026-01-05T11:{turn // 60:02}:{turn % 60:02}+00:00",
            "seconds": chance.uniform(1, 5),
            "text": text,
            "calls": calls,
            "ending": "complete",
            "items": [{"content": text, "tool_calls": calls}],
            "bill": {"usage": usage},
            "listed_usd": None,
        }
        yield {"type": "tool", **dict(zip(("name", "arguments", "result"), call, strict=True))}


def made_up_arms(count):
    files = {"whitelist_rules": load_whitelist("readonly"), "prompt_text": read_prompt()}
    for name, settings in [(name, settings) for name in MODELS for settings in DESIGNS][:count]:
        skill, rate = MODELS[name]
        price = Price(input=rate, cached=rate / 10, output=rate * 5)
        model = ModelSpec(name=f"compatible/made-up-{name}", base_url="http://localhost:8000/v1", price=price)
        yield Arm(agent=model.name, model=model, design=Design(**files, **settings)), skill + 0.05 * len(settings)


def play(folder, chance, slots, skills, turns):
    """One scenario's key, transcripts and episodes."""
    entities = [Entity("shop", "Deployment", name) for name in chance.sample(SERVICES, len(SERVICES))]
    inventory = Inventory(dict.fromkeys([*entities, *(Entity("shop", "ConfigMap", f"c{n}") for n in range(300))]))
    groups = [Group.of([e], inventory, role) for e, role in zip(entities, ("cause", "victim", "decoy"), strict=False)]
    folder.write_marking(slots[0].scenario, Marking(Key(groups=groups), inventory))
    lines, ease = [log_line(chance) for _ in range(5000)], chance.uniform(-0.4, 0.4)
    shared = [command(chance, lines) for _ in range(SHARED_COMMANDS)]
    for slot in slots:
        named = [entities[0]] * (chance.random() < skills[slot.arm] + ease)
        named += chance.sample(entities[1:5], not named or chance.random() < 0.15)
        causes = [{"name": str(e), "reasoning": "It failed first.", "evidence": chance.choice(lines)} for e in named]
        events = list(transcript(chance, slot, turns, lines, shared, {"root_causes": causes}))
        with open(folder.attempts(slot)[1], "xb") as file:
            file.write("".join(json.dumps(event) + "\n" for event in events).encode())
        yield Episode(
            **slot._asdict(),
            **dict.fromkeys(("session", "denied_commands", "rejected_submissions", "retries"), 0),
            turns=turns,
            tool_calls=turns,
            seconds=sum(event.get("seconds", 0) for event in events),
            stop_reason="submitted",
            answer=Answer(root_causes=causes),
            format_valid=True,
            invented_specifics=[],
            decisive_share=None,
            spend=spend_of(events),
            wasted=Spend(),
            transcript=Path(file.name).name,
        )


def generate(path, arms=20, scenarios=59, repeats=3, turns=30, seed=1):
    chance, folder, made = random.Random(seed), RunFolder(path), list(made_up_arms(arms))
    pins = {
        f"made-up-{number:03}": Pin(
            fingerprint=str(number),
            split="test" if number % 3 else "dev",
            difficulty=chance.choice(["easy", "medium", "hard"]),
            mechanism=None,
            family=chance.choice(FAMILIES),
        )
        for number in range(1, scenarios + 1)
    }
    manifest = Manifest(
        suite="made-up",
        revision=None,
        scoring_version=SCORING_VERSION,
        scenarios=pins,
        arms={arm.label: arm for arm, _ in made},
        planned={arm.label: dict.fromkeys(pins, repeats) for arm, _ in made},
        sessions=[Session(started=datetime.now(UTC), version="0", sandbox="bubblewrap", offers={})],
    )
    folder.write_manifest(manifest)
    slots, skills = list(manifest.slots()), {arm.label: skill for arm, skill in made}
    with open(path / EPISODES, "w", encoding="utf-8") as file:
        for id in pins:
            for episode in play(folder, chance, [slot for slot in slots if slot.scenario == id], skills, turns):
                file.write(episode.model_dump_json() + "\n")
    return path
