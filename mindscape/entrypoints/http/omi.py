"""The addresses to which Omi posts, and the one by which `mindscape import` hands over Omi's files.

Omi shows a `message` in an answer on the phone, so a delivery is answered with `{}` alone.
"""

import re
from collections.abc import Callable
from typing import Any

from litestar import Request, Router, post
from litestar.datastructures import State

from mindscape.application.clock import now
from mindscape.application.senses.connecting import channel_for
from mindscape.application.senses.omi.receiving import import_delivery, receive
from mindscape.application.senses.visit import Visit
from mindscape.domain.access import Right
from mindscape.domain.errors import Refused
from mindscape.domain.instants import SECOND, from_micros
from mindscape.domain.senses.forms import ChannelKind
from mindscape.domain.senses.omi.deliveries import Memory, is_memory, live_of, memory_of, parsed
from mindscape.entrypoints.http.intake import Intake
from mindscape.entrypoints.http.requests import read_body

_Request = Request[Any, Any, Any]


async def _body(request: _Request, intake: Intake) -> bytes:
    return await read_body(request, intake.services.settings.max_body_bytes, "MINDSCAPE_MAX_BODY_BYTES")


async def _deliver(request: _Request, state: State, take: Callable[[Visit, bytes], None]) -> dict[str, Any]:
    intake: Intake = state.intake
    services, token = intake.services, request.path_params["token"]
    found = await intake.omi.run(lambda: channel_for(services.workspaces, token, ChannelKind.OMI))
    visit, body = Visit(*found, services.settings.max_message_bytes), await _body(request, intake)
    await intake.omi.run(lambda: take(visit, body))
    return {}


@post("/omi/{token:str}/transcript", status_code=200)
async def take_transcript(request: _Request, state: State) -> dict[str, Any]:
    return await _deliver(request, state, lambda visit, body: receive(visit, live_of(parsed(body))))


@post("/omi/{token:str}/memory", status_code=200)
async def take_memory(request: _Request, state: State) -> dict[str, Any]:
    return await _deliver(request, state, lambda visit, body: receive(visit, memory_of(parsed(body))))


@post("/omi/{token:str}/audio", status_code=200)
async def take_audio(request: _Request, state: State) -> dict[str, Any]:
    # Omi appends `?sample_rate=` even to an address that has a query.
    given = re.search(rb"(?:^|[?&])sample_rate=([0-9]{1,6})(?:$|[?&])", request.scope["query_string"])
    rate, key = int(given[1]) if given else None, request.headers.get("idempotency-key")
    return await _deliver(request, state, lambda visit, body: state.intake.audio.take(visit, body, rate, key))


@post("/omi-files", status_code=200)
async def take_file(request: _Request, state: State) -> dict[str, Any]:
    intake: Intake = state.intake
    sender, services = await intake.sender(request.headers), intake.services
    sender.require(Right.REMEMBER)
    intake.require_room()
    scope, written = request.query_params.get("scope"), request.query_params.get("written")
    if written is not None and not re.fullmatch(r"[0-9]{1,10}", written):
        raise Refused("`written` is in whole seconds since 1970.")
    at, body = now() if written is None else from_micros(int(written) * SECOND), await _body(request, intake)

    def take() -> dict[str, Any]:
        value, workspace = parsed(body), services.workspaces.get(sender.workspace)
        delivery = memory_of(value) if is_memory(value) else live_of(value)
        added = import_delivery(workspace, sender, scope, delivery, at, services.settings.max_message_bytes)
        position = workspace.store.max_notification_id()
        discarded = isinstance(delivery, Memory) and bool(delivery.discarded)
        known = 0 if discarded else len(delivery.texts) - added
        return {"position": position, "added": added, "known": known, "discarded": discarded}

    return await intake.run(take)


def omi_routes() -> Router:
    return Router(
        "/v1",
        route_handlers=[take_transcript, take_memory, take_audio, take_file],
        request_max_body_size=None,
    )
