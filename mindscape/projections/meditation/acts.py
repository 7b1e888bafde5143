"""The agents' work, read trace by trace into the little that a meditation needs of it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b

from sqlalchemy import ColumnElement, func, or_, select, true, union

from mindscape.domain.events import SYSTEM
from mindscape.domain.meditation.commands import command_in
from mindscape.domain.meditation.history import Act, grouped
from mindscape.domain.portals import portal_of
from mindscape.domain.prices import PriceBook
from mindscape.domain.spans import MODEL_CALLS, Outcome, SpanKind
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.domain.waste import Thread
from mindscape.projections.log import each
from mindscape.projections.snapshot import AnyRow, Snapshot, nanos
from mindscape.projections.traces.content import ERASED, span_bodies, span_labels
from mindscape.projections.traces.membership import any_row, parts_of, within
from mindscape.projections.traces.rollups import Selection
from mindscape.projections.traces.runs import runs_of_traces
from mindscape.projections.traces.tables import NAME, openings, shares, spans
from mindscape.projections.traces.threads import threads_of

MOST_ACTS = 300_000

_TRACES, _BODIES, _LONGEST = 200, 200, 4000


def _is_reviewed(snapshot: Snapshot, trace_id: ColumnElement[str]) -> ColumnElement[bool]:
    """Of Mindscape's own work, only the assistant's is."""
    whose = or_(spans.c.service != SYSTEM, spans.c.agent == ASSISTANT.name)
    return any_row(spans, snapshot.known(spans), spans.c.trace_id == trace_id, whose)


async def has_new_work(snapshot: Snapshot, after: int) -> bool:
    s = shares.c
    new = select(s.position).where(snapshot.known(shares), s.position > after, s.service != SYSTEM)
    return bool(await snapshot.rows(new.limit(1), NAME))


async def _traces(snapshot: Snapshot, after: int, since: int) -> list[str]:
    """The latest first."""
    o, s = openings.c, shares.c
    recent = select(o.trace_id, o.start_ns).where(snapshot.known(openings), o.start_ns >= nanos(since))
    new = select(s.trace_id, s.start_us * 1000).where(snapshot.known(shares), s.position > after)
    both = union(recent, new).subquery()
    once = (
        select(both.c.trace_id, func.min(both.c.start_ns).label("start")).group_by(both.c.trace_id).subquery()
    )
    chosen = select(once.c.trace_id).where(_is_reviewed(snapshot, once.c.trace_id))
    return [id for (id,) in await snapshot.rows(chosen.order_by(once.c.start.desc()).limit(MOST_ACTS), NAME)]


async def read_work(
    snapshot: Snapshot, prices: PriceBook, after: int, since: int, breathe: Callable[[], None]
) -> tuple[list[Act], list[Thread]]:
    """The traces with events beyond `after`, and those that began since `since`, as far as there is room."""
    traces, acts, runs = await _traces(snapshot, after, since), list[Act](), dict[str, str | None]()
    for start in range(0, len(traces), _TRACES):
        breathe()
        runs |= (own := await runs_of_traces(snapshot, traces[start : start + _TRACES]))
        acts += await _acts(snapshot, own)
        if len(acts) >= MOST_ACTS:
            break
    acts.sort(key=lambda it: (it.start, it.parts))
    alike = Counter((it.run, it.tool, it.given) for it in acts if it.tool)
    opened = [
        it
        for it in acts
        if _needs_body(it) or (it.tool and it.given and alike[it.run, it.tool, it.given] > 1)
    ]
    for start in range(0, len(opened), _BODIES):
        breathe()
        await _open(snapshot, opened[start : start + _BODIES])
    breathe()
    return acts, list((await threads_of(snapshot, prices, runs, Selection())).values()) if runs else []


async def _acts(snapshot: Snapshot, runs: Mapping[str, str | None]) -> list[Act]:
    wanted = each(list(runs))
    own = select(spans, parts_of(spans).label("all_parts")).where(within(snapshot, spans, wanted.c.key))
    found = own.offset(0).lateral()
    rows = await snapshot.rows(select(found).select_from(wanted.join(found, true())), NAME)
    acts = []
    for trace, its in grouped(sorted(rows, key=lambda row: row.start_ns), lambda row: row.trace_id).items():
        leader = next((row.agent for row in its if row.agent and not row.thread), None)
        project = next((row.project_key for row in its if row.project_key), None)
        ended = (row for row in its if row.outcome != Outcome.RUNNING)
        acts += [_act(row, runs[trace] or trace, leader, project) for row in ended]
    named = [it for it in acts if it.kind not in MODEL_CALLS]
    for act, label in zip(named, await span_labels(snapshot, [it.parts for it in named]), strict=True):
        act.name, act.given, act.error = label.name, label.input or "", label.message or ""
    return [it for it in acts if it.name != ERASED]


def _act(row: AnyRow, run: str, leader: str | None, project: str | None) -> Act:
    return Act(
        parts=tuple(row.all_parts),
        trace=row.trace_id,
        span=row.span_id,
        parent=row.parent_id,
        run=run,
        thread=row.thread,
        agent=(None if row.thread else row.agent) or leader or row.service,
        project=project,
        kind=SpanKind(row.kind),
        tool=row.tool if row.kind == SpanKind.TOOL else None,
        start=row.start_ns // 1000,
        end=row.end_ns // 1000,
        failed=row.outcome == Outcome.ERROR,
        changes=row.changes,
    )


def _is_shell(act: Act) -> bool:
    return act.tool is not None and portal_of(act.tool).name == "shell"


def _needs_body(act: Act) -> bool:
    return act.is_request or _is_shell(act) or (act.failed and act.tool is not None)


async def _open(snapshot: Snapshot, acts: Sequence[Act]) -> None:
    for act, body in zip(acts, await span_bodies(snapshot, [it.parts for it in acts]), strict=True):
        given, result = body.text_of(body.input) or "", body.text_of(body.output) or ""
        if act.is_request:
            act.given = given[:_LONGEST]
        elif given and result:
            act.exchange = blake2b(f"{given}\0{result}".encode(), digest_size=8).hexdigest()
        if _is_shell(act):
            act.command = command_in(given)[:_LONGEST]
        if act.failed:
            act.error = max(act.error, result[:_LONGEST], key=len)
