"""Track 7: archived memories that matter again are held against the chain, and brought back."""

import asyncio
from uuid import uuid4

from mindscape.application.talk.tracks.track import Choice, Cue, Track
from mindscape.domain.access import Right
from mindscape.domain.night.salience import renewals
from mindscape.domain.talk.tracks.episodes import Episodes, Reactivated, Remembrance
from mindscape.domain.talk.tracks.results import TrackName
from mindscape.domain.wording import counted


async def _archived(cue: Cue) -> tuple[Remembrance, ...]:
    found = await cue.result_of(TrackName.EPISODES)
    return found.archived if isinstance(found, Episodes) else ()


async def _consider(cue: Cue) -> Choice:
    if archived := await _archived(cue):
        return Choice(True, f"Track 5 found {counted(len(archived), 'archived message')}.")
    return Choice(False, "Track 5 found nothing in the archive.")


async def _run(cue: Cue) -> Reactivated:
    occasion, archived = cue.occasion, await _archived(cue)

    def reactivate() -> Reactivated:
        workspace = occasion.workspace
        whole = tuple(it for it in archived if occasion.parlour.is_intact(workspace.name, it.position))
        # A token that only reads changes no memory, not even its salience.
        if occasion.asker.may(Right.REMEMBER):
            workspace.observe(
                renewals(occasion.scope_id, [it.position for it in whole], occasion.cause(), uuid4())
            )
        return Reactivated(whole, tuple(it.position for it in archived if it not in whole))

    return await asyncio.to_thread(reactivate)


ARCHIVE = Track(TrackName.ARCHIVE, 10.0, _consider, _run)
