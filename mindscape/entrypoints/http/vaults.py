"""The routes by which `mindscape import` tells of a vault's notes."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from litestar import Request, post
from litestar.datastructures import State

from mindscape.application.clock import now
from mindscape.application.vault.shelving import Shelving
from mindscape.domain.access import Right
from mindscape.domain.errors import Refused
from mindscape.domain.vault.pages.offers import Delivery, Survey
from mindscape.entrypoints.http.intake import Intake
from mindscape.entrypoints.http.requests import read_body

T = TypeVar("T")


async def _shelve(
    request: Request[Any, Any, Any], intake: Intake, kind: type[T], command: Callable[[Shelving, T], Any]
) -> dict[str, Any]:
    sender, settings = await intake.sender(request.headers), intake.services.settings
    sender.require(Right.REMEMBER)
    intake.require_room()
    body = await read_body(request, settings.max_body_bytes, "MINDSCAPE_MAX_BODY_BYTES")

    def run() -> dict[str, Any]:
        try:
            given = msgspec.json.decode(body, type=kind)
        except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
            raise Refused(f"The body is not a {kind.__name__.lower()} of notes in JSON: {error}.") from None
        workspace = intake.services.workspaces.get(sender.workspace)
        return msgspec.structs.asdict(
            command(Shelving(workspace, sender, now, settings.max_message_bytes), given)
        )

    return await intake.run(run)


@post("/v1/vault-surveys", status_code=200, request_max_body_size=None)
async def take_survey(request: Request[Any, Any, Any], state: State) -> dict[str, Any]:
    return await _shelve(request, state.intake, Survey, Shelving.survey)


@post("/v1/vault-notes", status_code=200, request_max_body_size=None)
async def take_notes(request: Request[Any, Any, Any], state: State) -> dict[str, Any]:
    return await _shelve(request, state.intake, Delivery, Shelving.deliver)
