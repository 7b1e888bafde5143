"""The boards, live."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from mindscape.application.following import Follower, Guard
from mindscape.domain.access import Principal
from mindscape.projections.board.queries import last_change
from mindscape.projections.snapshot import Snapshot


async def board_snapshots(follower: Follower, who: Principal, guard: Guard) -> AsyncGenerator[Snapshot]:
    """The present, and again when a card changes or a claim that was read lapses. Spans wake nobody."""
    sent: Snapshot | None = None
    known = 0
    async with aclosing(follower.snapshots(who, guard)) as snapshots:
        async for snapshot in snapshots:
            change = await last_change(snapshot)
            if sent is not None and change == known and snapshot.now < sent.expires:
                snapshot.expire_by(sent.expires)
                continue
            sent, known = snapshot, change
            yield snapshot
