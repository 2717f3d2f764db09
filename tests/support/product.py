"""Drive the command line as a user does, and make small suites to drive it on."""

import json
import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "rootbench"]
CAUSE = "shop/ConfigMap/ads-flags"


def rootbench(*args, status=0, **options):
    done = subprocess.run([*COMMAND, *map(str, args)], capture_output=True, text=True, timeout=900, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def jsonl(*args):
    return [json.loads(line) for line in rootbench(*args, "--format", "jsonl").stdout.splitlines()]


def write_suite(folder, count=1, cause=CAUSE):
    """A suite in the layout of a user's own, with one alert for evidence."""
    for number in range(1, count + 1):
        scenario = folder / f"incident-{number}"
        (scenario / "alerts").mkdir(parents=True)
        alert = {"labels": {"alertname": "Slow", "service_name": f"ads-{number}"}, "state": "firing"}
        (scenario / "alerts/alerts_at_2026-01-01T00-00-00.json").write_text(json.dumps([alert]))
        (scenario / "scenario.yaml").write_text(f"key: [[{cause}]]\n")
    return folder


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
