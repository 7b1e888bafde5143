"""What a tool's argument points at: an entity, or messages."""

from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.memory.graph.naming import Namer, shown
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.talk.selection import Kind, Selected, key_of, selected_by
from mindscape.projections.memory.graph.entities import entity_rows, ids_called, name_of
from mindscape.projections.memory.graph.mentions import all_mentions
from mindscape.projections.memory.graph.sight import Sight, sight_of
from mindscape.projections.memory.holders import messages_among, messages_of_run, origins_of
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.summaries import spans_of_traces

_NO_ENTITY = "No such entity is known. Give its key, or its whole name."
_MOST_NAMESAKES = 5


async def sight_in(workspace: Workspace, snapshot: Snapshot, scope: str) -> Sight:
    return await sight_of(snapshot, scope_id(workspace.store.key, scope))


async def entity_meant(workspace: Workspace, snapshot: Snapshot, scope: str, given: str) -> tuple[str, str]:
    """Its key and its name. A name is looked for in `scope`."""
    selected = selected_by(given)
    if selected and selected.kind is Kind.ENTITY:
        scope, id = selected.parts
        sight = await sight_in(workspace, snapshot, scope)
        ids = {sight.curation.root(id)}
    else:
        sight = await sight_in(workspace, snapshot, scope)
        called = await ids_called(sight, Namer(workspace.store.key, sight.scope).ids(shown(given)))
        ids = set[str]().union(*called.values())
    if not (rows := await entity_rows(sight, ids)):
        raise NotFound(_NO_ENTITY)
    keys = [key_of(Kind.ENTITY, scope, row.id) for row in rows[:_MOST_NAMESAKES]]
    if len(keys) > 1:
        each = (f"the {row.kind} {key}" for row, key in zip(rows, keys, strict=False))
        raise Refused(f"Several go by that name. Give the key of one: {', '.join(each)}.")
    return keys[0], name_of(sight, rows[0]) or ""


async def messages_behind(workspace: Workspace, snapshot: Snapshot, selected: Selected) -> list[int]:
    """Those that the snapshot's token may read."""
    match selected.kind, selected.parts:
        case Kind.ENTITY, (scope, id):
            sight = await sight_in(workspace, snapshot, scope)
            found = {row.message for row in await all_mentions(sight, sight.curation.root(id), every=True)}
        case Kind.EVENT, (position,):
            found = set(await origins_of(snapshot, [int(position)]))
        case Kind.RUN, (id,):
            found = set(await messages_of_run(snapshot, id))
        case Kind.SPAN | Kind.TRACE, (trace, *one):
            [spans] = await spans_of_traces(snapshot, [trace])
            parts = [part for span in spans if not one or span.span_id in one for part in span.parts]
            found = set(await origins_of(snapshot, parts))
        case _:
            found = set()
    return await messages_among(snapshot, found)
