"""Errors whose message is meant for the user. The command line prints them without a traceback."""


class RootbenchError(Exception):
    """Something stops the work; the message names the cause and, where there is one, the remedy."""


class UsageError(RootbenchError):
    """The settings themselves are wrong."""
