"""An entry of the dream diary, and its summary, which the counts alone decide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from mindscape.domain.night.deeds import Count

MOST_DAYS = 366

QUIET = "A quiet night: nothing in memory changed."

_PHRASES = {
    Count.MERGED: ("merged", "duplicate", "duplicates"),
    Count.PROMOTED: ("promoted", "recurring entity", "recurring entities"),
    Count.COMMUNITIES_FORMED: ("formed", "community", "communities"),
    Count.COMMUNITIES_CHANGED: ("regrouped", "community", "communities"),
    Count.COMMUNITIES_DISSOLVED: ("dissolved", "community", "communities"),
    Count.MESSAGES_ARCHIVED: ("archived", "faded message", "faded messages"),
    Count.ENTITIES_ARCHIVED: ("archived", "faded entity", "faded entities"),
    Count.HABITS_KEPT: ("saw", "habit kept", "habits kept"),
    Count.STREAKS_ENDED: ("saw", "streak end", "streaks end"),
    Count.REINDEXED: ("reindexed", "message", "messages"),
    Count.REPAIRED: ("made", "repair", "repairs"),
    Count.BACKUPS: ("made", "backup", "backups"),
}
_ROUTINE = frozenset({Count.BACKUPS})
"""A night with only these is still a quiet one."""


@dataclass(frozen=True)
class Visit:
    """One round of the garden."""

    trace_id: str
    began_us: int
    ended_us: int | None
    scheduled: bool


@dataclass(frozen=True)
class Entry:
    day: date
    rounds: Sequence[Visit]
    counts: Mapping[Count, int]
    """None is zero, and they are in the order of `Count`."""

    @property
    def quiet(self) -> bool:
        return self.counts.keys() <= _ROUTINE

    @property
    def settled(self) -> bool:
        return all(each.ended_us is not None for each in self.rounds)

    @property
    def tally(self) -> str:
        """What a narrative was written for."""
        return " ".join(f"{kind}={number}" for kind, number in self.counts.items())

    @property
    def summary(self) -> str:
        phrases = [phrase(kind, number) for kind, number in self.counts.items()]
        if not phrases:
            return QUIET
        listed = f"{', '.join(phrases[:-1])} and {phrases[-1]}" if len(phrases) > 1 else phrases[0]
        return f"{QUIET} I {listed}." if self.quiet else f"I {listed}."


def phrase(kind: Count, number: int) -> str:
    verb, one, many = _PHRASES[kind]
    return f"{verb} {number:,} {one if number == 1 else many}"
