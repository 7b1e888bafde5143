"""Looking through all of a workspace's content, as an erasure by text does."""

import asyncio
from collections.abc import Sequence

from sqlalchemy import ColumnElement, and_, or_, select, true

from mindscape.domain.board.cards import BOARD_TOPICS
from mindscape.domain.matching import Sought, spellings
from mindscape.domain.topics import PLAIN_BODIES
from mindscape.projections.log import among, content, events, workspaces
from mindscape.projections.snapshot import AnyRow, Snapshot
from mindscape.projections.traces.turns import in_slices

_STRETCH = 20_000
"""Events that one statement looks at, which keeps each within the time allowed for a query."""

_READ = 200


def _may_hold(word: str) -> ColumnElement[bool]:
    return or_(
        *(
            part.icontains(each, autoescape=True)
            for part in (content.c.label, content.c.body)
            for each in spellings(word)
        )
    )


async def matching(snapshot: Snapshot, sought: Sought, only: Sequence[int] | None = None) -> list[int]:
    """The database narrows it down by single words, and each candidate is then read as JSON."""
    c, e = content.c, events.c
    own = and_(c.workspace == snapshot.workspace, *map(_may_hold, sought.words), true())
    stretches: list[ColumnElement[bool]]
    if only is None:
        [(head,)] = await snapshot.rows(
            select(workspaces.c.head).where(workspaces.c.workspace == snapshot.workspace)
        )
        starts = range(1, head + 1, _STRETCH)
        stretches = [c.position.between(start, start + _STRETCH - 1) for start in starts]
    else:
        stretches = [among(c.position, some) for some in in_slices(only, _STRETCH)]
    topic = select(e.topic).where(e.workspace == snapshot.workspace, e.position == c.position)
    whole = select(c.position, c.label, c.body, topic.scalar_subquery().label("topic"))
    found = []
    for stretch in stretches:
        for some in in_slices(await snapshot.rows(select(c.position).where(stretch, own)), _READ):
            chosen = among(c.position, [position for (position,) in some])
            rows = await snapshot.rows(whole.where(c.workspace == snapshot.workspace, chosen))
            found += await asyncio.to_thread(_holding, rows, sought)
    return found


def _holding(rows: Sequence[AnyRow], sought: Sought) -> list[int]:
    return [
        row.position
        for row in rows
        if sought.is_in_content(row.label, structured=row.topic not in BOARD_TOPICS)
        or sought.is_in_content(row.body, structured=row.topic not in PLAIN_BODIES)
    ]
