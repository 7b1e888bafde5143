"""Track 2: the turn is held against the library of patterns."""

import asyncio

from mindscape.application.memory.ports import ModelLoading, ModelMissing
from mindscape.application.talk.occasion import Occasion
from mindscape.application.talk.patterns.keeping import library_at
from mindscape.application.talk.tracks.track import Choice, Cue, Track
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.talk.patterns.library import Shelved
from mindscape.domain.talk.patterns.matching import (
    THRESHOLD,
    Likeness,
    Past,
    matches_for,
    own_words,
    strengths,
)
from mindscape.domain.talk.tracks.patterns import Patterns
from mindscape.domain.talk.tracks.results import TrackName
from mindscape.domain.workspaces import keyed_id
from mindscape.projections.consulted import consulted, unconsulted
from mindscape.projections.memory.episodes import episodes_at
from mindscape.projections.talk.patterns.uses import tallies, verdicts

PATIENCE = 0.7
"""Seconds that a turn waits for the embedder and the examples' vectors."""


async def _consider(cue: Cue) -> Choice:
    if cue.occasion.level is Sensitivity.FORBIDDEN:
        return Choice(False, "The turn is too sensitive for it.")
    if not own_words(cue.occasion.text):
        return Choice(False, "The turn holds only code or quotations.")
    return Choice(True, "Every turn is held against the library.")


async def _run(cue: Cue) -> Patterns | None:
    occasion, prose = cue.occasion, own_words(cue.occasion.text)
    log = occasion.services.reader.whole_log(occasion.asker)
    with unconsulted():
        library = await library_at(log, occasion.workspace.store.key)
    entries = library.in_use
    # Those that are off are learnt too, or their turns would fall to their neighbours.
    likeness = await likeness_of(cue, library.entries, prose) if entries else None
    strength = await asyncio.to_thread(strengths, [it.pattern for it in entries], prose, likeness)
    if not (candidates := {it.key: it for it in entries if strength[it.pattern.id] >= THRESHOLD}):
        return None
    with unconsulted():
        [kept] = await episodes_at(log, [occasion.place.message])
    if kept is None:
        return None
    ids = kept.episode.ids
    person = keyed_id(occasion.workspace.store.key, "person", f"{occasion.scope_id}\0{ids.speaker}")
    everyones, speakers = await asyncio.gather(
        verdicts(occasion.snapshot, candidates), tallies(occasion.snapshot, person)
    )
    past = Past(everyones, speakers, _in_thread(occasion))
    matches = matches_for(list(candidates.values()), strength, prose, past, occasion.manner)
    # The result copies their words. Of earlier uses it takes only counts, so it outlasts their erasure.
    consulted(position for match in matches if (position := candidates[match.key].position))
    return Patterns(tuple(matches), person) if matches else None


async def likeness_of(cue: Cue, entries: list[Shelved], prose: str) -> Likeness | None:
    parlour, workspace = cue.occasion.parlour, cue.occasion.asker.workspace
    preparing = parlour.begin(parlour.patterns.prepare(workspace, entries))
    try:
        prepared = await asyncio.wait_for(asyncio.shield(preparing), PATIENCE)
    except (TimeoutError, ModelLoading):
        cue.remarks.append("The library's vectors are not ready yet, so only markers count.")
    except ModelMissing:
        cue.remarks.append("There is no embedder, so only markers count.")
    else:
        return await asyncio.to_thread(prepared.compare, prose)
    return None


def _in_thread(occasion: Occasion) -> set[str]:
    results = (entry.result for entry in occasion.context.usable)
    return {match.key for result in results if isinstance(result, Patterns) for match in result.matches}


PATTERNS = Track(TrackName.PATTERNS, 1.5, _consider, _run)
