"""A reading while it is being made: each thing once, and no more than a message's share."""

from dataclasses import dataclass, replace
from datetime import date

from mindscape.domain.memory.readings import Claim, Doing, EntityKind, Mention, Reading
from mindscape.domain.wording import counted

MOST_MENTIONS = 24
MOST_CLAIMS = 24
MOST_DOINGS = 6

_NAMED = (EntityKind.PERSON, EntityKind.PLACE, EntityKind.TOPIC)

_Key = tuple[EntityKind | None, str]


@dataclass(frozen=True)
class Backing:
    """The words and the rule that a claim rests on."""

    start: int
    end: int
    certainty: float
    method: str


class Draft:
    def __init__(self, reading: Reading | None = None) -> None:
        self._mentions: dict[_Key, Mention] = {}
        self._claims: dict[tuple[_Key, str, _Key], Claim] = {}
        self._aliased: dict[_Key, _Key] = {}
        self.remarks: list[str] = []
        self.doings: list[Doing] = list(reading.doings) if reading else []
        if reading:
            keys = [self.add(mention) for mention in reading.mentions]
            self._claims = {
                (keys[each.subject], each.relation, keys[each.object]): each for each in reading.claims
            }
            self.remarks += reading.remarks

    def add(self, mention: Mention) -> _Key:
        """Within one message a name has one kind: the one that is most certain."""
        key = _key(mention.kind, mention.name)
        key = self._aliased.get(key, key)
        known = self._mentions.get(key, mention)
        best = mention if mention.certainty > known.certainty else known
        aliases = tuple(dict.fromkeys(known.aliases + mention.aliases))
        self._mentions[key] = best if aliases == best.aliases else replace(best, aliases=aliases)
        self._aliased |= {_key(mention.kind, alias): key for alias in mention.aliases}
        return key

    def claim(
        self,
        subject: Mention,
        relation: str,
        object: Mention,
        backing: Backing,
        since: date | None = None,
        *,
        denied: bool = False,
    ) -> None:
        """Of two about the same thing the later stands, since a message may correct itself."""
        key = self.add(subject), relation, self.add(object)
        if key[0] != key[2]:
            known = self._claims.get(key)
            since = since or (known.since if known and known.denied == denied else None)
            self._claims[key] = Claim(
                subject=0, relation=relation, object=0, since=since, denied=denied, **vars(backing)
            )

    def has(self, subject: Mention, relation: str, object: Mention) -> bool:
        first, second = (_key(each.kind, each.name) for each in (subject, object))
        return (self._aliased.get(first, first), relation, self._aliased.get(second, second)) in self._claims

    def finish(self) -> Reading:
        claims = sorted(self._claims, key=lambda key: -self._claims[key].certainty)[:MOST_CLAIMS]
        claimed = [key for subject, _, object in claims for key in (subject, object)]
        ranked = dict.fromkeys(
            claimed + sorted(self._mentions, key=lambda key: -self._mentions[key].certainty)
        )
        kept = sorted(list(ranked)[:MOST_MENTIONS], key=lambda key: self._mentions[key].start)
        places = {key: place for place, key in enumerate(kept)}
        standing = [
            replace(claim, subject=places[key[0]], object=places[key[2]])
            for key, claim in self._claims.items()
            if key in claims and key[0] in places and key[2] in places
        ]
        surplus = len(self._mentions) - len(kept) + len(self._claims) - len(standing)
        remarks = [f"Left out {counted(surplus, 'finding')}: a message keeps its most certain."] * bool(
            surplus
        )
        mentions, doings = tuple(self._mentions[key] for key in kept), tuple(dict.fromkeys(self.doings))
        return Reading(mentions, tuple(standing), (*self.remarks, *remarks), doings=doings[:MOST_DOINGS])


def _key(kind: EntityKind, name: str) -> _Key:
    return None if kind in _NAMED else kind, name.casefold()
