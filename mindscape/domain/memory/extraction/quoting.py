"""Relations that a language model proposes. One stands only if its quotation is in the message."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from msgspec import Struct

from mindscape.domain.memory.dates import periods_in
from mindscape.domain.memory.extraction.draft import MOST_CLAIMS, Backing, Draft
from mindscape.domain.memory.extraction.prose import Form, Sentence, sentences_of
from mindscape.domain.memory.extraction.relations import start_of
from mindscape.domain.memory.extraction.rules import speaker_of
from mindscape.domain.memory.messages import Episode
from mindscape.domain.memory.readings import EntityKind, Mention, Reading

_CERTAINTY = 0.8
_METHOD = "language model"
_LONGEST_NAME = 80
_LONGEST_QUOTATION = 600
_RELATION = re.compile(r"[a-z]{1,20}(?:_[a-z]{1,20}){0,3}")
_FIRST_PERSON = ("i", "me", "we", "us", "myself")


class Sort(StrEnum):
    PERSON = "person"
    PLACE = "place"
    TOPIC = "topic"


class Proposal(Struct, frozen=True):
    quotation: str
    subject: str
    subject_kind: Sort
    relation: str
    object: str
    object_kind: Sort
    ended: bool


class Proposals(Struct, frozen=True):
    relations: list[Proposal]


class _Unfounded(Exception):
    pass


def own_words(episode: Episode) -> list[Sentence]:
    return [sentence for sentence in sentences_of(episode.text)[0] if sentence.form is not Form.CODE]


def with_proposals(reading: Reading, episode: Episode, proposals: Sequence[Proposal]) -> Reading:
    draft, sentences = Draft(reading), own_words(episode)
    for proposal in proposals[:MOST_CLAIMS]:
        try:
            backing = _quotation(episode.text, sentences, proposal.quotation)
            if not _RELATION.fullmatch(proposal.relation):
                raise _Unfounded("its relation is not a few lower-case words")
            subject = _party(
                episode, sentences, proposal.subject, proposal.subject_kind, backing, quoted=False
            )
            object = _party(episode, sentences, proposal.object, proposal.object_kind, backing, quoted=True)
        except _Unfounded as why:
            told = " ".join(
                part[:_LONGEST_NAME] for part in (proposal.subject, proposal.relation, proposal.object)
            )
            draft.remarks.append(f"Dropped the language model's “{told}”: {why}.")
            continue
        if not draft.has(subject, proposal.relation, object):
            quotation = episode.text[backing.start : backing.end]
            days = [
                start_of(each, quotation[each.start :], episode.at.date())
                for each in periods_in(quotation, episode.at)
            ]
            since = days[0] if len(days) == 1 else None
            draft.claim(subject, proposal.relation, object, backing, since, denied=proposal.ended)
    return draft.finish()


def _quotation(text: str, sentences: Sequence[Sentence], quotation: str) -> Backing:
    fits = len(quotation.split()) > 1 and len(quotation) <= _LONGEST_QUOTATION
    found = _find(text, quotation, sentences) if fits else None
    if not found:
        raise _Unfounded("its quotation is not in the message")
    return Backing(*found, _CERTAINTY, _METHOD)


def _party(
    episode: Episode, sentences: Sequence[Sentence], name: str, sort: Sort, backing: Backing, *, quoted: bool
) -> Mention:
    """The speaker, or a name as the message writes it. Unless `quoted`, a pronoun may stand for it there."""
    speaker = speaker_of(episode, backing.start, backing.end)
    if name.casefold() in _FIRST_PERSON or (speaker and name.casefold() == speaker.name.casefold()):
        if speaker is None:
            raise _Unfounded("an agent is no person of the graph")
        return speaker
    within = [Sentence(backing.start, episode.text[backing.start : backing.end])]
    found = len(name) <= _LONGEST_NAME and _find(
        episode.text, name, within if quoted else [*within, *sentences]
    )
    if not found:
        raise _Unfounded(
            f"its {'object is not in its quotation' if quoted else 'subject is not in the message'}"
        )
    written = " ".join(episode.text[found[0] : found[1]].split())
    return Mention(
        kind=EntityKind(sort), name=written, **vars(replace(backing, start=found[0], end=found[1]))
    )


def _find(text: str, words: str, within: Sequence[Sentence]) -> tuple[int, int] | None:
    """Whole words, whatever their case, spacing and style of apostrophe, in one run of these sentences."""
    if not words.strip():
        return None
    body = r"\s+".join(re.sub("['\u2019]", "['\u2019]", re.escape(word)) for word in words.split())
    pattern = re.compile(rf"(?<![A-Za-z0-9]){body}(?![A-Za-z0-9])", re.IGNORECASE)
    runs: list[tuple[int, int]] = []
    for each in within:
        joined = runs and 0 <= each.start - runs[-1][1] < 4
        runs.append((runs.pop()[0] if joined else each.start, each.end))
    return next((found.span() for run in runs if (found := pattern.search(text, *run))), None)
