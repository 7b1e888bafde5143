"""One scope's corrections and nightly merges, and what they add up to. They are applied on read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from mindscape.domain.events import Payload
from mindscape.domain.memory.readings import EntityKind


class Action(StrEnum):
    RENAME = "rename"
    ALIAS = "alias"
    MERGE = "merge"
    UNMERGE = "unmerge"
    SPLIT = "split"
    PIN = "pin"
    UNPIN = "unpin"
    DEMOTE = "demote"
    RETYPE = "retype"
    DISMISS = "dismiss"
    RETRACT = "retract"
    REPLACE = "replace"
    UNDO = "undo"


class Triple(NamedTuple):
    subject: str
    relation: str
    object: str


class GraphCorrected(Payload, frozen=True):
    """Its label is what was `Typed`."""

    topic = "graph.corrected"

    scope: str
    action: Action
    entity: str
    kind: EntityKind | None = None
    """The entity's afterwards or, in a split, the part's."""
    part: str | None = None
    """The id that joins the entity, or leaves it. A name that is given to it joins as its id."""
    named: str | None = None
    """The id that a typed name would give. In a split, only if no entity has it."""
    joined_to: tuple[str, ...] = ()
    """Where the builder had put a part that leaves."""
    mentions: tuple[tuple[int, str], ...] = ()
    """Those that a split moves, by message and name."""
    conversations: tuple[str, ...] = ()
    """Those whose later mentions follow them."""
    fact: Triple | None = None
    replacement: Triple | None = None
    undone: int | None = None


class Typed(Struct, frozen=True, omit_defaults=True):
    scope: str
    name: str | None = None
    relation: str | None = None


@dataclass(frozen=True)
class Correction:
    position: int
    at_us: int
    what: GraphCorrected
    typed: Typed
    reason: str | None = None
    """Only for a merge that a night made. All others are the owner's."""


class Curation:
    def __init__(self, corrections: Sequence[Correction] = ()) -> None:
        self.corrections = corrections
        self.undone = {each.what.undone for each in corrections if each.what.undone}
        self.parents: dict[str, str] = {}
        self.apart: set[tuple[str, str]] = set()
        """Pairs of an entity, and a name that the builder should not have joined to it."""
        self.moved: dict[tuple[int, str], str] = {}
        self.placed: dict[tuple[str, str], str] = {}
        """Where a name belongs within a conversation."""
        self.halves: set[str] = set()
        self.kinds: dict[str, EntityKind] = {}
        self.names: dict[str, str] = {}
        self.aliases: dict[str, str] = {}
        """The typed name behind each part that is only a name."""
        self.called: dict[str, str] = {}
        """The entity that the key of each typed name leads to."""
        self.relations = {
            each.what.replacement.relation: each.typed.relation
            for each in corrections
            if each.what.replacement and each.typed.relation
        }
        """The typed words behind keyed relations."""
        self.dismissed: set[str] = set()
        self._demoted: set[str] = set()
        self._pins: dict[str, int] = {}
        self._spoken_for: set[str] = set()
        self._revisions: list[Correction] = []
        for each in corrections:
            self._apply(each)
        self._revised: dict[Triple, list[Correction]] = {}
        for each in self._revisions:
            assert each.what.fact is not None
            self._revised.setdefault(self._rooted(each.what.fact), []).append(each)

    def lineage(self, id: str) -> list[str]:
        """From itself to what it is part of in the end."""
        found = [id]
        while found[-1] in self.parents:
            found.append(self.parents[found[-1]])
        return found

    def root(self, id: str) -> str:
        return self.lineage(id)[-1] if id in self.parents else id

    def node(self, entity: str, named: str, message: int = 0) -> str:
        """A mention's entity, before the owner's merges."""
        return self.moved.get((message, named)) or (named if (entity, named) in self.apart else entity)

    def resolve(self, entity: str, named: str, message: int = 0) -> str:
        return self.root(self.node(entity, named, message))

    def members(self, ids: Collection[str]) -> set[str]:
        return {*ids, *(part for part in self.parents if self.root(part) in ids)}

    def feeders(self, ids: Collection[str]) -> tuple[set[str], set[int]]:
        """The builder's entities, and the messages, among whose mentions all of theirs are."""
        members = self.members(ids)
        entities = members | {entity for entity, named in self.apart if named in members}
        return entities, {message for (message, _), half in self.moved.items() if half in members}

    def speaks_for(self, named: str) -> bool:
        """Whether the owner has said where this name belongs, so that the builder must not guess."""
        return named in self._spoken_for

    @property
    def pins(self) -> dict[str, int]:
        """Since when each is pinned."""
        return {self.root(id): at for id, at in sorted(self._pins.items(), key=lambda pin: -pin[1])}

    @property
    def demoted(self) -> set[str]:
        """Those that the nights may not raise."""
        return {self.root(id) for id in self._demoted}

    def is_unmerged(self, part: str, merge: int) -> bool:
        """Whether the owner has taken the part out since the merge at that position."""
        later = (c.what for c in self.corrections if c.position > merge and c.position not in self.undone)
        return any(what.action is Action.UNMERGE and what.part == part for what in later)

    @property
    def replaced(self) -> list[Triple]:
        return [fact for fact, found in self._revised.items() if any(c.what.replacement for c in found)]

    def revise(self, fact: Triple, said_us: int) -> tuple[Triple | None, list[Correction]]:
        """What a statement counts as, and by which corrections. They bind only what was said before them."""
        applied: list[Correction] = []
        while fact in self._revised:
            after = applied[-1].position if applied else 0
            binding = (c for c in self._revised.get(fact, ()) if c.position > after and said_us <= c.at_us)
            if (correction := next(binding, None)) is None:
                break
            applied.append(correction)
            if correction.what.replacement is None:
                return None, applied
            fact = self._rooted(correction.what.replacement)
        return fact, applied

    def concerning(self, id: str) -> list[Correction]:
        """All that name the entity or a part of it, undone ones and their undoing too."""
        members, found = self.members({id}), dict[int, Correction]()
        for each in self.corrections:
            what = each.what
            ends = [fact.object for fact in (what.fact, what.replacement) if fact]
            if members.intersection((what.entity, what.part, *ends)) or what.undone in found:
                found[each.position] = each
        return list(found.values())

    def _rooted(self, fact: Triple) -> Triple:
        return Triple(self.root(fact.subject), fact.relation, self.root(fact.object))

    def _apply(self, correction: Correction) -> None:
        what, name = correction.what, correction.typed.name
        entity, part = what.entity, what.part
        if correction.position in self.undone:
            if what.action is Action.SPLIT and part:
                # The builder may have sent later mentions there.
                self.halves.add(part)
                self._join(part, entity)
            return
        if what.kind and what.action is not Action.SPLIT:
            self.kinds[entity] = what.kind
        match what.action:
            case Action.RENAME | Action.ALIAS | Action.MERGE | Action.RETYPE:
                if part:
                    self._join(part, entity)
                if name and what.named:
                    self.called[what.named] = entity
                if name and part:
                    self.aliases[part] = name
                if name and what.action is Action.RENAME:
                    self.names[entity] = name
            case Action.UNMERGE if part:
                self.parents.pop(part, None)
                self.called.pop(part, None)
                self.aliases.pop(part, None)
                self.apart.update((joined, part) for joined in what.joined_to)
                self._spoken_for.add(part)
            case Action.SPLIT if part:
                self._split(what, part, name)
            case Action.PIN:
                self._pins.setdefault(entity, correction.at_us)
            case Action.UNPIN:
                self._pins = {id: at for id, at in self._pins.items() if self.root(id) != self.root(entity)}
            case Action.DEMOTE:
                self._demoted.add(entity)
            case Action.DISMISS:
                self.dismissed.add(entity)
            case Action.RETRACT | Action.REPLACE:
                self._revisions.append(correction)

    def _join(self, part: str, entity: str) -> None:
        # Two owners may have merged the same pair at once, in opposite directions.
        if part not in self.lineage(entity):
            self.parents[part] = entity
            self._spoken_for.add(part)

    def _split(self, what: GraphCorrected, half: str, name: str | None) -> None:
        self.halves.add(half)
        self.moved.update(dict.fromkeys(what.mentions, half))
        names = {named for _, named in what.mentions}
        self.placed.update({(thread, named): half for thread in what.conversations for named in names})
        if what.kind:
            self.kinds[half] = what.kind
        if name:
            self.names[half] = name
        if name and what.named:
            self._join(what.named, half)
            self.called[what.named], self.aliases[what.named] = half, name
