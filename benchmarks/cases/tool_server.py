"""A real MCP server on loopback. It is up before a case is timed, so its start is not the product's."""

import socket
import threading
from contextlib import contextmanager

import uvicorn
from mcp import types
from mcp.server.lowlevel import Server

TOOLS_A_PAGE = 50


@contextmanager
def listing(schemas):
    """Yields the URL of a server that lists these tools."""
    tools = [types.Tool.model_validate(schema) for schema in schemas]

    async def list_tools(context, params):
        first = int((params and params.cursor) or 0)
        last = first + TOOLS_A_PAGE
        return types.ListToolsResult(tools=tools[first:last], next_cursor=str(last) if last < len(tools) else None)

    app = Server("generated", on_list_tools=list_tools).streamable_http_app()
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    # The socket listens at once, so a client that comes before the thread is ready waits.
    with socket.create_server(("127.0.0.1", 0)) as port:
        # Otherwise each page's body waits for the client's delayed acknowledgement of its headers.
        port.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{port.getsockname()[1]}/mcp"
        thread = threading.Thread(target=server.run, args=([port],), daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
