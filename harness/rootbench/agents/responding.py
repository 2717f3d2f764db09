"""What the loop does with a reply, and what it says back."""

from collections.abc import Sequence
from dataclasses import replace

from rootbench.agents.agent import StopReason
from rootbench.agents.tools import SUBMIT, Toolbox
from rootbench.models.model import ContextFull, Exchange, Model, Prompt, Reply

WARNED_TURNS = 20
MOST_CALLS = 32

_CONTEXT_FULL = "[The context is full, so nothing more can be shown. This is your last turn: answer now.]"


async def act(reply: Reply, tools: Toolbox) -> Exchange:
    """Run a reply's calls in order. An accepted answer ends the episode, and with it the calls that follow."""
    if not reply.calls:
        return Exchange(reply, message=_without_calls(reply, tools))
    results = []
    for number, call in enumerate(reply.calls):
        if number >= MOST_CALLS and call.name != SUBMIT.name:
            results.append(f"[Not run: a reply may have at most {MOST_CALLS} calls.]")
        elif not tools.answer:
            results.append(await tools.call(call.name, call.arguments))
    return Exchange(reply, results)


def _without_calls(reply: Reply, tools: Toolbox) -> str:
    cut = "" if reply.ending == "complete" else "[Your reply was cut off at the output limit.]\n"
    if SUBMIT in tools.offered:
        # A whole reply with no call is where the model chose to stop, so it was an attempt at an answer.
        if not cut and tools.format_valid is None:
            tools.format_valid = False
        return f"{cut}[Your reply called no tool. Call `shell` to go on, or `submit` to answer.]"
    from rootbench.agents.text_answer import read_answer

    # Mending would close a cut-off list of causes as if it were whole.
    return cut + tools.submit(*((None, False) if cut else read_answer(reply.text)))


def turns_warning(turns_left: int) -> str:
    if turns_left == 1:
        return "[1 turn left. Answer now.]"
    return f"[{turns_left} turns left. Answer before they run out.]" if 1 < turns_left <= WARNED_TURNS else ""


def respond(exchange: Exchange, turns_left: int, tools: Toolbox) -> Exchange:
    notes = [note for note in (exchange.message, turns_warning(turns_left)) if note]
    if not notes:
        return exchange
    note = tools.tell("user", "\n".join(notes))
    if not exchange.results:
        return replace(exchange, message=note)
    # As a message of its own, a note would start a new turn, and some models would lose their reasoning.
    return replace(exchange, results=[*exchange.results[:-1], f"{exchange.results[-1]}\n{note}"])


async def last_chance(model: Model, prompt: Prompt, history: Sequence[Exchange], tools: Toolbox) -> StopReason:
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
        await act(replace(reply, calls=[call for call in reply.calls if call.name == SUBMIT.name]), tools)
        break
    return "submitted" if tools.answer else "context_overflow"
