"""A model on the other end of a connection: build the request, send it, and retry what may pass."""

import json
import os
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_exponential

from rootbench.evidence.secrecy import Scrubber
from rootbench.models.failures import Failure, broken
from rootbench.models.model import (
    Bill,
    ContextFull,
    Exchange,
    HistoryRejected,
    Json,
    Prompt,
    ProviderError,
    Reply,
    RunMustStop,
    Setback,
    ToolCall,
    Usage,
)
from rootbench.models.spec import ModelSpec, find_credentials
from rootbench.models.wire import Body, Wire

_TOOLS_WITH_REASONING = re.compile(
    r"(?=.*\b(tools?|function call\w*)\b)(?=.*(reasoning|thinking))(?=.*(not (be )?support|cannot be|incompatible))",
    re.I,
)


@dataclass(frozen=True)
class Patience:
    attempts: int = 8
    attempts_if_never_reached: int = 3
    first_wait: float = 0.5
    longest_wait: float = 30
    longest_retry_after: float = 600


class RemoteModel:
    def __init__(self, spec: ModelSpec, effort: str | None = None, patience: Patience | None = None) -> None:
        self._spec = spec
        self._patience = patience or Patience()
        self._credentials = find_credentials(spec)
        # A server can echo only what it is sent, and another variable's value may be an entity's name.
        sent = {name: value for name, value in os.environ.items() if name.endswith(("_CUSTOM_HEADERS", "_BASE_URL"))}
        self._scrubber = Scrubber(self._credentials.key, environment=sent)
        self._wire = _wire_for(spec.provider)(spec, effort, self._credentials)
        self._reached = False
        self.caches_unasked = spec.provider == "openai"

    async def reply(
        self, prompt: Prompt, history: Sequence[Exchange], on_setback: Callable[[Setback], None] | None = None
    ) -> Reply:
        is_first = not history  # The retrying outlives this call, and must not keep the history alive.

        def report(failure: BaseException | None, wait: float | None) -> None:
            if on_setback and isinstance(failure, Failure):
                reason = self._scrubber.output(str(failure))
                is_ours = wait is None and isinstance(self._consequence(failure, is_first), RunMustStop)
                on_setback(Setback(reason, wait, failure.maybe_billed, failure.bill, is_ours))

        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda e: isinstance(e, Failure) and e.kind in ("transient", "unreachable")),
            wait=self._wait,
            stop=self._gives_up,
            before_sleep=lambda state: report(_failure(state), state.upcoming_sleep),
            reraise=True,
        )
        try:
            return await retrying(self._attempt, self._body(prompt, history))
        except Failure as failure:
            report(failure, None)
            if failure.kind == "refusal":
                return Reply(self._scrubber.output(str(failure)), (), "refusal", Bill(Usage(), charged_usd=0))
            raise self._consequence(failure, is_first) from None

    async def check_name(self) -> None:
        """Ask whether the provider has this model, which is free. Only a definite no counts."""
        prefix = "/v1" if self._spec.provider == "anthropic" else ""
        try:
            await self._wire.connection.get(f"{prefix}/models/{quote(self._spec.model)}")
        except Failure as failure:
            no_such_model = failure.kind == "not_found" and self._spec.model in str(failure)
            if no_such_model and "/models" not in str(failure):
                raise self._consequence(failure, is_first=True) from None

    async def close(self) -> None:
        await self._wire.connection.close()

    def _body(self, prompt: Prompt, history: Sequence[Exchange]) -> Body:
        if not prompt.encoded:
            fields = _merge({"model": self._spec.model, **self._wire.request(prompt)}, self._spec.extra)
            prompt.encoded.append(_encoded({**fields, self._wire.history_field: self._wire.opening(prompt)})[:-2])
        for exchange in history:
            if not exchange.encoded:
                exchange.encoded.append(b"," + _encoded(self._wire.items(exchange))[1:-1])
        return [prompt.encoded[0], *(exchange.encoded[0] for exchange in history), b"]}"]

    async def _attempt(self, body: Body) -> Reply:
        try:
            reply = await self._wire.send(body)
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
            raise broken(f"the reply does not follow the protocol ({error!r})") from error
        self._reached = True
        return self._scrubbed(reply)

    def _scrubbed(self, reply: Reply) -> Reply:
        """A gateway may echo its request's headers."""
        said = [reply.text, [list(vars(call).values()) for call in reply.calls], reply.items]
        if self._scrubber.known(whole := json.dumps(said)) == whole:
            return reply
        clean = self._scrubber.data
        calls = [ToolCall(*clean([call.id, call.name, call.text, call.arguments])) for call in reply.calls]
        return replace(reply, text=clean(reply.text), calls=calls, items=clean(reply.items))

    def _wait(self, state: RetryCallState) -> float:
        if (asked := _failure(state).retry_after) is not None:
            return asked
        backoff = wait_exponential(self._patience.first_wait, max=self._patience.longest_wait)
        return backoff(state) * random.uniform(0.75, 1)

    def _gives_up(self, state: RetryCallState) -> bool:
        patience = self._patience
        never_reached = _failure(state).kind == "unreachable" and not self._reached
        attempts = patience.attempts_if_never_reached if never_reached else patience.attempts
        return state.attempt_number >= attempts or state.upcoming_sleep > patience.longest_retry_after

    def _consequence(self, failure: Failure, is_first: bool) -> Exception:
        name, url, variable = self._spec.name, self._scrubber.output(self._spec.url), self._credentials.variable
        said = self._scrubber.output(str(failure))
        match failure.kind:
            case "overflow" if is_first:
                return RunMustStop(f"the first request is too long for the context that {name} has ({said})")
            case "overflow":
                return ContextFull(said)
            case "credentials" if self._credentials.key:
                return RunMustStop(f"{url} refused the API key in {variable} ({said})")
            case "credentials":
                return RunMustStop(f"{url} wants an API key: put the one for that host in {variable} ({said})")
            case "quota":
                return RunMustStop(f"the quota or credit for {name} is spent ({said})")
            case "not_found":
                return RunMustStop(f"unknown model {name} at {url}; check the name and the URL ({said})")
            case "unreachable" if not self._reached:
                return RunMustStop(f"cannot reach {url} for {name} ({said})")
            case "invalid" if is_first and _TOOLS_WITH_REASONING.search(said):
                other = f"use openai/{self._spec.model}, which speaks the Responses API, or "
                remedy = other * (self._spec.provider == "compatible") + "set --reasoning-effort none"
                return RunMustStop(f"{name} refuses tools together with reasoning: {remedy} ({said})")
            case "invalid" if is_first:
                # The model has said nothing yet, so the fault is in the settings, and every episode has it.
                return RunMustStop(f"{name} refused the request as it is set up ({said})")
            case "invalid":
                return HistoryRejected(f"{name} rejected a request ({said})")
        asked = f", and asks for a wait of {failure.retry_after:.0f} s" if failure.retry_after else ""
        return ProviderError(f"{name} keeps failing ({said}){asked}")


def _encoded(value: object) -> bytes:
    return json.dumps(value).encode()


def _failure(state: RetryCallState) -> Failure:
    failure = state.outcome.exception() if state.outcome else None
    assert isinstance(failure, Failure)
    return failure


def _merge(ours: Json, theirs: Json) -> Json:
    """`extra: {reasoning: {summary: auto}}` must not drop the effort that lies beside it. Null removes."""
    merged = {**ours, **theirs}
    for name in ours.keys() & theirs.keys():
        if isinstance(ours[name], dict) and isinstance(theirs[name], dict):
            merged[name] = _merge(ours[name], theirs[name])
    return {name: value for name, value in merged.items() if value is not None}


def _wire_for(provider: str) -> Callable[..., Wire]:
    """Each SDK takes a second or so to import, so only the one in use is."""
    if provider == "anthropic":
        from rootbench.models.messages import Messages

        return Messages
    if provider == "openai":
        from rootbench.models.responses import Responses

        return Responses
    from rootbench.models.chat import Chat

    return Chat
