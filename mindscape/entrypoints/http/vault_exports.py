"""The routes by which `mindscape vault export` gets its notes."""

from typing import Any, TypeVar

import msgspec
from litestar import MediaType, Request, post
from litestar.datastructures import State

from mindscape.application.services import Services
from mindscape.application.vault import press
from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import Refused
from mindscape.domain.vault.drafts import ChangesWanted, DraftsWanted
from mindscape.entrypoints.http.requests import credentials_in, read_body

T = TypeVar("T")


async def _asked(request: Request[Any, Any, Any], services: Services, kind: type[T]) -> tuple[Principal, T]:
    reader = await services.authenticator.identify(credentials_in(request.headers))
    reader.require(Right.READ)
    body = await read_body(request, services.settings.max_body_bytes, "MINDSCAPE_MAX_BODY_BYTES")
    try:
        return reader, msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise Refused(f"The body is not what `mindscape vault export` sends: {error}.") from None


@post("/v1/vault/changes", status_code=200, media_type=MediaType.JSON, request_max_body_size=None)
async def vault_changes(request: Request[Any, Any, Any], state: State) -> bytes:
    services: Services = state.services
    reader, wanted = await _asked(request, services, ChangesWanted)
    snapshot = await services.reader.snapshot(reader, None, None)
    return msgspec.json.encode(
        await press.changes(services.workspaces.get(reader.workspace), snapshot, wanted)
    )


@post("/v1/vault/drafts", status_code=200, media_type=MediaType.JSON, request_max_body_size=None)
async def vault_drafts(request: Request[Any, Any, Any], state: State) -> bytes:
    services: Services = state.services
    reader, wanted = await _asked(request, services, DraftsWanted)
    snapshot = await services.reader.snapshot(reader, None, wanted.cursor.position)
    return msgspec.json.encode(await press.drafts(snapshot, wanted))
