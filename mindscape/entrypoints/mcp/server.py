"""The tools on the official SDK, which takes a second to import: load this module only when it is needed."""

import json
import logging
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from mindscape.domain.errors import MindscapeError
from mindscape.entrypoints.mcp.board_tools import DeleteCard
from mindscape.entrypoints.mcp.tools import INSTRUCTIONS, READING, TOOLS, USE_ID, description_of, schema_of

logger = logging.getLogger(__name__)

Answer = Callable[[str, dict[str, Any], str | None], Awaitable[dict[str, Any]]]
"""From a tool's name, its arguments and the caller's id for this use of it, to its result."""

_VERSION = version("mindscape")
_LISTED = [
    types.Tool(
        name=name,
        description=description_of(tool),
        input_schema=schema_of(tool),
        annotations=types.ToolAnnotations(
            read_only_hint=tool in READING, destructive_hint=tool is DeleteCard, open_world_hint=False
        ),
    )
    for name, tool in TOOLS.items()
]


async def serve_stdio(answer: Answer) -> None:
    server = _server(answer)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


async def serve_request(answer: Answer, body: bytes, scope: Any, receive: Any, send: Any) -> None:
    """Each request has a server of its own, so nothing of one caller can reach another."""
    unread = [{"type": "http.request", "body": body}]

    async def replay() -> Any:
        return unread.pop() if unread else await receive()

    manager = StreamableHTTPSessionManager(
        _server(answer), stateless=True, json_response=True, max_request_body_size=len(body) + 1
    )
    async with manager.run():
        await manager.handle_request(scope, replay, send)


def _server(answer: Answer) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_LISTED)

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"No such tool. There are: {', '.join(TOOLS)}.")
        use = dict(call.meta or {}).get(USE_ID)
        try:
            result = await answer(call.name, call.arguments or {}, use if isinstance(use, str) else None)
        except MindscapeError as error:
            return _failure(str(error))
        except Exception:
            logger.exception("The tool %s failed.", call.name)
            return _failure("Something went wrong in Mindscape. Its log has the details.")
        text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=result)

    return Server(
        "mindscape",
        version=_VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _failure(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)
