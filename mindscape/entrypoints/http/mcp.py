"""`/mcp`. Who may call, and with how much, is settled here before the SDK sees a request."""

import asyncio
from importlib import import_module
from typing import Any

from litestar import Request, route
from litestar.datastructures import State
from litestar.types import ASGIApp, Receive, Scope, Send

from mindscape.application.services import Services
from mindscape.entrypoints.http.requests import credentials_in, read_body
from mindscape.entrypoints.mcp.answers import Answers
from mindscape.entrypoints.mcp.caller import ModelCaller


@route("/mcp", http_method=["POST", "GET", "DELETE"], request_max_body_size=None)
async def serve_mcp(request: Request[Any, Any, Any], state: State) -> ASGIApp:
    services: Services = state.services
    asked = request.query_params
    caller = ModelCaller(services, credentials_in(request.headers), asked.get("agent"))
    principal = await caller.identify()
    body = await read_body(request, services.settings.max_body_bytes, "MINDSCAPE_MAX_BODY_BYTES")
    # A search tells its own run by the hook that came just before it.
    await state.enforcer.recorded()
    project = asked.get("project") or None
    answers = Answers(caller, asked.get("scope") or principal.scope or project, project)
    # In a thread, so that other requests go on while the first of these loads the SDK.
    server = await asyncio.to_thread(import_module, "mindscape.entrypoints.mcp.server")

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        await server.serve_request(answers.answer, body, scope, receive, send)

    return respond
