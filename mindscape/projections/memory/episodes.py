"""Episodes: remembered messages by scope, conversation and time."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import msgspec
from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    FromClause,
    Index,
    MetaData,
    Select,
    and_,
    func,
    select,
    text,
    true,
)

from mindscape.domain.erasure import ContentErased
from mindscape.domain.instants import at_offset
from mindscape.domain.memory.messages import Episode, MessageRemembered, Names
from mindscape.domain.memory.sensitivity import LEVELS, Sensitivity
from mindscape.domain.topics import decode_payload
from mindscape.projections.clearance import cleared
from mindscape.projections.consulted import consulted
from mindscape.projections.erasure import follow_erasures, unerased
from mindscape.projections.folding import Batch, Name, Projection, fact_table
from mindscape.projections.log import among, content, each, events, levels
from mindscape.projections.memory.withdrawals import unwithdrawn
from mindscape.projections.paging import Page, Window
from mindscape.projections.prebuilt import Prebuilt, Statement, given, happened
from mindscape.projections.snapshot import AnyRow, Snapshot

metadata = MetaData()

episodes = fact_table(
    "episodes",
    metadata,
    Column("occurred_us", BigInteger, nullable=False),
    Column("scope", Name, nullable=False),
    Column("conversation", Name, nullable=False),
    Column("author", Name, nullable=False),
    Column("speaker", Name),
    Column("run_id", Name),
    Index("episodes_by_position", "workspace", "position", unique=True),
    Index("episodes_by_scope", "workspace", "scope", "occurred_us", "position"),
    Index("episodes_by_conversation", "workspace", "conversation", "occurred_us", "position"),
    Index("episodes_by_run", "workspace", "run_id", postgresql_where=text("run_id IS NOT NULL")),
)

_NAMES = msgspec.json.Decoder(Names)


class EpisodeFold:
    def apply(self, batch: Batch) -> None:
        kept = ((event, event.payload) for event in unerased(batch, MessageRemembered.topic))
        batch.append(
            episodes,
            [
                (e.position, e.occurred_us, m.scope, m.conversation, m.author, m.speaker, m.run_id)
                for e, m in kept
            ],
        )
        follow_erasures(batch, [episodes.c.position])


EPISODES = Projection(
    "episodes", 1, frozenset({MessageRemembered.topic, ContentErased.topic}), metadata, EpisodeFold
)


@dataclass(frozen=True)
class Kept:
    """An episode with today's word on its sensitivity."""

    episode: Episode
    level: Sensitivity | None
    corrected: bool


def visible(snapshot: Snapshot, table: FromClause = episodes) -> ColumnElement[bool]:
    """The episodes that the snapshot's position, instant and token admit."""
    happened = table.c.occurred_us <= snapshot.cut
    standing = unwithdrawn(table.c.position, snapshot.workspace, snapshot.position, snapshot.cut)
    return and_(snapshot.known(table), happened, standing, cleared(snapshot, table.c.position))


def select_kept(workspace: str, positions: Collection[int]) -> Select[*tuple[Any, ...]]:
    """From the log, so it needs no projection. Erased messages have no row."""
    wanted = each(positions, BigInteger)

    def beside(table: FromClause, *names: str) -> FromClause:
        own = and_(table.c.workspace == workspace, table.c.position == wanted.c.key)
        return select(*(table.c[name] for name in names)).where(own).limit(1).lateral()

    level = beside(levels, "level", "corrected")
    event = beside(events, "position", "topic_version", "payload", "occurred_at", "utc_offset")
    words = beside(content, "label", "body")
    joined = wanted.join(level, true()).join(event, true()).join(words, true())
    return select(event, words, level).select_from(joined)


def fitting(connection: Connection, workspace: str, positions: Sequence[int], most_bytes: int) -> int:
    """How many of these messages, from the first, are that short together. Always one at least."""
    chosen = and_(content.c.workspace == workspace, among(content.c.position, positions))
    rows = connection.execute(select(content.c.position, func.octet_length(content.c.body)).where(chosen))
    sizes = {position: size for position, size in rows}  # noqa: C416
    return max(1, sum(total <= most_bytes for total in accumulate(sizes.get(p, 0) for p in positions)))


def as_kept(row: AnyRow) -> Kept:
    ids = decode_payload(MessageRemembered.topic, row.topic_version, row.payload)
    assert isinstance(ids, MessageRemembered)
    at = at_offset(row.occurred_at, row.utc_offset)
    episode = Episode(row.position, ids, _NAMES.decode(row.label), row.body, at)
    return Kept(episode, None if row.level is None else LEVELS[row.level], row.corrected)


@Prebuilt
def _select_cleared(snapshot: Snapshot) -> Statement:
    kept = select_kept(snapshot.workspace, given("positions"))
    columns = kept.selected_columns
    return kept.where(cleared(snapshot, columns.position), happened(snapshot, columns.occurred_at))


async def episodes_at(snapshot: Snapshot, positions: Sequence[int]) -> list[Kept | None]:
    """None for one that is erased, still to come, or beyond the token."""
    if not positions:
        return []
    known = {each for each in positions if each <= snapshot.position}
    found = {row.position: as_kept(row) for row in await _select_cleared.rows(snapshot, positions=known)}
    consulted(found)
    return [found.get(position) for position in positions]


def _chosen(snapshot: Snapshot, scope: str, conversation: str | None) -> ColumnElement[bool]:
    e = episodes.c
    return and_(
        visible(snapshot),
        e.scope == scope,
        true() if conversation is None else e.conversation == conversation,
    )


async def episode_page(
    snapshot: Snapshot, scope: str, conversation: str | None, window: Window
) -> Page[AnyRow]:
    """The last remembered first."""
    statement = select(episodes.c.position).where(_chosen(snapshot, scope, conversation))
    rows = await snapshot.rows(
        window.narrow(statement, [episodes.c.position], descending=True), EPISODES.name
    )
    return window.page(rows, lambda row: (row.position, ""))


_COUNT = Prebuilt(lambda *chosen: select(func.count()).where(_chosen(*chosen)), EPISODES.name)


async def episode_count(snapshot: Snapshot, scope: str, conversation: str | None = None) -> int:
    [(count,)] = await _COUNT.rows(snapshot, scope, conversation)
    return int(count)


async def scope_rows(snapshot: Snapshot, most: int) -> Sequence[AnyRow]:
    """The latest first. The message at `example` has the scope's name."""
    e = episodes.c
    last = func.max(e.occurred_us).label("last_us")
    statement = select(e.scope, func.count().label("episodes"), last, func.min(e.position).label("example"))
    statement = statement.where(visible(snapshot)).group_by(e.scope).order_by(last.desc(), e.scope)
    return await snapshot.rows(statement.limit(most), EPISODES.name)


async def scope_name(snapshot: Snapshot, scope: str) -> str | None:
    """From any of its messages that is seen."""
    one = select(episodes.c.position).where(_chosen(snapshot, scope, None)).limit(1)
    found = await episodes_at(snapshot, [position for (position,) in await snapshot.rows(one, EPISODES.name)])
    return next((kept.episode.names.scope for kept in found if kept), None)
