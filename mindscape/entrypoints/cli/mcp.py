"""`mindscape mcp`."""

import asyncio
import json
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click

from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.connect.connection import settings_of
from mindscape.entrypoints.cli.terminal import current_project, workspace_option


@click.command()
@click.option("--scope", metavar="NAME", help="The memory.  [default: the token's own, else the project]")
@click.option(
    "--connection",
    metavar="FOLDER",
    type=click.Path(path_type=Path),
    help="Use the server and the token that `mindscape connect` keeps there.",
)
@workspace_option
def mcp(scope: str | None, connection: Path | None, workspace: str | None) -> None:
    """Offer the running server's memory and boards as MCP tools, over standard input and output.

    The project is the path of CLAUDE_PROJECT_DIR, or else of the current folder: the scope that holds the
    prompts and replies of its runs. Its board goes by the folder's name.
    """
    from mindscape.entrypoints.mcp.server import serve_stdio
    from mindscape.entrypoints.mcp.tools import USE_ID

    place = {name: value for name, value in {"scope": scope, "project": current_project()}.items() if value}
    if connection:
        place["agent"] = connection.name.rpartition("-")[0]
    path = f"/mcp?{urlencode(place, errors='replace')}"

    def connect() -> Client:
        return Client(workspace, settings_of(connection) if connection else None)

    async def answer(name: str, arguments: dict[str, Any], use: str | None) -> Any:
        params = {"name": name, "arguments": arguments} | ({"_meta": {USE_ID: use}} if use else {})
        return await asyncio.to_thread(_pass_on, connect, path, params)

    with suppress(KeyboardInterrupt):
        asyncio.run(serve_stdio(answer))


def _pass_on(connect: Callable[[], Client], path: str, params: dict[str, Any]) -> Any:
    """The server is looked for each time, since it may come, go and move while an agent runs."""
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    with closing(connect()) as client:
        response = client.post(path, json.dumps(call).encode(), "application/json", timeout=40)
    try:
        result = response.json()["result"]
        if result.get("isError"):
            raise Refused(result["content"][0]["text"])
        return result["structuredContent"]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise client.failure(response) from None
