"""A long text in pieces that a sentence model can read whole."""

from mindscape.domain.memory.recall.terms import terms_of

_BYTES = 900
"""About 200 tokens, in any script."""

_BREAKS = ("\n\n", "\n", ". ", "? ", "! ", "\u3002", " ")

MOST_EMBEDDED = 256
"""Passages of one message. More would hold the lane up for too long; keywords cover all of it."""


def passages_of(text: str) -> list[str]:
    """Together they are the text. Each ends at the best break in its second half."""
    passages, start = [], 0
    while start < len(text):
        passage = text[start : start + _BYTES].encode(errors="replace")[:_BYTES].decode(errors="ignore")
        if start + len(passage) < len(text):
            ends = (at + len(mark) for mark in _BREAKS if (at := passage.rfind(mark, len(passage) // 2)) > 0)
            passage = passage[: next(ends, len(passage))]
        passages.append(passage)
        start += len(passage)
    return passages


def best_passage(text: str, query: str, nearest: int = 0) -> str:
    """The one with the question's rarest terms; among equals, the `nearest` in meaning."""
    passages, wanted = passages_of(text), set(terms_of(query))
    if len(passages) == 1:
        return text
    held = [wanted.intersection(terms_of(passage)) for passage in passages]
    rarity = {term: 1 / count for term in wanted if (count := sum(term in terms for terms in held))}
    merits = [sum(rarity[term] for term in sorted(terms)) for terms in held]
    return passages[max(range(len(passages)), key=lambda at: (merits[at], at == nearest))].strip()
