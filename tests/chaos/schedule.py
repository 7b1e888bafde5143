"""Which fault strikes in which round, during what, and how soon. It depends on the seed alone."""

import random
from dataclasses import dataclass

FAULTS = ("api", "worker", "postgres", "backend", "redis", "everything", "disk", "wal")
OF_THE_DISK = ("disk", "wal")
OCCASIONS = ("load", "rebuild", "night", "backup", "mail", "notification")

# A run of this length meets each fault and each occasion, in pairs where the one can harm the other.
_OPENING = (
    ("api", "notification"),
    ("redis", "load"),
    ("postgres", "rebuild"),
    ("backend", "night"),
    ("disk", "backup"),
    ("wal", "load"),
    ("worker", "mail"),
    ("everything", "rebuild"),
)
_PROJECTIONS = (None, None, "traces", "organisms", "board")
_LONGEST_DELAY = {"load": 0.8, "rebuild": 0.8, "night": 0.15, "backup": 0.1, "mail": 0.1, "notification": 0.1}


@dataclass(frozen=True)
class Round:
    fault: str
    occasion: str
    delay: float
    """Seconds from the start of the occasion to the fault."""
    projection: str | None
    """What a rebuild takes; None for all."""
    pick: int
    """Chooses the backend."""


def schedule(seed, rounds):
    """After the opening, every pair comes once before any comes again. More rounds only add to the end."""
    chance, pairs, made = random.Random(seed), list(_OPENING), []
    while len(made) < rounds:
        if not pairs:
            pairs = [(fault, each) for fault in FAULTS for each in (*OCCASIONS, "rebuild", "night")]
            chance.shuffle(pairs)
        fault, occasion = pairs.pop(0)
        delay = chance.uniform(0, _LONGEST_DELAY[occasion])
        made.append(Round(fault, occasion, delay, chance.choice(_PROJECTIONS), chance.randrange(1000)))
    return made
