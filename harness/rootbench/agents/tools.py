"""The two tools, `shell` and `submit`, and the record of how one episode used them."""

from collections.abc import Callable

from pydantic import ValidationError

from rootbench.agents.gate import Gate
from rootbench.agents.observations import Observation
from rootbench.documents import problems
from rootbench.models.model import Json, Tool
from rootbench.sandboxes.sandbox import Result, Sandbox
from rootbench.scoring.answer import Answer
from rootbench.scoring.quotes import Printed

_MOST_FAULTS = 10
_ENTRIES = {
    "type": "array",
    "items": {
        "type": "object",
        "properties": {
            "name": {"type": "string", "description": "namespace/Kind/name"},
            "reasoning": {"type": "string"},
            "evidence": {"type": "string", "description": "A line that a command printed"},
        },
        "required": ["name"],
    },
}
SHELL = Tool(
    "shell",
    "Run a bash command in the snapshot and return what it prints.",
    {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]},
)
SUBMIT = Tool(
    "submit",
    "Give the final answer, which ends the investigation.",
    {
        "type": "object",
        "properties": {
            "root_causes": _ENTRIES,
            "status": {"type": "string", "enum": ["diagnosed", "no_incident", "insufficient_evidence"]},
            "ruled_out": _ENTRIES,
        },
        "required": ["root_causes"],
    },
)


class Toolbox:
    def __init__(self, sandbox: Sandbox, log: Callable[[Json], None], gate: Gate | None = None) -> None:
        self._sandbox = sandbox
        self._log = log
        self._gate = gate
        self.permitted = sandbox.permitted
        self.offered = [SHELL, SUBMIT]
        self.answer: Answer | None = None
        self.shown: list[str] = []
        self.observations: list[Observation] = []
        self.calls = 0
        self.denied_commands = 0
        self.rejected_submissions = 0
        self.format_valid: bool | None = None
        """Whether the first answer was well formed as it came. None until there is one."""

    def tell(self, role: str, text: str) -> str:
        """Record something that the agent is shown, other than a tool's result."""
        self._log({"type": "message", "role": role, "text": text})
        self.shown.append(text)
        return text

    def brief(self, briefing: str) -> None:
        """A briefing may be quoted as a command's output may."""
        self.observations.append(Observation("", Printed(briefing)))

    async def call(self, name: str, arguments: Json | None) -> str:
        """What the agent is told in return. `arguments` is None if they could not be read."""
        self.calls += 1
        event: Json = {"type": "tool", "name": name, "arguments": arguments}
        if name not in (names := [tool.name for tool in self.offered]):
            result = f"[Not run: there is no tool {name[:100]!r}, only {' and '.join(names)}.]"
        elif name == SUBMIT.name:
            result = self.submit(arguments)
        elif arguments is None:
            result = "[Not run: the arguments were cut off, or are not a JSON object. Send the call again.]"
        elif isinstance(command := arguments.get("command"), str) and command.strip():
            ran = await self._shell(command)
            event["ran"] = {"printed": len(ran.output), "status": ran.status, "note": ran.note, "refused": ran.refused}
            result = ran.text
        else:
            result = "[Not run: `shell` takes one argument, `command`, which is a string.]"
        self._log({**event, "result": result})
        return result

    def submit(self, data: Json | None, mended: bool = False) -> str:
        """Accept an answer, from either channel, or say what keeps it from being accepted."""
        answer = None
        try:
            answer = Answer.model_validate(data)
        except ValidationError as error:
            faults = ["no whole JSON object with `root_causes` was found" if data is None else problems(error)]
            reasons = ["malformed"]
        else:
            objections = self._gate.objections(answer, self.observations) if self._gate else []
            faults, reasons = list(map(str, objections)), [o.reason.name.lower() for o in objections]
        if self.format_valid is None:
            self.format_valid = answer is not None and not mended
        if not faults:
            self.answer = answer
            return "[Accepted.]"
        self.rejected_submissions += 1
        self._log({"type": "rejection", "reasons": reasons})
        return "[Not accepted. Mend this and answer again:" + "".join(f"\n- {f}" for f in faults[:_MOST_FAULTS]) + "]"

    async def _shell(self, command: str) -> Result:
        result = await self._sandbox.run(command)
        self.denied_commands += result.refused
        self.shown.append(result.text)
        self.observations.append(Observation(command, Printed(result.output), result.status == 0))
        return result
