"""Which entity a name means. Exact names and aliases come first, and a guess must be the only one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mindscape.domain.memory.graph.curation import Curation
from mindscape.domain.memory.graph.findings import Join, Mentioned
from mindscape.domain.memory.graph.naming import Keys, Role

REASONS = {
    Join.NEW: "No entity of its kind has this name.",
    Join.AMBIGUOUS: "The name fits several entities, so it joins none.",
    Join.NAME: "An entity of its kind goes by this name.",
    Join.ALIAS: "A message gives one name as an alias of the other.",
    Join.SPELLING: "The names differ only in spaces, hyphens or a plural, and their digits agree.",
    Join.FIRST_NAME: "It is the first name of just one known person.",
    Join.FULL_NAME: "It is the only full name for a person known by the first name.",
    Join.NAMESAKE: "Its kind was only a guess, and one person or place has just this name.",
    Join.CONVERSATION: "The owner split this conversation's mentions of the name off.",
}
IDENTITY = {Join.NAME: 100, Join.ALIAS: 90, Join.NEW: 80, Join.SPELLING: 80, Join.AMBIGUOUS: 20}
GUESSED = 60

_ROLES = {Join.FIRST_NAME: Role.SHORT, Join.NAMESAKE: Role.PLACED, Join.CONVERSATION: Role.PLACED}


class Tie(NamedTuple):
    key: str
    role: Role
    entity: str
    named: str


def ties_of(mention: Mentioned) -> Iterator[Tie]:
    keys = [(mention.named, _ROLES.get(mention.join, Role.NAME))]
    if keys[0][1] is not Role.PLACED:
        keys += [(alias, Role.ALIAS) for alias in mention.aliases]
        keys += [
            (key, role) for key, role in ((mention.loose, Role.LOOSE), (mention.first, Role.FIRST)) if key
        ]
    return (Tie(key, role, mention.entity, mention.named) for key, role in keys)


class Directory:
    """The part of a scope's names that a batch needs, and what the batch adds to it."""

    def __init__(self, ties: Iterable[Tie], curation: Curation) -> None:
        self._curation = curation
        self._entities: defaultdict[tuple[str, Role], set[str]] = defaultdict(set)
        self.add(ties)

    def add(self, ties: Iterable[Tie]) -> None:
        for key, role, entity, named in ties:
            self._entities[key, role].add(self._curation.node(entity, named))

    def join(self, keys: Keys, conversation: str) -> tuple[str, Join]:
        own = keys.name
        if half := self._curation.placed.get((conversation, own)):
            return half, Join.CONVERSATION
        if self._curation.speaks_for(own):
            return own, Join.NAME
        namesakes = {entity for key in keys.namesakes for entity in self._under(key, Role.NAME, Role.SHORT)}
        if len(namesakes) == 1:
            return min(namesakes), Join.NAMESAKE
        called = self._under(own, Role.NAME)
        if own in called:
            return own, Join.NAME
        guesses = (
            (Join.NAME, called),
            (Join.ALIAS, self._under(own, Role.ALIAS)),
            (Join.ALIAS, {alias for alias in keys.aliases if self._is_bare(alias, Role.ALIAS)}),
            (Join.SPELLING, self._under(own, Role.LOOSE) | self._under(keys.loose, Role.NAME, Role.LOOSE)),
            (Join.FIRST_NAME, self._under(own, Role.FIRST, Role.SHORT)),
            (Join.FULL_NAME, {keys.first} if keys.first and self._is_bare(keys.first, Role.FIRST) else set()),
        )
        for join, found in guesses:
            if found == {own}:
                return own, Join.NAME
            if found:
                alone = len({self._curation.root(entity) for entity in found}) == 1
                return (min(found), join) if alone else (own, Join.AMBIGUOUS)
        return own, Join.NEW

    def _under(self, key: str | None, *roles: Role) -> set[str]:
        return {entity for role in roles for entity in self._entities.get((key or "", role), ())}

    def _is_bare(self, key: str, role: Role) -> bool:
        """Whether an entity has this short name, and no longer one has been seen for it."""
        alone = not self._under(key, role) and not self._curation.speaks_for(key)
        return alone and key in self._under(key, Role.NAME)
