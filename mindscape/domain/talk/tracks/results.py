"""What all tracks' results have in common."""

from collections.abc import Collection
from enum import StrEnum
from typing import Any
from uuid import UUID

from msgspec import Struct

from mindscape.domain.events import OBSERVED, Cause, Event, Payload, stream_id
from mindscape.domain.talk.turns import Place, stored


class TrackName(StrEnum):
    PATTERNS = "patterns"
    EMOTION = "emotion"
    REASONING = "reasoning"
    EPISODES = "episodes"
    GRAPH = "graph"
    ARCHIVE = "archive"

    @property
    def number(self) -> int:
        """The reply itself is track 1."""
        return list(TrackName).index(self) + 2


class TrackOutcome(StrEnum):
    FOUND = "found"
    NOTHING = "nothing"
    SKIPPED = "skipped"
    LATE = "late"
    FAILED = "failed"


class Aspect(StrEnum):
    """Where two pieces of advice can contradict each other. The comments name the stances."""

    TONE = "tone"  # gentle, plain, bright
    PACE = "pace"  # slow, brisk
    LENGTH = "length"  # short, full
    LEAD = "lead"  # recommend, explore, listen


class Advice(Struct, frozen=True, omit_defaults=True):
    text: str
    confidence: float
    source: str
    """A pattern's name, or a track's."""
    aspect: Aspect | None = None
    stance: str | None = None


class Result(Struct, frozen=True, omit_defaults=True):
    @property
    def confidence(self) -> float:
        raise NotImplementedError

    def lines(self) -> list[str]:
        """What it found, for a model or a person."""
        raise NotImplementedError

    def advice(self) -> list[Advice]:
        return []


class TrackEnded(Payload, frozen=True):
    """Its body is the result, if it found something."""

    topic = "track.ended"

    thread: str
    turn: str
    track: TrackName
    outcome: TrackOutcome
    reason: str
    """Why it ran or did not, and why it gave up. Never a user's words."""
    micros: int = 0


def track_stream(turn: str, track: TrackName) -> UUID:
    return stream_id(TrackEnded.topic, turn, track)


def end_track(
    place: Place, ended: TrackEnded, result: Result | None, read: Collection[int], cause: Cause
) -> Event[Any]:
    sources = tuple(sorted({place.message, *read})) if result else ()
    id = track_stream(ended.turn, ended.track)
    return Event(id, OBSERVED, ended, cause.at, cause.actor, sources, body=stored(result))
