"""Errors whose message is meant for the user. The command line prints them without a traceback."""

import sys


class RootbenchError(Exception):
    """Something stops the work; the message names the cause and, where there is one, the remedy."""


class UsageError(RootbenchError):
    """The settings themselves are wrong."""


def require_posix() -> None:
    if sys.platform == "win32":
        raise RootbenchError("runs and sandboxes need Linux or macOS. On Windows, install rootbench inside WSL 2")
