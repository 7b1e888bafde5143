"""How strongly a turn shows each pattern. docs/reference/tracks.md gives the reasoning."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from mindscape.domain.talk.patterns.library import Shelved
from mindscape.domain.talk.patterns.markers import markers_in, words_of
from mindscape.domain.talk.patterns.pattern import Pattern, is_flagged
from mindscape.domain.talk.patterns.reviews import Tally
from mindscape.domain.talk.persona import Manner
from mindscape.domain.talk.tracks.patterns import Factors, Match

THRESHOLD = 0.35
MOST_MATCHES = 5
ORDINARY = ""
"""In place of an id, for talk that fits no pattern."""

_ENDS = 1000
_PASTED = re.compile(r"```.*?(```|\Z)|^>[^\n]*", re.DOTALL | re.MULTILINE)
_SPEAKER = re.compile(r" (i|im|ive|ill|id|me|my|myself|we|were|weve|us|our)(?!\S)")

_MARKED = (0.0, 0.2, 0.32, 0.38)
"""What so many markers add to a score."""
_BY_MARKERS_ALONE = (0.0, 0.55, 0.75, 0.85)
_FLOOR, _MARGIN, _SHARE, _SLOPE = 0.15, -0.03, 0.55, 12
_ENOUGH_EXAMPLES = 8


@dataclass(frozen=True)
class Likeness:
    """How much a turn is like each set of examples: about 1 if it is one of them, and 0 if it is unlike."""

    patterns: Mapping[str, float]
    """By the patterns' ids."""
    ordinary: float


@dataclass(frozen=True)
class Past:
    """By the patterns' keys."""

    everyones: Mapping[str, Tally]
    speakers: Mapping[str, Tally]
    in_thread: Collection[str] = ()


def own_words(text: str) -> str:
    """Without fenced code and quoted lines. Of a long text, its two ends, where people speak."""
    prose = _PASTED.sub(" ", text).strip()
    return prose if len(prose) <= 2 * _ENDS else f"{prose[:_ENDS]}\n{prose[-_ENDS:]}"


def strengths(patterns: Sequence[Pattern], prose: str, likeness: Likeness | None) -> dict[str, float]:
    """By id, from 0 to 1. `likeness` is None without an embedder."""
    words = words_of(prose)
    marks = {it.id: min(3, markers_in(words, it.markers)) for it in patterns}
    if likeness is None:
        found = {id: _BY_MARKERS_ALONE[count] for id, count in marks.items()}
    else:
        scores = {id: likeness.patterns.get(id, 0) + _MARKED[count] for id, count in marks.items()}
        bar = max(_FLOOR, likeness.ordinary + _MARGIN, *(_SHARE * score for score in scores.values()))
        found = {id: 1 / (1 + math.exp(_SLOPE * (bar - score))) for id, score in scores.items()}
    # A few examples teach too little to overrule a marker.
    marked = (it.id for it in patterns if marks[it.id] and len(it.examples) < _ENOUGH_EXAMPLES)
    return found | {id: max(found[id], _BY_MARKERS_ALONE[-1]) for id in marked}


def _fit(entry: Shelved, prose: str, past: Past) -> float:
    if entry.key in past.in_thread:
        return 1.0
    is_personal = is_flagged(entry.pattern.vulnerabilities, entry.pattern.risk)
    return 0.5 if is_personal and not _SPEAKER.search(words_of(prose)) else 0.8


def matches_for(
    entries: Sequence[Shelved], strength: Mapping[str, float], prose: str, past: Past, manner: Manner
) -> list[Match]:
    """The best first."""
    matches = []
    for entry in entries:
        pattern, own = entry.pattern, past.speakers.get(entry.key, Tally())
        reliability = past.everyones.get(entry.key, Tally()).reliability
        it = Factors(round(strength[pattern.id], 3), reliability, _fit(entry, prose, past), own.consistency)
        match = Match(
            id=pattern.id,
            name=pattern.name,
            confidence=round(it.strength * it.reliability**0.5 * it.fit**0.3 * it.history**0.2, 3),
            key=entry.key,
            description=pattern.description,
            factors=it,
            temperature=own.temperature,
            do=pattern.do,
            dont=pattern.dont,
            sequence=pattern.sequence,
            variation=pattern.variation(manner),
            vulnerabilities=pattern.vulnerabilities,
            risk=pattern.risk,
            safeguards=pattern.safeguards,
        )
        matches.append(match)
    ranked = sorted(matches, key=lambda match: -match.confidence)
    return [match for match in ranked if match.confidence >= THRESHOLD][:MOST_MATCHES]
