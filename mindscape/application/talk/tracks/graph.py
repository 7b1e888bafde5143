"""Track 6: the facts around the entities that a turn names, to a depth of three."""

from mindscape.application.talk.occasion import Occasion
from mindscape.application.talk.tracks.track import Choice, Cue, Track
from mindscape.domain.memory.graph.facts import Fact
from mindscape.domain.memory.graph.naming import Namer
from mindscape.domain.talk.tracks.graph import DEEPEST, Knowledge, Link
from mindscape.domain.talk.tracks.results import TrackName
from mindscape.domain.wording import counted
from mindscape.projections.consulted import unconsulted
from mindscape.projections.memory.graph.entities import entity_rows, name_of, understood_at
from mindscape.projections.memory.graph.evidence import named_in
from mindscape.projections.memory.graph.facts import facts_around, relation_in
from mindscape.projections.memory.graph.sight import Sight, sight_of

_AT_EACH_DEPTH = 8
_FADE = 0.7
_HUB = 500
"""The facts of an entity with more mentions, such as the speaker, say little about any one turn."""


async def _starts(occasion: Occasion) -> tuple[Sight, list[str]]:
    with unconsulted():
        sight = await sight_of(occasion.snapshot, occasion.scope_id)
        named = await named_in(sight, Namer(occasion.workspace.store.key, occasion.scope_id), occasion.text)
        return sight, [row.id for row in await entity_rows(sight, named)]


async def _consider(cue: Cue) -> Choice:
    _, starts = await _starts(cue.occasion)
    if starts:
        return Choice(True, f"The turn names {counted(len(starts), 'thing')} that the graph knows.")
    return Choice(False, "The turn names nothing that the graph knows.")


async def _run(cue: Cue) -> Knowledge | None:
    sight, starts = await _starts(cue.occasion)
    walked = await _walk(sight, starts)
    ids = {*starts, *(end for fact, _ in walked for end in (fact.triple.subject, fact.triple.object))}
    names = {row.id: name for row in await entity_rows(sight, ids) if (name := name_of(sight, row))}
    told = await understood_at(sight.snapshot, [fact.told.position for fact, _ in walked]) if walked else []
    links = []
    for (fact, depth), reading in zip(walked, told, strict=True):
        subject, object = names.get(fact.triple.subject), names.get(fact.triple.object)
        if subject and object and (relation := relation_in(sight, fact, reading)):
            relevance = round(fact.factors.score / 100 * _FADE ** (depth - 1), 3)
            links.append(Link(subject, relation, object, depth, relevance, fact.factors.is_foreign))
    return Knowledge(tuple(names[id] for id in starts if id in names), tuple(links)) if links else None


async def _walk(sight: Sight, starts: list[str]) -> list[tuple[Fact, int]]:
    walked: dict[str, tuple[Fact, int]] = {}
    reached, frontier = set(starts), set(starts)
    for depth in range(1, DEEPEST + 1):
        facts = [it for it in await facts_around(sight, frontier) if it.current and it.id not in walked]
        best = sorted(facts, key=lambda fact: -fact.factors.score)[:_AT_EACH_DEPTH]
        walked |= {fact.id: (fact, depth) for fact in best}
        ends = {end for fact in best for end in (fact.triple.subject, fact.triple.object)} - reached
        reached |= ends
        with unconsulted():
            frontier = {row.id for row in await entity_rows(sight, ends) if row.mentions <= _HUB}
        if not frontier:
            break
    return list(walked.values())


GRAPH = Track(TrackName.GRAPH, 3.0, _consider, _run)
