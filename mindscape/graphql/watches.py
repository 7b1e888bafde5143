import asyncio
from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.application.watches import unwatch_folder, watch_folder
from mindscape.domain.access import Right
from mindscape.domain.instants import from_micros
from mindscape.domain.watches import Watch
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.filters import micros
from mindscape.graphql.receipts import Receipt, receipt_for

_SCOPE = "If it is a vault: the memory scope of its notes. Null means `default`."
_SINCE = "Transcripts last changed before this are left alone. Null takes all."


@object_type
class WatchedFolder:
    """A folder of transcripts, or a vault, that the server follows."""

    path: str = described("On the server's machine.")
    since: datetime | None = described(_SINCE)
    scope: str | None = described(_SCOPE)


@input_type
class WatchFolderInput:
    """A folder to follow, with all that lies below it."""

    path: str = described("Its whole path on the server's machine. It need not exist yet.")
    since: datetime | None = described(_SINCE, default=None)
    scope: str | None = described(_SCOPE, default=None)


@input_type
class UnwatchFolderInput:
    """A folder to follow no longer."""

    path: str = described("As `watchedFolders` lists it.")


@object_type
class WatchQueries:
    @resolver
    async def watched_folders(self, info: strawberry.Info) -> list[WatchedFolder]:
        """The folders that the server follows into this workspace. Owners only."""
        caller = caller_of(info)
        workspace = caller.services.workspaces.get((await caller.identify(Right.ADMINISTER)).workspace)
        return [
            WatchedFolder(
                path=w.path, since=None if w.since_us is None else from_micros(w.since_us), scope=w.scope
            )
            for w in (await asyncio.to_thread(workspace.watches)).folders.values()
        ]


@object_type
class WatchMutations:
    @resolver
    async def watch_folder(
        self, info: strawberry.Info, input: Annotated[WatchFolderInput, argument("The folder.")]
    ) -> Receipt:
        """Have the server import a folder now, and as it grows. For the installation's owner token only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.READ_FILES)
        workspace, watch = (
            caller.services.workspaces.get(owner.workspace),
            Watch(input.path, micros(input.since), input.scope),
        )
        return await receipt_for(lambda: watch_folder(workspace, watch, cause_of(owner)))

    @resolver
    async def unwatch_folder(
        self, info: strawberry.Info, input: Annotated[UnwatchFolderInput, argument("The folder.")]
    ) -> Receipt:
        """Stop following a folder. What was imported stays. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.ADMINISTER)
        workspace = caller.services.workspaces.get(owner.workspace)
        return await receipt_for(lambda: unwatch_folder(workspace, input.path, cause_of(owner)))
