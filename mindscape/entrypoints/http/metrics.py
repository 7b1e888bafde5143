"""`/metrics`, for Prometheus. `/v1/metrics` is OTLP's."""

import asyncio
import hmac
from importlib import import_module
from typing import Any

from litestar import Request, Response, get
from litestar.datastructures import State

from mindscape.domain.access import Right, token_digest
from mindscape.entrypoints.http.intake import Intake
from mindscape.entrypoints.http.requests import credentials_in
from mindscape.settings import Settings

_FORMAT = "text/plain; version=0.0.4"


def _sees_all(settings: Settings, token: str | None) -> bool:
    """Without the database, whose absence is among the things to tell."""
    known = filter(None, (settings.metrics_token, settings.owner_token))
    return any(hmac.compare_digest(token_digest(token or ""), token_digest(each)) for each in known)


@get("/metrics")
async def give_metrics(request: Request[Any, Any, Any], state: State) -> Response[bytes]:
    intake: Intake = state.intake
    services, credentials = intake.services, credentials_in(request.headers)
    reader = None
    if not _sees_all(services.settings, credentials.token):
        reader = await services.authenticator.identify(credentials)
        reader.require(Right.READ)
    # Loaded at the first scrape, so that those who never scrape do not pay for it.
    figures = await asyncio.to_thread(import_module, "mindscape.entrypoints.monitoring.figures")
    if reader:
        # The server's own figures would tell of other workspaces' traffic.
        found = figures.of_workspaces(services, reader.workspace)
    else:
        found = [*figures.of_server(intake), *await asyncio.to_thread(figures.of_installation, services)]
    return Response(await asyncio.to_thread(figures.as_text, found), media_type=_FORMAT)
