"""`python -m lab.daemons NAME KUBECONFIG`, which `Cluster.spawn` runs."""

import sys
from collections.abc import Callable
from pathlib import Path

from lab.daemons import customers, network, object_state, registry
from lab.daemons.api import Api

if __name__ == "__main__":
    api = Api.of(Path(sys.argv[2]))
    daemons: dict[str, Callable[[], None]] = {
        "registry": registry.serve,
        "customers": customers.arrive,
        "network": lambda: network.control(api),
        "object-state": lambda: object_state.serve(api),
    }
    daemons[sys.argv[1]]()
