"""The agents that need no model. The oracle is made here, since nothing in `agents` may see a key."""

from dataclasses import dataclass

from rootbench.agents.agent import Agent, StopReason, Task
from rootbench.agents.tools import Toolbox
from rootbench.errors import UsageError
from rootbench.suites.scenario_file import Finding, Investigation
from rootbench.suites.suite import Scenario

ORACLE = "oracle"


def check_agent(name: str) -> str:
    if name.strip().lower() != ORACLE:
        raise UsageError(f"unknown agent {name!r}; there is {ORACLE}")
    return ORACLE


def cast(name: str, scenario: Scenario) -> Agent:
    if scenario.investigation is None:
        raise UsageError(f"the oracle needs a reference investigation, and {scenario.id} has none")
    return Oracle(scenario.investigation)


@dataclass(frozen=True)
class Oracle:
    """Replays a scenario's reference investigation, and answers only if the decisive lines appear."""

    investigation: Investigation

    async def investigate(self, task: Task, tools: Toolbox) -> StopReason:
        printed = [await tools.call("shell", {"command": command}) for command in self.investigation.commands]
        lines = [" ".join(line.split()) for output in printed for line in output.splitlines()]
        for quote in self.investigation.quotes:
            if not any(" ".join(quote.split()) in line for line in lines):
                tools.tell("note", f"No command printed the decisive line {quote!r}.")
                return "gave_up"
        answer = {"root_causes": self.investigation.causes, "ruled_out": self.investigation.ruled_out}
        await tools.call("submit", {part: [_entry(f) for f in findings] for part, findings in answer.items()})
        return "submitted" if tools.answer else "gave_up"


def _entry(finding: Finding) -> dict[str, str]:
    return {"name": str(finding.entity), "reasoning": finding.reasoning, "evidence": finding.quotes[0]}
