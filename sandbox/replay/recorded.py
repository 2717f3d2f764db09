"""kubectl for a snapshot that holds the text of commands in place of objects, as Cloud-OpsBench's do."""

from __future__ import annotations

import difflib
import json
import os
import re
import shlex
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from executor.arguments import parse_kubectl
from replay.messages import ApiError, Reply
from replay.queries import Query, queries
from replay.selectors import label_selector

_WHERE = "The recorded commands are listed in /snapshot/kubectl/commands.txt, and their text is beside it."
# The suffixes that controllers give to pods. Their alphabet has no vowels, which tells them from words.
_POD_SUFFIX = re.compile(r"(-[b-df-hj-np-tv-z2-9]{5,10})?-([b-df-hj-np-tv-z2-9]{5}|\d+)$")


class Output(NamedTuple):
    stdout: str = ""
    stderr: str = ""
    status: int = 0

    def reply(self) -> Reply:
        # A bash variable cannot hold NUL, and the script counts bytes.
        stdout, stderr = (text.replace("\0", "").encode(errors="replace") for text in self[:2])
        headers = (("Exit-Status", str(self.status)), ("Stdout-Length", str(len(stdout))))
        return Reply(stdout + stderr, "text/plain", headers=headers)


class Recording:
    def __init__(self, index_file: str, snapshot: str, logs: str) -> None:
        with open(index_file, "rb") as file:
            index = json.load(file)
        self._snapshot, self._logs = snapshot, logs
        self._namespace: str = index["namespace"]
        self._paths: dict[str, str] = index["commands"]
        self._lines: dict[Query, str] = {}
        for line in self._paths:
            command = line.partition(" | ")[0]
            with suppress(ValueError):  # A line with unbalanced quotes can still be read as a file.
                words = shlex.split(command) if "'" in command or '"' in command else command.split()
                asked = queries(parse_kubectl(words[1:]), self._namespace)
                if len(asked) == 1 and (asked[0] not in self._lines or command == line):
                    self._lines[asked[0]] = line

    def run(self, args: list[str]) -> Output:
        arguments = parse_kubectl(args)
        asked = queries(arguments, self._namespace)
        try:
            if arguments.words[:1] == ["logs"] and asked[0] not in self._lines:
                return self._log(arguments.words[1:2], {k: v[-1] for k, v in arguments.flags.items()})
            outputs = [output for output in map(self._answer, asked) if output]
        except ApiError as error:
            return Output(stderr=f"error: {error}\n", status=1)
        if not outputs:
            return self._not_recorded(args, asked[0])
        missing = len(outputs) < len(asked) and "all" not in arguments.words
        note = f"error: part of this command was not recorded.\n{_WHERE}\n" if missing else ""
        text = "\n".join(output.stdout for output in outputs if output.stdout)
        notes = "".join(dict.fromkeys(output.stderr for output in outputs if not text or output.stdout))
        return Output(text, notes + note, int(missing))

    def _answer(self, query: Query) -> Output | None:
        """The recorded text, or what follows from other recorded text with no guessing."""
        if query in self._lines:
            return self._read(self._lines[query])
        if query.flag("--all-namespaces") and (output := self._answer(query.without("--all-namespaces"))):
            return output._replace(stderr=f"{output.stderr}This is the namespace {query.namespace} alone.\n")
        if query.verb == "get" and (query.flag("--no-headers") or query.flag("--output") == "name"):
            return self._without_heading(query)
        if query.verb == "get" and query.flag("--selector"):
            return self._selected_rows(query)
        if query.verb == "describe":
            return self._descriptions(query)
        return None

    def _read(self, line: str) -> Output:
        with open(os.path.join(self._snapshot, self._paths[line]), encoding="utf-8", errors="replace") as file:
            text = file.read()
        if not text.strip():
            return Output(stderr="No resources found\n")
        note = f"Recorded as: {line}\n" if " | " in line else ""
        return Output(text if text.endswith("\n") else text + "\n", note)

    def _without_heading(self, query: Query) -> Output | None:
        names_only = query.flag("--output") == "name"
        whole = self._answer(query.without("--no-headers", *["--output"] * names_only))
        if whole is None or not whole.stdout.startswith(("NAME", "LAST SEEN")):
            return whole
        rows = whole.stdout.splitlines()[1:]
        if names_only:
            rows = [f"{query.kind}/{row.split()[0]}" for row in rows if row.strip()]
        return whole._replace(stdout="".join(f"{row}\n" for row in rows))

    def _selected_names(self, query: Query) -> set[str] | None:
        line = self._lines.get(Query("get", query.kind, "", query.namespace, (("--show-labels", "true"),)))
        if line is None:
            return None
        selects = label_selector(query.flag("--selector"))
        rows = [row.split() for row in self._read(line).stdout.splitlines()[1:] if row.strip()]
        return {row[0] for row in rows if selects(dict(re.findall(r"([^,=]+)=([^,]*)", row[-1])))}

    def _selected_rows(self, query: Query) -> Output | None:
        whole, names = self._answer(query.without("--selector")), self._selected_names(query)
        if whole is None or names is None:
            return None
        lines = whole.stdout.splitlines(keepends=True)
        rows = [row for row in lines[1:] if row.partition(" ")[0] in names]
        return Output("".join(lines[:1] + rows)) if rows else Output(stderr="No resources found\n")

    def _descriptions(self, query: Query) -> Output | None:
        """Like kubectl, take a name for a prefix, and no name for all."""
        names = self._selected_names(query) if query.flag("--selector") else None
        if query.flag("--selector") and names is None:
            return None
        texts = [
            self._read(line).stdout
            for known, line in self._lines.items()
            if known._replace(name=query.name) == query.without("--selector")
            and known.name.startswith(query.name)
            and (names is None or known.name in names)
        ]
        return Output("\n\n".join(texts)) if texts else None

    def _log(self, target: list[str], flags: dict[str, str]) -> Output:
        services = sorted(os.listdir(self._logs))
        if flags.get("--namespace", self._namespace) != self._namespace:
            raise ApiError(404, f"logs were recorded only in the namespace {self._namespace}")
        if flags.get("--previous") == "true":
            raise ApiError(404, "logs of previous containers were not recorded; see /var/log for those that were")
        if target:
            names = {target[0].rpartition("/")[2]}
        else:
            pods = Query("get", "pod", "", self._namespace, (("--selector", flags.get("--selector", "")),))
            names = (self._selected_names(pods) or set()) if "--selector" in flags else set()
        chosen = {name if name in services else _POD_SUFFIX.sub("", name) for name in names} & set(services)
        if not chosen:
            raise ApiError(404, f"no such logs were recorded. /var/log has those of: {', '.join(services)}")
        tail = flags.get("--tail", "-1" if target else "10")
        if not re.fullmatch(r"-1|[0-9]{1,18}", tail):
            raise ApiError(400, f'invalid argument "{tail}" for "--tail" flag')
        lines: list[str] = []
        for service in sorted(chosen):
            path = os.path.join(self._logs, service, f"{service}.log")
            with open(path, encoding="utf-8", errors="replace", newline="\n") as file:
                lines += deque(file, maxlen=None if tail == "-1" else int(tail))
        ignored = [flag for flag in ("--since", "--since-time", "--timestamps", "--container") if flag in flags]
        note = f"Logs were recorded by service, without times, so {', '.join(ignored)} had no effect.\n"
        return Output("".join(lines), note if ignored else "")

    def _not_recorded(self, args: list[str], query: Query) -> Output:
        typed = shlex.join(["kubectl", *args])[:300]
        alike = {known: line for known, line in self._lines.items() if known.kind == query.kind}
        same_object = [line for known, line in alike.items() if known.name == query.name]
        nearest = difflib.get_close_matches(typed, same_object or list(alike.values()), n=4, cutoff=0)
        advice = "".join(f"  {line}\n" for line in nearest)
        message = f"error: `{typed}` was not recorded.\n{_WHERE}\n"
        return Output(stderr=message + (f"The nearest are:\n{advice}" if advice else ""), status=1)
