"""An acronym beside its long form."""

from collections.abc import Sequence
from dataclasses import replace

from mindscape.domain.memory.extraction.tokens import Token, named, shown
from mindscape.domain.memory.readings import EntityKind, Mention


def mark_acronyms(tokens: Sequence[Token]) -> list[Token]:
    """Both "continuous integration (CI)" and "CI (continuous integration)" are one name with an alias."""
    row = list(tokens)
    for place in reversed([place for place, token in enumerate(row) if token.word == "("]):
        close = next((end for end in range(place, min(place + 10, len(row))) if row[end].word == ")"), 0)
        if not close or not place:
            continue
        if close == place + 2 and (long := _long_form(row[:place], row[place + 1].text)):
            short, start = row[place + 1], place - len(long)
        elif (long := _long_form(row[place + 1 : close], row[place - 1].text)) and long[0] is row[place + 1]:
            short, start = row[place - 1], place - 1
        else:
            continue
        mention = Mention(
            kind=EntityKind.TOPIC,
            name=shown(long),
            start=row[start].start,
            end=row[close].end,
            certainty=0.9,
            method="acronym",
        )
        row[start : close + 1] = [named(replace(mention, aliases=(short.text,)), firm=True)]
    return row


def _long_form(tokens: Sequence[Token], short: str) -> Sequence[Token]:
    """The last of these words, if their initials spell it. Small words may give no letter."""
    letters = short.removesuffix("s")
    if not (letters.isupper() and letters.isalpha() and 2 <= len(letters) <= 8):
        return ()
    left = letters.lower()
    for count, token in enumerate(reversed(tokens[-12:]), 1):
        initials = "".join(part[:1] for part in token.text.lower().split("-"))
        if token.is_word and left.endswith(initials):
            left = left.removesuffix(initials)
        elif token.word not in ("of", "and", "for", "the", "&"):
            break
        if not left:
            return tokens[-count:]
    return ()
