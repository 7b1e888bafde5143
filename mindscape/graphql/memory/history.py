"""What has happened to an entity: the builder's and the nights' steps, and the owner's corrections."""

import asyncio
from datetime import datetime

import strawberry

from mindscape.domain.instants import from_micros
from mindscape.domain.memory.graph.confidence import PROMOTE, in_words
from mindscape.domain.memory.graph.curation import Action, Correction
from mindscape.domain.memory.graph.findings import MOST_FINDINGS
from mindscape.domain.memory.graph.joining import REASONS
from mindscape.graphql.describing import described, object_type
from mindscape.graphql.memory.enums import EntityChangeKind
from mindscape.graphql.memory.graph_view import GraphView
from mindscape.graphql.scalars import BigInt
from mindscape.projections.consulted import consulted
from mindscape.projections.memory.graph.communities import moves_of
from mindscape.projections.snapshot import AnyRow

_KINDS = {
    Action.RENAME: (EntityChangeKind.RENAMED, "renamed it “{name}”"),
    Action.ALIAS: (EntityChangeKind.ALIASED, "gave it the alias “{name}”"),
    Action.MERGE: (EntityChangeKind.MERGED, "merged {part} into it"),
    Action.UNMERGE: (EntityChangeKind.UNMERGED, "undid a merge"),
    Action.SPLIT: (EntityChangeKind.SPLIT, "split one entity into two"),
    Action.PIN: (EntityChangeKind.PINNED, "pinned it as evergreen"),
    Action.UNPIN: (EntityChangeKind.UNPINNED, "unpinned it"),
    Action.DEMOTE: (EntityChangeKind.DEMOTED, "undid its promotion, and no night will raise it again"),
    Action.RETYPE: (EntityChangeKind.CORRECTED, "corrected its kind to {kind}"),
    Action.DISMISS: (EntityChangeKind.CORRECTED, "marked it as wrong"),
    Action.RETRACT: (EntityChangeKind.CORRECTED, "retracted a fact"),
    Action.REPLACE: (EntityChangeKind.CORRECTED, "replaced a fact"),
    Action.UNDO: (EntityChangeKind.UNDONE, "undid a correction"),
}
_OF_ITSELF = frozenset({Action.RENAME, Action.ALIAS, Action.PIN, Action.UNPIN, Action.DEMOTE, Action.RETYPE})
"""The others tell of facts and entities that may be above a token's ceiling."""


@object_type
class EntityMerge:
    """Something that was joined to an entity, and can be taken out again."""

    part: strawberry.ID = described("For `unmergeEntity`.")
    name: str = described("What it is called.")
    automatic: bool = described("Whether the builder or a night joined it, rather than the owner.")
    reason: str = described("Why.")
    at: datetime = described("When.")


@object_type
class EntityChange:
    """One step in an entity's history."""

    at: datetime = described("A message's time, or the server's for a night's step or a correction.")
    kind: EntityChangeKind = described("What sort of step it is.")
    text: str = described("In a sentence.")
    correction: BigInt | None = described("For `undoCorrection`; null if there is nothing to undo.")


def _name(strand: AnyRow) -> str:
    return str(strand.names.partition("\t")[0])


async def merges_of(graph: GraphView, id: str) -> list[EntityMerge]:
    curation, strands = graph.sight.curation, await graph.strands.load(id)
    guessed = [s for s in strands if curation.node(s.entity, s.named) != s.named and s.named != id]
    guessed = [s for s in guessed if s.entity not in curation.halves and curation.root(s.entity) == id]
    found: dict[str, EntityMerge] = {}
    readings = await graph.understood.load_many([strand.spot // MOST_FINDINGS for strand in guessed])
    for strand, understood in zip(guessed, readings, strict=True):
        if understood and strand.named not in found:
            reason = REASONS[understood.payload.mentions[strand.spot % MOST_FINDINGS].join]
            at = from_micros(strand.first_us)
            found[strand.named] = EntityMerge(
                part=strand.named, name=_name(strand), automatic=True, reason=reason, at=at
            )
    joining = {c.what.part: c for c in curation.concerning(id) if c.position not in curation.undone}
    for part, correction in joining.items():
        if (
            part in curation.parents
            and curation.root(part) == id
            and (name := part_name(graph, strands, part))
        ):
            consulted([correction.position])
            reason, at = (
                correction.reason or _sentence(graph, strands, correction),
                from_micros(correction.at_us),
            )
            found[part] = EntityMerge(
                part=strawberry.ID(part), name=name, automatic=bool(correction.reason), reason=reason, at=at
            )
    return sorted(found.values(), key=lambda merge: (merge.at, merge.part))


async def history_of(graph: GraphView, entity: AnyRow) -> list[EntityChange]:
    curation, strands = graph.sight.curation, await graph.strands.load(entity.id)

    def step(kind: EntityChangeKind, at: datetime, text: str, correction: int | None = None) -> EntityChange:
        return EntityChange(
            at=at, kind=kind, text=text, correction=BigInt(correction) if correction else None
        )

    steps = [
        step(EntityChangeKind.FIRST_SEEN, from_micros(entity.first_us), f"First seen, as “{_name(strand)}”.")
        for strand in strands[:1]
    ]
    steps += [
        step(EntityChangeKind.MERGED, merge.at, f"“{merge.name}” was joined to it. {merge.reason}")
        for merge in await merges_of(graph, entity.id)
        if merge.automatic
    ]
    if entity.promoted_us is not None:
        text = f"Promoted to L1: a mention's confidence reached {in_words(PROMOTE)}."
        steps.append(step(EntityChangeKind.PROMOTED, from_micros(entity.promoted_us), text))
    if entity.raised_us is not None:
        text = "Promoted to L1 by a night, because it recurs."
        steps.append(step(EntityChangeKind.PROMOTED, from_micros(entity.raised_us), text))
    moves = await moves_of(graph.sight, entity.id)
    names = await asyncio.gather(*(graph.community_name(move.community) for move in moves))
    for (at_us, _, sign), name in zip(moves, names, strict=True):
        kind = EntityChangeKind.JOINED if sign > 0 else EntityChangeKind.LEFT
        which = f"the community of {name}" if name else "a community"
        steps.append(step(kind, from_micros(at_us), f"{kind.capitalize()} {which}."))
    for each in (each for each in curation.concerning(entity.id) if each.reason is None):
        if graph.view.snapshot.clearance.ceiling and each.what.action not in _OF_ITSELF:
            continue
        stands = each.position not in curation.undone and each.what.action is not Action.UNDO
        text, at = _sentence(graph, strands, each), from_micros(each.at_us)
        steps.append(step(_KINDS[each.what.action][0], at, text, each.position if stands else None))
    return sorted(steps, key=lambda each: each.at)


def part_name(graph: GraphView, strands: list[AnyRow], part: str) -> str | None:
    curation = graph.sight.curation
    within = [_name(s) for s in strands if part in curation.lineage(curation.node(s.entity, s.named))]
    return curation.aliases.get(part) or next(iter(within), None)


def _sentence(graph: GraphView, strands: list[AnyRow], correction: Correction) -> str:
    what = correction.what
    part = what.part and part_name(graph, strands, what.part)
    words = {"name": correction.typed.name, "kind": what.kind, "part": f"“{part}”" if part else "an entity"}
    return f"The owner {_KINDS[what.action][1].format(**words)}."
