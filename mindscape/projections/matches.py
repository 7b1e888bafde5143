"""Looking through all of a workspace's content, as an erasure by text does."""

import asyncio
from collections.abc import Sequence

from sqlalchemy import ColumnElement, and_, case, or_, select, true

from mindscape.domain.board.cards import BOARD_TOPICS
from mindscape.domain.matching import Sought, spellings
from mindscape.domain.topics import PLAIN_BODIES
from mindscape.projections.log import among, content, events, workspaces
from mindscape.projections.packing import as_text, is_packed
from mindscape.projections.scanning import Kept, handfuls, kept_at, stored_size
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.turns import in_slices

_STRETCH = 20_000
"""Events that one statement looks at, which keeps each within the time allowed for a query."""


def _may_hold(word: str) -> ColumnElement[bool]:
    parts = (content.c.label, as_text(content.c.body))
    return or_(*(part.icontains(each, autoescape=True) for part in parts for each in spellings(word)))


async def matching(snapshot: Snapshot, sought: Sought, only: Sequence[int] | None = None) -> list[int]:
    """Single words narrow it down, and each candidate is then read as JSON."""
    c, e = content.c, events.c
    likely = case((is_packed(c.body), true()), else_=and_(*map(_may_hold, sought.words), true()))
    sized = select(c.position, stored_size).where(c.workspace == snapshot.workspace, likely)
    stretches: list[ColumnElement[bool]]
    if only is None:
        [(head,)] = await snapshot.rows(
            select(workspaces.c.head).where(workspaces.c.workspace == snapshot.workspace)
        )
        starts = range(1, head + 1, _STRETCH)
        stretches = [c.position.between(start, start + _STRETCH - 1) for start in starts]
    else:
        stretches = [among(c.position, some) for some in in_slices(only, _STRETCH)]
    topics = select(e.position, e.topic).where(e.workspace == snapshot.workspace)
    found = []
    for stretch in stretches:
        rows = await snapshot.rows(sized.where(stretch))
        for some in handfuls((position, size) for position, size in rows):
            if near := await asyncio.to_thread(_with_the_words, await kept_at(snapshot, some), sought):
                chosen = topics.where(among(e.position, [kept.position for kept in near]))
                named = {row.position: row.topic for row in await snapshot.rows(chosen)}
                found += await asyncio.to_thread(_holding, near, named, sought)
    return found


def _with_the_words(candidates: Sequence[Kept], sought: Sought) -> list[Kept]:
    words = [{spelling.lower() for spelling in spellings(word)} for word in sought.words]

    def has_all(text: str) -> bool:
        return all(any(spelling in text for spelling in word) for word in words)

    return [kept for kept in candidates if has_all(" ".join(filter(None, kept.opened())).lower())]


def _holding(candidates: Sequence[Kept], topics: dict[int, str], sought: Sought) -> list[int]:
    def holds(topic: str, label: str | None, body: str | None) -> bool:
        in_label = sought.is_in_content(label, structured=topic not in BOARD_TOPICS)
        return in_label or sought.is_in_content(body, structured=topic not in PLAIN_BODIES)

    return [kept.position for kept in candidates if holds(topics[kept.position], *kept.opened())]
