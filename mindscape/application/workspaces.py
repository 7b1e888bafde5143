"""One `eventsourcing` application for each workspace."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import ImmutableAggregateProtocol
from eventsourcing.persistence import ApplicationRecorder, IntegrityError, Mapper
from eventsourcing.utils import Environment, EnvType
from sqlalchemy import select

from mindscape.application.control.metering import Meter
from mindscape.application.mapper import RecordMapper, to_record
from mindscape.application.ports import Appended, Log, Logs
from mindscape.domain.access import KEYRING_ID, Keyring, evolve_keyring
from mindscape.domain.control.policy.policies import POLICIES_ID, Policies, evolve_policies
from mindscape.domain.control.steering import STEERING_ID, Steering, evolve_steering
from mindscape.domain.errors import NotFound, Refused, Unavailable
from mindscape.domain.events import Cause, Event
from mindscape.domain.keeping import KEEPING_ID, Keeping, evolve_keeping
from mindscape.domain.meditation.changes import CHANGES_ID, Changes, evolve_changes
from mindscape.domain.meditation.practice import PRACTICE_ID, Practice, evolve_practice
from mindscape.domain.morning.mornings import MORNINGS_ID, Mornings, evolve_mornings
from mindscape.domain.night.garden import GARDEN_ID, Garden, evolve_garden
from mindscape.domain.senses.channels import CHANNELS_ID, Channels, evolve_channels
from mindscape.domain.skips import SKIPS_ID, Skips, evolve_skips
from mindscape.domain.watches import WATCHES_ID, Watches, evolve_watches
from mindscape.domain.workspaces import create_workspace, is_workspace_name
from mindscape.projections.log import events as logged

_ATTEMPTS = 50

A = TypeVar("A", bound=ImmutableAggregateProtocol[UUID])


class Workspace(Application[UUID]):
    def __init__(self, name: str, log: Log) -> None:
        self.name = name
        self.store = log
        self.meter = Meter(name, log)
        super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # Without the process's variables, which could name another persistence module.
        return Environment(
            name, {self.AGGREGATE_CACHE_MAXSIZE: "1000", self.DEEPCOPY_FROM_AGGREGATE_CACHE: "n"}
        )

    def construct_mapper(self) -> Mapper[UUID]:
        return RecordMapper()

    def construct_recorder(self) -> ApplicationRecorder:
        return self.store

    def aggregate(self, id: UUID, evolve: Callable[[A | None, Iterable[Event[Any]]], A]) -> A:
        """`eventsourcing` does not cache an immutable one again, and would reread ever more of its stream."""
        aggregate = self.repository.get(id, projector_func=evolve)
        assert self.repository.cache is not None
        self.repository.cache.put(id, aggregate)
        return aggregate

    def channels(self) -> Channels:
        return self.aggregate(CHANNELS_ID, evolve_channels)

    def changes(self) -> Changes:
        return self.aggregate(CHANGES_ID, evolve_changes)

    def practice(self) -> Practice:
        return self.aggregate(PRACTICE_ID, evolve_practice)

    def garden(self) -> Garden:
        return self.aggregate(GARDEN_ID, evolve_garden)

    def keyring(self) -> Keyring:
        return self.aggregate(KEYRING_ID, evolve_keyring)

    def keeping(self) -> Keeping:
        return self.aggregate(KEEPING_ID, evolve_keeping)

    def mornings(self) -> Mornings:
        return self.aggregate(MORNINGS_ID, evolve_mornings)

    def policies(self) -> Policies:
        return self.aggregate(POLICIES_ID, evolve_policies)

    def skips(self) -> Skips:
        return self.aggregate(SKIPS_ID, evolve_skips)

    def steering(self) -> Steering:
        return self.aggregate(STEERING_ID, evolve_steering)

    def watches(self) -> Watches:
        return self.aggregate(WATCHES_ID, evolve_watches)

    @cached_property
    def created_at(self) -> datetime:
        first = logged.c.workspace == self.name, logged.c.position == 1
        created: datetime = self.store.rows(select(logged.c.occurred_at).where(*first))[0][0]
        return created

    def last_event(self, stream: UUID) -> Event[Any] | None:
        """For streams in which each event says how things stand after it."""
        last = next(self.events.get(stream, desc=True, limit=1), None)
        return last if isinstance(last, Event) else None

    def decide(self, decision: Callable[[], Event[Any] | None]) -> int:
        """Save a decision and return its position. If another came first, it is made again."""
        return self.decide_all(lambda: [event] if (event := decision()) else [])

    def decide_all(self, decision: Callable[[], Sequence[Event[Any]]]) -> int:
        """The same for events of several streams, which are saved together or not at all."""
        for _ in range(_ATTEMPTS):
            try:
                if not (events := decision()):
                    return self.store.max_notification_id() or 0
                return self.save(*events)[-1].notification.id
            except IntegrityError:
                continue
        raise Unavailable("Too many changes were made at once. Try again.")

    def observe(self, events: Iterable[Event[Any]]) -> Appended:
        return self.store.append_new([to_record(event) for event in events])


class Workspaces:
    def __init__(self, logs: Logs) -> None:
        self._logs = logs
        self._opened: dict[str, Workspace] = {}

    def opened(self, name: str) -> bool:
        return name in self._opened

    def get(self, name: str) -> Workspace:
        workspace = self._opened.get(name)
        if workspace and workspace.store.replaced:
            self.forget(name)
        if workspace is None or workspace.store.replaced:
            log = self._logs.open(name) if is_workspace_name(name) else None
            if log is None:
                raise NotFound(
                    f"No workspace is named {name[:80]!r}. `mindscape workspace list` shows them.",
                    field="workspace",
                )
            workspace = self._opened.setdefault(name, Workspace(name, log))
        return workspace

    def forget(self, name: str | None = None) -> None:
        """What is known of one workspace, or of all, since an import may have replaced its log."""
        for each in list(self._opened) if name is None else [name]:
            self._opened.pop(each, None)

    def create(self, name: str, cause: Cause, *, exist_ok: bool = False) -> int:
        """Returns the position of its first event."""
        if not self._logs.create(name, to_record(create_workspace(name, cause))) and not exist_ok:
            raise Refused(f"A workspace named {name!r} exists.", field="name")
        return 1

    def heads(self) -> dict[str, int]:
        return self._logs.heads()
