"""What a background track is."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field

from mindscape.application.talk.occasion import Occasion
from mindscape.domain.language import ModelCall
from mindscape.domain.talk.tracks.results import Result, TrackName
from mindscape.projections.consulted import consulted


@dataclass(frozen=True)
class Choice:
    runs: bool
    reason: str
    """It stays after an erasure, so it may hold no word of the turn."""


@dataclass
class Cue:
    """One track's part in one turn. It names to `consulted` the earlier turns or results that it uses."""

    occasion: Occasion
    others: Mapping[TrackName, "asyncio.Future[tuple[Result | None, set[int]]]"]
    span: str = field(default_factory=lambda: secrets.token_hex(8))
    calls: list[ModelCall] = field(default_factory=list)
    """They are traced and priced however the track ends."""
    remarks: list[str] = field(default_factory=list)
    """What the track adds to its reason while it runs. They may hold no word of the turn."""

    async def result_of(self, track: TrackName) -> Result | None:
        """In this turn, once that track has ended."""
        if track not in self.others:
            return None
        result, read = await asyncio.shield(self.others[track])
        consulted(read)
        return result


@dataclass(frozen=True)
class Track:
    name: TrackName
    seconds: float
    """For both its functions together."""
    consider: Callable[[Cue], Awaitable[Choice]]
    run: Callable[[Cue], Awaitable[Result | None]]
    """None if it found nothing. A `MindscapeError` is shown as the reason, so it may quote nobody."""
