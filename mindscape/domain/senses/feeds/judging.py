"""The Knowledge Tagger's decisions: whether an item is relevant, and whether it is new."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mindscape.domain.memory.graph.naming import normalised
from mindscape.domain.memory.recall.terms import terms_of
from mindscape.domain.senses.feeds.funnel import Drop
from mindscape.domain.senses.feeds.items import Item, lead_of

NEAR_TOPIC = 0.28
NEAR_MEMORY = 0.32
WITH_A_WORD = 0.24
"""Cosines. The last is enough for an item that also has a topic's words, or a name that memory knows."""

SAME_MEANING = 0.9
_SAME_WORDS = 0.8
_FEWEST_QUOTED = 6
"""Fewer words may all be in a longer text by chance."""
_LONGEST_NAME = 3


@dataclass(frozen=True)
class Signs:
    """Without an embedder there are no cosines."""

    topics: Mapping[str, float] = field(default_factory=dict)
    memory: float | None = None
    names_in_title: int = 0
    names: int = 0
    """How many entities of the owner's memory it names."""


class Verdict(NamedTuple):
    reason: str
    """It quotes no memory."""
    drop: Drop | None = None
    topics: Sequence[str] = ()
    like: int | None = None
    """The message that has much the same."""


def phrases_in(text: str) -> Iterator[str]:
    """Whatever could be a name."""
    words = text.split()
    telling = [bool(terms_of(word)) and bool(normalised(word)) for word in words]
    for count in range(1, _LONGEST_NAME + 1):
        for start in range(len(words) - count + 1):
            if telling[start] and telling[start + count - 1]:
                yield " ".join(words[start : start + count])


def relevance(item: Item, topics: Sequence[str], signs: Signs) -> Verdict:
    held = set(terms_of(item.lead))

    def is_about(topic: str) -> bool:
        is_named = bool(terms := terms_of(topic)) and held.issuperset(terms)
        cosine = signs.topics.get(topic)
        return is_named if cosine is None else cosine >= (WITH_A_WORD if is_named else NEAR_TOPIC)

    if found := list(filter(is_about, topics)):
        return Verdict("It is about a topic that the owner listed.", topics=found)
    if signs.memory is None:
        if signs.names_in_title or signs.names > 1:
            return Verdict("It names what memory knows.")
        return Verdict("It has no topic's words, and names too little that memory knows.", Drop.OFF_TOPIC)
    if signs.memory >= NEAR_MEMORY:
        return Verdict(f"It is near what memory is about ({signs.memory:.2f}).")
    if signs.names and signs.memory >= WITH_A_WORD:
        return Verdict(f"It names what memory knows, and is fairly near it ({signs.memory:.2f}).")
    nearest = f", and to a topic {max(signs.topics.values()):.2f}" if signs.topics else ""
    return Verdict(f"Its nearness to memory is {signs.memory:.2f}{nearest}.", Drop.OFF_TOPIC)


class Held(NamedTuple):
    """A message of the scope, or an item that is about to become one."""

    position: int | None
    text: str
    is_outside: bool


class Wordings:
    """Tells a copy by its words. It needs no model, and does not wait for the lane."""

    def __init__(self, held: Iterable[Held]) -> None:
        self._held: list[tuple[Held, set[str]]] = []
        for it in held:
            self.add(it)

    def add(self, it: Held) -> None:
        self._held.append((it, set(terms_of(lead_of(it.text)))))

    def like(self, item: Item) -> Held | None:
        terms = set(terms_of(item.lead))
        for it, theirs in self._held:
            whole = terms | theirs if len(terms) < _FEWEST_QUOTED else terms
            if terms and len(terms & theirs) >= _SAME_WORDS * len(whole) and is_same_news(item, it):
                return it
            # Feeds cut an article's text each in their own way.
            if (
                it.is_outside
                and item.link
                and it.text.startswith(f"{item.title}\n")
                and item.link in it.text.split()
            ):
                return it
        return None


def is_same_news(item: Item, held: Held) -> bool:
    """The notes of two releases may differ only in a number, and so may two days' prices."""
    numbers = {term for term in terms_of(item.title or item.lead) if any(map(str.isdigit, term))}
    return numbers <= set(terms_of(held.text))


def repeated(held: Held) -> Verdict:
    other = "another item of this look" if held.position is None else f"message {held.position}"
    return Verdict(
        f"It is much like {other}.", Drop.COPY if held.is_outside else Drop.KNOWN, like=held.position
    )
