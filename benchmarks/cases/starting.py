"""The cases that take no input."""

import re

from benchmarks.cases.case import Case, api, cli, mentions, parsing, prints
from benchmarks.support.timing import timed

HELP_SECONDS = 0.15


class Starting:
    def __init__(self, setting):
        self._sandbox = setting.sandbox

    def help(self, *command):
        return Case(cli(*command, "--help"), "", parsing(), mentions("Options:"), most_seconds=HELP_SECONDS)

    def doctor(self):
        timed(cli("doctor"))  # The first one may build an image.
        usable = prints(True, lambda stdout: any({self._sandbox, "ok"} <= set(words) for words in _lines(stdout)))
        return Case(cli("doctor"), "", parsing(), usable)

    def api_doctor(self):
        timed(command := api("doctor", then="[(check.name, check.state) for check in result]"))
        return Case(command, "", parsing(), mentions(repr((self._sandbox, "ok"))))


def _lines(text):
    return (re.findall(r"\w+", line) for line in text.splitlines())


CASES = {
    "--help": Starting.help,
    "run --help": lambda inputs: inputs.help("run"),
    "doctor": Starting.doctor,
    "rootbench.doctor": Starting.api_doctor,
}
