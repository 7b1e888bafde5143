"""Track 5: earlier messages on the same matter."""

from datetime import timedelta

from mindscape.application.talk.occasion import Occasion
from mindscape.application.talk.reminding import remembrances
from mindscape.application.talk.tracks.track import Choice, Cue, Track
from mindscape.domain.memory.recall.terms import term_id, terms_of
from mindscape.domain.talk.tracks.episodes import LONG_GAP, Episodes, looks_back
from mindscape.domain.talk.tracks.results import TrackName
from mindscape.projections.memory.keywords import POSTING, postings_of

_MOST_TERMS = 40


async def absence_before(occasion: Occasion) -> timedelta | None:
    """Since the scope's last message; None if it has none."""
    roster, _ = await occasion.services.recall.rosters.visible(occasion.snapshot, occasion.scope_id)
    if not len(roster):
        return None
    return timedelta(microseconds=occasion.snapshot.now - int(roster["occurred_us"].max()))


async def _consider(cue: Cue) -> Choice:
    if (absence := await absence_before(cue.occasion)) is None:
        return Choice(False, "Nothing is remembered in this scope yet.")
    if looks_back(cue.occasion.text):
        return Choice(True, "The turn refers to the past.")
    if absence >= LONG_GAP:
        return Choice(True, f"It is the first turn in {absence.days} days.")
    if await _has_old_words(cue.occasion):
        return Choice(True, "The turn has words of earlier messages.")
    return Choice(False, "The turn does not refer to the past, and has no word of an earlier message.")


async def _has_old_words(occasion: Occasion) -> bool:
    from mindscape.projections.memory.packing import unpacked

    snapshot, scope, key = occasion.snapshot, occasion.scope_id, occasion.workspace.store.key
    terms = [term_id(key, scope, term) for term in list(dict.fromkeys(terms_of(occasion.text)))[:_MOST_TERMS]]
    roster, _ = await occasion.services.recall.rosters.visible(snapshot, scope)
    at_hand = {each.message for each in occasion.history}
    for posting in (await postings_of(snapshot, terms)).values() if terms else ():
        places, _ = roster.places(unpacked(posting, POSTING)["position"])
        if not at_hand.issuperset(roster["position"][places[: len(at_hand) + 1]].tolist()):
            return True
    return False


async def _run(cue: Cue) -> Episodes | None:
    found = await remembrances(cue.occasion)
    awake, archived = (
        tuple(it.remembrance for it in found if it.archived is state) for state in (False, True)
    )
    return Episodes(awake, archived) if found else None


EPISODES = Track(TrackName.EPISODES, 8.0, _consider, _run)
