"""Where tracks leave their results for the next turn."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from mindscape.application.talk.ports import Commons
from mindscape.domain.errors import Unavailable
from mindscape.domain.talk.tracks.context import Entry, SharedContext, Slip, freshness_of, with_slip
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.talk.turns import results_at

_DAY = 24 * 3600


class ContextBoard:
    """Each token has its own context for a thread. Without the commons, a turn does without."""

    def __init__(self, commons: Commons) -> None:
        self._commons = commons
        self._in_turn = asyncio.Lock()

    async def slips(self, workspace: str, actor: str, thread: str) -> list[Slip]:
        with suppress(Unavailable, msgspec.DecodeError):
            if stored := await self._commons.get(_key(workspace, actor, thread)):
                return msgspec.json.decode(stored, type=list[Slip])
        return []

    async def leave(self, workspace: str, actor: str, thread: str, slip: Slip) -> None:
        async with self._in_turn:
            slips = with_slip(await self.slips(workspace, actor, thread), slip)
            with suppress(Unavailable):
                await self._commons.set(_key(workspace, actor, thread), msgspec.json.encode(slips), _DAY)


def _key(workspace: str, actor: str, thread: str) -> str:
    return f"context:{workspace}:{thread}:{actor}"


async def context_from(log: Snapshot, slips: Sequence[Slip], turns: Sequence[str]) -> SharedContext:
    """`turns` are the thread's latest, the newest first. What is erased or beyond the reader is left out."""
    results = await results_at(log, [(slip.turn, slip.track) for slip in slips])
    ordered = sorted(zip(slips, results, strict=True), key=lambda pair: -pair[0].message)
    return SharedContext([Entry(slip, freshness_of(slip, turns, log.now), it) for slip, it in ordered if it])
