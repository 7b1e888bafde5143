"""Whether the log holds what a key selects, as far as one reader may know."""

from collections import defaultdict
from collections.abc import Collection

from mindscape.application.talk.ports import Queries
from mindscape.application.workspaces import Workspace
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.talk.selection import Kind, Selected, key_of
from mindscape.projections.control.actions import action_stories
from mindscape.projections.events import event_rows
from mindscape.projections.memory.graph.entities import entity_rows
from mindscape.projections.memory.graph.sight import sight_of
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.runs import run_summaries
from mindscape.projections.traces.summaries import spans_of_traces, trace_summaries, traces_of_spans

Parts = tuple[str, ...]

_LISTS = {
    Kind.ORGANISM: "organisms { id }",
    Kind.PORTAL: "portals { id }",
    Kind.CURRENT: "currents { source target }",
}


async def held_among(
    workspace: Workspace, snapshot: Snapshot, queries: Queries, selection: Collection[Selected]
) -> set[Selected]:
    wanted: dict[Kind, list[Parts]] = defaultdict(list)
    for each in selection:
        wanted[each.kind].append(each.parts)
    held: set[Selected] = set()
    for kind, some in wanted.items():
        if kind in _LISTS:
            listed = (await queries.ask(f"{{ mind {{ all: {_LISTS[kind]} }} }}"))["mind"]["all"]
            found = [tuple(each.values()) for each in listed]
        else:
            found = await _found(workspace, snapshot, kind, some)
        held.update(Selected(kind, parts) for parts in set(found).intersection(some))
    return held


async def _found(workspace: Workspace, snapshot: Snapshot, kind: Kind, wanted: list[Parts]) -> list[Parts]:
    ids = list({parts[0] for parts in wanted})
    match kind:
        case Kind.SPAN:
            traces = await spans_of_traces(snapshot, ids)
            return [(span.trace_id, span.span_id) for spans in traces for span in spans]
        case Kind.TRACE | Kind.RUN:
            rows = await (trace_summaries if kind is Kind.TRACE else run_summaries)(snapshot, ids)
            return [(id,) for id, row in zip(ids, rows, strict=True) if row]
        case Kind.ACTION:
            return [
                (id,) for id, story in zip(ids, await action_stories(snapshot, ids), strict=True) if story
            ]
        case Kind.EVENT:
            return [(str(row.position),) for row in await event_rows(snapshot, [int(id) for id in ids])]
        case Kind.ENTITY:
            found: list[Parts] = []
            for scope in ids:
                sight = await sight_of(snapshot, scope_id(workspace.store.key, scope))
                roots = {id: sight.curation.root(id) for within, id in wanted if within == scope}
                seen = {row.id for row in await entity_rows(sight, set(roots.values()))}
                found += [(scope, id) for id, root in roots.items() if root in seen]
            return found
        case _:
            return wanted  # A period claims nothing.


async def keys_of_ids(snapshot: Snapshot, ids: Collection[str]) -> dict[str, str]:
    """Of those that are a trace's or a span's."""
    keys: dict[str, str] = {}
    if traces := [id for id in ids if len(id) == 32]:
        rows = await trace_summaries(snapshot, traces)
        keys |= {id: key_of(Kind.TRACE, id) for id, row in zip(traces, rows, strict=True) if row}
    if spans := [id for id in ids if len(id) == 16]:
        keys |= {id: key_of(Kind.SPAN, trace, id) for id, trace in await traces_of_spans(snapshot, spans)}
    return keys
