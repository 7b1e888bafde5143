"""Running the background tracks of a turn, side by side. One that fails or is late costs only itself."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from mindscape.application.clock import now
from mindscape.application.talk.occasion import Occasion
from mindscape.application.talk.recording import pay
from mindscape.application.talk.tracks import table
from mindscape.application.talk.tracks.threads import BEHIND
from mindscape.application.talk.tracks.track import Cue, Track
from mindscape.domain.errors import MindscapeError
from mindscape.domain.instants import to_micros
from mindscape.domain.steps import Step, StepKind, StepOutcome
from mindscape.domain.talk.cast import TRACK_ORGANISMS
from mindscape.domain.talk.tracks.context import Slip
from mindscape.domain.talk.tracks.results import Result, TrackEnded, TrackName, TrackOutcome, end_track
from mindscape.projections.consulted import consulting

MOST_AT_ONCE = 3
"""Runs of one track, in one process. They share its connections to the database with all requests."""

logger = logging.getLogger(__name__)


@dataclass
class _Run:
    began: datetime
    reasons: list[str] = field(default_factory=list)
    outcome: TrackOutcome = TrackOutcome.SKIPPED
    result: Result | None = None
    read: set[int] = field(default_factory=set)


async def run_tracks(occasion: Occasion) -> None:
    loop = asyncio.get_running_loop()
    results: dict[TrackName, asyncio.Future[tuple[Result | None, set[int]]]]
    results = {track.name: loop.create_future() for track in table.TRACKS}

    async def follow(track: Track) -> None:
        cue = Cue(occasion, results)
        run = await asyncio.create_task(_attempt(track, cue))
        results[track.name].set_result((run.result, run.read))
        await _record(track, cue, run)

    failures: Sequence[object] = await asyncio.gather(*map(follow, table.TRACKS), return_exceptions=True)
    if failure := next((each for each in failures if isinstance(each, Exception)), None):
        raise failure


async def _attempt(track: Track, cue: Cue) -> _Run:
    run, busy = _Run(now()), cue.occasion.parlour.busy
    if busy[track.name] >= MOST_AT_ONCE:
        run.reasons.append(f"It is busy with {MOST_AT_ONCE} other turns.")
        return run
    BEHIND.set(True)
    busy[track.name] += 1
    try:
        with consulting() as run.read:
            async with asyncio.timeout(track.seconds):
                choice = await track.consider(cue)
                run.reasons.append(choice.reason)
                if choice.runs:
                    run.result = await track.run(cue)
                    run.reasons += cue.remarks
                    run.outcome = TrackOutcome.FOUND if run.result else TrackOutcome.NOTHING
    except TimeoutError:
        run.outcome = TrackOutcome.LATE
        run.reasons.append(f"It was given up after {track.seconds:g} s.")
    except MindscapeError as error:
        run.outcome = TrackOutcome.FAILED
        run.reasons.append(str(error))
    except Exception as error:
        logger.exception("The track %s failed.", track.name)
        run.outcome = TrackOutcome.FAILED
        run.reasons.append(f"It failed with {type(error).__name__}.")
    finally:
        busy[track.name] -= 1
    if run.outcome is TrackOutcome.NOTHING:
        run.reasons.append("It found nothing.")
    return run


async def _record(track: Track, cue: Cue, run: _Run) -> None:
    occasion, organism = cue.occasion, TRACK_ORGANISMS[track.name].name
    place, cause, journal = occasion.place, occasion.cause(), occasion.journal()
    await pay(occasion, organism, cue.span, cue.calls)
    micros, reason = max(0, to_micros(cause.at) - to_micros(run.began)), " ".join(run.reasons)
    ended = TrackEnded(place.thread, place.turn, track.name, run.outcome, reason, micros)
    event = end_track(place, ended, run.result, run.read, cause)
    skipped, failed = (
        run.outcome is TrackOutcome.SKIPPED,
        run.outcome in (TrackOutcome.LATE, TrackOutcome.FAILED),
    )
    step = Step(
        kind=StepKind.MICRO_STEP,
        name=f"Track {track.name.number}: {track.name}{' (skipped)' if skipped else ''}",
        id=cue.span,
        parent_id=occasion.span,
        started_at=run.began,
        ended_at=max(run.began, cause.at),
        outcome=StepOutcome.ERROR if failed else StepOutcome.OK,
        message=run.reasons[-1] if failed else None,
        reason=reason,
        output="\n".join(run.result.lines()) if run.result else None,
    )
    if run.result:
        journal.add(organism, step, event.sources, cause.actor)
    else:
        journal.add(organism, step)
    journal.beside(event)
    appended = await asyncio.to_thread(journal.close)
    if run.result and not appended.added:
        erased = [*run.reasons, "What it found was erased meanwhile."]
        await _record(track, replace(cue, calls=[]), _Run(run.began, erased, TrackOutcome.NOTHING))
    elif run.result:
        slip = Slip(track.name, place.turn, place.message, to_micros(cause.at), appended.position)
        await occasion.parlour.contexts.leave(occasion.asker.workspace, cause.actor, place.thread, slip)
