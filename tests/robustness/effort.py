"""How hard to try. `make fuzz` runs the same tests with FUZZ_ROUNDS set."""

import os
from collections import Counter
from random import Random

from hypothesis import HealthCheck, Phase, given, seed, settings

ROUNDS = int(os.environ.get("FUZZ_ROUNDS") or 1)
SEED = int(os.environ.get("FUZZ_SEED") or 1)
LONG = ROUNDS > 1

tally = Counter()
"""The cases tried, by what they were tried on."""

remarks = []


def chance(subject):
    return Random(f"{SEED} {subject}")


def drawn(strategy, most):
    """Drawn first and used afterwards: a server is changed by each case, so none could be tried again."""
    found, quiet = [], list(HealthCheck)

    @seed(SEED)
    @settings(
        max_examples=most, deadline=None, database=None, phases=[Phase.generate], suppress_health_check=quiet
    )
    @given(strategy)
    def draw(value):
        found.append(value)

    draw()
    return found
