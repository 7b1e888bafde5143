"""What backing up needs from the outside."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Protocol

from mindscape.domain.backups.ledger import Entry, Mark


@dataclass(frozen=True)
class Backup:
    path: Path
    size: int
    made_at: datetime
    night: date | None
    """None for one that was asked for."""
    heads: Mapping[str, int]


class Ledger(Protocol):
    @property
    def identity(self) -> Hashable:
        """It changes when the file is made anew."""

    def add(
        self, workspace: str, marks: Sequence[Mark], write: Callable[[list[int]], Iterable[Entry]]
    ) -> None:
        """`write` is given the positions of those that it lacks. They are on disk when this returns."""


class Shelf(Protocol):
    """This installation's backups. Its methods raise a `MindscapeError` if their folder fails."""

    def backups(self) -> list[Backup]:
        """In the folder that is in use, newest first."""

    def elsewhere(self) -> list[Backup]:
        """In the other folders that this home has backed up to."""

    def ledgers(self) -> Sequence[Ledger]:
        """Of all those folders that can be reached now."""

    def turn(self, wait: Callable[[float], None]) -> AbstractContextManager[None]:
        """Be the only one who makes or rotates backups."""

    def make(self, now: datetime, night: date | None, meanwhile: Callable[[], None]) -> Backup:
        """It counts only once it is whole and checked. `meanwhile` may raise, to give it up."""

    def rotate(self, newest: Backup) -> list[Path]:
        """Returns the files that were deleted."""
