"""What subscriptions follow. Each reads by position at its own pace, so a slow one holds nobody up."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Hashable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

from mindscape.application.census import Censuses, answers_for
from mindscape.application.reading import Reader, wait_for
from mindscape.application.together import Together
from mindscape.domain.access import Principal
from mindscape.domain.errors import Refused
from mindscape.domain.instants import SECOND
from mindscape.projections.events import event_page
from mindscape.projections.organisms.queries import Organism
from mindscape.projections.paging import Page, Window
from mindscape.projections.snapshot import AnyRow, Snapshot

Guard = Callable[[], Awaitable[object]]
"""Raises once the subscriber's token no longer holds. Called after reading and before sending."""

PACE = 0.1
"""Views are sent at most this often, so a burst of events is coalesced."""

_PACE_OF_EACH = 0.0012
"""A crowd of subscribers is served more seldom, so that it leaves the process time to take spans."""

RECHECK = 15.0
"""Notifications can be lost, for one behind a connection pooler."""

_EVENTS_AT_ONCE = 500
_EVENTS_A_TURN = 8
"""Sending never waits while a client keeps up, and each step of another request would wait for a page."""

_GIVING_WAY = 0.03
"""Seconds. A census takes many turns, and all subscribers of organisms wait for it."""


@dataclass(frozen=True)
class _Stretch:
    """A page of events. Subscribers that keep up ask for equal ones at the same moment."""

    of_whom: Hashable
    topics: tuple[str, ...] | None
    after: int
    snapshot: Snapshot = field(compare=False)

    @classmethod
    def of(cls, snapshot: Snapshot, topics: Sequence[str] | None, after: int) -> "_Stretch":
        reader = (snapshot.workspace, snapshot.position, snapshot.clearance)
        return cls(reader, None if topics is None else tuple(topics), after, snapshot)

    async def read(self) -> Page[AnyRow]:
        return await event_page(self.snapshot, self.topics, Window(_EVENTS_AT_ONCE, after=(self.after, "")))


class Follower:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._progress = Together(reader.progress)
        self._pages = Together(_Stretch.read)
        self._viewers = 0
        self._beats: dict[float, asyncio.Event] = {}
        self._censuses = Censuses()

    async def events(
        self, who: Principal, after: int | None, topics: Sequence[str] | None, guard: Guard
    ) -> AsyncGenerator[tuple[Snapshot, AnyRow]]:
        if after is not None and after < 0:
            raise Refused("A position is 0 or more.", field="after")
        while True:
            signal = self._reader.pulse.appended(who.workspace)
            progress = await self._progress(who.workspace)
            after = progress.head if after is None else after
            await guard()
            while after < progress.head:
                snapshot = self._reader.as_of(who, progress, progress.head)
                page = await self._pages(_Stretch.of(snapshot, topics, after))
                for number, (_, row) in enumerate(page.entries, 1):
                    yield snapshot, row
                    if number % _EVENTS_A_TURN == 0:
                        await asyncio.sleep(_GIVING_WAY if self._censuses.is_busy else 0)
                if not page.has_next:
                    after = progress.head
                    break
                after = page.entries[-1][1].position
                await guard()
            await wait_for(signal, RECHECK)

    async def snapshots(
        self, who: Principal, guard: Guard, first: Callable[[Snapshot], Awaitable[object]] | None = None
    ) -> AsyncGenerator[Snapshot]:
        """The present, and again when projections advance or something that was read from it expires.

        `first` is shared work, which is not held against the subscriber.
        """
        sent: Snapshot | None = None
        self._viewers += 1
        try:
            while True:
                signal = self._reader.pulse.projected(who.workspace)
                progress = await self._progress(who.workspace)
                snapshot = self._reader.as_of(who, progress, progress.readable)
                await guard()
                if sent is None or not answers_for(sent, snapshot):
                    if first is not None and snapshot.clearance.is_full:
                        await first(snapshot)
                    sent, began = snapshot, time.monotonic()
                    yield snapshot
                    await self._rest(began)
                await wait_for(signal, min(RECHECK, (sent.expires - self._reader.clock()) / SECOND))
        finally:
            self._viewers -= 1

    async def _rest(self, began: float) -> None:
        """Until a beat that all subscribers wait for, so that they share their reads."""
        now, pace = time.monotonic(), max(PACE, self._viewers * _PACE_OF_EACH)
        # A costly selection takes at most half of the time.
        beat = (now + min(now - began, 5)) // pace * pace + pace
        if beat not in self._beats:
            self._beats[beat] = asyncio.Event()
            asyncio.get_running_loop().call_later(beat - now, lambda: self._beats.pop(beat).set())
        await self._beats[beat].wait()

    async def changed_organisms(
        self, who: Principal, guard: Guard
    ) -> AsyncGenerator[tuple[Snapshot, list[Organism]]]:
        known: dict[str, Organism] | None = None
        take = self._censuses.no_older_than
        async with aclosing(self.snapshots(who, guard, take)) as snapshots:
            async for snapshot in snapshots:
                census = await take(snapshot)
                changed = [it for it in census if known is None or known.get(it.name) != it]
                if changed or known is None:
                    yield snapshot, changed
                known = {each.name: each for each in census}

    async def organisms(self, snapshot: Snapshot) -> list[Organism]:
        return await self._censuses.organisms(snapshot)
