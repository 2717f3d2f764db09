"""The agents that need no model. The oracle is made here, since nothing in `agents` may see a key."""

from dataclasses import dataclass

from rootbench.agents.agent import Agent, StopReason, Task
from rootbench.agents.baselines import BASELINES, Baseline, Constant
from rootbench.agents.outside.names import COMMAND, is_command, is_object
from rootbench.agents.tools import Toolbox
from rootbench.entity import split_name
from rootbench.errors import UsageError
from rootbench.scoring.answer import Status
from rootbench.scoring.quotes import unseen
from rootbench.suites.scenario_file import Finding, Investigation
from rootbench.suites.suite import Scenario

ORACLE = "oracle"
CONSTANT = "constant:"


def check_agent(typed: str) -> str:
    """The agent's name in its one spelling."""
    name = typed.strip()
    if is_command(name):
        return COMMAND + name[len(COMMAND) :].strip()
    if is_object(name):
        return name
    if name.lower().startswith(CONSTANT):
        try:
            split_name(name[len(CONSTANT) :])
        except ValueError as error:
            raise UsageError(f"the agent {CONSTANT}ENTITY: {error}") from error
        return CONSTANT + name[len(CONSTANT) :].strip()
    if name.lower() not in (ORACLE, *BASELINES):
        choices = [ORACLE, f"{CONSTANT}ENTITY", *BASELINES, f"{COMMAND}PROGRAM", "MODULE:OBJECT"]
        raise UsageError(f"unknown agent {typed!r}; choose from {', '.join(choices)}")
    return name.lower()


def cast(name: str, scenario: Scenario, max_turns: int) -> Agent:
    if name != ORACLE:
        return Baseline(BASELINES[name]) if name in BASELINES else Constant(name.removeprefix(CONSTANT))
    if (status := scenario.marking.key.status) != "diagnosed":
        return Abstainer(status)
    if scenario.investigation is None:
        raise UsageError(f"the oracle needs a reference investigation, and {scenario.id} has none")
    return Oracle(scenario.investigation, max_turns)


@dataclass(frozen=True)
class Abstainer:
    """The oracle, where there is no cause to find."""

    status: Status

    async def investigate(self, task: Task, tools: Toolbox) -> StopReason:
        await tools.call("submit", {"root_causes": [], "status": self.status})
        return "submitted"


@dataclass(frozen=True)
class Oracle:
    """Replays a scenario's reference investigation, and answers only if the decisive lines appear."""

    investigation: Investigation
    max_turns: int

    async def investigate(self, task: Task, tools: Toolbox) -> StopReason:
        for command in self.investigation.commands[: self.max_turns]:
            await tools.call("shell", {"command": command})
        if tools.calls == self.max_turns:
            return "max_turns"
        if missing := unseen(self.investigation.quotes, (seen.printed.text for seen in tools.observations)):
            tools.tell("note", f"No command printed the decisive line {missing[0]!r}.")
            return "gave_up"
        answer = {"root_causes": self.investigation.causes, "ruled_out": self.investigation.ruled_out}
        await tools.call("submit", {part: [_entry(f) for f in findings] for part, findings in answer.items()})
        return "submitted" if tools.answer else "gave_up"


def _entry(finding: Finding) -> dict[str, str]:
    return {"name": str(finding.entity), "reasoning": finding.reasoning, "evidence": finding.quotes[0]}
