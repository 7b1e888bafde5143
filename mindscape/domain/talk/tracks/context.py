"""The shared context: a thread's latest results, how fresh each is, and whose advice stands."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import msgspec
from msgspec import Struct

from mindscape.domain.instants import MINUTE
from mindscape.domain.talk.tracks.emotion import Feeling
from mindscape.domain.talk.tracks.episodes import Episodes, Reactivated
from mindscape.domain.talk.tracks.graph import Knowledge
from mindscape.domain.talk.tracks.patterns import Patterns
from mindscape.domain.talk.tracks.reasoning import Insights
from mindscape.domain.talk.tracks.results import Advice, Result, TrackName

RESULTS: dict[TrackName, type[Result]] = {
    TrackName.PATTERNS: Patterns,
    TrackName.EMOTION: Feeling,
    TrackName.REASONING: Insights,
    TrackName.EPISODES: Episodes,
    TrackName.GRAPH: Knowledge,
    TrackName.ARCHIVE: Reactivated,
}

KEPT = 5
"""Results of each track."""

_CURRENT, _RECENT = 10 * MINUTE, 60 * MINUTE
_RECENT_TURNS = 3
_MOST_ADVICE = 10


class Freshness(StrEnum):
    CURRENT = "current"
    RECENT = "recent"
    STALE = "stale"


class Slip(Struct, frozen=True, array_like=True):
    """It stands for a result, whose words stay beside the log, where erasure and ceilings reach them."""

    track: TrackName
    turn: str
    message: int
    at_us: int
    position: int


@dataclass(frozen=True)
class Entry:
    slip: Slip
    freshness: Freshness
    result: Result


@dataclass(frozen=True)
class SharedContext:
    entries: Sequence[Entry] = ()
    """The newest first."""

    def of(self, track: TrackName) -> list[Result]:
        return [entry.result for entry in self.entries if entry.slip.track is track]

    @property
    def latest(self) -> list[Entry]:
        newest = {entry.slip.track: entry for entry in reversed(self.entries)}
        return [newest[track] for track in TrackName if track in newest]

    @property
    def usable(self) -> list[Entry]:
        return [entry for entry in self.latest if entry.freshness is not Freshness.STALE]

    def advice(self) -> tuple[list[Advice], list[Advice]]:
        """What stands, and what was overruled."""
        return settled(each for entry in self.usable for each in entry.result.advice())


def settled(advice: Iterable[Advice]) -> tuple[list[Advice], list[Advice]]:
    standing: list[Advice] = []
    overruled: list[Advice] = []
    for each in sorted(advice, key=lambda it: -it.confidence):
        rivals = (it for it in standing if each.aspect and it.aspect is each.aspect)
        (overruled if any(it.stance != each.stance for it in rivals) else standing).append(each)
    return standing[:_MOST_ADVICE], overruled[:_MOST_ADVICE]


def with_slip(slips: Sequence[Slip], new: Slip) -> list[Slip]:
    """By turn, so that a late result does not pass for a newer one."""
    ordered = sorted({*slips, new}, key=lambda slip: -slip.message)
    return [slip for track in TrackName for slip in [it for it in ordered if it.track is track][:KEPT]]


def freshness_of(slip: Slip, turns: Sequence[str], now_us: int) -> Freshness:
    """`turns` are the thread's latest, the newest first."""
    age = now_us - slip.at_us
    if slip.turn in turns[:1] and age <= _CURRENT:
        return Freshness.CURRENT
    return Freshness.RECENT if slip.turn in turns[:_RECENT_TURNS] and age <= _RECENT else Freshness.STALE


def result_in(track: TrackName, body: str) -> Result:
    return msgspec.json.decode(body, type=RESULTS[track])
