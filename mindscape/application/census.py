"""All organisms at a snapshot, read once for all who ask at about the same time."""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from mindscape.application.together import shared
from mindscape.domain.instants import FOREVER, SECOND
from mindscape.projections.organisms.queries import Organism, organisms
from mindscape.projections.snapshot import Snapshot

_JUST_NOW = SECOND // 10


@dataclass(frozen=True)
class _Census:
    snapshot: Snapshot
    organisms: list[Organism]


class Censuses:
    def __init__(self) -> None:
        self._under_way: dict[Hashable, asyncio.Task[_Census]] = {}
        self._censuses: dict[str, _Census] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._under_way)

    async def no_older_than(self, snapshot: Snapshot) -> list[Organism]:
        return (await self._census(snapshot, _stands_in)).organisms

    async def organisms(self, snapshot: Snapshot) -> list[Organism]:
        if snapshot.at is not None:
            return await self._of_the_past(snapshot)
        return (await self._census(snapshot, _was_just_taken)).organisms

    async def _of_the_past(self, snapshot: Snapshot) -> list[Organism]:
        """A page that moves in time asks for them in several queries at once."""
        key = (snapshot.workspace, snapshot.position, snapshot.at, snapshot.clearance, *snapshot.halted)
        return (await self._taken(key, snapshot)).organisms

    async def _census(self, snapshot: Snapshot, serves: Callable[[Snapshot, Snapshot], bool]) -> _Census:
        """Taken once for all of a workspace's subscribers, but for those with a ceiling."""
        if not snapshot.clearance.is_full:
            return _Census(snapshot, await organisms(snapshot))
        workspace = snapshot.workspace
        census = self._censuses.get(workspace)
        while census is None or not serves(census.snapshot, snapshot):
            is_own = workspace not in self._under_way
            census = self._censuses[workspace] = await self._taken(workspace, snapshot)
            if is_own:
                break
        snapshot.expire_by(census.snapshot.expires)
        return census

    async def _taken(self, key: Hashable, snapshot: Snapshot) -> _Census:
        """The one under way under that key, else a new one. A lock would let its waiters go one a turn."""

        async def take() -> _Census:
            try:
                own = replace(snapshot, expires=FOREVER)
                return _Census(own, await organisms(own))
            finally:
                del self._under_way[key]

        if key not in self._under_way:
            self._under_way[key] = shared(take())
        return await asyncio.shield(self._under_way[key])


def answers_for(old: Snapshot, new: Snapshot) -> bool:
    return (old.position, old.halted) == (new.position, new.halted) and new.now < old.expires


def _stands_in(taken: Snapshot, wanted: Snapshot) -> bool:
    is_newer = taken.position >= wanted.position and taken.now >= wanted.now
    return is_newer or answers_for(taken, wanted)


def _was_just_taken(taken: Snapshot, wanted: Snapshot) -> bool:
    return answers_for(taken, wanted) and abs(wanted.now - taken.now) < _JUST_NOW
