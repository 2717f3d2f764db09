"""Shows whether a cluster enforces NetworkPolicies, between pods that the harness started.

listen            accept connections until the input closes
reach ADDRESS     succeed once the listener answers
shut ADDRESS      succeed once it does not
"""

import socket
import sys
import threading
import time

PORT = 8090
PATIENCE_SECONDS = 15
FAILED = 3


def accept(server: socket.socket) -> None:
    while True:
        server.accept()[0].close()


def answers(address: str) -> bool:
    try:
        socket.create_connection((address, PORT), timeout=0.5).close()
    except OSError:
        return False
    return True


def comes_to_be(address: str, reachable: bool) -> bool:
    """Some network plugins apply a policy a few seconds after its pod has started. One lost packet is no proof."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not all(answers(address) == reachable for _ in range(2)):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


def main() -> None:
    if sys.argv[1] != "listen":
        sys.exit(0 if comes_to_be(sys.argv[2], sys.argv[1] == "reach") else FAILED)
    both = socket.has_dualstack_ipv6()
    server = socket.create_server(("", PORT), family=socket.AF_INET6 if both else socket.AF_INET, dualstack_ipv6=both)
    threading.Thread(target=accept, args=[server], daemon=True).start()
    sys.stdin.read()


if __name__ == "__main__":
    main()
