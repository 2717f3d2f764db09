"""Put one ask to a model with many tools, and note which it calls. None is run."""

from collections.abc import Sequence
from dataclasses import dataclass

from rootbench.agents.agent import StopReason, Task
from rootbench.agents.tools import Toolbox
from rootbench.models.model import Model, Prompt, Tool
from rootbench.scoring.answer import MAX_ENTRIES


@dataclass(frozen=True)
class Router:
    model: Model
    system: str
    offered: Sequence[Tool]

    async def investigate(self, task: Task, tools: Toolbox) -> StopReason:
        # Every ask starts with the same tools, so one key lets a provider cache them.
        prompt = Prompt(tools.tell("system", self.system), tools.tell("user", task.page), self.offered, "route")
        tools.shown.extend(tool.name for tool in self.offered)
        reply = await self.model.reply(prompt, [])
        if reply.ending == "refusal":
            return "refusal"
        tools.calls = len(reply.calls)
        tools.submit({"root_causes": list(dict.fromkeys(call.name for call in reply.calls))[:MAX_ENTRIES]})
        return "submitted"
