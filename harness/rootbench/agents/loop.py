"""The loop: ask the model, run its calls, repeat."""

import uuid
from dataclasses import dataclass

from rootbench.agents.agent import StopReason, Task
from rootbench.agents.design import Design
from rootbench.agents.prompting import write_prompts
from rootbench.agents.responding import act, last_chance, respond
from rootbench.agents.tools import SHELL, SUBMIT, Toolbox
from rootbench.models.model import ContextFull, Exchange, Model, Prompt

EMPTY_REPLIES = 3


@dataclass(frozen=True)
class Loop:
    model: Model
    design: Design

    async def investigate(self, task: Task, tools: Toolbox) -> StopReason:
        system, user = write_prompts(task, self.design, tools.permitted)
        prompt = Prompt(
            tools.tell("system", system), tools.tell("user", user), (SHELL, SUBMIT), uuid.uuid4().hex
        )
        history: list[Exchange] = []
        empty = 0
        for turns_left in reversed(range(self.design.max_turns)):
            try:
                reply = await self.model.reply(prompt, history)
            except ContextFull:
                return await last_chance(self.model, prompt, history, tools)
            if reply.ending == "refusal":
                return "refusal"
            results = await act(reply, tools)
            if tools.answer:
                return "submitted"
            if reply.ending == "context_full" and turns_left:
                return await last_chance(self.model, prompt, history, tools)
            if (empty := empty + 1 if reply.is_empty else 0) == EMPTY_REPLIES:
                return "empty_replies"
            history.append(respond(reply, results, turns_left, tools))
        return "max_turns"
