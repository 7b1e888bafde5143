"""What keeps self-review from running away. Each is a pure rule, which the aggregates consult."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mindscape.domain.instants import DAY, MINUTE

DAILY_TIME = 90 * MINUTE
WEEKLY_CHANGES = 3
WEEK = 7 * DAY
"""The cap looks back so far, related changes lie so far apart, and a change is observed for so long."""
AUDIT_AFTER = 30 * DAY
OWNERS_WEIGHT = 3


class Hold(NamedTuple):
    reason: str
    until_us: int


def time_left(spent: int) -> int:
    return max(0, DAILY_TIME - spent)


def weekly_hold(applied: Iterable[int], now: int) -> Hold | None:
    """`applied` are the instants of the changes that count, reverted ones too."""
    recent = sorted(at for at in applied if now - at < WEEK)
    if len(recent) < WEEKLY_CHANGES:
        return None
    return Hold(f"{WEEKLY_CHANGES} changes have been made within a week.", recent[-WEEKLY_CHANGES] + WEEK)


def spacing_hold(related: Iterable[int], now: int) -> Hold | None:
    last = max(related, default=None)
    if last is None or now - last >= WEEK:
        return None
    return Hold("A related change is still under observation.", last + WEEK)


def is_audit_due(last_audit: int | None, now: int) -> bool:
    return last_audit is None or now - last_audit >= AUDIT_AFTER


def weighed(own: float, owners: float) -> float:
    """What the log shows by itself, together with what the owner has said."""
    return own + OWNERS_WEIGHT * owners


def with_owners_word(own: Sequence[float], owners: Sequence[float]) -> list[float]:
    """The same, for samples."""
    return [*own, *(list(owners) * OWNERS_WEIGHT)]
