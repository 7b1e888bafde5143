"""Walking links breadth first, so that each note is met once, by a shortest way."""

from dataclasses import dataclass

from mindscape.domain.errors import Refused
from mindscape.domain.memory.graph.naming import Namer
from mindscape.domain.vault.pages.edges import LINKS_TO, TAGGED
from mindscape.domain.vault.pages.walking import DEEPEST, LinkDirection
from mindscape.projections.memory.graph.facts import facts_of, facts_toward
from mindscape.projections.memory.graph.sight import Sight


@dataclass(frozen=True)
class Reached:
    id: str
    depth: int
    via: str
    direction: LinkDirection


def checked_depth(depth: int) -> int:
    if not 1 <= depth <= DEEPEST:
        raise Refused(f"Give a depth from 1 to {DEEPEST}.", field="depth")
    return depth


async def walk(
    sight: Sight, namer: Namer, start: str, depth: int, direction: LinkDirection, most: int
) -> list[Reached]:
    """It stops at the depth at which more than `most` are reached. From a tag, it steps to its notes."""
    links, tagged = namer.relation(LINKS_TO), namer.relation(TAGGED)
    reached: dict[str, Reached] = {}
    frontier = {start}
    for steps in range(1, depth + 1):
        ways = (
            [LinkDirection.OUTWARD, LinkDirection.BACKWARD]
            if direction is LinkDirection.BOTH
            else [direction]
        )
        backward = [links] * (LinkDirection.BACKWARD in ways) + [tagged] * (steps == 1)
        ahead = await facts_of(sight, frontier, [links]) if LinkDirection.OUTWARD in ways else []
        behind = await facts_toward(sight, frontier, backward) if backward else []
        found = sorted((f.triple.object, f.triple.subject, LinkDirection.OUTWARD) for f in ahead if f.current)
        found += sorted(
            (f.triple.subject, f.triple.object, LinkDirection.BACKWARD) for f in behind if f.current
        )
        for id, via, way in found:
            if id != start:
                reached.setdefault(id, Reached(id, steps, via, way))
        frontier = {each.id for each in reached.values() if each.depth == steps}
        if not frontier or len(reached) > most:
            break
    return list(reached.values())
