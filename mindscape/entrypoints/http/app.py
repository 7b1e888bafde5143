import logging
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, closing
from typing import Any

from litestar import Litestar, Request, Response, route
from litestar.config.cors import CORSConfig
from litestar.datastructures import Headers, State
from litestar.enums import ScopeType
from litestar.exceptions import HTTPException
from litestar.types import ASGIApp, Receive, Scope, Send

from mindscape.application.memory.briefing import Briefer
from mindscape.application.services import Services
from mindscape.bootstrap import notifying, open_services
from mindscape.domain.errors import Forbidden, MindscapeError
from mindscape.domain.workspaces import DEFAULT_WORKSPACE
from mindscape.entrypoints.http.chat_logs import take_chat_log
from mindscape.entrypoints.http.enforcer import Enforcer
from mindscape.entrypoints.http.glimpses import take_glimpses
from mindscape.entrypoints.http.graphql import graphql_controller
from mindscape.entrypoints.http.grpc import serving_grpc
from mindscape.entrypoints.http.hooks import take_hook
from mindscape.entrypoints.http.inbound import take_inbound, verify_inbound
from mindscape.entrypoints.http.intake import Intake
from mindscape.entrypoints.http.logs import give_log, take_log
from mindscape.entrypoints.http.mcp import serve_mcp
from mindscape.entrypoints.http.metrics import give_metrics
from mindscape.entrypoints.http.omi import omi_routes
from mindscape.entrypoints.http.otlp import export_logs, export_metrics, export_traces
from mindscape.entrypoints.http.pages import pages
from mindscape.entrypoints.http.requests import headers_for, status_of
from mindscape.entrypoints.http.site import Site
from mindscape.entrypoints.http.speech import take_dictation, take_recording
from mindscape.entrypoints.http.vault_exports import vault_changes, vault_drafts
from mindscape.entrypoints.http.vaults import take_notes, take_survey
from mindscape.infrastructure.room import disk_full, is_out_of_room
from mindscape.settings import Settings

logger = logging.getLogger(__name__)


@route("/health", http_method=["GET", "HEAD"])
async def health(state: State) -> dict[str, str]:
    services: Services = state.services
    await services.reader.progress(DEFAULT_WORKSPACE)
    return {"status": "ok"}


def _error(status: int, code: str, message: str) -> Response[Any]:
    body = {"errors": [{"message": message, "extensions": {"code": code}}]}
    return Response(body, status_code=status, headers=headers_for(status))


def _refusal(_: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    if is_out_of_room(error):
        error = disk_full("The server's disk")
    if isinstance(error, MindscapeError):
        return _error(status_of(error), error.code, str(error))
    if isinstance(error, HTTPException) and error.status_code in (404, 405):
        routes = (
            "Mindscape takes OTLP by POST at /v1/traces and /v1/logs, GraphQL at /graphql, and MCP at /mcp."
        )
        return _error(error.status_code, "NOT_FOUND", f"No such route. {routes}")
    if isinstance(error, HTTPException):
        return _error(error.status_code, "ERROR", error.detail)
    logger.error("A request failed.", exc_info=error)
    return _error(500, "INTERNAL", "Something went wrong in the server. Its log has the details.")


def create_app(settings: Settings) -> Litestar:
    site = Site(settings)

    @asynccontextmanager
    async def lifespan(app: Litestar) -> AsyncIterator[None]:
        async with open_services(settings) as services:
            with closing(Intake(services, site)) as intake:
                app.state.services, app.state.intake = services, intake
                async with (
                    notifying(services),
                    serving_grpc(intake) as app.state.grpc_url,
                    aclosing(Briefer(services)) as app.state.briefer,
                    aclosing(Enforcer(services)) as app.state.enforcer,
                ):
                    yield

    def guarded(app: ASGIApp) -> ASGIApp:
        async def admit(scope: Scope, receive: Receive, send: Send) -> None:
            try:
                site.admit(Headers.from_scope(scope))
            except Forbidden:
                if scope["type"] != ScopeType.WEBSOCKET:
                    raise
                # Closing before accepting answers the handshake with 403.
                await send({"type": "websocket.close", "code": 1008, "reason": ""})
                return
            await app(scope, receive, send)

        return admit

    return Litestar(
        [
            health,
            give_metrics,
            export_traces,
            export_logs,
            export_metrics,
            take_glimpses,
            take_chat_log,
            take_recording,
            take_dictation,
            take_survey,
            take_notes,
            take_hook,
            take_inbound,
            verify_inbound,
            omi_routes(),
            vault_changes,
            vault_drafts,
            give_log,
            take_log,
            serve_mcp,
            graphql_controller(settings),
            pages(),
        ],
        lifespan=[lifespan],
        middleware=[guarded],
        cors_config=CORSConfig(allow_origins=site.origins) if site.origins else None,
        exception_handlers={Exception: _refusal},
        response_headers={"X-Content-Type-Options": "nosniff"},
        openapi_config=None,
        logging_config=None,
    )
