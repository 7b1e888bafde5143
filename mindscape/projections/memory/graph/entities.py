"""Entities, summed up from the mentions that a snapshot sees."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    Integer,
    Subquery,
    case,
    cast,
    func,
    literal_column,
    null,
    or_,
    select,
    true,
)

from mindscape.domain.memory.graph.confidence import APART, ENOUGH, PROMOTE, RECURRING, SCORE_BITS, WEIGHTS
from mindscape.domain.memory.graph.findings import MOST_FINDINGS, MessageUnderstood, Tier, Understood, Words
from mindscape.domain.memory.graph.naming import Role, normalised
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.text import MAX_NAME
from mindscape.domain.topics import decode_payload
from mindscape.projections.consulted import consulted, unconsulted
from mindscape.projections.log import among, content, each, events
from mindscape.projections.memory.graph.raising import raised_since, seat_of
from mindscape.projections.memory.graph.sight import (
    TIES,
    Query,
    Sight,
    beside,
    looked_up,
)
from mindscape.projections.memory.graph.tables import Standing, is_own
from mindscape.projections.packing import as_text
from mindscape.projections.snapshot import AnyRow, Snapshot

_SPOTS = 2**40 * MOST_FINDINGS
_CALLED = frozenset({Role.NAME, Role.SHORT, Role.PLACED, Role.ALIAS})


def spot(found: FromClause) -> ColumnElement[int]:
    """A mention's event and its place there, as one number that can be aggregated."""
    return found.c.position * MOST_FINDINGS + found.c.slot


def name_at(workspace: str, spot: ColumnElement[int]) -> ColumnElement[str]:
    """The mention's name, and after tabs its aliases. Null if it was erased a moment ago."""
    line = func.split_part(as_text(content.c.body), "\n", cast(spot % MOST_FINDINGS + 1, Integer))
    own = select(line).where(content.c.workspace == workspace, content.c.position == spot // MOST_FINDINGS)
    return own.correlate_except(content).scalar_subquery()


def name_of(sight: Sight, entity: AnyRow) -> str | None:
    if entity.names is None:
        return None
    return sight.curation.names.get(entity.id) or str(entity.names.partition("\t")[0])


def names_of(sight: Sight, id: str, name: str, strands: Sequence[AnyRow]) -> list[str]:
    """The one that it goes by, then each other once."""
    curation = sight.curation
    names = [said for row in strands if row.names for said in row.names.split("\t")]
    names += [alias for part, alias in curation.aliases.items() if curation.root(part) == id]
    distinct: dict[str, str] = {}
    for other in (name, *names):
        distinct.setdefault(normalised(other), other)
    return list(distinct.values())


def census(sight: Sight, of: Collection[str] | None = None) -> Subquery:
    """A row for each entity. This is the one place that says which tier it is in."""
    found, curation = sight.mentions(of=of), sight.curation
    m = found.c
    # It goes by the fullest of its own names, not by that of something merged into it.
    rank = cast(case((m.entity == m.id, 0), else_=MAX_NAME) + MAX_NAME - m.length, BigInteger)
    # A promotion may rest on messages that are hidden, erased or split off. Those seen must bear it out.
    own = is_own(m.factors)
    backing = func.least(func.count().filter(own) - 1, ENOUGH) * WEIGHTS.corroboration // ENOUGH
    borne_out = func.max(m.factors).op(">>")(literal_column(str(SCORE_BITS))) + backing >= PROMOTE
    promoted = func.min(m.occurred_us).filter(m.standing == Standing.PROMOTING.value)
    stretch = func.max(m.occurred_us).filter(own) - func.min(m.occurred_us).filter(own)
    recurs = or_(func.count().filter(own) >= RECURRING, func.coalesce(stretch, 0) >= APART)
    summed = select(
        m.id,
        # Where kinds differ, one is a guessed `topic`, which sorts last, or the owner has chosen.
        func.min(m.kind).label("kind"),
        func.count().label("mentions"),
        func.min(m.occurred_us).label("first_us"),
        func.max(m.occurred_us).label("last_us"),
        case((borne_out, promoted)).label("promoted_us"),
        recurs.label("recurs"),
        case((recurs, raised_since(sight, of, m.id, func.min(m.message)))).label("raised_us"),
        *seat_of(sight, of, m.id),
        func.max(m.day).label("day"),
        (func.min(rank * _SPOTS + spot(found)) % _SPOTS).label("spot"),
    )
    s = summed.group_by(m.id).subquery().c
    pinned = cast(looked_up(curation.pins, s.id) if curation.pins else null(), BigInteger)
    risen = func.least(s.promoted_us, s.raised_us, pinned)
    deeper = (s.community.is_not(None), Tier.L2.value), (risen.is_not(None), Tier.L1.value)
    return select(
        *(column for column in s if column.name != "kind"),
        (func.coalesce(looked_up(curation.kinds, s.id), s.kind) if curation.kinds else s.kind).label("kind"),
        pinned.is_not(None).label("pinned"),
        risen.is_not(None).label("risen"),
        case(*deeper, else_=Tier.L0.value).label("tier"),
        func.coalesce(s.seated_us, risen, s.first_us).label("tier_us"),
    ).subquery()


def by_weight(entities: FromClause) -> list[ColumnElement[Any]]:
    e = entities.c
    return [e.pinned.desc(), e.mentions.desc(), e.last_us.desc(), e.id]


def with_names(sight: Sight, chosen: Query) -> Query:
    some = chosen.subquery()
    return select(some, name_at(sight.snapshot.workspace, some.c.spot).label("names")).order_by(
        *by_weight(some)
    )


async def entity_rows(sight: Sight, ids: Collection[str]) -> Sequence[AnyRow]:
    """Of those that are seen, the weightiest first."""
    return await sight.rows(with_names(sight, select(census(sight, ids)))) if ids else []


def _chosen(
    sight: Sight, ids: Collection[str] | None, kinds: Collection[EntityKind] | None, tier: Tier | None
) -> tuple[Subquery, list[ColumnElement[bool]]]:
    entities = census(sight, ids)
    of_kind = true() if kinds is None else among(entities.c.kind, [kind.value for kind in kinds])
    return entities, [of_kind, true() if tier is None else entities.c.tier == tier.value]


async def ranked_ids(
    sight: Sight, ids: Collection[str] | None, kinds: Collection[EntityKind] | None, tier: Tier | None
) -> list[str]:
    entities, conditions = _chosen(sight, ids, kinds, tier)
    rows = await sight.rows(select(entities.c.id).where(*conditions).order_by(*by_weight(entities)))
    return [row.id for row in rows]


async def weightiest(sight: Sight, kinds: Collection[EntityKind] | None, most: int) -> Sequence[AnyRow]:
    entities, conditions = _chosen(sight, None, kinds, None)
    chosen = select(entities).where(*conditions).order_by(*by_weight(entities)).limit(most)
    return await sight.rows(with_names(sight, chosen))


def _select_strata(sight: Sight, most: int) -> Query:
    entities = census(sight)
    cell = (entities.c.tier, entities.c.kind)
    turn = func.row_number().over(partition_by=cell, order_by=by_weight(entities)).label("turn")
    turns = select(entities, turn, func.count().over(partition_by=cell).label("total")).subquery()
    chosen = select(turns).order_by(turns.c.turn, *by_weight(turns))
    return with_names(sight, chosen.limit(max(most, len(Tier) * len(EntityKind))))


async def strata_rows(sight: Sight, most: int) -> Sequence[AnyRow]:
    """Each tier's kinds take turns, weightiest first. Each always has one row, for its `total`."""
    return await sight.prebuilt_rows(_select_strata, most)


async def strands(sight: Sight, of: Collection[str] | None = None) -> Sequence[AnyRow]:
    """A row for each way in which an entity is named, with the `names` of its first mention."""
    found = sight.mentions(of=of)
    m = found.c
    first = func.min(m.occurred_us).label("first_us")
    summed = select(m.id, m.entity, m.named, first, func.min(spot(found)).label("spot"))
    # Those that declare aliases are kept apart, so that none is lost.
    declaring = case((m.aliased, m.position))
    some = summed.group_by(m.id, m.entity, m.named, declaring).subquery()
    named = select(some, name_at(sight.snapshot.workspace, some.c.spot).label("names"))
    return await sight.rows(named.order_by(some.c.first_us, some.c.spot))


async def ids_matching(sight: Sight, text: str) -> set[str]:
    """Those with a name or an alias that holds the text, whatever its case and accents."""
    wanted, curation = normalised(text) or text.strip(), sight.curation
    with unconsulted():
        named = [(row.id, row.names or "") for row in await strands(sight)]
    named += [(curation.root(id), name) for id, name in curation.names.items()]
    named += [(curation.root(id), name) for id, name in curation.aliases.items()]
    return {id for id, names in named if any(wanted in normalised(name) for name in names.split("\t"))}


async def ids_called(sight: Sight, keys: Collection[str]) -> dict[str, set[str]]:
    """For each key of a name: the entities that may go by it. Some of them may not be seen."""
    curation, found = sight.curation, defaultdict[str, set[str]](set)
    for key, role, entity, named in await TIES.rows(sight.snapshot, keys=list(keys)):
        if role in _CALLED:
            found[key].add(curation.resolve(entity, named))
    for (_, named), half in curation.moved.items():
        if named in found:
            found[named].add(curation.root(half))
    for key, id in curation.called.items():
        if key in keys:
            found[key].add(curation.root(id))
    return dict(found)


async def support_of(sight: Sight, ids: Collection[str]) -> dict[str, tuple[int, int]]:
    """Each one's best factors, packed, and how many messages back it."""
    m = sight.mentions(of=ids).c
    backers = func.greatest(1, func.count(m.message.distinct()).filter(is_own(m.factors)))
    statement = select(m.id, func.max(m.factors), backers).group_by(m.id)
    return {id: (factors, messages) for id, factors, messages in await sight.rows(statement)}


async def understood_at(snapshot: Snapshot, positions: Sequence[int]) -> list[Understood | None]:
    """Only for positions that a seen row names, since it checks no right of its own."""
    wanted = each(positions, BigInteger)
    event = beside(events, snapshot.workspace, wanted.c.key, "topic_version", "payload")
    words = beside(content, snapshot.workspace, wanted.c.key, "body")
    statement = select(wanted.c.key, event, words).select_from(wanted.join(event, true()).join(words, true()))
    found = {}
    for position, version, stored, body in await snapshot.rows(statement):
        payload = decode_payload(MessageUnderstood.topic, version, stored)
        assert isinstance(payload, MessageUnderstood)
        found[position] = Understood(payload, Words.decode(body, len(payload.mentions)))
    consulted(found)
    return [found.get(position) for position in positions]
