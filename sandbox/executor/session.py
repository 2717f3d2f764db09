"""Speak to the harness over the standard streams, one line of JSON each way.

The first line holds the settings, and is answered with what this sandbox offers and enforces. Each later
line is a command, and is answered with its result. The sandbox ends when the input closes.
"""

from __future__ import annotations

import json
import os
import select
import signal
import socket
import sys
import threading

from executor import privileges
from executor.guard import Guard
from executor.policy import Policy
from executor.shell import Shell

_INDEX = "/run/index"
_RECORDED_KUBECTL = "/opt/rootbench/replay/bin"
_ENVIRONMENT = [
    "HOME=/tmp",
    f"KUBECONFIG={_INDEX}/kubeconfig",
    # The rest of that locale is as C's, and loading it would be a tenth of a quick command's time.
    "LC_CTYPE=C.UTF-8",
    "SHELL=/bin/bash",  # Otherwise each bash looks its user up.
    "TZ=UTC",
    # Left alone, these start a thread for each of the host's cores, and run into the process limit.
    "GOMAXPROCS=2",
    "OPENBLAS_NUM_THREADS=1",
]


def main() -> None:
    if os.getpid() != 1:
        sys.exit("the executor runs only as the first process of a sandbox")
    settings = json.loads(sys.stdin.buffer.readline() or sys.exit(0))
    limits = settings["limits"]
    if settings["limit_self"]:
        privileges.limit_self(limits["memory_bytes"], limits["processes"], settings["scratch_options"])
    privileges.shield_self()
    threading.excepthook = _give_up
    # Commands inherit the defaults, and the first process of a namespace ignores what it does not handle.
    for number in (signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_replay, args=[socket.create_server(("127.0.0.1", 8080))], daemon=True).start()

    path = ["/usr/local/bin", "/usr/bin", "/bin"]
    if os.path.exists(f"{_INDEX}/recorded.json"):
        path.insert(0, _RECORDED_KUBECTL)
    policy = Policy(settings["whitelist"]) if settings["whitelist"] else None
    guard = Guard(policy, path) if policy else None
    environment = [*_ENVIRONMENT, "PATH=" + ":".join(path)]
    shell = Shell(guard, environment, limits)

    enforcement = list(guard.enforcement) if guard else []
    if os.statvfs("/tmp").f_flag & os.ST_NOEXEC:
        enforcement.append("noexec")
    installed = {name for folder in path if os.path.isdir(folder) for name in os.listdir(folder)}
    programs = sorted(installed.intersection(policy.rules) if policy else installed)
    _send({"programs": programs, "enforcement": enforcement})
    for line in sys.stdin.buffer:
        _send(shell.run(json.loads(line)))
    os._exit(0)


def _give_up(failure: threading.ExceptHookArgs) -> None:
    """Without that thread, commands would hang and the agent take the blame."""
    os.write(2, f"{failure.exc_value!r}\n".encode())
    os._exit(1)


def _send(message: object) -> None:
    sys.stdout.buffer.write(json.dumps(message).encode() + b"\n")
    sys.stdout.buffer.flush()


def _replay(listener: socket.socket) -> None:
    """An episode that never runs kubectl does not pay for loading its server."""
    select.select([listener], [], [])
    from replay import serve

    serve(listener, _INDEX, "/snapshot", "/var/log")
