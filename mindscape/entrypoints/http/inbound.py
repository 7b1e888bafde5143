"""The generic webhook. Its path holds a token, so nothing here may quote the request's address."""

from functools import partial
from typing import Any

from litestar import Request, Response, get, post
from litestar.datastructures import State
from litestar.params import FromPath

from mindscape.application.senses.connecting import channel_for
from mindscape.application.senses.visit import Visit
from mindscape.application.senses.webhook import take_delivery
from mindscape.domain.errors import Refused
from mindscape.domain.senses.forms import ChannelKind
from mindscape.entrypoints.http.intake import Intake
from mindscape.entrypoints.http.requests import read_body

_PATH = "/v1/inbound/{token:str}"


async def _visit(intake: Intake, token: str) -> Visit:
    services = intake.services
    found = await intake.run(partial(channel_for, services.workspaces, token, ChannelKind.WEBHOOK))
    return Visit(*found, services.settings.max_message_bytes)


def _echo(challenge: str) -> Response[Any]:
    return Response(challenge, media_type="text/plain", headers={"Cache-Control": "no-store"})


@post(_PATH, status_code=200, request_max_body_size=None)
async def take_inbound(request: Request[Any, Any, Any], state: State, token: FromPath[str]) -> Response[Any]:
    intake: Intake = state.intake
    visit = await _visit(intake, token)
    body = await read_body(request, intake.services.settings.max_body_bytes, "MINDSCAPE_MAX_BODY_BYTES")
    taken = await intake.run(partial(take_delivery, visit, body))
    return Response({"added": taken.added}) if taken.challenge is None else _echo(taken.challenge)


@get(_PATH)
async def verify_inbound(
    request: Request[Any, Any, Any], state: State, token: FromPath[str]
) -> Response[Any]:
    """WhatsApp's test of the address. Its verify token is not compared, since the path has proved as much."""
    await _visit(state.intake, token)
    if request.query_params.get("hub.mode") != "subscribe" or "hub.challenge" not in request.query_params:
        raise Refused("This address is right, and takes messages by POST.")
    return _echo(request.query_params["hub.challenge"])
