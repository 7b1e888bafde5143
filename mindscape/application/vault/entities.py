"""Drafting the notes of one scope's entities, with a few queries for all of them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from functools import partial

from mindscape.application.vault.lens import Lens
from mindscape.domain.instants import to_micros
from mindscape.domain.memory.graph.facts import Fact
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.vault.drafts import Draft, Kind, key_of
from mindscape.domain.vault.entity_note import (
    MOST_FACTS,
    MOST_QUOTES,
    Claim,
    Entity,
    Quote,
    entity_note,
    excerpt,
    forwarding_note,
)
from mindscape.projections.memory.episodes import episodes_at
from mindscape.projections.memory.graph.entities import entity_rows, name_of, names_of, strands, understood_at
from mindscape.projections.memory.graph.facts import facts_around, relation_in
from mindscape.projections.memory.graph.mentions import ids_within
from mindscape.projections.memory.graph.sight import Sight
from mindscape.projections.snapshot import AnyRow
from mindscape.projections.traces.runs import traces_of_runs
from mindscape.projections.traces.turns import in_slices
from mindscape.projections.vault.exported import imported_among, latest_mentions

_RECENT = 50
"""Being mentioned together is counted in so many of an entity's latest messages."""

_MESSAGES = 100


async def entity_drafts(lens: Lens, scope: str, ids: Sequence[str]) -> list[Draft]:
    sight, key = await lens.sight(scope), partial(key_of, Kind.ENTITY, scope)
    roots = {id: sight.curation.root(id) for id in ids}
    wanted = set(roots.values()) - await imported_among(sight, roots.values())
    rows = {row.id: row for row in await entity_rows(sight, wanted) if name_of(sight, row)}
    if not rows:
        return []
    named: dict[str, list[AnyRow]] = defaultdict(list)
    for strand in await strands(sight, rows):
        named[strand.id].append(strand)
    latest, claims = await latest_mentions(sight, rows, _RECENT), await _claims(lens, sight, rows)
    company = await ids_within(sight, {row.message for found in latest.values() for row in found})
    imported = await imported_among(sight, {id for found in company.values() for id in found})
    called, quotes = await _quotes(lens, [row for own in latest.values() for row in own[:MOST_QUOTES]])
    drafts = []
    for id, root in roots.items():
        if (row := rows.get(root)) is None or called is None:
            continue
        names = names_of(sight, root, name_of(sight, row) or "", named[root])
        if id != root:
            drafts.append(forwarding_note(key(id), key(root), called, names))
            continue
        together = Counter(other for own in latest[id] for other in company[own.message] if other != id)
        entity = Entity(
            key=key(id),
            scope_id=scope,
            scope=called,
            names=names,
            kind=EntityKind(row.kind),
            tier=row.tier,
            pinned=row.pinned,
            mentions=row.mentions,
            first_seen=lens.local(row.first_us).date(),
            last_seen=lens.local(row.last_us).date(),
            on=date.fromordinal(row.day) if row.day else None,
            claims=claims[id][0],
            claim_count=claims[id][1],
            quotes=[
                quotes[id, m] for m in dict.fromkeys(own.message for own in latest[id]) if (id, m) in quotes
            ],
            companions=[
                key(other) for other in sorted(together.keys() - imported, key=lambda o: (-together[o], o))
            ],
            community=row.community and key_of(Kind.COMMUNITY, scope, row.community),
        )
        drafts.append(entity_note(entity))
    return drafts


async def _quotes(lens: Lens, mentions: list[AnyRow]) -> tuple[str | None, dict[tuple[str, int], Quote]]:
    """By entity and message; and the scope's name, which only its messages have."""
    scope, quotes, snapshot = None, {}, lens.memory
    for some in in_slices(sorted(mentions, key=lambda row: (row.message, row.slot)), _MESSAGES):
        kept = await episodes_at(snapshot, [row.message for row in some])
        understood = await understood_at(snapshot, list(positions := {row.position: None for row in some}))
        readings = dict(zip(positions, understood, strict=True))
        claimed = list({each.episode.ids.run_id for each in kept if each and each.episode.ids.run_id})
        members = await traces_of_runs(snapshot, claimed) if claimed else []
        runs = {id: key_of(Kind.RUN, id) for id, traces in zip(claimed, members, strict=True) if traces}
        for row, message in zip(some, kept, strict=True):
            if message and (reading := readings[row.position]):
                episode, found = message.episode, reading.payload.mentions[row.slot]
                scope, words = episode.names.scope, excerpt(episode.text, found.start, found.end)
                at, run = lens.local(to_micros(episode.at)), runs.get(episode.ids.run_id or "")
                quotes[row.id, row.message] = Quote(at, episode.attribution, words, run)
    return scope, quotes


async def _claims(lens: Lens, sight: Sight, ids: Collection[str]) -> dict[str, tuple[list[Claim], int]]:
    """Each one's first few, and how many it has."""
    facts = await facts_around(sight, ids)
    put_in = {fact.triple.object for fact in facts if fact.corrections}
    unseen = put_in - {row.id for row in await entity_rows(sight, put_in)}
    unseen |= await imported_among(sight, {id for f in facts for id in (f.triple.subject, f.triple.object)})
    own: dict[str, list[Fact]] = {id: [] for id in ids}
    # Not by whether they are current, which the passing of time would change.
    for fact in sorted(facts, key=lambda fact: (fact.until_us is not None, -fact.told.latest_us, fact.id)):
        if unseen.isdisjoint(ends := {fact.triple.subject, fact.triple.object}):
            for end in ends & own.keys():
                own[end].append(fact)
    told = list({fact.told.position for found in own.values() for fact in found[:MOST_FACTS]})
    readings = dict(zip(told, await understood_at(sight.snapshot, told), strict=True))

    def claim(fact: Fact) -> Claim:
        since, until = (us if us is None else lens.local(us).date() for us in (fact.since_us, fact.until_us))
        subject, _, object = (key_of(Kind.ENTITY, sight.scope, part) for part in fact.triple)
        return Claim(subject, relation_in(sight, fact, readings[fact.told.position]), object, since, until)

    return {id: ([claim(fact) for fact in found[:MOST_FACTS]], len(found)) for id, found in own.items()}
