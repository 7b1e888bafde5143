"""Who does what in a sentence. Questions, suppositions and quotations have no clauses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from mindscape.domain.memory.extraction.tokens import DATE, NAME, Token, spelled, word_at
from mindscape.domain.memory.extraction.words import (
    ADVERBS,
    AUXILIARIES,
    CONJUNCTIONS,
    FUNCTION_WORDS,
    INTERJECTIONS,
    IRREGULAR_PASTS,
    KIN,
    words,
)
from mindscape.domain.memory.readings import EntityKind, Mention

_ASKING = words(
    "what who whom which where why how do does did is are am was were can could would will should"
)
_CONDITIONS = words(
    "if unless whether suppose supposing imagine assuming assume pretend hypothetically joke joking kidding"
)
_DOUBTS = re.compile(
    r"\b(?:wish|hope|hoping|hopefully|maybe|perhaps|doubt|wonder|dream[te]?d?|in case|for example|e\.g"
    r"|let 's say"
    r"|(?:not|never) (?:\S+ )?(?:think|true|sure|say|said|believe|mean|like)|false|lie|lied|neither"
    r"|(?:story|poem|scenario|world|example|case) (?:where|in which)) "
)
_UNREAL = words("would could might may should must can cannot 'd probably maybe perhaps almost hardly rarely")
_BE = words("am is are was were be been 's")
_STOPS = words(', ; : . ! ? - — ( ) " but because cause although though while whereas when which who where')
_OPENERS = CONJUNCTIONS | ADVERBS | INTERJECTIONS | words("that when since after think said says heard know")
_APPOSITION = re.compile(r", (?:my|our) (?:\w+ ){1,2}, ")
_WORKS = words("project repo repository codebase backend frontend app website")
_SUBJECTS = words("i we he she it they you there that")


class Who(Enum):
    SPEAKER = auto()
    NOBODY = auto()
    """A bare verb opens the sentence: an order, or a past deed with its "I" left out."""


@dataclass(frozen=True)
class Clause:
    subject: Mention | Who
    auxiliaries: tuple[str, ...]
    """The auxiliaries and adverbs before the verb."""
    tokens: Sequence[Token]
    """From the verb on."""
    start: int
    when: Token | None

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @cached_property
    def text(self) -> str:
        """For patterns. A form of "be" before the verb is written as `be`, `were` in the past."""
        being = [word for word in self.auxiliaries if word in _BE]
        mark = "" if not being else "were " if being[0] in ("was", "were") else "be "
        return mark + spelled(self.tokens)

    def after(self, found: re.Match[str]) -> Sequence[Token]:
        """The tokens that follow a match in `text`."""
        return self.tokens[len(self.tokens) - self.text.count(" ", found.end()) :]

    @property
    def ceased(self) -> bool:
        said = f"{' '.join(self.auxiliaries)} {self.text}"
        if self.negated:
            return "anymore " in said or "any more " in said or "any longer " in said
        return "longer" in self.auxiliaries or "used" in self.auxiliaries

    @property
    def negated(self) -> bool:
        return "not" in self.auxiliaries or "never" in self.auxiliaries

    @property
    def future(self) -> bool:
        return "will" in self.auxiliaries or "shall" in self.auxiliaries

    @property
    def past(self) -> bool:
        return is_past(self.tokens[0].word)


def is_past(word: str) -> bool:
    return word in IRREGULAR_PASTS or (word.endswith("ed") and not word.endswith("eed") and len(word) > 3)


def clauses_of(tokens: Sequence[Token], speaker: Mention | None, latest: Mention | None) -> Iterator[Clause]:
    """`latest` is the only other person named so far, if there is just one: it is who "she" or "he" means."""
    previous: Clause | None = None
    quoted = False
    for place, token in enumerate(tokens):
        quoted ^= token.word == '"'
        if quoted:
            continue
        if found := _subject(tokens, place, speaker, latest):
            clause = _clause(found[0], tokens, found[1], place)
        elif previous and token.word in ("and", "but") and token.start >= previous.end:
            clause = _clause(previous.subject, tokens, place + 1, place)
            if clause and (previous.future or previous.negated or previous.ceased):
                clause = replace(clause, auxiliaries=("not",))
            clause = clause and replace(clause, start=previous.start)
        else:
            if token.word in _SUBJECTS - {"that", "there", "it", "you"}:
                previous = None
            continue
        previous = clause
        if clause:
            yield clause
            # "Ines and Rui live in Ghent"
            partner = tokens[place - 2].named if place >= 2 and tokens[place - 1].word == "and" else None
            if found and partner and partner.kind is EntityKind.PERSON and _opens(tokens, place - 2):
                yield replace(clause, subject=partner, start=partner.start)


def asserted(tokens: Sequence[Token]) -> Sequence[Token]:
    """The part that states something, as before the comma of "I live in Porto, is it raining?"."""
    said = [token.word for token in tokens]
    if not said or not _CONDITIONS.isdisjoint(said):
        return ()
    if said[0] in _ASKING and ("?" in said or word_at(tokens, 1) in (*_SUBJECTS, NAME, *AUXILIARIES)):
        return ()
    if "?" in said:
        turns = [n for n, word in enumerate(said[:-1]) if word in ",-—;" and said[n + 1] in _ASKING]
        tokens = tokens[: turns[0]] if turns else ()
    text = spelled(tokens)
    doubt = _DOUBTS.search(text)
    return tokens[: text.count(" ", 0, doubt.start())] if doubt else tokens


def _subject(
    tokens: Sequence[Token], place: int, speaker: Mention | None, latest: Mention | None
) -> tuple[Mention | Who, int] | None:
    """The subject that begins here, and the place after it."""
    token, following = tokens[place], word_at(tokens, place + 1)
    if token.word in ("i", "we") or (token.word == "let" and following in ("'s", "me")):
        return Who.SPEAKER, place + 1 + (token.word == "let")
    if token.word in ("he", "she"):
        return (latest, place + 1) if latest else None
    opens = _opens(tokens, place - (token.named is not None and word_at(tokens, place - 1) in ("the", "our")))
    if token.named and (opens or word_at(tokens, place - 1) in KIN):
        if apposition := _APPOSITION.match(spelled(tokens[place + 1 : place + 6])):
            return token.named, place + 1 + apposition[0].count(" ")
        if following == "from" and token.is_a(EntityKind.PERSON):
            return token.named, place + 3
        if following == "in" and word_at(tokens, place + 2) == NAME:
            return token.named, place + 3
        return token.named, place + 1
    if opens and speaker and token.word == "my" and following in KIN and word_at(tokens, place + 2) != NAME:
        name, end = f"{speaker.name}'s {following}", tokens[place + 1].end
        return replace(
            speaker, name=name, start=token.start, end=end, certainty=0.75, method="kin"
        ), place + 2
    if opens and token.word in ("the", "our", "this") and following in _WORKS:
        noun = tokens[place + 1]
        work = Mention(
            kind=EntityKind.TOPIC,
            name=following,
            start=noun.start,
            end=noun.end,
            certainty=0.7,
            method="subject",
        )
        return work, place + 2
    if place == 0 and (
        token.word in ("just", "finally", "always", "please") or token.word not in FUNCTION_WORDS
    ):
        return Who.NOBODY, int(token.word == "please")
    return None


def _opens(tokens: Sequence[Token], place: int) -> bool:
    return place == 0 or (word := tokens[place - 1].word) in _OPENERS or word in _STOPS or word == DATE


def _clause(subject: Mention | Who, tokens: Sequence[Token], verb: int, first: int) -> Clause | None:
    auxiliaries = ["let"] if tokens[first].word == "let" else []
    while verb < len(tokens):
        word, following = tokens[verb].word, word_at(tokens, verb + 1)
        if (word, following) in (("no", "longer"), ("used", "to")):
            auxiliaries.append("longer" if word == "no" else word)
            verb += 2
        elif word in ("have", "has", "had", "do", "does", "did") and not _leads_on(word, following):
            break
        elif word in AUXILIARIES or word in ADVERBS or (word == "so" and auxiliaries):
            auxiliaries.append(word)
            verb += 1
        else:
            break
    end = verb
    while end < len(tokens) and not _ends(tokens, end):
        end += 1
    if end <= verb or not _UNREAL.isdisjoint(auxiliaries):
        return None
    dates = [token for token in tokens[verb:end] if token.period]
    dates += [token for token in tokens[:first] if token.period and first <= 4]
    return Clause(
        subject, tuple(auxiliaries), tokens[verb:end], tokens[first].start, dates[0] if dates else None
    )


def _leads_on(word: str, following: str) -> bool:
    """Whether "have" or "do" is an auxiliary here."""
    if following in ("not", "been", "no") or following in ADVERBS:
        return True
    return word[0] == "h" and (is_past(following) or following in ("taken", "written", "chosen", "gone"))


def _ends(tokens: Sequence[Token], place: int) -> bool:
    word, following = tokens[place].word, word_at(tokens, place + 1)
    if word in ("and", "so", "that", "since", "after", "before", "as", "until") and following in _SUBJECTS:
        return True
    if word == "and":
        verbs = ("live", "lives", "work", "works", "love", "my", NAME)
        starts = following in verbs or following in ADVERBS or following in AUXILIARIES or is_past(following)
        return starts and (following != NAME or word_at(tokens, place + 2).endswith(("s", "ed")))
    return word in _STOPS or word in ("i", "we", "he", "she", "they")
