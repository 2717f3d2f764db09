"""Sort what went wrong with a request by what must follow from it."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Literal

from rootbench.models.model import Bill

Kind = Literal["transient", "unreachable", "overflow", "refusal", "invalid", "credentials", "quota", "not_found"]

_QUOTA = re.compile(
    r"insufficient_quota|credit[ _]balance|usage_limit_exceeded|spend_limit_(exceeded|reached)|billing_error",
    re.I,
)
_OVERFLOW = re.compile(
    r"prompt (is )?too long|context_length_exceeded|exceed_context_size|maximum context length"
    r"|exceeds? (the )?(available |model's )?context (window|size|limit)|input token count.*exceeds the maximum",
    re.I,
)
_REFUSAL = re.compile(r"content_filter|content_policy|invalid_prompt|content filtering", re.I)
# What an error that arrives inside a 200 would have had for a status.
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "invalid_api_key": 401,
    "permission_error": 403,
    "not_found_error": 404,
    "model_not_found": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
}


class Failure(Exception):
    def __init__(self, kind: Kind, reason: str, *, maybe_billed: bool = False, bill: Bill | None = None) -> None:
        super().__init__(reason)
        self.kind = kind
        self.maybe_billed = maybe_billed
        self.bill = bill
        self.retry_after: float | None = None


def broken(reason: str, bill: Bill | None = None) -> Failure:
    """The provider began to answer, so it may charge for the attempt."""
    return Failure("transient", reason, maybe_billed=True, bill=bill)


def rejection(status: int, body: object, headers: Mapping[str, str] | None = None) -> Failure:
    error = body[0] if isinstance(body, list) and body else body
    if isinstance(error, dict) and error.get("error"):
        error = error["error"]
    fields = error if isinstance(error, dict) else {}
    message = " ".join(str(fields.get("message") or error).split())[:500]
    if headers and 300 <= status < 400:
        message = (
            f"the server redirects to {headers.get('location', '')[:500]}; if you trust that, make it the base URL"
        )
    retry_after = _retry_after(headers or {})
    meant = status
    if status == 200:
        labels = [str(fields.get(name)) for name in ("code", "type")]
        meant = next((int(c) if c.isdigit() else _STATUS_OF_TYPE[c] for c in labels if _is_status(c)), 500)
    kind = _kind(meant, json.dumps(body, default=str), retry_after is not None)
    failure = Failure(kind, f"HTTP {status}: {message}", maybe_billed=status == 200)
    failure.retry_after = retry_after
    return failure


def _is_status(label: str) -> bool:
    return label in _STATUS_OF_TYPE or re.fullmatch(r"[45]\d\d", label) is not None


def _kind(status: int, body: str, told_to_wait: bool) -> Kind:
    if _QUOTA.search(body) or (status == 402 and not told_to_wait):
        return "quota"
    if status == 413 and "rate_limit" in body:  # The request alone is over the account's tokens a minute.
        return "quota"
    if status in (401, 403):
        return "credentials"
    if status == 413 or (status != 429 and _OVERFLOW.search(body)):
        return "overflow"
    if status in (400, 500) and _REFUSAL.search(body):
        return "refusal"
    if status in (402, 408, 409, 429) or status >= 500:
        return "transient"
    return "not_found" if status == 404 else "invalid"


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d*)?", value := headers.get(name, "").strip()):
            return float(value) * unit
    with suppress(ValueError):
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0)
    return None
