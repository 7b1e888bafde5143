"""How far an agent may go alone in one class of action."""

from enum import IntEnum


class Tier(IntEnum):
    T0 = 0
    T1 = 1
    T2 = 2
    T3 = 3
    T4 = 4


MARKS = {Tier.T0: 0.0, Tier.T1: 0.60, Tier.T2: 0.80, Tier.T3: 0.90, Tier.T4: 0.95}
"""The score at which each tier is proposed, and under which a failure or a rejection loses it."""
