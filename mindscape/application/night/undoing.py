"""The owner undoes a night's merge or promotion, by a correction of the graph."""

from mindscape.application.memory.curating import Curator
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import NotFound
from mindscape.domain.events import Cause
from mindscape.domain.night.consolidation.events import DuplicateMerged
from mindscape.projections.memory.episodes import scope_name
from mindscape.projections.memory.graph.sight import sight_of
from mindscape.projections.night.consolidation import undoable_at
from mindscape.projections.snapshot import Snapshot


async def undo_deed(
    workspace: Workspace, snapshot: Snapshot, position: int, entity: str, other: str | None, cause: Cause
) -> int:
    """What is undone already stays so, and nothing is recorded."""
    if (deed := await undoable_at(snapshot, position)) is None:
        raise NotFound("No night merged or promoted anything at that position.", field="deed")
    if not any(item.entity == entity and other in (None, item.other) for item in deed.items()):
        raise NotFound("That deed was not done to this entity.", field="entity")
    if (scope := await scope_name(snapshot, deed.scope)) is None:
        raise NotFound("Its scope has been erased.", field="deed")
    curator = Curator(workspace, scope, await sight_of(snapshot, deed.scope), cause)
    if isinstance(deed, DuplicateMerged):
        return await curator.take_back(position)
    return await curator.demote(entity)
