"""The standard workload: 59 episodes of 30 commands and an answer, against a model that replies at once."""

import csv
import json
import random

import rootbench
from rootbench.evidence import format
from tests.support.product import CAUSE, write_suite
from tests.support.provider import Say, shell, submit

EPISODES, TURNS = 59, 31
SERVICES = ["ads", "cart", "checkout", "frontend", "payment", "search"]

# No kubectl, since only rootbench could answer it.
COMMANDS = [
    command.replace("SERVICE", service)
    for service in SERVICES
    for command in (
        "grep -m 12 SERVICE otel_logs_raw.tsv",
        "grep SERVICE otel_logs_raw.tsv | cut -f6 | sort | uniq -c",
        """awk -F '\\t' '$8 == "SERVICE" && $6 == "ERROR" {print $1, $9}' otel_logs_raw.tsv | tail -n 30""",
        "head -n 3 otel_logs_raw.tsv; ls alerts",
        "cat alerts/*.json; wc -l otel_logs_raw.tsv",
    )
]


def write_scenarios(folder, count=EPISODES):
    write_suite(folder, count)
    chance = random.Random(1)
    rows = [
        {
            "Timestamp": f"2026-01-01 00:{n // 60:02}:{n % 60:02}.000000000",
            "SeverityText": chance.choice(["INFO", "INFO", "INFO", "WARN", "ERROR"]),
            "ServiceName": (service := chance.choice(SERVICES)),
            "Body": f"request {chance.getrandbits(64):x} took {chance.randrange(900)} ms",
            "ResourceAttributes": repr({"k8s.namespace.name": "shop", "k8s.pod.name": f"{service}-0"}),
        }
        for n in range(2000)
    ]
    for scenario in folder.iterdir():
        with open(scenario / format.LOGS, "w", newline="") as file:
            writer = csv.DictWriter(file, format.LOG_COLUMNS, delimiter="\t", lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
    return folder


def signs_of(suite):
    """For each command, a piece of what it prints."""
    printed = rootbench.shell("incident-1", COMMANDS, suite, sandbox="bubblewrap")
    return [max(result.text.split(), key=len)[:12].strip("\"'{[") for result in printed]


class Script:
    """Plays the same commands to either harness, and keeps the results that lack what they should print."""

    def __init__(self, suite, turns=TURNS):
        self.signs = signs_of(suite)
        self.turns = turns
        self.wrong = []

    def __call__(self, request):
        results = [item["content"] for item in request.history if item["role"] == "tool"]
        if results and self.signs[(len(results) - 1) % len(COMMANDS)] not in json.dumps(results[-1]):
            self.wrong.append(results[-1][:300])
        ours = any(tool["function"]["name"] == "shell" for tool in request.body["tools"])
        if len(results) == self.turns - 1:
            return submit(CAUSE) if ours else Say([("finish", {"reason": CAUSE, "paths": []})])
        command = COMMANDS[len(results) % len(COMMANDS)]
        return shell(command) if ours else Say([("code_exec", {"cmd": command})])
