"""The Graph Builder's decision: what of a reading is kept, and where it belongs."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import MAXYEAR, MINYEAR, date, datetime, time
from hashlib import blake2b

from msgspec.structs import replace

from mindscape.domain.instants import DAY, to_micros
from mindscape.domain.memory.gists import gist_of
from mindscape.domain.memory.graph.confidence import KEEP, PROMOTE, SOURCES, Factors, is_direct, percent
from mindscape.domain.memory.graph.curation import Curation, Triple
from mindscape.domain.memory.graph.echoes import Echoes, Wording
from mindscape.domain.memory.graph.findings import (
    MOST_FINDINGS,
    Done,
    Mentioned,
    MessageUnderstood,
    Skip,
    Stated,
    Understood,
    Words,
)
from mindscape.domain.memory.graph.joining import GUESSED, IDENTITY, Directory, Tie, ties_of
from mindscape.domain.memory.graph.naming import Keys, Namer, normalised, shown
from mindscape.domain.memory.messages import FOREIGN, Author, Episode
from mindscape.domain.memory.readings import Claim, EntityKind, Mention, Reading

_ANYONE = ("user", "human")
SURE = 70
"""Below this certainty, the kind of a capitalised topic is a guess."""
_HEDGED_MENTION = 60
"""A name in a question still names something. A fact in one is no fact."""
_NAMEABLE = (EntityKind.PERSON, EntityKind.PLACE, EntityKind.TOPIC)
"""All that foreign words can add. Other kinds would reach the owner as promises, habits and appointments."""


def _named_speaker(episode: Episode) -> str | None:
    unnamed = episode.ids.author is not Author.PERSON or (episode.names.speaker or "").casefold() in _ANYONE
    return None if unnamed else episode.ids.speaker


def claim_key(subject: str, relation: str, object: str) -> int:
    """The same for all statements of one relation between the same two names."""
    digest = blake2b(f"{subject}\0{relation}\0{object}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


class Draft:
    """A reading with its keys, which say what must be looked up before it can be built."""

    def __init__(self, episode: Episode, reading: Reading, round: int, key: bytes) -> None:
        if is_foreign := episode.ids.author in FOREIGN:
            reading = Reading(
                tuple(dataclasses.replace(it, aliases=()) for it in reading.mentions), reading.claims
            )
        self.episode, self.reading, self.round = episode, reading, round
        namer = Namer(key, episode.ids.scope)
        self.wording = Wording(episode.text, key, episode.ids.scope, _named_speaker(episode))
        self.keys = {
            place: namer.keys(
                mention.kind, shown(mention.name), _aliases(mention), guessed=_is_guess(mention)
            )
            for place, mention in enumerate(reading.mentions)
            if normalised(shown(mention.name))
        }
        if is_foreign:
            # Or "Ines Vale" in a feed would become the name of the owner's friend Ines.
            self.keys = {place: dataclasses.replace(it, first=None) for place, it in self.keys.items()}
        self.claims = [
            (claim, Triple(subject.name, namer.relation(shown(claim.relation)), object.name))
            for claim in reading.claims
            if (subject := self.keys.get(claim.subject)) and (object := self.keys.get(claim.object))
            if subject.name != object.name
        ]
        self.doings = tuple(
            Done(
                namer.id(EntityKind.PERSON, shown(it.speaker)), gist.whole, gist.core, it.days_ago, it.ceased
            )
            for it in reading.doings
            if (gist := gist_of(it.phrase, key, episode.ids.scope))
        )

    @property
    def names(self) -> set[str]:
        return {
            key
            for k in self.keys.values()
            for key in (k.name, k.loose, k.first, *k.aliases, *k.namesakes)
            if key
        }


@dataclass
class Known:
    """What other messages of the scope have given, as far as a batch needs it."""

    curation: Curation = field(default_factory=Curation)
    ties: Iterable[Tie] = ()
    sentences: set[int] = field(default_factory=set)
    backers: defaultdict[str | int, set[int]] = field(default_factory=lambda: defaultdict(set))
    """Some of the messages behind each entity and each claim: enough to corroborate, if there are."""
    promoted: set[str] = field(default_factory=set)


class Builder:
    """Builds one scope's messages in order, each knowing those before it."""

    def __init__(self, known: Known, keep: int = KEEP, unwanted: Collection[str] = ()) -> None:
        """`unwanted` are kinds of entity."""
        self._known, self._keep, self._unwanted = known, keep, unwanted
        self._curation = known.curation
        self._directory = Directory(known.ties, known.curation)

    def build(self, draft: Draft) -> Understood:
        episode, found = draft.episode, draft.reading.mentions
        # A note stands by itself: the passage that first had a sentence may be withdrawn any day.
        echoes = draft.wording.echoes(() if episode.names.note else self._known.sentences)
        self._known.sentences.update(echoes.fresh)
        claims = [
            (claim, names, _is_echo(claim, found[claim.object], echoes)) for claim, names in draft.claims
        ]
        stated = {name for _, names, echo in claims if not echo for name in (names.subject, names.object)}

        def is_echo(place: int) -> bool:
            return draft.keys[place].name not in stated and echoes.cover(found[place].start, found[place].end)

        best: dict[str, int] = {}
        for place in sorted(
            draft.keys, key=lambda p: (is_echo(p), not found[p].aliases, -found[p].certainty)
        ):
            best.setdefault(draft.keys[place].name, place)
        places = sorted(list(best.values())[:MOST_FINDINGS])
        slots = {draft.keys[place].name: slot for slot, place in enumerate(places)}
        # Full names first, so that a first name in the same message finds all that it could mean.
        weighed = {
            place: self._mention(episode, found[place], draft.keys[place], is_echo(place))
            for place in sorted(places, key=lambda place: -len(found[place].name))
        }
        mentions = [weighed[place] for place in places]

        facts: dict[tuple[Triple, bool], tuple[Stated, str]] = {}
        for claim, names, echo in sorted(claims, key=lambda each: (each[2], -each[0].certainty)):
            if (names, claim.denied) not in facts and names.subject in slots and names.object in slots:
                ends = slots[names.subject], slots[names.object]
                fact = self._fact(episode, claim, names, ends, mentions, echo)
                facts[names, claim.denied] = fact, shown(claim.relation)
        told = sorted(list(facts.values())[:MOST_FINDINGS], key=lambda each: each[0].start)
        payload = MessageUnderstood(
            episode.position,
            episode.ids.scope,
            draft.round,
            tuple(mentions),
            tuple(fact for fact, _ in told),
            echoes.fresh,
            draft.doings,
            episode.ids.overheard and _named_speaker(episode) is not None,
        )
        written = [[shown(found[place].name), *_aliases(found[place])] for place in places]
        return Understood(payload, Words(written, [relation for _, relation in told]))

    def _mention(self, episode: Episode, mention: Mention, keys: Keys, echo: bool) -> Mentioned:
        entity, join = self._directory.join(keys, episode.ids.conversation)
        root = self._curation.resolve(entity, keys.name, episode.position)
        backers = self._known.backers[root]
        factors = Factors(
            percent(mention.certainty),
            100 if is_direct(episode.text, mention.start, mention.end) else _HEDGED_MENTION,
            SOURCES[episode.ids.author],
            IDENTITY.get(join, GUESSED),
            0,
        ).backed_by(len(backers - {episode.position}))
        ruled = Skip.UNWANTED if mention.kind in self._unwanted else None
        ruled = Skip.DISMISSED if root in self._curation.dismissed else ruled
        ruled = Skip.FOREIGN if factors.is_foreign and mention.kind not in _NAMEABLE else ruled
        skipped = _skip(episode, echo, ruled, factors.weighed < self._keep)
        mentioned = Mentioned(
            entity,
            keys.name,
            mention.kind,
            join,
            len(shown(mention.name)),
            mention.start,
            mention.end,
            mention.method,
            factors,
            keys.loose,
            keys.first,
            keys.aliases,
            mention.on,
            skipped,
            not skipped and not factors.is_foreign and factors.score >= PROMOTE,
        )
        if not skipped and not factors.is_foreign:
            backers.add(episode.position)
        if not skipped:
            self._directory.add(ties_of(mentioned))
        return mentioned

    def _fact(
        self,
        episode: Episode,
        claim: Claim,
        names: Triple,
        ends: tuple[int, int],
        mentions: list[Mentioned],
        echo: bool,
    ) -> Stated:
        subject, object = both = [mentions[end] for end in ends]
        backers = self._known.backers[claim_key(*names)]
        factors = Factors(
            percent(claim.certainty),
            100 * is_direct(episode.text, claim.start, claim.end),
            SOURCES[episode.ids.author],
            min(subject.factors.identity, object.factors.identity),
            0,
        ).backed_by(0 if claim.denied else len(backers))
        first, second = (self._curation.resolve(each.entity, each.named, episode.position) for each in both)
        counts_as, _ = self._curation.revise(Triple(first, names.relation, second), to_micros(episode.at))
        skipped = _skip(episode, echo, None if counts_as else Skip.RETRACTED, factors.weighed < self._keep)
        if not skipped and (subject.skipped or object.skipped):
            skipped = Skip.UNFOUNDED
        if not (skipped or claim.denied or factors.is_foreign):
            backers.add(episode.position)
        fact = Stated(ends[0], names.relation, ends[1], claim.start, claim.end, claim.method, factors)
        fact = replace(fact, denied=claim.denied, skipped=skipped)
        if (
            claim.since is None
            or claim.since == episode.at.date()
            or not MINYEAR < claim.since.year < MAXYEAR
        ):
            return fact
        since = to_micros(datetime.combine(claim.since, time(), episode.at.tzinfo))
        return replace(fact, since_us=since, leeway_us=_leeway(claim.since))


def _aliases(mention: Mention) -> list[str]:
    return [alias for alias in map(shown, mention.aliases) if normalised(alias)]


def _is_guess(mention: Mention) -> bool:
    """A capitalised word that an extractor cannot place is a topic for want of better."""
    return mention.kind is EntityKind.TOPIC and mention.certainty < SURE / 100 and mention.name[:1].isupper()


def _is_echo(claim: Claim, object: Mention, echoes: Echoes) -> bool:
    """A quotation may be a whole sentence, of which only a part is repeated."""
    telling = object if claim.start <= object.start < object.end <= claim.end else claim
    return echoes.cover(telling.start, telling.end)


def _skip(episode: Episode, echo: bool, ruled: Skip | None, is_weak: bool) -> Skip | None:
    if episode.ids.author is Author.SYSTEM:
        return Skip.SYSTEM
    return Skip.ECHO if echo else ruled or (Skip.WEAK if is_weak else None)


def _leeway(day: date) -> int:
    """A year, a month and a week are each named by their first day."""
    if day.day == 1:
        return (366 if day.month == 1 else 31) * DAY
    return (7 if day.weekday() == 0 else 1) * DAY
