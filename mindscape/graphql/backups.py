"""How the installation is backed up. Backups are made and restored on the server itself."""

import asyncio
from datetime import datetime

import strawberry

from mindscape.domain.access import Right
from mindscape.graphql.caller import caller_of
from mindscape.graphql.describing import described, object_type, resolver


@object_type
class Backups:
    """The backups that hold this workspace, and so whatever is erased from it now."""

    count: int = described("How many are in the folder that is in use.")
    elsewhere: int = described("How many are in folders that were used before, where nothing rotates them.")
    last_made_at: datetime | None = described("When the newest in the folder was made.")
    keep: int = described("A backup is deleted once there are this many newer ones: MINDSCAPE_BACKUP_KEEP.")
    nightly: bool = described("Whether one is made each night.")


@object_type
class BackupQueries:
    @resolver
    async def backups(self, info: strawberry.Info) -> Backups:
        """What backups there are, and how long they stay. Owners only."""
        caller = caller_of(info)
        name = (await caller.identify(Right.CURATE)).workspace
        settings, bookkeeper = caller.services.settings, caller.services.bookkeeper
        folders = (bookkeeper.shelf.backups, bookkeeper.shelf.elsewhere) if bookkeeper else (list, list)
        here, elsewhere = [
            [backup.made_at for backup in await asyncio.to_thread(found) if name in backup.heads]
            for found in folders
        ]
        return Backups(
            count=len(here),
            elsewhere=len(elsewhere),
            last_made_at=max(here, default=None),
            keep=settings.backup_keep,
            nightly=settings.nightly and settings.backup,
        )
