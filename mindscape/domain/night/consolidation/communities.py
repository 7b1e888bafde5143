"""Which entities belong together, and which of last night's communities each group continues."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from mindscape.domain.night.consolidation.events import Seat

FEWEST_MEMBERS = 3
FEWEST_MESSAGES = 2

_HUB_SHARE = 5
_HUB_MENTIONS = 20
_FEW = 5
_TIES_EACH = 6
_MOST_TIES = 50_000
_LOYALTY = 1.3
"""A tie within one of last night's communities counts so many times, or chance would reshuffle them."""

_SEED = 7

Company = tuple[int, Sequence[str]]
"""A message, and the entities that it mentions."""

Group = dict[str, int]
"""Members, each with a message that ties it to another."""


class Shift(NamedTuple):
    community: str | None
    """None for a new one."""
    joined: tuple[Seat, ...]
    left: tuple[Seat, ...]
    dissolves: bool = False


def is_hub(mentions: int, messages: int) -> bool:
    """What is mentioned all the time says nothing of what belongs together."""
    return mentions >= _HUB_MENTIONS and mentions * _HUB_SHARE > messages


def groups_of(
    companies: Sequence[Company], recurring: Collection[str], before: Mapping[str, str]
) -> list[Group]:
    """`companies` are in the order in which a message is preferred as a member's witness.

    `recurring` are the entities mentioned more than once, and `before` gives each member's community.
    """
    home = _partition(_strongest(_ties(companies, recurring, before)))
    groups, backing = defaultdict[int, Group](dict), Counter[int]()
    for message, entities in companies:
        there = Counter(home[entity] for entity in entities if entity in home)
        backing.update(number for number, count in there.items() if count > 1)
        for entity in entities:
            if there[home.get(entity, -1)] > 1:
                groups[home[entity]].setdefault(entity, message)
    kept = (
        group
        for number, group in groups.items()
        if len(group) >= FEWEST_MEMBERS and backing[number] >= FEWEST_MESSAGES
    )
    return sorted(kept, key=lambda group: (-len(group), min(group)))


def _partition(ties: Sequence[tuple[str, str, float]]) -> dict[str, int]:
    """The number of each entity's group."""
    import networkx as nx

    graph = nx.Graph()
    graph.add_weighted_edges_from(ties)
    found = nx.community.louvain_communities(graph, seed=_SEED, threshold=1e-4) if ties else []
    home = {entity: number for number, members in enumerate(found) for entity in members}
    # Louvain cuts even four entities into pairs, so what is too small joins the group that it is closest to.
    for first, second, _ in sorted(ties, key=lambda tie: -tie[2]):
        small, large = sorted((home[first], home[second]), key=lambda number: len(found[number]))
        if small != large and len(found[small]) < FEWEST_MEMBERS:
            home.update(dict.fromkeys(found[small], large))
            found[large] |= found[small]
    return home


def _ties(
    companies: Sequence[Company], recurring: Collection[str], before: Mapping[str, str]
) -> dict[tuple[str, str], float]:
    """A message gives each entity a weight of one to share among the others."""
    ties = defaultdict[tuple[str, str], float](float)
    for _, entities in companies:
        # What is mentioned just once belongs with what recurs beside it, but not with a whole list.
        needed = 1 if len(entities) <= _FEW else 2
        for first, second in combinations(sorted(entities), 2):
            if (first in recurring) + (second in recurring) >= needed:
                loyal = first in before and before[first] == before.get(second)
                ties[first, second] += (_LOYALTY if loyal else 1) / (len(entities) - 1)
    return ties


def _strongest(ties: Mapping[tuple[str, str], float]) -> list[tuple[str, str, float]]:
    """Each entity's few strongest, which bounds time and memory. Louvain depends on their order."""
    taken, kept = Counter[str](), list[tuple[str, str, float]]()
    for first, second in sorted(sorted(ties), key=ties.__getitem__, reverse=True):
        if min(taken[first], taken[second]) < _TIES_EACH and len(kept) < _MOST_TIES:
            taken.update((first, second))
            kept.append((first, second, ties[first, second]))
    return sorted(kept)


def shifts(
    seated: Mapping[str, Collection[Seat]],
    groups: Sequence[Group],
    companies: Sequence[Company],
    root: Callable[[str], str],
) -> Iterator[Shift]:
    """From the communities that there are to these groups. A seat is kept while its message bears it out."""
    heirs, within = _heirs(seated, groups, root), dict(companies)
    for number, group in enumerate(groups):
        seats = set(seated[heirs[number]]) if number in heirs else set()
        staying = {
            seat
            for seat in seats
            if seat.entity in group
            and seat.entity in (company := within.get(seat.message, ()))
            and sum(entity in group for entity in company) > 1
        }
        newcomers = group.keys() - {seat.entity for seat in staying}
        joined = tuple(Seat(entity, group[entity]) for entity in sorted(newcomers))
        if joined or seats != staying:
            yield Shift(heirs.get(number), joined, tuple(sorted(seats - staying)))
    for community in sorted(seated.keys() - set(heirs.values())):
        yield Shift(community, (), tuple(sorted(seated[community])), dissolves=True)


def _heirs(
    seated: Mapping[str, Collection[Seat]], groups: Sequence[Group], root: Callable[[str], str]
) -> dict[int, str]:
    """The pairs with the most members in common first, if those are half of the smaller of the two."""
    home = {entity: number for number, group in enumerate(groups) for entity in group}
    shared = Counter(
        (home[entity], community)
        for community, seats in seated.items()
        for entity in {root(seat.entity) for seat in seats}
        if entity in home
    )
    heirs, continued = dict[int, str](), set[str]()
    for (number, community), count in sorted(shared.items(), key=lambda pair: (-pair[1], pair[0])):
        enough = 2 * count >= min(len(groups[number]), len(seated[community]))
        if enough and number not in heirs and community not in continued:
            heirs[number] = community
            continued.add(community)
    return heirs


def name_for(names: Sequence[str]) -> str:
    """Of its leading members."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
