"""A sentence as a row of tokens, in which a name or a date, once it is found, is a single one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mindscape.domain.memory.dates import Period
from mindscape.domain.memory.extraction.prose import Sentence
from mindscape.domain.memory.readings import EntityKind, Mention

NAME, DATE = "<name>", "<date>"

_TOKEN = re.compile(
    r"""(?x) `[^`]{1,200}` | \w+?(?=n't\b) | n't\b | (?<=\w)'(?i:s|m|ve|ll|d|re)\b | [OD]'[A-Z]\w+
    | (?:[~.]{0,2}/|\.(?<!\S\.)(?=[a-z]))?
      \w++ (?>(?:[-./&]|::|/\.)\w++)*+ (?:\(\)|\+\+|(?<=\b[CF])\#)? | \S"""
)
_SPELLED_OUT = {
    "n't": "not",
    "'m": "am",
    "'ve": "have",
    "'ll": "will",
    "'re": "are",
    "wo": "will",
    "ca": "can",
}


@dataclass(slots=True)
class Token:
    text: str
    word: str
    """What patterns see: the text in lower case, `NAME` or `DATE`. It holds no space."""
    start: int
    end: int
    named: Mention | None = None
    firm: bool = False
    """No context changes its kind."""
    period: Period | None = None

    @property
    def is_word(self) -> bool:
        return self.word[0].isalnum()

    def is_a(self, kind: EntityKind) -> bool:
        return self.named is not None and self.named.kind is kind


def tokens_of(sentence: Sentence) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(sentence.text):
        word = "`" if found[0][0] == "`" else found[0].lower()
        start = sentence.start + found.start()
        tokens.append(Token(found[0], _SPELLED_OUT.get(word, word), start, start + len(found[0])))
    return tokens


def named(mention: Mention, *, firm: bool = False) -> Token:
    return Token(mention.name, NAME, mention.start, mention.end, mention, firm)


def overlay(tokens: Sequence[Token], whole: Token) -> list[Token]:
    """With `whole` in the place of those that it touches, unless one of them is a name or code already."""
    touched = [
        place for place, each in enumerate(tokens) if each.start < whole.end and whole.start < each.end
    ]
    if not touched or any(tokens[place].word in (NAME, DATE, "`") for place in touched):
        return list(tokens)
    return [*tokens[: touched[0]], whole, *tokens[touched[-1] + 1 :]]


def word_at(tokens: Sequence[Token], place: int) -> str:
    return tokens[place].word if 0 <= place < len(tokens) else ""


def spelled(tokens: Sequence[Token]) -> str:
    """For patterns. Each word is followed by a space, so that counting spaces gives a place."""
    return "".join([f"{token.word} " for token in tokens])


def shown(tokens: Sequence[Token]) -> str:
    return "".join(
        " " * (n > 0 and tokens[n - 1].end < each.start) + each.text for n, each in enumerate(tokens)
    )
