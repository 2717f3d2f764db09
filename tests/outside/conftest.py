import shlex
import sys
import textwrap

import pytest

import rootbench
from tests.support.product import CAUSE

PRELUDE = f"""
import json, os, subprocess, sys, time, urllib.request
CAUSE, URL = {CAUSE!r}, os.environ["ROOTBENCH_MCP_URL"]

def call(name, url=URL, timeout=60, **arguments):
    body = {{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {{"name": name, "arguments": arguments}}}}
    headers = {{"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}}
    with urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers), timeout=timeout) as r:
        return json.load(r)["result"]["content"][0]["text"]

def report(**usage):
    with open(os.environ["ROOTBENCH_USAGE_FILE"], "a") as file:
        print(json.dumps(usage), file=file)
"""


@pytest.fixture
def program(tmp_path):
    """The --agent for a script that speaks MCP over plain HTTP."""

    def program(body):
        (tmp_path / "agent.py").write_text(PRELUDE + textwrap.dedent(body))
        return f"command:{shlex.join([sys.executable, str(tmp_path / 'agent.py')])}"

    return program


@pytest.fixture
def notices():
    return []


@pytest.fixture
def run_agent(settings_for, notices):
    def run_agent(agent, **changes):
        return rootbench.run(**settings_for(**{"model": None, "agent": agent, **changes}), notify=notices.append)

    return run_agent


@pytest.fixture
def said():
    """The text of one role in a run's first transcript."""

    def said(run, role):
        events = run.folder.events(run.rows[0].transcript)
        return "\n".join(event["text"] for event in events if event.get("role") == role)

    return said
