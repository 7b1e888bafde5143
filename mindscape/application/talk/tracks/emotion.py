"""Track 3: the speaker's feeling."""

import asyncio

from mindscape.application.talk.classifiers import emotions
from mindscape.application.talk.occasion import Occasion
from mindscape.application.talk.tracks.track import Choice, Cue, Track
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.talk.emotion.reading import Signs, call_for_feeling, feeling_from, signs_in
from mindscape.domain.talk.tracks.context import Freshness
from mindscape.domain.talk.tracks.emotion import Emotion, Feeling
from mindscape.domain.talk.tracks.results import TrackName
from mindscape.projections.consulted import consulted


async def _signs(occasion: Occasion) -> Signs:
    return await asyncio.to_thread(lambda: signs_in(occasion.text, emotions()))


async def _consider(cue: Cue) -> Choice:
    occasion = cue.occasion
    if occasion.level is Sensitivity.FORBIDDEN:
        return Choice(False, "The turn is classed as forbidden, so no model is shown it.")
    after_feeling = any(
        isinstance(it.result, Feeling) and it.result.emotion is not Emotion.NEUTRAL
        for it in occasion.context.latest
        if it.freshness is Freshness.CURRENT
    )
    why = call_for_feeling(await _signs(occasion), occasion.crisis.level, after_feeling)
    return Choice(
        bool(why), why or "The turn shows no feeling or hard decision, and follows no emotional one."
    )


async def _run(cue: Cue) -> Feeling | None:
    occasion = cue.occasion
    slips = [it.slip for it in occasion.context.entries if it.slip.track is TrackName.EMOTION]
    consulted(position for slip in slips for position in (slip.message, slip.position))
    earlier = [it for it in reversed(occasion.context.of(TrackName.EMOTION)) if isinstance(it, Feeling)]
    return feeling_from(await _signs(occasion), occasion.crisis.level, earlier)


EMOTION = Track(TrackName.EMOTION, 3.0, _consider, _run)
