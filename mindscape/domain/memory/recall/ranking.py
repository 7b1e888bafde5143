"""Fusing evidence into one score. Age plays no part in it, but to break ties."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mindscape.domain.memory.recall.roster import Column, Roster
from mindscape.domain.memory.recall.signals import SignalKind

# Fitted by a softmax over the messages of five conversations, then rounded: see docs/reference/recall.md.
_WORDS, _WORDS_AROUND, _WORDS_ASKED, _WORDS_IN_SITTING = 1.2, 0.6, 0.45, 0.3
_MEANING, _MEANING_AROUND, _MEANING_ASKED, _MEANING_IN_SITTING = 4.8, 2.2, 2.4, 2.0
_SPEAKER, _FIRST_SPEAKER, _ADDRESSED = 1.4, 1.3, 0.4
_IN_PERIOD, _TELLS_WHEN = 5.0, 2.2
# Set by judgement, for what those conversations lack.
_ALL_WORDS, _SPOKEN_OF, _NAMED_ALIKE, _NAMED_OTHERWISE = 1.5, 2.5, 0.4, 3.0
_STANDING_FACT = 8.0

_SATURATION, _LENGTH_BIAS = 1.2, 0.4
"""BM25's k1 and b."""

_LONGEST, _MOST_LENGTHS = 500, 4
"""A text counts as so many terms, and so many average lengths, at most. Else none that is long is found."""

_BACKGROUND, _RELATED = 0.2, 0.3
"""Cosines: below the first nothing is lent to neighbours, and the second is a match by itself."""

BACKGROUND_RANK = 100
"""A message lends its neighbours only what it has above the one so far down."""

_DAYS_BEFORE, _DAYS_AFTER = 3, 7
"""How fast a named period fades. People tell of things some days after them."""


@dataclass(frozen=True)
class Posting:
    """The messages that hold one term."""

    places: Column
    counts: Column


@dataclass(frozen=True)
class Ranked:
    place: int
    signals: dict[SignalKind, float]


def _highest(scores: Column, among: Column, most: int) -> Column:
    """The places of the highest scores, and of those that tie with the last. In no order."""
    places = np.flatnonzero(among)
    if len(places) > most:
        places = places[scores[places] >= np.partition(scores[places], -most)[-most]]
    return places


class Ranking:
    """Give it each kind of evidence, then ask for the best."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._signals: dict[SignalKind, Column] = {}
        self._matches = np.zeros(len(roster), bool)
        """On the question's subject by itself, which admits its neighbours too."""
        self._admitted = np.zeros(len(roster), bool)
        self._share = self._zeros()

    def keywords(self, postings: Sequence[Posting]) -> None:
        roster = self._roster
        own, with_last, with_near, in_sitting, held = (self._zeros() for _ in range(5))
        lengths = np.minimum(roster["length"], _LONGEST)
        average = max(1.0, float(lengths.mean()))
        for posting in (each for each in postings if len(each.places)):
            rarity = float(np.log1p((len(roster) - len(posting.places) + 0.5) / (len(posting.places) + 0.5)))
            length = np.minimum(lengths[posting.places] / average, _MOST_LENGTHS)
            damping = _SATURATION * (1 - _LENGTH_BIAS + _LENGTH_BIAS * length)
            term = self._zeros()
            term[posting.places] = rarity * posting.counts * (_SATURATION + 1) / (posting.counts + damping)
            held[posting.places] += 1
            own += term
            # Each term counts once, so that others add only the words that a message lacks.
            with_last += np.maximum(term, roster.near(term, [1]))
            with_near += np.maximum(term, roster.near(term))
            in_sitting += roster.in_sitting(term)
        if not (top := float(own.max())):
            return
        # Between raw scores, which grow with the question, and shares of the best, which flatter a poor one.
        scale = top**-0.5
        self._share, self._matches = own / top, self._matches | (own > 0)
        self._add(
            SignalKind.KEYWORDS, _WORDS * scale * own + np.float32(_ALL_WORDS) * (held == len(postings))
        )
        asked = (with_last - own) * roster.near(roster["asks"] & (own > 0), [1])
        self._add(SignalKind.NEIGHBOURS, scale * (_WORDS_AROUND * (with_near - own) + _WORDS_ASKED * asked))
        self._add(SignalKind.CONVERSATION, _WORDS_IN_SITTING * scale * in_sitting)

    def speakers(self, named: Sequence[tuple[Column, Column]]) -> None:
        """For each name in the question: the messages by that speaker, and those that hold the name."""
        for at, (spoken, mentioned) in enumerate(named):
            # To someone who is there, a name is mostly a greeting.
            present = self._roster.in_sitting(spoken.astype(np.int8)) > 0
            about = mentioned * np.where(present, np.float32(_ADDRESSED), np.float32(_SPOKEN_OF))
            by = spoken * np.float32(_SPEAKER + (0 if at else _FIRST_SPEAKER))
            earlier = self._signals.get(SignalKind.SPEAKER, 0)
            self._signals[SignalKind.SPEAKER] = np.maximum(earlier, np.maximum(by, about))
            self._admitted |= spoken | mentioned

    def dates(self, periods: Sequence[tuple[int, int]], asks_when: bool) -> None:
        day, told_first, told_last = (self._roster[name] for name in ("day", "told_first", "told_last"))
        if periods:
            fit = self._zeros()
            for first, last in periods:
                off = np.maximum((first - day) / _DAYS_BEFORE, (day - last) / _DAYS_AFTER).clip(0, 20)
                told = (told_first <= last) & (told_last >= first)
                told &= told_last - told_first <= max(31, last - first)
                fit = np.maximum(fit, np.maximum(np.exp(-off, dtype=np.float32), told))
            self._add(SignalKind.DATE, _IN_PERIOD * fit)
            self._admitted |= fit == 1
        if asks_when:
            self._add(SignalKind.DATE, np.float32(_TELLS_WHEN) * (told_first > 0))

    def graph(self, tied: Column, worded: Column) -> None:
        """For one entity. A message that calls it by another name gets what keywords could not give it."""
        rarity = float(1 - np.log(max(1, tied.sum())) / np.log(len(tied) + 1))
        weights = np.where(worded, np.float32(_NAMED_ALIKE), np.float32(_NAMED_OTHERWISE))
        self._add(SignalKind.GRAPH, rarity * weights * tied)
        self._admitted |= tied

    def answers(self, backing: Column) -> None:
        """They back the fact that is asked for, which outranks the better-worded one that it has ended."""
        self._add(SignalKind.GRAPH, np.float32(_STANDING_FACT) * backing)
        self._admitted |= backing

    def best(self, cosines: Column, among: Column, most: int) -> list[Ranked]:
        places, signals = self.leaders(cosines, among, most)
        return [
            Ranked(int(at), {kind: round(float(p[at]), 4) for kind, p in signals.items() if p[at] >= 1e-4})
            for at in places
        ]

    def leaders(self, cosines: Column, among: Column, most: int) -> tuple[Column, dict[SignalKind, Column]]:
        """Their places, the best first, and the points of all. A cosine that is not known is NaN."""
        roster, signals, matches = self._roster, dict(self._signals), self._matches
        unknown = np.isnan(cosines)
        if len(known := cosines[~unknown]):
            matches = matches | (cosines >= _RELATED)
            enough = len(known) >= BACKGROUND_RANK
            background = np.partition(known, -BACKGROUND_RANK)[-BACKGROUND_RANK] if enough else 0
            lent = np.fmax(cosines - max(float(background), _BACKGROUND), 0)
            near = _MEANING_AROUND * roster.near(lent)
            near += _MEANING_ASKED * roster.near(lent * roster["asks"], [1])
            # One that the lane has yet to embed must not lose to all that it has.
            presumed = _MEANING * max(0.0, float(known.max())) * self._share * unknown
            for kind, points in (
                (SignalKind.MEANING, _MEANING * np.fmax(cosines, 0)),
                (SignalKind.KEYWORDS, presumed),
                (SignalKind.NEIGHBOURS, near),
                (SignalKind.CONVERSATION, _MEANING_IN_SITTING * roster.in_sitting(lent)),
            ):
                signals[kind] = signals.get(kind, 0) + points
        scores = sum(signals.values(), self._zeros())
        admitted = among & (self._admitted | matches | roster.near(matches)) & (scores > 1e-3)
        places = _highest(scores, admitted, most)
        order = np.lexsort([roster["position"][places], roster["occurred_us"][places], scores[places]])
        return places[order[::-1][:most]], signals

    def _zeros(self) -> Column:
        return np.zeros(len(self._roster), np.float32)

    def _add(self, kind: SignalKind, points: Column) -> None:
        self._signals[kind] = self._signals.get(kind, 0) + points
