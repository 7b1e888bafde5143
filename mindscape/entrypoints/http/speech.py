"""The routes that take audio: a recording to remember, and dictation."""

from datetime import datetime
from functools import partial
from hashlib import sha256
from tempfile import TemporaryFile
from typing import Any

from litestar import Request, post
from litestar.datastructures import State

from mindscape.application.senses.speech.dictation import dictate
from mindscape.application.senses.speech.recordings import Arrival, receive_recording
from mindscape.domain.access import Right
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause
from mindscape.entrypoints.http.intake import Intake
from mindscape.entrypoints.http.requests import check_length, credentials_in, read_body, too_large

_EMPTY = "It is empty, so there is no audio in it."
_CHUNK = 1 << 20


@post("/v1/dictation", status_code=200, request_max_body_size=None)
async def take_dictation(request: Request[Any, Any, Any], state: State) -> dict[str, str]:
    intake: Intake = state.intake
    services = intake.services
    speaker = await services.authenticator.identify(credentials_in(request.headers))
    speaker.require(Right.TALK)
    audio = await read_body(request, services.settings.max_body_bytes, "MINDSCAPE_MAX_BODY_BYTES")
    if not audio:
        raise Refused(_EMPTY)
    return {"text": await dictate(services.workspaces.get(speaker.workspace), services.spool, audio)}


@post("/v1/recordings", status_code=200, request_max_body_size=None)
async def take_recording(request: Request[Any, Any, Any], state: State) -> dict[str, Any]:
    intake: Intake = state.intake
    sender, asked = await intake.sender(request.headers), request.query_params
    sender.require(Right.REMEMBER)
    services, now, digest = intake.services, datetime.now().astimezone(), sha256()
    scope, most = sender.scope_for(asked.get("scope")), services.settings.max_spool_bytes
    try:
        at = datetime.fromisoformat(asked.get("began") or asked.get("ended") or now.isoformat())
    except ValueError:
        raise Refused("Give a time such as 2026-03-02T09:30:00Z.") from None
    intake.require_room()
    check_length(request, most, "MINDSCAPE_MAX_SPOOL_BYTES")
    services.settings.home.mkdir(parents=True, exist_ok=True)
    # In the home, since the usual temporary folder may be memory.
    with TemporaryFile(dir=services.settings.home) as file:
        async for chunk in request.stream():
            digest.update(chunk)
            file.write(chunk)
            if file.tell() > most:
                raise too_large(most, "MINDSCAPE_MAX_SPOOL_BYTES")
        if not file.tell():
            raise Refused(_EMPTY)
        file.seek(0)
        arrival = Arrival(
            scope=scope,
            conversation=asked.get("conversation") or f"recording of {at:%Y-%m-%d %H:%M:%S}",
            key=digest.hexdigest(),
            at=at,
            at_end=not asked.get("began"),
            name=asked.get("name"),
        )
        workspace, audio = services.workspaces.get(sender.workspace), iter(partial(file.read, _CHUNK), b"")
        id, is_new = await intake.run(
            partial(receive_recording, workspace, services.spool, arrival, audio, Cause(sender.actor, now))
        )
    return {"id": id, "new": is_new}
