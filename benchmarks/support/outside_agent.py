"""An outside agent that follows a file of steps, as a Python object or as a program.

The program speaks MCP without an SDK, whose import would be most of its time.
"""

import http.client
import json
import os
from urllib.parse import urlsplit

SCRIPT = "BENCHMARK_SCRIPT"


def follow(call):
    with open(os.environ[SCRIPT], encoding="utf-8") as file:
        script = json.load(file)
    for step in script["steps"]:
        printed = call("shell", {"command": step["command"]})
        assert step["sign"] in printed, printed
    call("submit", script["answer"])


def agent(prompt, tools):
    follow(lambda name, arguments: getattr(tools, name)(**arguments))


def main():
    url = urlsplit(os.environ["ROOTBENCH_MCP_URL"])
    server = http.client.HTTPConnection(url.netloc)
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}

    def ask(method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        server.request("POST", url.path, json.dumps(request).encode(), headers)
        return json.load(server.getresponse())["result"]

    ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "benchmark", "version": "1"})
    follow(lambda name, arguments: ask("tools/call", name=name, arguments=arguments)["content"][0]["text"])


if __name__ == "__main__":
    main()
