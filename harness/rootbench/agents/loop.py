"""The loop: ask the model, run its calls, repeat."""

from dataclasses import dataclass

from rootbench.agents.agent import StopReason, Task
from rootbench.agents.design import Design
from rootbench.agents.prompting import open_conversation
from rootbench.agents.responding import act, last_chance, respond
from rootbench.agents.tools import Toolbox
from rootbench.models.model import ContextFull, Exchange, Model

EMPTY_REPLIES = 3


@dataclass(frozen=True)
class Loop:
    model: Model
    design: Design
    cache_key: str

    async def investigate(self, task: Task, tools: Toolbox) -> StopReason:
        prompt = open_conversation(task, self.design, tools, cache_key=self.cache_key)
        history: list[Exchange] = []
        empty = 0
        for turns_left in reversed(range(self.design.max_turns)):
            try:
                reply = await self.model.reply(prompt, history)
            except ContextFull:
                return await last_chance(self.model, prompt, history, tools)
            if reply.ending == "refusal":
                return "refusal"
            exchange = await act(reply, tools)
            if tools.answer:
                return "submitted"
            if reply.ending == "context_full" and turns_left:
                return await last_chance(self.model, prompt, history, tools)
            if (empty := empty + 1 if reply.is_empty else 0) == EMPTY_REPLIES:
                return "empty_replies"
            history.append(respond(exchange, turns_left, tools))
        return "max_turns"
