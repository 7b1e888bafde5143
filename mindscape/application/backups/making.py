"""Making a backup, when asked and as a step of the night."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from pathlib import Path

from mindscape.application.backups.bookkeeper import Bookkeeper
from mindscape.application.backups.ports import Backup, Shelf
from mindscape.application.memory.journal import Milestone
from mindscape.application.night.night import Night
from mindscape.application.workspaces import Workspaces
from mindscape.domain.backups.deeds import BackupMade, backed_up, backup_id
from mindscape.domain.night.cast import BACKUP
from mindscape.domain.wording import counted, sized


def back_up(
    shelf: Shelf,
    workspaces: Workspaces,
    now: datetime,
    night: date | None = None,
    meanwhile: Callable[[], None] = lambda: None,
) -> tuple[Backup, list[Path]]:
    """Also returns what was rotated away. Call it in the shelf's `turn`."""
    backup = shelf.make(now, night, meanwhile)
    bookkeeper = Bookkeeper(shelf)
    for name in workspaces.heads():
        bookkeeper.turn(workspaces.get(name))
    return backup, shelf.rotate(backup)


class BackupStep:
    """The first workspace whose night comes makes the day's backup, and the others find it made."""

    organism = BACKUP
    title = "Back up the installation"

    def __init__(self, shelf: Shelf, workspaces: Workspaces) -> None:
        self._shelf = shelf
        self._workspaces = workspaces

    def run(self, night: Night, milestone: Milestone) -> None:
        if night.simulated:
            milestone.summary = "A simulated night makes none."
            return
        milestone.summary = "Today's is made already."
        if night.workspace.store.positions_of([backup_id(night.day)]):
            return
        with self._shelf.turn(night.wait):
            # A workspace further east may be a day ahead.
            days = (night.day, night.day + timedelta(days=1))
            backup = next((each for each in self._shelf.backups() if each.night in days), None)
            if backup is None:
                backup, gone = back_up(self._shelf, self._workspaces, night.now(), night.day, night.wait)
                rotated = f" {counted(len(gone), 'older one')} went." if gone else ""
                held = counted(sum(backup.heads.values()), "event")
                milestone.summary = f"Wrote and checked {held}, in {sized(backup.size)}.{rotated}"
        if head := backup.heads.get(night.workspace.name):
            night.record([backed_up(BackupMade(night.day, head, backup.size), night.cause)])
