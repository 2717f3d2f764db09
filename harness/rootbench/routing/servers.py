"""List the tools of the user's MCP servers. No tool is ever called."""

import asyncio
import logging
import os
import re
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from typing import TextIO
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from pydantic import AliasChoices, BaseModel, Field

from rootbench.agents.outside.names import COMMAND, is_command
from rootbench.documents import read_json, reading
from rootbench.errors import RootbenchError
from rootbench.evidence.secrecy import Scrubber, credentials, is_distinct
from rootbench.models.model import Tool
from rootbench.routing.toolset import MAX_TOOLS, Listing, as_tool

LISTING_SECONDS = 60

_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")


class _Server(BaseModel):
    type: str | None = None
    command: str | None = None
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str | None = None
    headers: dict[str, str] = {}
    disabled: bool = False

    def secrets(self) -> Iterator[str]:
        """Hosted servers put a token in any header and in any part of the URL, under any name."""
        url = urlsplit(self.url or "")
        words = [word for value in self.headers.values() for word in value.split()]
        words += [*map(unquote, [url.username or "", url.password or "", *url.path.split("/")])]
        yield from filter(is_distinct, [*words, *(value for _, value in parse_qsl(url.query))])
        yield from (value for _, value in credentials({**self.env, "args": " ".join(self.args)}))


class _Settings(BaseModel):
    """The file that MCP clients share."""

    servers: dict[str, _Server] = Field(validation_alias=AliasChoices("mcpServers", "servers"))


async def list_servers(source: str) -> list[Listing]:
    """`source` is a URL, `command:PROGRAM ARGS`, or a JSON file of `mcpServers`."""
    try:
        servers = [(name, server, Scrubber(*server.secrets())) for name, server in _servers(source)]
    except (RootbenchError, ValueError) as error:  # Each of these may quote the source.
        raise RootbenchError(Scrubber().output(str(error))) from None
    return [(name, await _list(name, server, scrubber)) for name, server, scrubber in servers]


def _servers(source: str) -> Iterator[tuple[str, _Server]]:
    if is_command(source):
        with reading("the MCP server's command"):
            program, *arguments = shlex.split(source[len(COMMAND) :]) or [""]
        # A program that the user typed gets their environment, as it would from their shell.
        name = Path(arguments[-1] if arguments and os.path.isfile(arguments[-1]) else program).stem
        yield name, _Server(command=program, args=arguments, env=dict(os.environ))
    elif re.match(r"https?://", source, re.I):
        yield urlsplit(source).netloc.rpartition("@")[2], _Server(url=source)
    else:
        for name, server in read_json(Path(source), _Settings).servers.items():
            if not server.disabled:
                with reading(f"{source}: {name}"):
                    yield name, _Server.model_validate(_expanded(server.model_dump()))


def _expanded(value: object) -> object:
    def variable(found: re.Match[str]) -> str:
        if (text := os.environ.get(found[1], found[2])) is None:
            raise ValueError(f"the variable {found[1]} is not set")
        return text

    if isinstance(value, dict):
        return {name: _expanded(entry) for name, entry in value.items()}
    if isinstance(value, list):
        return list(map(_expanded, value))
    return _VARIABLE.sub(variable, value) if isinstance(value, str) else value


async def _list(name: str, server: _Server, scrubber: Scrubber) -> list[Tool]:
    with tempfile.TemporaryFile("w+", errors="replace") as stderr, _sdk_silenced():
        try:
            async with asyncio.timeout(LISTING_SECONDS), AsyncExitStack() as stack:
                return await _all_pages(await _connect(server, stack, stderr), scrubber)
        except Exception as error:  # The SDK's transports raise groups of whatever lay beneath them.
            stderr.seek(0)
            said = " ".join(scrubber.output(stderr.read()).split())[-300:]
            reason = scrubber.output(_cause(error)) + f"; it printed: {said}" * bool(said)
    raise RootbenchError(f"cannot list the tools of the MCP server {name}: {reason}")


@contextmanager
def _sdk_silenced() -> Iterator[None]:
    """It logs tracebacks that quote the URL and the server's replies."""
    logger = logging.getLogger("mcp")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)


async def _connect(server: _Server, stack: AsyncExitStack, stderr: TextIO) -> Client:
    if server.url and server.type == "sse":
        transport = sse_client(server.url, server.headers)
    elif server.url:
        http = await stack.enter_async_context(httpx2.AsyncClient(headers=server.headers, timeout=LISTING_SECONDS))
        transport = streamable_http_client(server.url, http_client=http)
    elif server.command:
        program = StdioServerParameters(command=server.command, args=server.args, env=server.env, cwd=server.cwd)
        transport = stdio_client(program, stderr)
    else:
        raise ValueError("it has neither a url nor a command")
    return await stack.enter_async_context(Client(transport))


async def _all_pages(client: Client, scrubber: Scrubber) -> list[Tool]:
    tools: list[Tool] = []
    cursor = None
    while len(tools) <= MAX_TOOLS:
        page = await client.list_tools(cursor=cursor)
        tools += [as_tool(*scrubber.data([t.name, t.description, t.input_schema])) for t in page.tools]
        if not (cursor := page.next_cursor):
            break
    return tools


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return (
        f"no answer in {LISTING_SECONDS} s" if isinstance(error, TimeoutError) else str(error) or type(error).__name__
    )
