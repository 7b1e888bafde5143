"""The settings of Mindscape's own organisms that a meditation can change."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from mindscape.domain.memory.graph.confidence import KEEP
from mindscape.domain.night.salience import HALF_LIFE_DAYS


class Dial(StrEnum):
    KEEP = "confidence.keep"
    DROPPED_KIND = "entities.without"
    HALF_LIFE = "salience.half_life_days"
    FIRST_STEP = "night.first_step"
    TALK_MODEL = "talk.model"


@dataclass(frozen=True)
class Tuning:
    keep: int = KEEP
    dropped_kinds: frozenset[str] = frozenset()
    half_life_days: int = HALF_LIFE_DAYS
    first_step: str | None = None


def tuning_from(turned: Iterable[tuple[Dial, str]]) -> Tuning:
    """Of the changes that stand, the oldest first."""
    turns = list(turned)
    last = dict(turns)
    return Tuning(
        int(last.get(Dial.KEEP, KEEP)),
        frozenset(value for dial, value in turns if dial is Dial.DROPPED_KIND),
        int(last.get(Dial.HALF_LIFE, HALF_LIFE_DAYS)),
        last.get(Dial.FIRST_STEP),
    )
