"""What promises and habits share: each is an entity, known by the latest message that states it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import or_, select

from mindscape.domain.errors import Refused
from mindscape.domain.instants import from_micros, to_micros
from mindscape.domain.memory.gists import Gist, gist_of
from mindscape.domain.memory.graph.curation import Triple
from mindscape.domain.memory.graph.findings import MOST_FINDINGS
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.morning.manners import Manners
from mindscape.domain.night.schedule import next_instant
from mindscape.projections.consulted import consulted
from mindscape.projections.events import workspace_key
from mindscape.projections.log import among
from mindscape.projections.memory.graph.entities import name_at
from mindscape.projections.memory.graph.sight import Sight, seen, sight_of
from mindscape.projections.morning.intentions import INTENTIONS, doings, intentions, marks
from mindscape.projections.morning.manners import manners_at
from mindscape.projections.snapshot import AnyRow, Snapshot

MOST = 1000
"""Of one scope's statements of a kind, only so many of the latest are read."""


@dataclass(frozen=True)
class Saying:
    id: str
    """The entity's."""
    scope: str
    """An id."""
    name: str
    by: str
    own: bool
    """The owner said it of themself, in one of their own scopes."""
    message: int
    said_us: int


@dataclass(frozen=True)
class Story:
    saying: Saying
    stated: Sequence[AnyRow]
    """Rows of `intentions`, the latest first."""
    doings: Sequence[AnyRow]
    marks: Sequence[AnyRow]
    """The oldest first."""
    gist: Gist | None


def local_day(micros: int, zone: ZoneInfo) -> date:
    return from_micros(micros).astimezone(zone).date()


def day_of(doing: AnyRow, zone: ZoneInfo) -> date:
    return local_day(doing.occurred_us, zone) - timedelta(days=doing.days_ago)


def today_of(snapshot: Snapshot, zone: ZoneInfo) -> date:
    now: datetime = from_micros(snapshot.now)
    if not date.min.year < now.year < date.max.year:
        raise Refused("That instant is too near the end of the calendar to have days around it.", field="at")
    snapshot.expire_by(to_micros(next_instant(now, time(), zone)))
    return local_day(snapshot.now, zone)


async def stories(snapshot: Snapshot, kind: EntityKind, scopes: Collection[str] | None) -> list[Story]:
    """Of the scopes with these ids, or else of the owner's own."""
    key, manners = await workspace_key(snapshot), await manners_at(snapshot)
    found = []
    for scope in manners.own_scopes(key) if scopes is None else scopes:
        found += await _stories(snapshot, scope, kind, manners, key)
    return found


async def _stories(
    snapshot: Snapshot, scope: str, kind: EntityKind, manners: Manners, key: bytes
) -> list[Story]:
    i, names = intentions.c, []
    for slot, label in ((i.slot, "name"), (i.doer_slot, "by")):
        names.append(name_at(snapshot.workspace, i.position * MOST_FINDINGS + slot).label(label))
    statement = select(intentions, *names).where(
        seen(snapshot, intentions), i.scope == scope, i.kind == kind.value
    )
    latest = statement.order_by(i.occurred_us.desc(), i.message.desc(), i.slot, i.doer_slot).limit(MOST)
    if not (rows := await snapshot.rows(latest, INTENTIONS.name)):
        return []
    sight = await sight_of(snapshot, scope)
    curation, in_own = sight.curation, scope in manners.own_scopes(key)

    def is_own(row: AnyRow) -> bool:
        is_self = row.doer in manners.selves if manners.selves else not row.overheard
        return bool(in_own and row.speaks and is_self)

    grouped: defaultdict[str, list[AnyRow]] = defaultdict(list)
    for row in rows:
        id = curation.resolve(row.entity, row.named, row.message)
        fact = Triple(curation.resolve(row.doer_entity, row.doer, row.message), row.relation, id)
        stands = id not in curation.dismissed and curation.kinds.get(id, kind) == kind
        if row.name and stands and curation.revise(fact, row.occurred_us)[0] == fact:
            grouped[id].append(row)
    told = {}
    for id, all_rows in grouped.items():
        last = next(filter(is_own, all_rows), all_rows[0])
        name = curation.names.get(id) or last.name.partition("\t")[0]
        by = curation.names.get(curation.root(last.doer_entity)) or last.by.partition("\t")[0]
        saying = Saying(id, scope, name, by, is_own(last), last.message, last.occurred_us)
        consulted([last.position])
        sight.consult_names((id, curation.root(last.doer_entity)))
        told[saying] = [row for row in all_rows if row.doer == last.doer or (saying.own and is_own(row))]
    return await _followed(sight, told, manners, key)


async def _followed(
    sight: Sight, told: dict[Saying, list[AnyRow]], manners: Manners, key: bytes
) -> list[Story]:
    snapshot, d, m = sight.snapshot, doings.c, marks.c
    gists = {saying: gist_of(saying.name, key, saying.scope) for saying in told}
    digests = {digest for gist in gists.values() if gist for digest in (gist.whole, gist.core)}
    alike = select(doings).where(seen(snapshot, doings), or_(among(d.whole, digests), among(d.core, digests)))
    done: defaultdict[int, list[AnyRow]] = defaultdict(list)
    for row in await snapshot.rows(alike.order_by(d.occurred_us, d.message, d.whole, d.days_ago)):
        done[row.core].append(row)
    members = sight.curation.members([saying.id for saying in told])
    chosen = select(marks).where(
        snapshot.known(marks), m.occurred_us <= snapshot.cut, among(m.entity, members)
    )
    marked: defaultdict[str, list[AnyRow]] = defaultdict(list)
    for row in await snapshot.rows(chosen.order_by(m.position)):
        marked[sight.curation.root(row.entity)].append(row)
    found = []
    for saying, stated in told.items():
        gist, doers = gists[saying], {row.doer for row in stated} | set(manners.selves if saying.own else ())
        near = [row for digest in {gist.whole, gist.core} for row in done[digest]] if gist else []
        own = [row for row in near if row.doer in doers and gist and gist.meets(Gist(row.whole, row.core))]
        found.append(Story(saying, stated, own, marked[saying.id], gist))
    return found
