"""Promises, decisions, habits and events: each is named by its verb phrase, and tied to whoever it is of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from mindscape.domain.memory.dates import WEEKDAYS, periods_in
from mindscape.domain.memory.extraction.clauses import Clause, Who
from mindscape.domain.memory.extraction.draft import Backing, Draft
from mindscape.domain.memory.extraction.phrases import deed_name, object_of
from mindscape.domain.memory.extraction.relations import start_of
from mindscape.domain.memory.extraction.tokens import NAME, Token, shown, spelled, word_at
from mindscape.domain.memory.extraction.words import FUNCTION_WORDS, words
from mindscape.domain.memory.readings import EntityKind, Mention

_PROMISED = re.compile(r"(?:promise[sd]?|swear|swore) (?:(?:<name>|you|him|her|them|my \w+) )?(?:to )?")
_WILL = re.compile(r"(?:that )?(?:i|we|he|she) (?:will|would|'d) (?!not )")
_OWED = words(
    "send call email pay bring return deliver finish submit book review share buy write text fix ship"
)
_DECIDED = re.compile(
    r"(?:be )?(?:decided|agreed|chose|chosen|opted|made the decision) (?:to |that |(?=not to |against ))"
)
_REMINDER = re.compile(r"remind me to |(?:needs?|have|has) to (?=.*<date>)")
_CHOSE = re.compile(
    r"(?:be )?(?:(?:switch|migrat|upgrad|downgrad)\w* (?:\S+ ){0,4}?(?:to|from)"
    r"|(?:decided|agreed|settled|standardi[sz]ed) on|opted for|chose|chosen|replac\w+ (?:\S+ ){1,4}?with"
    r"|(?:us(?:e|ed|ing)|keep|kept|picked) (?:\S+ ){1,6}?(?:instead|rather than|over <name>)) "
)
_TOOK_UP = re.compile(
    r"(?:be )?(?:use|adopt(?:ed)?|mov(?:e|ed|ing) (?:from <name> |over )?to|(?:go|going|went|stick\w*) with)"
    r" (?=<name>)"
)
_PLANNED = re.compile(
    r"(?:be (?:planning|going)|plans?|intends?) (?:to|on) (?!the |an? |<name> |be |my )|be gonna (?!be )"
)
_SCHEDULED = re.compile(r"(?:have|has|got) (?=(?:an?|my|our|the) )|(?=be \w+ing )")
_DAYS = "|".join(("weekend", "weekday", *WEEKDAYS))
_OFTEN = re.compile(
    rf"\b(?:(?:every|each) (?:other |single )?(?:day|morning|evening|night|week|month|year|summer|{_DAYS})"
    rf"|(?:once|twice|times) (?:a|per) (?:day|week|month|year)|on (?:{_DAYS})s"
    r"|(?:daily|weekly|nightly|regularly)(?= $| (?:at|in|with|to|and) )) "
)
_USUALLY = words("usually always often regularly normally typically")
_STATES = words(
    "want wanted love like feel think know need try hope wish find have has get say make keep look remember"
    " appreciate enjoy believe see seem mean felt thought knew needed loved liked hoped seemed tried realized"
    " learned noticed used forgot figured wondered enjoyed looking thinking feeling trying hoping"
)
_NOTABLE = words(
    "went visited attended joined bought sold won lost quit left started finished completed launched opened"
    " signed adopted moved married graduated met hosted organized organised published released shipped"
    " deployed booked passed failed broke injured built painted wrote recorded performed volunteered"
    " travelled traveled flew applied received celebrated hired resigned retired renewed cancelled canceled"
    " paid ordered watched ran rented enrolled donated baked called phoned emailed merged fixed"
)
_MOST_ABOUT = 3


@dataclass(frozen=True)
class _Deed:
    kind: EntityKind
    relation: str
    tokens: Sequence[Token]
    certainty: float
    ahead: bool = False
    is_noun: bool = False
    often: str = ""
    """How often, if that is said before the verb."""


def find_deed(
    draft: Draft, clause: Clause, doer: Mention | None, sentence: Sequence[Token], at: datetime
) -> None:
    """Without a `doer` it is an agent that speaks, of which only decisions count."""
    if clause.negated or clause.ceased:
        return
    if (
        clause.subject is Who.NOBODY
        and clause.tokens[0].word.endswith("ing")
        and len(sentence) > len(clause.tokens) + 1
    ):
        return  # "Migrating to Vite, they say, is easy": the verb is the subject.
    deed = _decision(clause, sentence)
    if deed is None and doer is not None:
        ordered = "let" in clause.auxiliaries or (clause.subject is Who.NOBODY and not clause.past)
        if not ordered or clause.text.startswith("remind me to "):
            deed = (
                _promise(clause, sentence) or _habit(clause, sentence) or _plan(clause, at) or _event(clause)
            )
    if deed is None or not (name := deed_name(deed.tokens)):
        return
    name = f"{name} {deed.often}".strip()
    days = periods_in(clause.when.text, at, ahead=deed.ahead) if clause.when else []
    days = days or periods_in(
        " ".join(each.text for each in deed.tokens if each.period), at, ahead=deed.ahead
    )
    backing = Backing(
        clause.start, max(clause.end, deed.tokens[-1].end), deed.certainty, f"words of {deed.kind}"
    )
    on = days[0].first if days and deed.kind is not EntityKind.HABIT else None
    mention = Mention(kind=deed.kind, name=name, on=on, **vars(backing))
    draft.add(mention)
    if doer:
        since = start_of(days[0], "", at.date()) if days and deed.relation == "experienced" else None
        draft.claim(doer, deed.relation, mention, backing, since)
    things = [token.named for token in (*clause.tokens, *deed.tokens) if token.named]
    if not deed.is_noun and (object := object_of(deed.tokens)) and object.name in name:
        things.append(object)
    tie(draft, mention, things, backing)


def tie(draft: Draft, deed: Mention, things: Sequence[Mention], backing: Backing) -> None:
    for thing in list(dict.fromkeys(things))[:_MOST_ABOUT]:
        relation = {EntityKind.PERSON: "involves", EntityKind.PLACE: "located_in"}.get(thing.kind, "about")
        draft.claim(deed, relation, thing, backing)


def _is_concrete(tokens: Sequence[Token]) -> bool:
    return any(token.word == NAME for token in tokens[:6]) or object_of(tokens) is not None


def _decision(clause: Clause, sentence: Sequence[Token]) -> _Deed | None:
    text, tokens = clause.text, clause.tokens
    if text == "decision " and clause.subject is Who.NOBODY and word_at(sentence, 1) == ":" and sentence[3:]:
        return _Deed(EntityKind.DECISION, "decided", sentence[2:], 0.85)
    if (found := _DECIDED.match(text)) and len(rest := clause.after(found)) > 1:
        return _Deed(EntityKind.DECISION, "decided", rest, 0.85 if _is_concrete(rest) else 0.65)
    if " would " in text or " could " in text or " is " in text:
        return None
    if _CHOSE.match(text) and (NAME in text or _is_concrete(tokens)):
        return _Deed(EntityKind.DECISION, "decided", tokens, 0.8, ahead=not clause.past)
    resolved = clause.future or clause.past or not {"let", "always"}.isdisjoint(clause.auxiliaries)
    resolved = resolved or (text.startswith("be ") and " with " in text)
    if resolved and (found := _TOOK_UP.match(text)) and clause.after(found)[0].is_a(EntityKind.TOPIC):
        return _Deed(EntityKind.DECISION, "decided", tokens, 0.75, ahead=not clause.past)
    return None


def _promise(clause: Clause, sentence: Sequence[Token]) -> _Deed | None:
    if found := _PROMISED.match(clause.text):
        rest = clause.after(found)
        if not found[0].endswith("to "):
            # "I promised Ana that I would call": the content is the next clause.
            later = [token for token in sentence if token.start >= clause.end]
            will = _WILL.match(spelled(later))
            rest = later[will[0].count(" ") :] if will else ()
        return _Deed(EntityKind.PROMISE, "promised", rest, 0.9, ahead=True) if rest else None
    if (found := _REMINDER.match(clause.text)) and len(rest := clause.after(found)) > 1:
        return _Deed(EntityKind.PROMISE, "promised", rest, 0.75, ahead=True)
    verb = clause.tokens[0].word
    if verb in ("owe", "owes") and _is_concrete(clause.tokens):
        return _Deed(EntityKind.PROMISE, "promised", clause.tokens, 0.75, ahead=True)
    if not clause.future or verb in FUNCTION_WORDS or clause.text.startswith("be "):
        return None
    if any(token.word.startswith("promise") for token in sentence if token.end <= clause.start):
        return None  # It was taken with the clause before.
    if (clause.when and verb not in _STATES and verb != "see") or (
        verb in _OWED and _is_concrete(clause.tokens)
    ):
        return _Deed(EntityKind.PROMISE, "promised", clause.tokens, 0.8 if clause.when else 0.7, ahead=True)
    return None


def _habit(clause: Clause, sentence: Sequence[Token]) -> _Deed | None:
    verb = clause.tokens[0].word
    if (
        clause.subject is Who.NOBODY
        or clause.future
        or (clause.past and verb != "read")
        or verb in _STATES - {"have", "has", "make"}
    ):
        return None
    if verb in FUNCTION_WORDS - {"do", "does", "have", "has"} or clause.text.startswith("were "):
        return None
    if clause.text.startswith("be ") and not verb.endswith("ing"):
        return None
    if _OFTEN.search(clause.text):
        return _Deed(EntityKind.HABIT, "has_habit", clause.tokens, 0.85)
    lead = [token for token in sentence[:5] if token.end <= clause.start and token.is_word]
    if _OFTEN.fullmatch(spelled(lead)) and (_is_concrete(clause.tokens) or verb not in _STATES):
        return _Deed(EntityKind.HABIT, "has_habit", clause.tokens, 0.8, often=shown(lead).lower())
    if not _USUALLY.isdisjoint(clause.auxiliaries) and verb not in _STATES and _is_concrete(clause.tokens):
        return _Deed(EntityKind.HABIT, "has_habit", clause.tokens, 0.7)
    return None


def _plan(clause: Clause, at: datetime) -> _Deed | None:
    coming = clause.when and periods_in(clause.when.text, at, ahead=True)
    is_coming = bool(coming and coming[0].last >= at.date() and "been" not in clause.auxiliaries)
    if (
        (found := _PLANNED.match(clause.text))
        and _is_concrete(rest := clause.after(found))
        and rest[0].word not in _STATES
    ):
        return _Deed(EntityKind.EVENT if is_coming else EntityKind.DECISION, "plans", rest, 0.7, ahead=True)
    if is_coming and not clause.past and (found := _SCHEDULED.match(clause.text)):
        tokens = clause.tokens
        if tokens[0].word not in _STATES - {"have", "has"} and _is_concrete(tokens):
            what = tokens[2:] if found[0] else tokens
            return _Deed(EntityKind.EVENT, "plans", what, 0.75, ahead=True, is_noun=bool(found[0]))
    return None


def _event(clause: Clause) -> _Deed | None:
    verb = clause.tokens[0].word
    if not clause.past or clause.future or verb in _STATES or clause.text.startswith(("be ", "were ")):
        return None
    concrete = _is_concrete(clause.tokens)
    if clause.when and (concrete or verb in _NOTABLE):
        return _Deed(EntityKind.EVENT, "experienced", clause.tokens, 0.85)
    if verb in _NOTABLE and concrete:
        return _Deed(EntityKind.EVENT, "experienced", clause.tokens, 0.7)
    return None
