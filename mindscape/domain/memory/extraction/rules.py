"""Reads one message by all the rules."""

import re
from collections.abc import Sequence

from mindscape.domain.memory.dates import periods_in
from mindscape.domain.memory.extraction.acronyms import mark_acronyms
from mindscape.domain.memory.extraction.clauses import Clause, Who, asserted, clauses_of
from mindscape.domain.memory.extraction.code import in_listing, mark_code
from mindscape.domain.memory.extraction.deeds import find_deed
from mindscape.domain.memory.extraction.doings import doings_in
from mindscape.domain.memory.extraction.draft import Draft
from mindscape.domain.memory.extraction.emotions import find_emotion
from mindscape.domain.memory.extraction.lexicon import Hunches, Lexicon
from mindscape.domain.memory.extraction.names import Namer
from mindscape.domain.memory.extraction.positions import find_appointment, relate_by_position
from mindscape.domain.memory.extraction.prose import Form, Sentence, sentences_of
from mindscape.domain.memory.extraction.relations import relate
from mindscape.domain.memory.extraction.tokens import DATE, Token, named, overlay, tokens_of
from mindscape.domain.memory.messages import Author, Episode
from mindscape.domain.memory.readings import USER, EntityKind, Mention, Reading

_UNNAMED = re.compile(r"(?i)(speaker[ _]?\d*)?")
_OF_CODE = ("file", "identifier", "error", "command", "service", "known software")


def speaker_of(episode: Episode, start: int = 0, end: int = 0) -> Mention | None:
    """Who "I" is. An agent is no person of the graph, and "Speaker 1" is another in each recording."""
    if episode.ids.author is not Author.PERSON:
        return None
    name = (episode.names.speaker or "").strip()
    if episode.ids.overheard and _UNNAMED.fullmatch(name):
        return None
    name = USER if name.casefold() in ("", "user", "human") else name
    return Mention(kind=EntityKind.PERSON, name=name, start=start, end=end, certainty=0.95, method="speaker")


def read(
    episode: Episode, lexicon: Lexicon, hunches: Hunches | None = None, spotted: Sequence[Mention] = ()
) -> Reading:
    """`spotted` are names that a model found. They outrank the rules' own, except for names of code."""
    if episode.ids.author is Author.SYSTEM:
        return Reading(remarks=("Text of the system is not read.",))
    draft, namer = Draft(), Namer(lexicon, hunches)
    sentences, cut = sentences_of(episode.text)
    if cut:
        draft.remarks.append("The message is long, so only its beginning was read.")
    rows = []
    for sentence in sentences:
        if sentence.form is not Form.CODE:
            rows.append((sentence, _marked(sentence, episode, namer, spotted)))
        elif mention := in_listing(sentence):
            draft.add(mention)
    technical = any(token.named and token.named.method in _OF_CODE for _, row in rows for token in row)
    others: dict[str, Mention] = {}
    for sentence, tokens in rows:
        speaker = speaker_of(episode, sentence.start, sentence.end)
        for token in tokens:
            if token.named and token.is_a(EntityKind.PERSON) and token.named.method != "addressed":
                others.setdefault(token.named.name, token.named)
        stated = asserted(tokens) if sentence.form is Form.PROSE else ()
        relate_by_position(draft, stated, speaker)
        if speaker:
            find_appointment(draft, stated, speaker, episode.at)
        latest = next(iter(others.values())) if len(others) == 1 else None
        clauses = list(clauses_of(stated, speaker, latest))
        if speaker:
            draft.doings += doings_in(clauses, stated, speaker.name, episode.at)
        for clause in clauses:
            _read_clause(draft, clause, stated, episode, technical)
        for token in tokens:
            if token.named:
                draft.add(token.named)
        others = {name: each for name, each in others.items() if not _has_changed(each, tokens)}
    return draft.finish()


def _has_changed(person: Mention, tokens: Sequence[Token]) -> bool:
    """A verb has shown it to be something else."""
    return any(token.start == person.start and not token.is_a(EntityKind.PERSON) for token in tokens)


def _marked(sentence: Sentence, episode: Episode, namer: Namer, spotted: Sequence[Mention]) -> list[Token]:
    tokens = mark_code(mark_acronyms(tokens_of(sentence)), namer.lexicon)
    if sentence.form is Form.TITLE:
        return tokens
    for period in periods_in(sentence.text, episode.at):
        start, end = sentence.start + period.start, sentence.start + period.end
        tokens = overlay(
            tokens, Token(sentence.text[period.start : period.end], DATE, start, end, period=period)
        )
    for mention in spotted:
        if sentence.start <= mention.start < sentence.end:
            tokens = overlay(tokens, named(mention))
    return namer.mark(tokens)


def _read_clause(
    draft: Draft, clause: Clause, sentence: Sequence[Token], episode: Episode, technical: bool
) -> None:
    subject = (
        clause.subject
        if isinstance(clause.subject, Mention)
        else speaker_of(episode, clause.start, clause.end)
    )
    # An order states nothing of the speaker.
    if subject and "let" not in clause.auxiliaries and (clause.subject is not Who.NOBODY or clause.past):
        relate(draft, clause, subject, episode.at.date(), technical=technical)
    if subject and subject.kind is not EntityKind.PERSON:
        return
    if subject and (clause.subject is not Who.NOBODY or clause.tokens[0].word == "feeling"):
        find_emotion(draft, clause, subject)
    find_deed(draft, clause, subject, sentence, episode.at)
