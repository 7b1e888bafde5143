"""What subscriptions follow. Each reads by position at its own pace, so a slow one holds nobody up."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Hashable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from mindscape.application.reading import Reader, wait_for
from mindscape.application.together import Together
from mindscape.domain.access import Principal
from mindscape.domain.errors import Refused
from mindscape.domain.instants import FOREVER, SECOND
from mindscape.projections.events import event_page
from mindscape.projections.organisms.queries import Organism, organisms
from mindscape.projections.paging import Window
from mindscape.projections.snapshot import AnyRow, Snapshot

Guard = Callable[[], Awaitable[object]]
"""Raises once the subscriber's token no longer holds. Called after reading and before sending."""

PACE = 0.1
"""Views are sent at most this often, so a burst of events is coalesced."""

_PACE_OF_EACH = 0.0015
"""A crowd of subscribers is served more seldom, so that it leaves the process time to take spans."""

RECHECK = 15.0
"""Notifications can be lost, for one behind a connection pooler."""

_EVENTS_AT_ONCE = 200


@dataclass(frozen=True)
class _Census:
    snapshot: Snapshot
    organisms: list[Organism]


class Follower:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._progress = Together(reader.progress)
        self._viewers = 0
        self._recalling: dict[Hashable, asyncio.Task[list[Organism]]] = {}
        self._beats: dict[float, asyncio.Event] = {}
        self._censuses: dict[str, _Census] = {}
        self._counting: dict[str, asyncio.Lock] = {}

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
                page = await event_page(snapshot, topics, Window(_EVENTS_AT_ONCE, after=(after, "")))
                for _, row in page.entries:
                    yield snapshot, row
                if not page.has_next:
                    after = progress.head
                    break
                after = page.entries[-1][1].position
                await guard()
            await wait_for(signal, RECHECK)

    async def snapshots(self, who: Principal, guard: Guard) -> AsyncGenerator[Snapshot]:
        """The present, and again when projections advance or something that was read from it expires."""
        sent: Snapshot | None = None
        self._viewers += 1
        try:
            while True:
                signal = self._reader.pulse.projected(who.workspace)
                progress = await self._progress(who.workspace)
                snapshot = self._reader.as_of(who, progress, progress.readable)
                await guard()
                if sent is None or not _answers_for(sent, snapshot):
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
        async with aclosing(self.snapshots(who, guard)) as snapshots:
            async for snapshot in snapshots:
                census = await self._census(snapshot, _stands_in)
                changed = [it for it in census.organisms if known is None or known.get(it.name) != it]
                if changed or known is None:
                    yield snapshot, changed
                known = {each.name: each for each in census.organisms}

    async def organisms(self, snapshot: Snapshot) -> list[Organism]:
        if snapshot.at is not None:
            return await self._of_the_past(snapshot)
        return (await self._census(snapshot, _was_just_taken)).organisms

    async def _of_the_past(self, snapshot: Snapshot) -> list[Organism]:
        """A page that moves in time asks for them in several queries at once."""
        key = (snapshot.workspace, snapshot.position, snapshot.at, snapshot.clearance, *snapshot.halted)
        if key not in self._recalling:
            self._recalling[key] = task = asyncio.create_task(organisms(snapshot))
            task.add_done_callback(lambda _: self._recalling.pop(key).cancelled() or task.exception())
        return await asyncio.shield(self._recalling[key])

    async def _census(self, snapshot: Snapshot, serves: Callable[[Snapshot, Snapshot], bool]) -> _Census:
        """Taken once for all of a workspace's subscribers, but for those with a ceiling."""
        if not snapshot.clearance.is_full:
            return _Census(snapshot, await organisms(snapshot))
        async with self._counting.setdefault(snapshot.workspace, asyncio.Lock()):
            census = self._censuses.get(snapshot.workspace)
            if census is None or not serves(census.snapshot, snapshot):
                own = replace(snapshot, expires=FOREVER)
                census = self._censuses[snapshot.workspace] = _Census(own, await organisms(own))
            snapshot.expire_by(census.snapshot.expires)
            return census


def _answers_for(old: Snapshot, new: Snapshot) -> bool:
    return (old.position, old.halted) == (new.position, new.halted) and new.now < old.expires


def _stands_in(taken: Snapshot, wanted: Snapshot) -> bool:
    is_newer = taken.position >= wanted.position and taken.now >= wanted.now
    return is_newer or _answers_for(taken, wanted)


def _was_just_taken(taken: Snapshot, wanted: Snapshot) -> bool:
    return _answers_for(taken, wanted) and abs(wanted.now - taken.now) < PACE * SECOND
