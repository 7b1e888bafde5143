"""Which entities are one. Names only raise a suspicion: the messages must bear it out."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mindscape.domain.memory.graph.building import SURE
from mindscape.domain.memory.graph.correcting import Subject
from mindscape.domain.memory.graph.curation import Action, Curation
from mindscape.domain.memory.graph.naming import normalised
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.night.consolidation.events import Rule

REASONS = {
    Rule.NICKNAME: "It begins one speaker's name, and is how the other speaker greets them.",
    Rule.NAMESAKE: "Its kind was only a guess, and a person or place in its conversation has just this name.",
    Rule.INITIALS: "It is the initials of just one name, which the same conversation spells out.",
}
NAMED_KINDS = (EntityKind.PERSON, EntityKind.PLACE, EntityKind.TOPIC)

_GREETING = r"\b(?:hey|hi|hello|dear|thanks|thank you|bye|congrats|good morning|good night),?\s+"
_SMALL_WORDS = frozenset({"of", "the", "and", "for"})
_FEWEST_INITIALS = 3


class Suspicion(NamedTuple):
    rule: Rule
    part: Subject
    whole: Subject


class Sighting(NamedTuple):
    """A message that mentions an entity."""

    message: int
    conversation: str
    speaker: str | None
    certainty: int


class Duplicate(NamedTuple):
    suspicion: Suspicion
    messages: tuple[int, ...]


class Testimony(NamedTuple):
    sightings: Mapping[str, Sequence[Sighting]]
    """By entity, the earliest first."""
    speakers: Mapping[str, str]
    """The entity of each speaker that has one."""
    present: Mapping[str, Collection[str | None]]
    """The speakers of each conversation in which a suspected nickname is said."""
    texts: Mapping[int, str]
    """Of the earliest messages that say one."""


def suspicions(entities: Sequence[Subject], speakers: Collection[str], curation: Curation) -> list[Suspicion]:
    """In the order of the rules. Nothing that the owner has corrected is merged away."""
    corrected, split = set[str](), set[str]()
    for what in (each.what for each in curation.corrections if each.reason is None):
        named = {curation.root(id) for id in (what.entity, what.part) if id}
        corrected |= named
        if what.action is Action.SPLIT:
            split |= named
    found = (*_nicknames(entities, speakers), *_namesakes(entities), *_initials(entities))
    return [each for each in found if each.part.id not in corrected and each.whole.id not in split]


def duplicates(suspected: Iterable[Suspicion], testimony: Testimony) -> list[Duplicate]:
    found: dict[str, Duplicate] = {}
    for suspicion in suspected:
        if suspicion.part.id not in found and (messages := _proof(suspicion, testimony)):
            found[suspicion.part.id] = Duplicate(suspicion, tuple(sorted(set(messages))))
    return list(found.values())


def _nicknames(entities: Sequence[Subject], speakers: Collection[str]) -> Iterator[Suspicion]:
    """Not if anyone else's name begins that way too."""
    beginning = defaultdict[str, list[Subject]](list)
    for person in (each for each in entities if each.kind is EntityKind.PERSON):
        name = normalised(person.name)
        first = name.partition(" ")[0]
        for length in range(2, len(first) + 1):
            if first.isalpha() and first[:length] != name:
                beginning[first[:length]].append(person)
    for each in entities:
        if each.kind is not EntityKind.PLACE and each.id not in speakers and each.name.istitle():
            longer = beginning.get(normalised(each.name), [])
            talking = [person for person in longer if person.id in speakers]
            # "Debs" beside "Deb" and "Deborah" is no rival, but "Deb Varga" is.
            full = [person for person in longer if " " in person.name]
            if len(talking) == 1 and full in ([], talking):
                yield Suspicion(Rule.NICKNAME, each, talking[0])


def _namesakes(entities: Sequence[Subject]) -> Iterator[Suspicion]:
    bearers = defaultdict[str, list[Subject]](list)
    for each in entities:
        if each.kind is not EntityKind.TOPIC:
            bearers[normalised(each.name)].append(each)
    for each in entities:
        capitalised = each.kind is EntityKind.TOPIC and each.name[:1].isupper()
        if capitalised and len(found := bearers.get(normalised(each.name), [])) == 1:
            yield Suspicion(Rule.NAMESAKE, each, found[0])


def _initials(entities: Sequence[Subject]) -> Iterator[Suspicion]:
    spelled = defaultdict[tuple[EntityKind, str], list[Subject]](list)
    for each in entities:
        words = each.name.split()
        great = [word for word in words if word not in _SMALL_WORDS]
        if each.kind is not EntityKind.PERSON and all(word.istitle() and word.isalpha() for word in great):
            for letters in {"".join(word[0] for word in some).upper() for some in (words, great)}:
                spelled[each.kind, letters].append(each)
    for each in entities:
        if len(each.name) >= _FEWEST_INITIALS and len(found := spelled.get((each.kind, each.name), [])) == 1:
            yield Suspicion(Rule.INITIALS, each, found[0])


def _proof(suspicion: Suspicion, testimony: Testimony) -> Sequence[int]:
    rule, part, whole = suspicion
    said = testimony.sightings.get(part.id, ())
    guessed = all(each.certainty < SURE for each in said)
    if rule is not Rule.INITIALS and part.kind is EntityKind.TOPIC and not guessed:
        return ()
    if rule is Rule.NICKNAME:
        return _greetings(part.name, whole.id, said, testimony)
    beside = {each.conversation: each.message for each in reversed(testimony.sightings.get(whole.id, ()))}
    return next(
        ((each.message, beside[each.conversation]) for each in said if each.conversation in beside), ()
    )


def _greetings(name: str, speaker: str, said: Sequence[Sighting], testimony: Testimony) -> Sequence[int]:
    """It is only ever said to that speaker, with nobody else there, and mostly to address them."""
    for each in said:
        hearers = [who for who in testimony.present.get(each.conversation, ()) if who != each.speaker]
        if [testimony.speakers.get(who or "") for who in hearers] != [speaker]:
            return ()
    texts = {each.message: testimony.texts[each.message] for each in said if each.message in testimony.texts}
    alone = rf"{re.escape(name)}(?:\s*[,.!?:]|\s[-\u2013\u2014]|$)"
    greeting = [message for message, text in texts.items() if re.search(f"(?i:{_GREETING}){alone}", text)]
    apart = [message for message, text in texts.items() if re.search(rf"(?:^|[,.!?]\s+){alone}", text)]
    addressing = list(dict.fromkeys((*greeting, *apart)))
    return addressing[:2] if greeting and len(addressing) >= max(2, len(texts) / 2) else ()
