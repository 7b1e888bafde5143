"""What the diary learns of a backup."""

from collections.abc import Iterable
from datetime import date
from uuid import UUID

from mindscape.domain.events import OBSERVED, Cause, Event, stream_id
from mindscape.domain.night.deeds import Count, Deed, Item


class BackupMade(Deed, frozen=True):
    """The day's backup of the installation holds this workspace, and has passed its check."""

    topic = "backup.made"

    position: int
    """The last event of this workspace that it holds."""
    size: int
    """In bytes."""

    def items(self) -> Iterable[Item]:
        return [Item(Count.BACKUPS)]


def backup_id(day: date) -> UUID:
    return stream_id(BackupMade.topic, day.isoformat())


def backed_up(made: BackupMade, cause: Cause) -> Event[BackupMade]:
    return Event(backup_id(made.day), OBSERVED, made, cause.at, cause.actor)
