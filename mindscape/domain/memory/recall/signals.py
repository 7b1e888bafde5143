"""The kinds of evidence that add up to a score, and the sentence that tells them."""

from collections.abc import Mapping
from enum import StrEnum


class SignalKind(StrEnum):
    KEYWORDS = "keywords"
    MEANING = "meaning"
    NEIGHBOURS = "neighbours"
    CONVERSATION = "conversation"
    SPEAKER = "speaker"
    DATE = "date"
    GRAPH = "graph"
    RERANKER = "reranker"


_CLAUSES = {
    SignalKind.KEYWORDS: "has words of the question",
    SignalKind.MEANING: "is close in meaning",
    SignalKind.NEIGHBOURS: "stands next to a message that matches",
    SignalKind.CONVERSATION: "is part of a conversation on the subject",
    SignalKind.SPEAKER: "is by or about someone whom the question names",
    SignalKind.DATE: "fits the time asked about",
    SignalKind.GRAPH: "is tied to an entity that the question names",
    SignalKind.RERANKER: "reads as an answer to the reranker",
}
_WORTH_TELLING = 0.15
_RERANKER, _HOPELESS = 0.3, -11.0


def explained(signals: Mapping[SignalKind, float]) -> str:
    """By its strongest three."""
    strongest = sorted(signals, key=lambda kind: -signals[kind])[:3]
    least = _WORTH_TELLING * sum(signals.values())
    *others, last = (_CLAUSES[kind] for at, kind in enumerate(strongest) if not at or signals[kind] >= least)
    return f"It {', '.join(others)} and {last}." if others else f"It {last}."


def reranked(signals: Mapping[SignalKind, float], logit: float) -> dict[SignalKind, float]:
    points = round(_RERANKER * (logit - _HOPELESS), 4)
    return {**signals, SignalKind.RERANKER: points} if points > 0 else dict(signals)
