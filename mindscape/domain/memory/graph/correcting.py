"""The owner's commands as decisions: each makes one correction, or refuses, or finds nothing to do."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

import msgspec

from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.events import OBSERVED, Cause, Event
from mindscape.domain.masking import mask
from mindscape.domain.memory.graph.curation import Action, Curation, GraphCorrected, Triple, Typed
from mindscape.domain.memory.graph.naming import Namer, normalised, shown
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.text import checked_name

Corrected = Event[GraphCorrected]


class Subject(NamedTuple):
    id: str
    kind: EntityKind
    name: str


class Place(NamedTuple):
    """Where a mention is, and where the builder put it."""

    message: int
    entity: str
    named: str


def typed_name(name: str, field: str) -> str:
    name = shown(mask(checked_name(name, field)))
    if not normalised(name):
        raise Refused(f"The {field} needs more than punctuation.", field=field)
    return name


@dataclass(frozen=True)
class Corrector:
    """A name's `bearers` are the entities of the subject's kind that go by it."""

    namer: Namer
    scope: str
    """Its name."""
    curation: Curation
    cause: Cause
    id: UUID

    def rename(self, subject: Subject, name: str, bearers: Collection[str]) -> Corrected | None:
        """Two may have one name, so a name that is taken brings no mentions along."""
        if name == subject.name:
            return None
        named = self.namer.id(subject.kind, name)
        return self._event(Action.RENAME, subject.id, name, named=named, part=None if bearers else named)

    def alias(self, subject: Subject, name: str, bearers: Collection[str]) -> Corrected | None:
        if subject.id in bearers:
            return None
        if bearers:
            raise Refused(f"Another {subject.kind} has that name. Merge the two instead.", field="alias")
        named = self.namer.id(subject.kind, name)
        return self._event(Action.ALIAS, subject.id, name, named=named, part=named)

    def merge(self, part: Subject, into: Subject) -> Corrected:
        if part.id == into.id:
            raise Refused("Give two different entities.", field="into")
        return self._event(
            Action.MERGE, into.id, part=part.id, kind=None if part.kind is into.kind else into.kind
        )

    def unmerge(self, subject: Subject, part: str, places: Sequence[Place]) -> Corrected:
        curation = self.curation
        joined = {p.entity for p in places if p.named == part and curation.node(p.entity, part) != part}
        if not joined and not (part in curation.parents and curation.root(part) == subject.id):
            raise NotFound("That is not among the entity's `merges`.", field="part")
        return self._event(Action.UNMERGE, subject.id, part=part, joined_to=tuple(sorted(joined)))

    def take_back(self, merge: int) -> Corrected | None:
        """A night's, by its position. Mentions that the builder joined by itself stay where they are."""
        curation = self.curation
        part = next((each.what.part for each in curation.corrections if each.position == merge), None)
        if part is None:
            raise NotFound("That merge is gone, since a message that showed it was erased.", field="deed")
        if curation.is_unmerged(part, merge):
            return None
        return self._event(Action.UNMERGE, curation.root(part), part=part)

    def split(
        self,
        subject: Subject,
        places: Sequence[Place],
        leaving: Collection[Place],
        conversations: Mapping[int, str],
        name: str | None,
        bearers: Collection[str],
    ) -> Corrected:
        staying = set(places) - set(leaving)
        if not leaving or not staying:
            raise Refused("Choose some of the entity's mentions, but not all.", field="mentions")
        went, stayed = ({conversations.get(p.message) for p in side} for side in (leaving, staying))
        return self._event(
            Action.SPLIT,
            subject.id,
            name,
            kind=subject.kind,
            part=self.id.hex[:16],
            named=self.namer.id(subject.kind, name) if name and not bearers else None,
            mentions=tuple(sorted({(place.message, place.named) for place in leaving})),
            conversations=tuple(sorted(filter(None, went - stayed))),
        )

    def pin(self, subject: Subject, pinned: bool) -> Corrected | None:
        if pinned == (subject.id in self.curation.pins):
            return None
        return self._event(Action.PIN if pinned else Action.UNPIN, subject.id)

    def demote(self, subject: Subject) -> Corrected | None:
        return None if subject.id in self.curation.demoted else self._event(Action.DEMOTE, subject.id)

    def retype(self, subject: Subject, kind: EntityKind) -> Corrected | None:
        """What has its name and the new kind is then the same entity, unless the owner has said otherwise."""
        if kind is subject.kind:
            return None
        twin = self.namer.id(kind, subject.name)
        return self._event(
            Action.RETYPE, subject.id, kind=kind, part=None if self.curation.speaks_for(twin) else twin
        )

    def dismiss(self, subject: Subject) -> Corrected:
        return self._event(Action.DISMISS, subject.id)

    def retract(self, fact: Triple) -> Corrected:
        return self._event(Action.RETRACT, fact.subject, fact=fact)

    def replace(self, fact: Triple, relation: str | None, object: str | None) -> Corrected | None:
        words = relation and "_".join(typed_name(relation, "relation").lower().split())
        right = Triple(
            fact.subject, self.namer.relation(words) if words else fact.relation, object or fact.object
        )
        if right.object == right.subject:
            raise Refused("A fact joins two different entities.", field="object")
        if right == fact:
            return None
        return self._event(Action.REPLACE, fact.subject, relation=words, fact=fact, replacement=right)

    def undo(self, position: int) -> Corrected | None:
        owners = (each for each in self.curation.corrections if each.reason is None)
        found = next((each.what for each in owners if each.position == position), None)
        if found is None or found.action is Action.UNDO:
            raise NotFound("The scope has no correction at that position to undo.", field="correction")
        if position in self.curation.undone:
            return None
        return self._event(Action.UNDO, found.entity, undone=position)

    def _event(
        self, action: Action, entity: str, name: str | None = None, relation: str | None = None, **fields: Any
    ) -> Corrected:
        # Each has a label, since only an event with content can be erased.
        label = msgspec.json.encode(Typed(self.scope, name, relation)).decode()
        payload = GraphCorrected(self.namer.scope, action, entity, **fields)
        return Event(self.id, OBSERVED, payload, self.cause.at, self.cause.actor, label=label)
