"""Reading the statements that decide some facts."""

import asyncio
from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, select, union_all

from mindscape.domain.memory.graph.curation import Triple
from mindscape.domain.memory.graph.facts import Fact, Statement, combine
from mindscape.domain.memory.graph.findings import Understood
from mindscape.domain.memory.readings import SINGLE_VALUED
from mindscape.projections.consulted import consulted
from mindscape.projections.log import among
from mindscape.projections.memory.graph.sight import Sight, seen
from mindscape.projections.memory.graph.tables import statements

_s = statements.c


async def facts_about(sight: Sight, id: str) -> list[Fact]:
    return await facts_around(sight, {id})


async def facts_around(sight: Sight, of: Collection[str]) -> list[Fact]:
    """Those that have one of them as subject or object. The ids must be of the sight's scope."""
    ids = set(of)
    found = await _read(sight, _s.subject, ids | {fact.subject for fact in sight.curation.replaced})
    found |= await _read(sight, _s.object, ids)
    # What ends a fact about a town is a statement about another town.
    pointing = (each for each in found if each.triple.subject not in ids)
    revised = (sight.curation.revise(each.triple, each.said_us)[0] for each in pointing)
    rivals = {fact.subject for fact in revised if fact and fact.relation in SINGLE_VALUED} - ids
    found |= await _read(sight, _s.subject, rivals, among(_s.relation, SINGLE_VALUED))
    return [fact for fact in await _combined(sight, found) if ids & {fact.triple.subject, fact.triple.object}]


def relation_in(sight: Sight, fact: Fact, told: Understood | None) -> str:
    """In words. Only the fixed relations are kept as such; `told` is the reading that first stated it."""
    if fact.triple.relation in SINGLE_VALUED:
        return fact.triple.relation
    if fact.told.triple.relation != fact.triple.relation:
        consulted(each.position for each in fact.corrections)
        return sight.curation.relations[fact.triple.relation]
    return told.words.relations[fact.told.slot] if told else ""


async def facts_of(sight: Sight, subjects: Collection[str], relations: Collection[str]) -> list[Fact]:
    found = await _read(sight, _s.subject, subjects, among(_s.relation, relations))
    return [fact for fact in await _combined(sight, found) if fact.triple.relation in relations]


async def facts_toward(sight: Sight, objects: Collection[str], relations: Collection[str]) -> list[Fact]:
    """Only for relations that add up."""
    found = await _read(sight, _s.object, objects, among(_s.relation, relations))
    return [fact for fact in await _combined(sight, found) if fact.triple.relation in relations]


async def facts_among(sight: Sight, ids: Collection[str]) -> list[Fact]:
    objects = {*ids, *(fact.object for fact in sight.curation.replaced)}
    object = sight.resolved(_s.object, _s.object_named, _s.message)
    found = await _read(sight, _s.subject, ids, among(object, objects) | among(_s.relation, SINGLE_VALUED))
    return [
        fact
        for fact in await _combined(sight, found)
        if fact.triple.subject in ids and fact.triple.object in ids
    ]


async def _combined(sight: Sight, found: Collection[Statement]) -> list[Fact]:
    snapshot, dismissed = sight.snapshot, sight.curation.dismissed
    if coming := [each.since_us for each in found if each.since_us > max(snapshot.now, each.said_us)]:
        snapshot.expire_by(min(coming))
    if dismissed:
        revised = ((each, sight.curation.revise(each.triple, each.said_us)[0]) for each in found)
        found = [each for each, fact in revised if fact and dismissed.isdisjoint((fact.subject, fact.object))]
    # A speaker can have tens of thousands, which would hold other requests up.
    return await asyncio.to_thread(combine, found, sight.curation, snapshot.now)


async def _read(
    sight: Sight, end: ColumnElement[str], ids: Collection[str], *conditions: ColumnElement[Any]
) -> set[Statement]:
    if not ids:
        return set()
    subject = sight.resolved(_s.subject, _s.subject_named, _s.message)
    object = sight.resolved(_s.object, _s.object_named, _s.message)
    rest = (
        _s.position,
        _s.slot,
        _s.message,
        _s.occurred_us,
        _s.since_us,
        _s.latest_us,
        _s.denied,
        _s.factors,
    )
    found = select(subject.label("subject"), _s.relation, object.label("object"), *rest).where(
        seen(sight.snapshot, statements), among(subject if end is _s.subject else object, ids), *conditions
    )
    rows = await sight.rows(union_all(*(found.where(way) for way in sight.feeding(ids, end, statements))))
    return {Statement(Triple(*row[:3]), *row[3:]) for row in rows}
