"""Cards and boards as of a snapshot. Their words are read from the log, so erased ones are simply missing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, FromClause, Select, and_, func, literal, select, true

from mindscape.domain.board import cards
from mindscape.domain.board.cards import BOARD_TOPICS, Card, Claim, Column
from mindscape.domain.board.words import stand_in
from mindscape.domain.erasure import ContentErased
from mindscape.projections.board.fold import BOARD, changes, namings
from mindscape.projections.events import labels_at
from mindscape.projections.log import each, events
from mindscape.projections.snapshot import AnyRow, Snapshot


@dataclass(frozen=True, slots=True)
class Step:
    """One change of a card."""

    position: int
    at_us: int
    topic: str
    by: str
    card: Card


def _visible(snapshot: Snapshot, table: FromClause) -> ColumnElement[bool]:
    return and_(snapshot.known(table), table.c.at_us <= snapshot.cut)


def _step(row: AnyRow) -> Step:
    _, position, at_us, topic, by, number, board, column, rank, *held = row
    claim = None if held[0] is None else Claim(*held)
    return Step(position, at_us, topic, by, Card(number, board, Column(column), rank, claim))


def _select_latest(snapshot: Snapshot, wanted: FromClause) -> Select[*tuple[Any, ...]]:
    """One look-up for each card, however long its history."""
    own = select(changes).where(_visible(snapshot, changes), changes.c.number == wanted.c.key)
    latest = own.order_by(changes.c.position.desc()).limit(1).lateral()
    statement = select(latest).select_from(wanted.join(latest, true()))
    return statement.where(latest.c.topic != cards.CardDeleted.topic)


def _select_standing(snapshot: Snapshot) -> Select[*tuple[Any, ...]]:
    added = changes.alias()
    # As a constant, which lets the planner use the partial index.
    is_added = added.c.topic == literal(cards.CardAdded.topic, literal_execute=True)
    numbers = select(added.c.number.label("key")).where(_visible(snapshot, added), is_added)
    return _select_latest(snapshot, numbers.subquery())


async def card_counts(snapshot: Snapshot) -> dict[tuple[str, Column], int]:
    """By board and column."""
    c = _select_standing(snapshot).subquery().c
    statement = select(c.board, c.column, func.count()).group_by(c.board, c.column)
    rows = await snapshot.rows(statement, BOARD.name)
    return {(board, Column(column)): count for board, column, count in rows}


async def cards_on(snapshot: Snapshot, board: str) -> list[Step]:
    """The last change of each, in the columns' own order."""
    standing = _select_standing(snapshot)
    rows = await snapshot.rows(standing.where(standing.selected_columns.board == board), BOARD.name)
    return sorted(map(_step, rows), key=lambda step: step.card.order)


async def cards_in(snapshot: Snapshot, columns: Collection[Column]) -> list[Step]:
    """The last change of each, on whichever board."""
    standing = _select_standing(snapshot)
    chosen = standing.where(standing.selected_columns.column.in_([column.value for column in columns]))
    return list(map(_step, await snapshot.rows(chosen, BOARD.name)))


async def cards_numbered(snapshot: Snapshot, numbers: Sequence[int]) -> list[Step | None]:
    rows = await snapshot.rows(_select_latest(snapshot, each(numbers, BigInteger)), BOARD.name)
    found = {row.number: _step(row) for row in rows}
    return [found.get(number) for number in numbers]


async def histories(snapshot: Snapshot, numbers: Sequence[int]) -> list[list[Step]]:
    """Oldest first."""
    wanted = each(numbers, BigInteger)
    own = select(changes).where(_visible(snapshot, changes), changes.c.number == wanted.c.key)
    steps = own.offset(0).lateral()
    statement = select(steps).select_from(wanted.join(steps, true())).order_by(steps.c.position)
    found: dict[int, list[Step]] = {number: [] for number in numbers}
    for row in await snapshot.rows(statement, BOARD.name):
        found[row.number].append(_step(row))
    return [found[number] for number in numbers]


async def digests(snapshot: Snapshot, numbers: Sequence[int]) -> list[AnyRow]:
    """Of each card: who added it and when, where its title and description are, and how many notes it has."""
    wanted, c = each(numbers, BigInteger), changes.c
    titled = c.topic.in_((cards.CardAdded.topic, cards.CardRetitled.topic))
    digest = select(
        func.min(c.by).filter(c.topic == cards.CardAdded.topic).label("added_by"),
        func.min(c.at_us).label("added_us"),
        func.max(c.position).filter(titled).label("title"),
        func.max(c.position).filter(c.topic == cards.CardDescribed.topic).label("description"),
        func.count().filter(c.topic == cards.CardNoted.topic).label("notes"),
    )
    own = digest.where(_visible(snapshot, changes), c.number == wanted.c.key).lateral()
    rows = await snapshot.rows(select(wanted.c.key, own).select_from(wanted.join(own, true())), BOARD.name)
    found = {row.key: row for row in rows}
    return [found[number] for number in numbers]


async def board_names(snapshot: Snapshot) -> dict[str, str]:
    """By id."""
    latest = select(namings.c.board, func.max(namings.c.position)).where(_visible(snapshot, namings))
    rows = await snapshot.rows(latest.group_by(namings.c.board), BOARD.name)
    labels = await labels_at(snapshot, [position for _, position in rows])
    return {board: label or stand_in(board) for (board, _), label in zip(rows, labels, strict=True)}


async def last_change(snapshot: Snapshot) -> int:
    """The position of the last event that could alter what a board shows."""
    last = select(func.max(events.c.position)).where(snapshot.known(events))
    topics = sorted({*BOARD_TOPICS, ContentErased.topic})
    latest = (last.where(events.c.topic == topic).scalar_subquery() for topic in topics)
    [(position,)] = await snapshot.rows(select(func.greatest(0, *latest)))
    return int(position)
