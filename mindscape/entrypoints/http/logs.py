"""The route by which a whole log leaves a workspace, and enters an empty one."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from tempfile import TemporaryFile
from typing import IO, Any

from litestar import Request, get, post
from litestar.datastructures import State
from litestar.response import Stream

from mindscape.application.backups.differences import differences, inheritance
from mindscape.application.backups.exporting import export_log
from mindscape.application.clock import now
from mindscape.application.services import Services
from mindscape.bootstrap import open_storage
from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause
from mindscape.entrypoints.http.requests import credentials_in
from mindscape.infrastructure.backups.exported import ExportReader
from mindscape.infrastructure.backups.importing import import_log
from mindscape.settings import Settings


async def _owner(request: Request[Any, Any, Any], services: Services) -> Principal:
    owner = await services.authenticator.identify(credentials_in(request.headers))
    owner.require(Right.MOVE_LOG)
    return owner


def _exported(settings: Settings, workspace: str) -> Iterator[bytes]:
    """Both ways have connections of their own, since they may take minutes."""
    assert settings.database_url is not None
    with open_storage(settings.database_url) as storage, closing(export_log(storage.views, workspace)) as log:
        yield from log


async def _streamed(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    # If the reader leaves, `chunks` is closed as soon as the last thread lets go of it.
    while chunk := await asyncio.to_thread(next, chunks, b""):
        yield chunk


@get("/v1/log")
async def give_log(request: Request[Any, Any, Any], state: State) -> Stream:
    owner = await _owner(request, state.services)
    chunks = _streamed(_exported(state.services.settings, owner.workspace))
    return Stream(chunks, media_type="application/jsonl", headers={"Cache-Control": "no-store"})


def _imported(services: Services, owner: Principal, body: IO[bytes]) -> dict[str, Any]:
    settings, name = services.settings, owner.workspace
    assert settings.database_url is not None
    with open_storage(settings.database_url) as storage, open(body.fileno(), "rb", closefd=False) as file:
        reader = ExportReader(file, settings.max_line_bytes)
        done = import_log(storage.views, storage.workspaces.get(name), reader, Cause(owner.actor, now()))
    services.workspaces.forget(name)
    workspace = services.workspaces.get(name)
    notes = [*inheritance(workspace, done.settling), *differences(workspace, settings)] if done.added else []
    known = reader.header.head - done.added
    return {"position": done.position, "added": done.added, "known": known, "notes": notes}


@post("/v1/log", status_code=200, request_max_body_size=None)
async def take_log(request: Request[Any, Any, Any], state: State) -> dict[str, Any]:
    owner = await _owner(request, state.services)
    try:
        # All of it first, so that a slow sender does not hold the workspace's lock.
        with TemporaryFile() as body:
            async for chunk in request.stream():
                await asyncio.to_thread(body.write, chunk)
            body.seek(0)
            return await asyncio.to_thread(_imported, state.services, owner, body)
    except OSError as error:
        raise Refused(f"The server cannot keep the file in its TMPDIR: {error.strerror}.") from None
