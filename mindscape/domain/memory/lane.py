"""The lane: the organisms that work through messages, and what they still owe."""

from collections.abc import Set
from dataclasses import dataclass
from enum import IntEnum

from mindscape.domain.control.own_organisms import OWN_OVERRIDES
from mindscape.domain.events import Payload
from mindscape.domain.organisms import Zone
from mindscape.domain.reports import Registration

QUEUE = "mindscape.queue"
CLASSIFIER = "mindscape.classifier"
EMBEDDER = "mindscape.embedder"
EXTRACTOR = "mindscape.extractor"
BUILDER = "mindscape.builder"
SCORER = "mindscape.scorer"
READERS = frozenset({EXTRACTOR, SCORER, BUILDER})

_CAST = (
    (QUEUE, "Lane Queue", "ouroboros", "Hands on messages: live ones first, each conversation in order."),
    (CLASSIFIER, "Sensitivity Classifier", "basilisk", "Decides which tokens may read a message."),
    (EMBEDDER, "Embedding Generator", "unicorn", "Turns messages into vectors, to recall them by meaning."),
    (EXTRACTOR, "Entity Extraction", "kraken", "Finds people, places, topics, promises and more."),
    (SCORER, "Confidence Scorer", "starfish", "Weighs each finding by five factors."),
    (BUILDER, "Graph Builder", "dragon", "Joins findings into entities, and facts that have a time."),
)

_MONTH = 31 * 24 * 3600
"""A missing model stays missing without being reported again."""


class Stage(IntEnum):
    """The first thing that a message still needs. Understanding it includes embedding it."""

    CLASSIFY = 0
    UNDERSTAND = 1
    EMBED = 2
    ASIDE = 3
    """It made an organism fail, or the owner skipped it. It waits for a retry."""


@dataclass(frozen=True)
class Job:
    position: int
    stage: Stage
    bulk: bool
    round: int
    """0, or the position of the event that asked for the message to be read again."""


class ReprocessRequested(Payload, frozen=True):
    topic = "message.reprocess_requested"

    messages: tuple[int, ...]


def open_stages(paused: Set[str]) -> set[Stage]:
    """Those whose organisms are all at work."""
    crews = {Stage.CLASSIFY: {CLASSIFIER}, Stage.UNDERSTAND: READERS, Stage.EMBED: {EMBEDDER}}
    return {stage for stage, crew in crews.items() if paused.isdisjoint({QUEUE, *crew})}


def registrations() -> list[Registration]:
    following = [(name,) for name, *_ in _CAST[1:]]
    return [
        Registration(
            name=name,
            label=label,
            description=description,
            zone=Zone.THINKING,
            creature=creature,
            connections=connections,
            overrides=OWN_OVERRIDES[name],
            silent_after_seconds=_MONTH if name == EMBEDDER else None,
            key="1",
        )
        for (name, label, creature, description), connections in zip(_CAST, [*following, ()], strict=True)
    ]
