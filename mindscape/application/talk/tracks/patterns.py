"""Track 2."""

from mindscape.application.talk.tracks.track import Choice, Cue, Track
from mindscape.domain.talk.tracks.results import Result, TrackName


async def _consider(cue: Cue) -> Choice:
    return Choice(False, "It is not built yet.")


async def _run(cue: Cue) -> Result | None:
    return None


PATTERNS = Track(TrackName.PATTERNS, 1.5, _consider, _run)
