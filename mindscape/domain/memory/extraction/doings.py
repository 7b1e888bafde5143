"""What speakers say that they did, however slight. It makes no entity, but keeps a habit or a promise."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from mindscape.domain.memory.dates import periods_in
from mindscape.domain.memory.extraction.clauses import Clause, Who, is_past
from mindscape.domain.memory.extraction.tokens import DATE, Token, shown, spelled
from mindscape.domain.memory.readings import Doing

_QUIT = re.compile(r"(?:stopped|quit|gave up|given up) ")
_TERSE = re.compile(r"(?:did|had|done with|back from|been for) (?:my|the|an?|some) |.* done (?:[.!] )*$")
_BEEN = re.compile(r"(?:for|to|back from|done with) ")
_LONGEST = 14
_MOST_DAYS_AGO = 7


def doings_in(
    clauses: Sequence[Clause], sentence: Sequence[Token], speaker: str, at: datetime
) -> Iterator[Doing]:
    for clause in clauses:
        if not isinstance(clause.subject, Who):
            continue
        if quit := _QUIT.match(clause.text):
            yield Doing(speaker, _phrase(clause.after(quit)), ceased=True)
        elif clause.ceased:
            yield Doing(speaker, _phrase(clause.tokens), ceased=True)
        elif _is_done(clause):
            yield from _dated(speaker, clause.tokens, clause.when, at)
    if _is_terse(sentence):
        yield from _dated(speaker, sentence, next((each for each in sentence if each.period), None), at)


def _is_done(clause: Clause) -> bool:
    if clause.negated or clause.future or "let" in clause.auxiliaries:
        return False
    verb = clause.tokens[0].word
    if verb == "read" and (clause.subject is Who.NOBODY or clause.when is None):
        return False  # It may be an order, or a habit.
    if clause.text.startswith(("be ", "were ")):
        return _BEEN.match(spelled(clause.tokens)) is not None
    return clause.past or "have" in clause.auxiliaries or verb in ("slept", "drank", "woke", "fed")


def _is_terse(sentence: Sequence[Token]) -> bool:
    """As in "Did my yoga", "Walk done" or "Meditated today", whose verb looks like a name."""
    said = [token.word for token in sentence]
    if not 0 < len(said) <= _LONGEST // 2 or "not" in said:
        return False
    opens = sentence[0].named is not None and is_past(sentence[0].text.lower())
    return opens or _TERSE.match(spelled(sentence)) is not None


def _dated(speaker: str, tokens: Sequence[Token], when: Token | None, at: datetime) -> Iterator[Doing]:
    """A deed of "last week" has no day."""
    period = next(iter(periods_in(when.text, at)), None) if when else None
    ago = (at.date() - period.first).days if period else 0
    if 0 <= ago <= _MOST_DAYS_AGO and (period is None or period.first == period.last):
        yield Doing(speaker, _phrase(tokens), ago)


def _phrase(tokens: Sequence[Token]) -> str:
    return shown([token for token in tokens[:_LONGEST] if token.word not in (DATE, "anymore", "longer")])
