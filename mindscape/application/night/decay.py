"""Temporal Decay: the step that archives what has faded."""

import asyncio

from mindscape.application.memory.journal import Milestone
from mindscape.application.night.night import Night
from mindscape.domain.night import cast
from mindscape.domain.night.salience import HALVINGS, Archiving, fading_line
from mindscape.domain.wording import counted
from mindscape.projections.memory.episodes import EPISODES
from mindscape.projections.memory.graph.fold import GRAPH
from mindscape.projections.memory.graph.sight import Sight, sight_of
from mindscape.projections.night.archive.entities import entity_vitalities
from mindscape.projections.night.archive.fold import ARCHIVE
from mindscape.projections.night.archive.messages import fading_messages, scopes_older_than

_AT_ONCE = 50_000


class TemporalDecay:
    organism = cast.DECAY
    title = "Archive what has faded"

    def run(self, night: Night, milestone: Milestone) -> None:
        asyncio.run(self._run(night, milestone))

    async def _run(self, night: Night, milestone: Milestone) -> None:
        life = night.workspace.changes().tuning.half_life_days
        snapshot, line = night.snapshot(EPISODES, GRAPH, ARCHIVE), fading_line(night.day, night.zone, life)
        messages = entities = 0
        for scope in await scopes_older_than(snapshot, line):
            night.wait()
            sight, archiving = await sight_of(snapshot, scope), Archiving(night.day, scope, line, night.cause)
            messages += await _archive_messages(night, sight, archiving)
            entities += await _archive_entities(night, sight, archiving, milestone)
        what = f"{counted(messages, 'message')} and {_entities(entities)}"
        milestone.summary = (
            f"Archived {what}, unused for {HALVINGS * life} days."
            if messages or entities
            else "Nothing has faded."
        )


async def _archive_messages(night: Night, sight: Sight, archiving: Archiving) -> int:
    count = after = 0
    while faded := await fading_messages(sight, archiving.line, after, _AT_ONCE):
        night.record(archiving.messages(faded))
        count, after = count + len(faded), faded[-1]
        if len(faded) < _AT_ONCE:
            break
    return count


async def _archive_entities(night: Night, sight: Sight, archiving: Archiving, milestone: Milestone) -> int:
    found, line = await entity_vitalities(sight, ever=True), archiving.line
    faded = sorted(id for id, each in found.items() if each.has_faded(line) and not each.archived)
    night.record(archiving.entities(faded))
    if spared := sum(each.evergreen and each.used_us <= line for each in found.values()):
        milestone.step((), f"Spare {_entities(spared)}", "What is pinned is evergreen, with its messages.")
    return len(faded)


def _entities(count: int) -> str:
    return "1 entity" if count == 1 else f"{count:,} entities"
