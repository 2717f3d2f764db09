"""pods/log, from the files under /var/log: sorted lines, each after a time of fixed width."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from replay import clock
from replay.messages import ApiError, Object, Reply, Request, get
from replay.store import LogFile, Store

_PREFIX = len("2025-01-01T00:00:00.000000000Z ")
_BLOCK = 2**16
_WAITING = {"ErrImagePull": "image can't be pulled", "ImagePullBackOff": "trying and failing to pull image"}


class _Span(NamedTuple):
    path: str
    since: float = 0
    until: float | None = None


def read(store: Store, request: Request, pod: Object) -> Reply:
    name = pod["metadata"]["name"]
    files = store.log_files(get(pod, "metadata.namespace", ""), name)
    container = request.query.get("container") or _default_container(pod)
    kinds = ("containers", "initContainers", "ephemeralContainers")
    if not any(entry["name"] == container for kind in kinds for entry in get(pod, f"spec.{kind}", [])):
        raise ApiError(400, f"container {container} is not valid for pod {name}")
    # An SDK's records name no container; they come from the application's, which is the default.
    names = (container, "") if container == _default_container(pod) else (container,)
    files = [file for wanted in names for file in files if file.container == wanted]
    span = _run(pod, container, files, request.switch("previous"))
    if span is None:
        # Silence is evidence only if it was the container's.
        doubts = [] if files or store.cluster["all_logs"] else ["this container's log may not have been recorded"]
        return Reply(b"", "text/plain").warning(*doubts)
    seconds = request.number("sinceSeconds")
    since = store.end - seconds if seconds else clock.parse(request.query.get("sinceTime")) or 0
    span = span._replace(since=max(span.since, since))
    chunks = _chunks(span, request.number("tailLines"), request.switch("timestamps"))
    return Reply(_limited(chunks, request.number("limitBytes")), "text/plain")


def _default_container(pod: Object) -> str:
    named = get(pod, "metadata.annotations", {}).get("kubectl.kubernetes.io/default-container")
    return str(named or next((entry["name"] for entry in get(pod, "spec.containers", [])), ""))


def _run(pod: Object, container: str, files: list[LogFile], previous: bool) -> _Span | None:
    """The lines of the run that the kubelet would choose, or the kubelet's refusal."""
    kinds = ("containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses")
    statuses = (entry for kind in kinds for entry in get(pod, f"status.{kind}", []))
    status: Object = next((entry for entry in statuses if entry["name"] == container), {})
    last, waiting = get(status, "lastState.terminated"), get(status, "state.waiting")
    subject = f'container "{container}" in pod "{pod["metadata"]["name"]}"'
    if previous and last is None and (status or files):
        raise ApiError(400, f"previous terminated {subject} not found")
    if waiting is not None and last is None:
        reason = waiting.get("reason", "")
        raise ApiError(400, f"{subject} is waiting to start: {_WAITING.get(reason, reason)}")

    restarts = get(status, "restartCount", 0)
    runs = {file.restarts: file.path for file in files if file.restarts is not None}
    if runs:
        # While a container waits to restart, its last run is both the current and the previous one.
        wanted = max(runs) if waiting is not None or not status else restarts - previous
        return _Span(runs[wanted]) if wanted in runs else None
    if not files:
        return None
    # One file holds every run, so the times in the status divide it. They are cut to whole seconds.
    if previous:
        finished = clock.parse(last.get("finishedAt"))
        return _Span(files[0].path, clock.parse(last.get("startedAt")) or 0, finished and finished + 1)
    current = get(status, "state.running") or get(status, "state.terminated") or last
    return _Span(files[0].path, (restarts and clock.parse(get(current, "startedAt"))) or 0)


def _chunks(span: _Span, tail: int | None, timestamps: bool) -> Iterator[bytes]:
    with open(span.path, "rb") as file:
        size = file.seek(0, os.SEEK_END)
        start = _first_at(file, size, span.since) if span.since > 0 else 0
        end = size if span.until is None else _first_at(file, size, span.until)
        if tail is not None:
            start = max(start, _start_of_tail(file, end, tail))
        file.seek(start)
        while start < end:
            # readlines goes on until it has read more than it was asked for; 0 would mean no limit.
            lines = file.readlines(min(_BLOCK, end - start - 1) or 1)
            if not lines:
                return
            start += sum(map(len, lines))
            yield b"".join(lines if timestamps else [line[_PREFIX:] for line in lines])


def _first_at(file: BinaryIO, size: int, moment: float) -> int:
    """The offset of the first line that is not before `moment`."""
    wanted = clock.rfc3339(moment)[:-1].encode()

    def line_from(offset: int) -> int:
        file.seek(max(offset - 1, 0))
        if offset:
            file.readline()
        return file.tell()

    low, high = 0, size
    while low < high:
        middle = (low + high) // 2
        if line_from(middle) < size and file.read(len(wanted)) < wanted:
            low = middle + 1
        else:
            high = middle
    return line_from(low)


def _start_of_tail(file: BinaryIO, end: int, count: int) -> int:
    # The last line's own newline is one of those to step over.
    count += 1
    while end > 0:
        start = file.seek(max(end - _BLOCK, 0))
        block = file.read(end - start)
        found = block.count(b"\n")
        if found >= count:
            return start + len(block.rsplit(b"\n", count)[0]) + 1
        count, end = count - found, start
    return 0


def _limited(chunks: Iterator[bytes], limit: int | None) -> Iterator[bytes]:
    for chunk in chunks:
        yield chunk[:limit]
        if limit is not None:
            limit -= len(chunk)
            if limit <= 0:
                return
