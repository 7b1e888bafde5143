"""Gathering each kind of evidence for a question. It needs numpy, so the first recall imports it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from functools import cache, partial

import numpy as np

from mindscape.application.memory.ports import EmbedderSource, ModelLoading, ModelMissing
from mindscape.domain.instants import from_micros, to_micros
from mindscape.domain.memory.recall.question import Question, read_question
from mindscape.domain.memory.recall.ranking import BACKGROUND_RANK, Posting, Ranking
from mindscape.domain.memory.recall.roster import Column, Roster
from mindscape.domain.memory.recall.signals import SignalKind
from mindscape.domain.memory.recall.terms import term_id, terms_of
from mindscape.domain.memory.recall.wishes import Wish
from mindscape.projections.memory.graph.evidence import answers_to, evidence_for, mentioning
from mindscape.projections.memory.keywords import AUTHORS, POSTING, postings_of
from mindscape.projections.memory.packing import unpacked
from mindscape.projections.memory.vectors import INDEXED, Probe
from mindscape.projections.snapshot import Snapshot

PATIENCE = 5.0
"""Seconds that a process's first recall waits for a model, before it goes on without."""

EXACT_UP_TO = 4000
"""Messages. So few are compared one by one, whatever the size of other scopes."""

_SHORTLIST = 100
_LAST_INSTANT = to_micros(datetime(9000, 1, 1, tzinfo=UTC))


@dataclass(frozen=True)
class Hit:
    position: int
    signals: dict[SignalKind, float]
    passage: int
    """The nearest in meaning."""


def _embedded(source: EmbedderSource, text: str) -> tuple[str, Column]:
    embedder = source.get(PATIENCE)
    return embedder.name, embedder.embed([text])[0]


class Search:
    """One question to a roster that is not empty."""

    def __init__(self, snapshot: Snapshot, key: bytes, scope: str, roster: Roster, wish: Wish) -> None:
        self._snapshot, self._key, self._scope, self._roster, self._wish = snapshot, key, scope, roster, wish
        self._id = partial(term_id, key, scope)
        self._ranking = Ranking(roster)
        self._cosines = np.full(len(roster), np.nan, np.float32)
        self._passages = np.zeros(len(roster), np.int16)

    async def hits(self, embedder: EmbedderSource, most: int, *, exact: bool) -> list[Hit]:
        question, among = self._question(), await self._wanted()
        if not among.any():
            return []
        probe, worded, entities, answers = await asyncio.gather(
            self._by_meaning(embedder, question, among, exact),
            self._by_words(question),
            evidence_for(self._snapshot, self._key, self._scope, question.gist),
            answers_to(self._snapshot, self._key, self._scope, self._wish.query),
        )
        for entity in entities:
            self._ranking.graph(self._roster.marked(np.array(entity.messages)), worded(entity.words))
        if answers and not question.days:
            self._ranking.answers(self._roster.marked(np.array(answers)))
        self._ranking.dates(question.days, question.asks_when)
        if probe:
            # The index gave only the nearest. Those that lead on all the evidence get their own cosines.
            leading, _ = self._ranking.leaders(self._cosines, among, most + _SHORTLIST)
            among = np.zeros_like(among)
            among[leading] = True
            lacking = (among | self._roster.near(among)) & np.isnan(self._cosines)
            self._note(await probe.at(self._roster["position"][lacking].tolist()))
        return [
            Hit(
                int(self._roster["position"][ranked.place]), ranked.signals, int(self._passages[ranked.place])
            )
            for ranked in self._ranking.best(self._cosines, among, most)
        ]

    def _question(self) -> Question:
        roster = self._roster
        # "Yesterday" is the day that it is for whoever spoke last.
        offset = timedelta(seconds=int(roster["utc_offset"][roster["occurred_us"].argmax()]))
        now = from_micros(min(self._snapshot.now, _LAST_INSTANT)).astimezone(timezone(offset))
        return read_question(self._wish.query, now, lambda word: bool(roster.spoken_by(self._id(word)).any()))

    async def _wanted(self) -> Column:
        """Filters choose among results. They change no score, so a reply still gains from its question."""
        roster, wish = self._roster, self._wish
        among = np.ones(len(roster), bool)
        if wish.since is not None:
            among &= roster["occurred_us"] >= wish.since
        if wish.until is not None:
            among &= roster["occurred_us"] < wish.until
        if wish.author is not None:
            among &= roster["author"] == AUTHORS.index(wish.author)
        if wish.from_runs:
            among &= roster["from_run"]
        if wish.kind is not None:
            among &= roster.marked(await mentioning(self._snapshot, self._scope, wish.kind))
        return among

    async def _by_words(self, question: Question) -> Callable[[str], Column]:
        """Returns a way to mark the messages that hold some words of the question."""
        roster = self._roster
        terms = {*question.terms, *terms_of(" ".join(question.names))}
        found = await postings_of(self._snapshot, [self._id(term) for term in terms])

        @cache
        def posting(term: str) -> Posting:
            columns = unpacked(found[self._id(term)], POSTING)
            places, here = roster.places(columns["position"])
            return Posting(places, columns["count"][here])

        def worded(words: str) -> Column:
            held = np.zeros(len(roster), bool)
            for term in terms.intersection(terms_of(words)):
                held[posting(term).places] = True
            return held

        self._ranking.keywords([posting(term) for term in question.terms])
        self._ranking.speakers([(roster.spoken_by(self._id(name)), worded(name)) for name in question.names])
        return worded

    async def _by_meaning(
        self, source: EmbedderSource, question: Question, among: Column, exact: bool
    ) -> Probe | None:
        """Returns the probe if it has not been held against every message."""
        try:
            model, vector = await asyncio.to_thread(_embedded, source, question.gist)
        except (ModelLoading, ModelMissing):
            return None
        probe = Probe(self._snapshot, self._scope, model, vector)
        if not exact and len(self._roster) > EXACT_UP_TO and len(vector) in INDEXED:
            if among.sum() <= EXACT_UP_TO:
                self._note(await probe.at(self._roster["position"][among].tolist()))
                return probe
            self._note(await probe.nearest(BACKGROUND_RANK))
            if (among & ~np.isnan(self._cosines)).sum() >= max(self._wish.first, BACKGROUND_RANK // 5):
                return probe
        self._note(await probe.all())
        return None

    def _note(self, found: dict[str, Column]) -> None:
        """A message is as near as its nearest passage."""
        places, here = self._roster.places(found["position"])
        cosines = found["cosine"][here]
        np.fmax.at(self._cosines, places, cosines)
        nearest = self._cosines[places] == cosines
        self._passages[places[nearest]] = found["passage"][here][nearest]
