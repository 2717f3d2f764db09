"""Offer one episode's tools over MCP, on loopback, at an address that only its agent is told."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from mcp import types
from mcp.server.lowlevel import Server

from rootbench.agents.outside.desk import Desk
from rootbench.agents.outside.runner import finish
from rootbench.errors import RootbenchError
from rootbench.models.model import Tool

HOST = "127.0.0.1"

_IDLE_SECONDS = 24 * 3600
"""A connection that we closed while a model was thinking could fail the next call."""


class _Embedded(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C is for the run."""
        yield


@asynccontextmanager
async def serve_tools(tools: Sequence[Tool], desk: Desk, secret: str) -> AsyncIterator[str]:
    """The server's URL."""
    path = f"/{secret}/mcp"
    app = _server(tools, desk).streamable_http_app(streamable_http_path=path, json_response=True, stateless_http=True)
    server = _Embedded(
        uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            ws="none",
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=5,
        )
    )
    try:
        listener = socket.create_server((HOST, 0))
    except OSError as error:
        raise RootbenchError(f"cannot listen on {HOST}: {error}") from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://{HOST}:{listener.getsockname()[1]}{path}"
        finally:
            server.should_exit = True
            await finish(serving)


def _server(tools: Sequence[Tool], desk: Desk) -> Server[object]:
    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        listed = [types.Tool(name=tool.name, description=tool.description, input_schema=tool.schema) for tool in tools]
        return types.ListToolsResult(tools=listed)

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        text = await asyncio.wrap_future(desk.ask(params.name, params.arguments or {}))
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)])

    return Server("rootbench", on_list_tools=list_tools, on_call_tool=call_tool)
