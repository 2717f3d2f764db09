"""The two tools, `shell` and `submit`, and the record of how one episode used them."""

from collections.abc import Callable

from pydantic import ValidationError

from rootbench.documents import problems
from rootbench.models.model import Json, Tool
from rootbench.sandboxes.sandbox import Sandbox
from rootbench.scoring.answer import Answer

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
    def __init__(self, sandbox: Sandbox, log: Callable[[Json], None]) -> None:
        self._sandbox = sandbox
        self._log = log
        self.permitted = sandbox.permitted
        self.answer: Answer | None = None
        self.shown: list[str] = []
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

    async def call(self, name: str, arguments: Json | None) -> str:
        """What the agent is told in return. `arguments` is None if they could not be read."""
        self.calls += 1
        if name == SUBMIT.name:
            result = self._submit(arguments)
        elif name != SHELL.name:
            result = f"[Not run: there is no tool {name[:100]!r}. The tools are `shell` and `submit`.]"
        elif arguments is None:
            result = "[Not run: the arguments were cut off, or are not a JSON object. Send the call again.]"
        elif isinstance(command := arguments.get("command"), str) and command.strip():
            result = await self._shell(command)
        else:
            result = "[Not run: `shell` takes one argument, `command`, which is a string.]"
        self._log({"type": "tool", "name": name, "arguments": arguments, "result": result})
        return result

    async def _shell(self, command: str) -> str:
        result = await self._sandbox.run(command)
        self.denied_commands += result.refused
        self.shown.append(result.text)
        return result.text

    def _submit(self, arguments: Json | None) -> str:
        objection = None
        try:
            self.answer = Answer.model_validate(arguments)
        except ValidationError as error:
            objection = (
                "the arguments were cut off, or are not a JSON object"
                if arguments is None
                else problems(error)
            )
        if self.format_valid is None:
            self.format_valid = objection is None
        self.rejected_submissions += objection is not None
        return f"[Not accepted: {objection}. Mend that and submit again.]" if objection else "[Accepted.]"
