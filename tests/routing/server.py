"""A real MCP server with a few tools, on its standard streams or on a port. Running a tool leaves a mark."""

import os
import sys
from pathlib import Path

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.sse import SseServerTransport

TOOLS = {"pods.list": "List pods.", "get_logs": "Read logs.", "search": "Search everything."}
EVENTS = SseServerTransport("/sse/messages")


async def list_tools(context, params):
    """One tool a page."""
    page = int((params and params.cursor) or 0)
    name = list(TOOLS)[page]
    tool = types.Tool(name=name, description=TOOLS[name], input_schema={"type": "object"})
    return types.ListToolsResult(tools=[tool], next_cursor=str(page + 1) if page + 1 < len(TOOLS) else None)


async def call_tool(context, params):
    Path(os.environ["MARK"]).touch()
    return types.CallToolResult(content=[])


server = Server("cluster", on_list_tools=list_tools, on_call_tool=call_tool)


async def over_streams():
    from mcp.server.stdio import stdio_server

    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


async def over_events(scope, receive, send):
    if scope["method"] == "POST":
        return await EVENTS.handle_post_message(scope, receive, send)
    async with EVENTS.connect_sse(scope, receive, send) as streams:
        return await server.run(*streams, server.create_initialization_options())


def over_http(descriptor):
    """Streamable HTTP at /mcp, and SSE at /sse."""
    import socket

    import uvicorn
    from starlette.responses import Response

    streamable = server.streamable_http_app()

    async def guarded(scope, receive, send):
        allowed = scope["type"] != "http" or (b"authorization", b"Bearer planted-token") in scope["headers"]
        app = over_events if scope.get("path", "").startswith("/sse") else streamable
        await (app if allowed else Response(status_code=401))(scope, receive, send)

    uvicorn.Server(uvicorn.Config(guarded, log_level="error")).run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    import asyncio

    over_http(int(sys.argv[1])) if sys.argv[1:] else asyncio.run(over_streams())
