"""`python3 -m shop NAME` runs a service or a task."""

import importlib
import importlib.util
import os
import signal
import sys

from .runtime.logs import start_logging


def main() -> None:
    # Process 1 ignores a signal that it has no handler for.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    start_logging()
    module = sys.argv[1].replace("-", "_")
    if importlib.util.find_spec(f".tasks.{module}", __package__):
        importlib.import_module(f".tasks.{module}", __package__).main()
        return
    from .runtime.service import Service

    service = Service(sys.argv[1], os.environ["APP_VERSION"])
    importlib.import_module(f".services.{module}", __package__).main(service)


if __name__ == "__main__":
    main()
