"""What the loop does with a reply, and what it says back."""

from collections.abc import Sequence

from rootbench.agents.agent import StopReason
from rootbench.agents.tools import SUBMIT, Toolbox
from rootbench.models.model import ContextFull, Exchange, Model, Prompt, Reply

WARNED_TURNS = 20
MOST_CALLS = 32

_CONTEXT_FULL = (
    "[The context is full, so nothing more can be shown. This is your last turn: submit your answer now.]"
)


async def act(reply: Reply, tools: Toolbox) -> list[str]:
    """Run a reply's calls in order. An accepted answer ends the episode, and with it the calls that follow."""
    results = []
    for number, call in enumerate(reply.calls):
        if number >= MOST_CALLS and call.name != SUBMIT.name:
            results.append(f"[Not run: a reply may have at most {MOST_CALLS} calls.]")
        elif not tools.answer:
            results.append(await tools.call(call.name, call.arguments))
    return results


def respond(reply: Reply, results: list[str], turns_left: int, tools: Toolbox) -> Exchange:
    notes = []
    if not results:
        cut = " It was cut off at the output limit." if reply.ending == "truncated" else ""
        notes.append(f"[Your reply called no tool.{cut} Call `shell` to go on, or `submit` to answer.]")
    if 1 < turns_left <= WARNED_TURNS:
        notes.append(f"[{turns_left} turns left. Submit your answer before they run out.]")
    elif turns_left == 1:
        notes.append("[1 turn left. Submit your answer now.]")
    note = tools.tell("user", "\n".join(notes)) if notes else ""
    # As a message of its own, a note would start a new turn, and some models would lose their reasoning.
    if results and note:
        return Exchange(reply, [*results[:-1], f"{results[-1]}\n{note}"])
    return Exchange(reply, results, note)


async def last_chance(
    model: Model, prompt: Prompt, history: Sequence[Exchange], tools: Toolbox
) -> StopReason:
    """Ask for an answer with as much of the history as fits.

    Only the end of the history is given up, since providers sign and cache it from its start.
    """
    size = len(history)
    tools.tell("user", _CONTEXT_FULL)
    for kept in sorted({n for n in (size, size - 1, size - 3, size // 2) if n > 0}, reverse=True):
        last = history[kept - 1].reply
        ending = Exchange(last, [_CONTEXT_FULL] * len(last.calls), _CONTEXT_FULL)
        try:
            reply = await model.reply(prompt, [*history[: kept - 1], ending])
        except ContextFull:
            continue
        for call in reply.calls:
            if call.name == SUBMIT.name and not tools.answer:
                await tools.call(call.name, call.arguments)
        break
    return "submitted" if tools.answer else "context_overflow"
