"""A pattern of behaviour: how it is known, and how to answer someone who shows it."""

import re
from collections.abc import Sequence
from enum import StrEnum

import msgspec
from msgspec import Struct

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.masking import mask
from mindscape.domain.talk.patterns.markers import compiled
from mindscape.domain.talk.persona import Manner
from mindscape.domain.talk.tracks.results import Aspect
from mindscape.domain.text import storable

MOST_EXAMPLES, MOST_MARKERS, MOST_LINES = 40, 30, 5
LONGEST_NAME, LONGEST_LINE = 60, 300


class Stance(StrEnum):
    GENTLE = "gentle"
    PLAIN = "plain"
    BRIGHT = "bright"
    SLOW = "slow"
    BRISK = "brisk"
    SHORT = "short"
    FULL = "full"
    RECOMMEND = "recommend"
    EXPLORE = "explore"
    LISTEN = "listen"


ASPECTS = {
    **dict.fromkeys((Stance.GENTLE, Stance.PLAIN, Stance.BRIGHT), Aspect.TONE),
    **dict.fromkeys((Stance.SLOW, Stance.BRISK), Aspect.PACE),
    **dict.fromkeys((Stance.SHORT, Stance.FULL), Aspect.LENGTH),
    **dict.fromkeys((Stance.RECOMMEND, Stance.EXPLORE, Stance.LISTEN), Aspect.LEAD),
}


class Risk(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Rule(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    text: str
    stance: Stance | None = None


class Pattern(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    name: str
    description: str
    examples: tuple[str, ...] = ()
    markers: tuple[str, ...] = ()
    do: tuple[Rule, ...] = ()
    dont: tuple[Rule, ...] = ()
    sequence: tuple[str, ...] = ()
    variations: dict[Manner, str] = msgspec.field(default_factory=dict)
    vulnerabilities: tuple[str, ...] = ()
    risk: Risk = Risk.LOW
    """That knowing it could serve to manipulate the person."""
    safeguards: tuple[str, ...] = ()

    def variation(self, manner: Manner) -> str | None:
        return self.variations.get(manner) or self.variations.get(Manner.ADAPTIVE)


def is_flagged(vulnerabilities: Sequence[str], risk: Risk) -> bool:
    return bool(vulnerabilities) or risk is Risk.HIGH


def checked_pattern(given: Pattern) -> Pattern:
    if not re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", given.id) or len(given.id) > LONGEST_NAME:
        raise Refused(f"An id has up to {LONGEST_NAME} small letters, digits and hyphens.", field="id")
    pattern = Pattern(
        id=_line(given.id, "id"),
        name=_line(given.name, "name", LONGEST_NAME),
        description=_line(given.description, "description"),
        examples=_lines(given.examples, "examples", MOST_EXAMPLES),
        markers=_lines(given.markers, "markers", MOST_MARKERS),
        do=_rules(given.do, "do"),
        dont=_rules(given.dont, "dont"),
        sequence=_lines(given.sequence, "sequence"),
        variations={manner: _line(text, "variations") for manner, text in given.variations.items()},
        vulnerabilities=_lines(given.vulnerabilities, "vulnerabilities"),
        risk=given.risk,
        safeguards=_lines(given.safeguards, "safeguards"),
    )
    for marker in pattern.markers:
        compiled(marker)
    if not (pattern.examples or pattern.markers):
        raise Refused("Give an example or a marker, or nothing could match.", field="examples")
    if not (pattern.do or pattern.dont):
        raise Refused("Give at least one rule, in `do` or `dont`.", field="do")
    if not pattern.safeguards and (pattern.vulnerabilities or pattern.risk is not Risk.LOW):
        raise Refused("A vulnerability, or a risk above low, needs a safeguard.", field="safeguards")
    sides: dict[Aspect, Stance] = {}
    for stance in (rule.stance for rule in (*pattern.do, *pattern.dont) if rule.stance):
        if (other := sides.setdefault(ASPECTS[stance], stance)) is not stance:
            raise Refused(f"Its rules contradict each other: one is {other}, and one {stance}.", field="do")
    return pattern


def _line(text: str, field: str, longest: int = LONGEST_LINE) -> str:
    if not (line := " ".join(storable(text).split())):
        raise Refused(f"A text in `{field}` is empty.", field=field)
    if len(line) > longest:
        raise LimitExceeded(f"A text in `{field}` holds at most {longest} characters.", field=field)
    if mask(line) != line:
        raise Refused(f"A text in `{field}` seems to hold a secret. Take that out.", field=field)
    return line


def _lines(texts: Sequence[str], field: str, most: int = MOST_LINES) -> tuple[str, ...]:
    if len(texts) > most:
        raise LimitExceeded(f"`{field}` holds at most {most} entries.", field=field)
    return tuple(dict.fromkeys(_line(text, field) for text in texts))


def _rules(rules: Sequence[Rule], field: str) -> tuple[Rule, ...]:
    _lines([rule.text for rule in rules], field)
    return tuple(dict.fromkeys(Rule(_line(rule.text, field), rule.stance) for rule in rules))
