"""The route by which `mindscape import` hands over what it read in chat logs."""

from datetime import datetime
from functools import partial
from typing import Any

import msgspec
from litestar import Request, post
from litestar.datastructures import State

from mindscape.application.memory.remembering import import_messages
from mindscape.application.services import Services
from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import Refused
from mindscape.domain.memory.messages import Addressed
from mindscape.entrypoints.http.intake import Intake
from mindscape.entrypoints.http.requests import read_body

_MESSAGES = msgspec.json.Decoder(list[Addressed])


def _remember(services: Services, sender: Principal, body: bytes) -> dict[str, Any]:
    try:
        messages = _MESSAGES.decode(body)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise Refused(f"The body is not a JSON list of messages: {error}.") from None
    workspace, now = services.workspaces.get(sender.workspace), datetime.now().astimezone()
    appended, refusals = import_messages(
        workspace, messages, sender, now, services.settings.max_message_bytes
    )
    return {
        "position": appended.position,
        "added": len(appended.added),
        "known": len(messages) - len(appended.added) - len(refusals),
        "rejected": {str(number): cause for number, cause in refusals.items()},
    }


@post("/v1/chat-logs", status_code=200, request_max_body_size=None)
async def take_chat_log(request: Request[Any, Any, Any], state: State) -> dict[str, Any]:
    intake: Intake = state.intake
    sender = await intake.sender(request.headers)
    sender.require(Right.REMEMBER)
    intake.require_room()
    body = await read_body(request, intake.services.settings.max_body_bytes, "MINDSCAPE_MAX_BODY_BYTES")
    return await intake.run(partial(_remember, intake.services, sender, body))
