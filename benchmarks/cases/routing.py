"""The cases that route a generated golden set over generated tools, from a file or an MCP server."""

import json
import random
import re

from benchmarks.cases.case import Case, api, cli, parsing
from benchmarks.cases.tool_server import listing
from benchmarks.support.incident import CUSTOMERS, WORDS
from benchmarks.support.scripted import check_solved, flags
from tests.support.provider import Say


class Routing:
    def __init__(self, setting):
        self._model, self._size, self._out = setting.model, setting.size, setting.folder / "routed"
        chance = random.Random(setting.seed)
        names = [f"{chance.choice(WORDS)}_query_{number}" for number in range(setting.size.tools)]
        self._tools, self._golden = setting.folder / "tools.json", setting.folder / "golden.json"
        self._schemas = [_tool(chance, name) for name in names]
        self._tools.write_text(json.dumps(self._schemas))
        self._golden.write_text(json.dumps([_ask(chance, number, names) for number in range(setting.size.asks)]))
        self._settings = setting.model.settings() | {"repeats": 1, "out": self._out}
        self._closing, self._request = setting.closing, None

    def route(self):
        return self._case(cli("route", self._golden, "--tools", self._tools, *flags(self._settings)))

    def over_mcp(self):
        url = self._closing.enter_context(listing(self._schemas))
        return self._case(cli("route", self._golden, "--mcp", url, *flags(self._settings)))

    def api_route(self):
        return self._case(api("route", self._golden, tools=self._tools, **self._settings))

    def _case(self, command):
        self._model.script = self._pick
        given = f"{self._size.asks} asks, {self._size.tools} tools"
        # Every request carries all the tools.
        floor = parsing(self._golden, *[self._tools] * self._size.asks)
        return Case(command, given, floor, self._check, self._out)

    def _check(self, stdout):
        check_solved(self._out, self._size.asks)
        functions = [tool["function"] for tool in json.loads(self._request)["tools"]]
        offered = {tool["name"]: (tool["description"], tool["parameters"]) for tool in functions}
        given = {tool["name"]: (tool["description"], tool["inputSchema"]) for tool in self._schemas}
        assert offered == given, "the model was not offered the tools as they were given"

    def _pick(self, turn, request):
        self._request = request
        return Say([(name.decode(), {}) for name in re.findall(rb"Try (\w+)", request)])


def _tool(chance, name):
    fields = {
        word: {"type": "string", "description": f"Only what concerns {word}."} for word in chance.sample(WORDS, 4)
    }
    description = f"Query the records of {name} → JSON, newest first. " * chance.randint(1, 6)
    return {"name": name, "description": description, "inputSchema": {"type": "object", "properties": fields}}


def _ask(chance, number, names):
    expected = chance.sample(names, chance.randint(1, 3))
    prompt = f"Why did the order of {chance.choice(CUSTOMERS)} fail? " + " ".join(f"Try {name}." for name in expected)
    return {"id": f"ask-{number}", "category": chance.choice(WORDS), "prompt": prompt, "expected_tools": expected}


CASES = {"route": Routing.route, "route --mcp": Routing.over_mcp, "rootbench.route": Routing.api_route}
