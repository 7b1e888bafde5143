"""The dream diary: each day's rounds, how many items each deed has, and narratives."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    MetaData,
    Table,
    func,
    select,
    true,
)
from sqlalchemy.sql.schema import SchemaItem

from mindscape.domain.night.deeds import Count, Deed, Item
from mindscape.domain.night.diary import Entry, Visit
from mindscape.domain.night.garden import NightBegun, NightEnded
from mindscape.domain.night.narratives import DreamNarrated
from mindscape.domain.topics import PAYLOADS, decode_payload
from mindscape.projections.clearance import readable
from mindscape.projections.consulted import consulted
from mindscape.projections.folding import Batch, Name, Projection, fact_table
from mindscape.projections.log import content, each, events
from mindscape.projections.snapshot import Snapshot

metadata = MetaData()

DEED_TOPICS = frozenset(topic for topic, payload in PAYLOADS.items() if issubclass(payload, Deed))


def _daily(name: str, *columns: SchemaItem) -> Table:
    return fact_table(
        name,
        metadata,
        Column("occurred_us", BigInteger, nullable=False),
        Column("day", Integer, nullable=False),
        *columns,
        Index(f"{name}_by_day", "workspace", "day"),
    )


rounds = _daily(
    "night_rounds",
    Column("trace_id", Name, nullable=False),
    Column("ended", Boolean, nullable=False),
    Column("scheduled", Boolean, nullable=False),
)
deeds = _daily("night_deeds", Column("kind", Name, nullable=False), Column("number", Integer, nullable=False))
narratives = _daily("narratives", Column("tally", Name, nullable=False))


class DiaryFold:
    def apply(self, batch: Batch) -> None:
        rows: defaultdict[Table, list[tuple[Any, ...]]] = defaultdict(list)
        for event in batch.events:
            dated = (event.position, event.occurred_us, event.payload.day.toordinal())
            match event.payload:
                case NightBegun(trace_id=trace_id, due=due):
                    rows[rounds].append((*dated, trace_id, False, due is not None))
                case NightEnded(trace_id=trace_id):
                    rows[rounds].append((*dated, trace_id, True, False))
                case DreamNarrated(tally=tally):
                    rows[narratives].append((*dated, tally))
                case Deed() as deed:
                    counted = Counter(item.kind for item in deed.items())
                    rows[deeds] += [(*dated, kind, number) for kind, number in counted.items()]
        for table, found in rows.items():
            batch.append(table, found)


DIARY = Projection(
    "diary", 1, DEED_TOPICS | {NightBegun.topic, NightEnded.topic, DreamNarrated.topic}, metadata, DiaryFold
)


class Done(NamedTuple):
    deed: int
    """The position of its event."""
    item: Item


async def diary_entries(snapshot: Snapshot, days: int) -> list[Entry]:
    """Of so many days, which end with the latest entry; newest first. A day has one once a round ends."""
    latest = select(func.max(rounds.c.day)).where(snapshot.seen(rounds), rounds.c.ended)
    [(last,)] = await snapshot.rows(latest, DIARY.name)
    return [] if last is None else await entries_between(snapshot, last - days + 1, last)


async def entries_between(
    snapshot: Snapshot, first: int, last: int, *, under_way: bool = False
) -> list[Entry]:
    """Days are ordinals. `under_way` admits a day whose first round has yet to end."""
    r, d = rounds.c, deeds.c
    began = func.min(r.occurred_us).filter(~r.ended)
    visits = select(
        r.day, r.trace_id, began, func.max(r.occurred_us).filter(r.ended), func.bool_or(r.scheduled)
    )
    visits = visits.where(snapshot.seen(rounds), r.day.between(first, last)).group_by(r.day, r.trace_id)
    by_day: defaultdict[int, list[Visit]] = defaultdict(list)
    for day, *visit in await snapshot.rows(visits.having(began.is_not(None)).order_by(func.min(r.position))):
        by_day[day].append(Visit(*visit))
    sums = select(d.day, d.kind, func.sum(d.number)).where(snapshot.seen(deeds), d.day.between(first, last))
    totals = {
        (day, kind): n for day, kind, n in await snapshot.rows(sums.group_by(d.day, d.kind), DIARY.name)
    }
    return [
        Entry(
            date.fromordinal(day), found, {kind: totals[day, kind] for kind in Count if (day, kind) in totals}
        )
        for day, found in sorted(by_day.items(), reverse=True)
        if under_way or any(visit.ended_us is not None for visit in found)
    ]


async def narrative_of(snapshot: Snapshot, entry: Entry) -> str | None:
    """Only one that was written for these very counts."""
    n, c = narratives.c, content.c
    text = select(c.body).where(c.workspace == snapshot.workspace, c.position == n.position).scalar_subquery()
    chosen = snapshot.seen(narratives), n.day == entry.day.toordinal(), n.tally == entry.tally
    found = await snapshot.rows(
        select(text, n.position).where(*chosen, readable(snapshot, n.position)), DIARY.name
    )
    consulted(position for words, position in found if words)
    return found[0][0] if found else None


async def items_of(snapshot: Snapshot, day: date, kind: Count, places: range) -> Sequence[Done]:
    """Some of what one count counts, in the order in which it was done. Only their deeds are read."""
    d = deeds.c
    chosen = select(d.position, d.number).where(
        snapshot.seen(deeds), d.day == day.toordinal(), d.kind == kind
    )
    starts, passed = {}, 0
    for position, number in await snapshot.rows(chosen.order_by(d.position), DIARY.name):
        if passed < places.stop and passed + number > places.start:
            starts[position] = passed
        passed += number
    wanted, e = each(starts, BigInteger), events.c
    own = select(e.position, e.topic, e.topic_version, e.payload).where(e.workspace == snapshot.workspace)
    event = own.where(e.position == wanted.c.key).limit(1).lateral()
    statement = select(event).select_from(wanted.join(event, true())).order_by(event.c.position)
    found = []
    for position, *stored in await snapshot.rows(statement):
        deed = decode_payload(*stored)
        assert isinstance(deed, Deed)
        numbered = enumerate((item for item in deed.items() if item.kind is kind), starts[position])
        found += [Done(position, item) for place, item in numbered if place in places]
    return found
