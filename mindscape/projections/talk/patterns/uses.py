"""Queries of uses. One is seen only while the track's result is kept, and by a token that may read that."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Float, FromClause, Select, Uuid, and_, cast, func, select, true
from sqlalchemy.dialects.postgresql import distinct_on

from mindscape.domain.talk.patterns.reviews import HALF_LIFE, Tally, UseId
from mindscape.domain.talk.tracks.patterns import Match, Patterns
from mindscape.domain.talk.tracks.results import TrackEnded, TrackName
from mindscape.domain.talk.turns import TurnAsked, TurnSubmitted, turn_stream
from mindscape.projections.clearance import readable
from mindscape.projections.events import bodies_at, events_at
from mindscape.projections.log import among, as_logged, content, each, events, select_logged
from mindscape.projections.snapshot import AnyRow, Snapshot
from mindscape.projections.talk.patterns.fold import PATTERN_USES, informings, reviews, uses

_u, _r = uses.c, reviews.c


@dataclass(frozen=True)
class Use:
    id: UseId
    at_us: int
    ended: TrackEnded
    match: Match
    confirmed: bool | None
    informed: Sequence[str]
    """The turns whose replies had it at hand."""


def _uses(snapshot: Snapshot, *conditions: ColumnElement[bool]) -> FromClause:
    verdicts = select(_r.confirmed).where(
        snapshot.seen(reviews), _r.result == _u.position, _r.rank == _u.rank
    )
    verdict = verdicts.order_by(_r.position.desc()).limit(1).scalar_subquery()
    # The fold follows an erasure only a moment later.
    kept = select(content.c.position).where(
        content.c.workspace == snapshot.workspace, content.c.position == _u.position
    )
    shown = snapshot.seen(uses), kept.offset(0).exists(), readable(snapshot, _u.position)
    return select(uses, verdict.label("confirmed")).where(*shown, *conditions).subquery()


def _awaits(use: FromClause) -> ColumnElement[bool]:
    return and_(use.c.flagged, use.c.confirmed.is_(None))


async def _rows(snapshot: Snapshot, statement: Select[*tuple[Any, ...]]) -> Sequence[AnyRow]:
    return await snapshot.rows(statement, PATTERN_USES.name)


async def tallies(snapshot: Snapshot, person: str | None = None) -> dict[str, Tally]:
    """By the patterns' keys."""
    use = _uses(snapshot, true() if person is None else _u.person == person)
    # Postgres refuses a power that underflows.
    halvings = func.least(func.greatest(cast(snapshot.now - use.c.occurred_us, Float) / HALF_LIFE, 0), 60)
    statement = select(
        use.c.pattern,
        func.count(),
        func.count().filter(use.c.confirmed.is_(True)),
        func.count().filter(use.c.confirmed.is_(False)),
        func.count().filter(_awaits(use)),
        func.coalesce(func.sum(func.power(0.5, halvings)).filter(use.c.confirmed.is_not(False)), 0),
    )
    return {key: Tally(*sums) for key, *sums in await _rows(snapshot, statement.group_by(use.c.pattern))}


async def verdicts(snapshot: Snapshot, patterns: Collection[str]) -> dict[str, Tally]:
    """Of the reviewed uses alone, which are few, whatever the token may read."""
    last = (
        select(_r.result, _r.rank, _r.confirmed)
        .where(snapshot.seen(reviews))
        .ext(distinct_on(_r.result, _r.rank))
    )
    it = last.order_by(_r.result, _r.rank, _r.position.desc()).subquery()
    own = snapshot.known(uses), _u.position == it.c.result, _u.rank == it.c.rank
    use = select(_u.pattern).where(*own).limit(1).lateral()
    counts = select(use.c.pattern, func.count(), func.count().filter(it.c.confirmed))
    statement = counts.select_from(it.join(use, true())).where(among(use.c.pattern, patterns))
    rows = await _rows(snapshot, statement.group_by(use.c.pattern))
    return {key: Tally(count, confirmed, count - confirmed) for key, count, confirmed in rows}


async def latest_uses(
    snapshot: Snapshot, most: int, pattern: str | None, awaiting: bool, after: UseId | None
) -> list[Use]:
    conditions = [] if pattern is None else [_u.pattern == pattern]
    if after:
        conditions += [_u.position <= after.result, (_u.position < after.result) | (_u.rank > after.rank)]
    use = _uses(snapshot, *conditions)
    turns = select(func.array_agg(informings.c.turn)).where(
        snapshot.seen(informings), informings.c.result == use.c.position
    )
    chosen = select(use, turns.scalar_subquery().label("turns")).where(_awaits(use) if awaiting else true())
    rows = await _rows(snapshot, chosen.order_by(use.c.position.desc(), use.c.rank).limit(most))
    positions = sorted({row.position for row in rows})
    ended, results = await events_at(snapshot, positions), await results_at(snapshot, positions)
    return [
        Use(
            UseId(row.position, row.rank),
            row.occurred_us,
            ended[row.position].payload,
            results[row.position].matches[row.rank - 1],
            row.confirmed,
            sorted(row.turns or ()),
        )
        for row in rows
        if row.position in results
    ]


async def results_at(snapshot: Snapshot, positions: Sequence[int]) -> dict[int, Patterns]:
    bodies = zip(positions, await bodies_at(snapshot, positions), strict=True)
    return {position: msgspec.json.decode(body, type=Patterns) for position, body in bodies if body}


async def is_use(log: Snapshot, id: UseId) -> bool:
    """From the log alone, so that a use can be reviewed as soon as its result is seen."""
    event = (await events_at(log, [id.result])).get(id.result)
    if event is None or event.topic != TrackEnded.topic or event.payload.track is not TrackName.PATTERNS:
        return False
    found = (await results_at(log, [id.result])).get(id.result)
    return found is not None and id.rank <= len(found.matches)


async def messages_of(snapshot: Snapshot, turns: Sequence[tuple[str, str]]) -> list[int | None]:
    """For each thread and turn, the position of what was said."""
    topics = TurnAsked.topic, TurnSubmitted.topic
    wanted = each([turn_stream(*turn, topic) for turn in turns for topic in topics], Uuid)
    event = select_logged(snapshot.workspace).where(events.c.stream_id == wanted.c.key).order_by(None)
    one = event.limit(1).lateral()
    begun = as_logged(await snapshot.rows(select(one).select_from(wanted.join(one, true()))))
    found = {it.payload.turn: it.payload.message for it in begun}
    return [found.get(turn) for _, turn in turns]
