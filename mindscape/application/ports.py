"""What the application needs from the outside."""

import asyncio
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol
from uuid import UUID

from eventsourcing.persistence import ApplicationRecorder, StoredEvent
from sqlalchemy import Executable

from mindscape.domain.prices import Tariff
from mindscape.projections.checkpoints import Progress
from mindscape.projections.snapshot import AnyRow, Route


@dataclass(frozen=True)
class Record(StoredEvent):
    """A stored event with its envelope and its content."""

    topic_version: int
    occurred_at: datetime
    actor: str
    sources: tuple[int, ...] = ()
    label: str | None = None
    body: str | None = None


@dataclass(frozen=True)
class Appended:
    added: Sequence[Record]
    position: int
    """The head afterwards: everything that was offered is known by it."""


class Log(ApplicationRecorder):
    """One workspace's log. Its methods raise `Unavailable` while the database is away."""

    key: bytes
    replaced = False
    """Another log was imported in its place, so it takes no more events."""

    @abstractmethod
    def append_new(self, records: Sequence[Record]) -> Appended:
        """Append those whose stream and version are not yet taken. It may commit in parts.

        One with an erased event among its sources is left out, so that work under way brings no text back.
        """

    @abstractmethod
    def positions_of(self, observations: Collection[UUID]) -> dict[UUID, int]:
        """Of those that are in the log, erased or not."""

    @abstractmethod
    def erase(
        self, positions: Collection[int], record: Callable[[Sequence[int]], Sequence[Record]]
    ) -> Appended:
        """Find all content that holds the text of these events, and append what `record` makes of that."""

    @abstractmethod
    def rows(self, statement: Executable, values: Mapping[str, Any] | None = None) -> Sequence[AnyRow]:
        """For a command that must read more than one stream."""

    @abstractmethod
    def reading(self) -> AbstractContextManager[None]:
        """This thread's reads share a connection meanwhile. It must not write."""


class Logs(Protocol):
    def create(self, workspace: str, first: Record) -> bool:
        """False if the workspace exists."""

    def open(self, workspace: str) -> Log | None: ...

    def heads(self) -> dict[str, int]: ...


class PriceList(Protocol):
    @property
    def edition(self) -> str: ...

    def history(self, provider: str | None, model: str) -> Sequence[tuple[datetime, tuple[Tariff, ...]]]:
        """Each change of a model's rates, with when it took effect; nothing for an unknown model."""


class ReplicaState(Protocol):
    """As last seen. Reading it asks no database."""

    is_serving: bool
    lag: int | None
    reads: Counter[str]


class Replica(Protocol):
    @property
    def state(self) -> ReplicaState: ...

    def route(self, workspace: str, progress: Progress, *, patient: bool) -> Route:
        """For reads that must find all of the primary's `progress`. `patient` ones wait a moment."""


class Pulse(Protocol):
    """Only wakes readers, who then read the tables. Take the signal before reading, and wait on it after."""

    def appended(self, workspace: str) -> asyncio.Event: ...

    def projected(self, workspace: str) -> asyncio.Event: ...

    def has_readers(self, workspace: str) -> bool:
        """Whether anyone has read it, or followed it, since it last changed."""
