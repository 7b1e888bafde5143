"""Model calls, large results and compactions, sorted into the threads that they belong to."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Select, and_, case, cast, func, or_, select, true

from mindscape.domain.prices import SLOT, PriceBook
from mindscape.domain.spans import SpanKind, Tokens
from mindscape.domain.waste import Call, Result, Thread
from mindscape.projections.log import each
from mindscape.projections.snapshot import AnyRow, Snapshot
from mindscape.projections.traces.attribution import attributed
from mindscape.projections.traces.content import Parts
from mindscape.projections.traces.membership import parts_of, within
from mindscape.projections.traces.rollups import Selection
from mindscape.projections.traces.tables import LARGE_RESULT, NAME, TOKENS, spans

ThreadKey = tuple[str, str | None]
"""A run, or a trace that is in none; and a subagent's id, or else the agent that made the calls."""


async def threads_of(
    snapshot: Snapshot, prices: PriceBook, runs: Mapping[str, str | None], selection: Selection
) -> dict[ThreadKey, Thread]:
    """Of the traces whose runs are given. Calls and results outside `selection` are only context."""
    calls, marks = await asyncio.gather(
        snapshot.rows(_select_calls(snapshot, list(runs), selection), NAME),
        snapshot.rows(_select_marks(snapshot, list(runs), selection), NAME),
    )
    return await asyncio.to_thread(_sorted_out, prices, runs, calls, marks)


def _sorted_out(
    prices: PriceBook, runs: Mapping[str, str | None], calls: Sequence[AnyRow], marks: Sequence[AnyRow]
) -> dict[ThreadKey, Thread]:
    rate = cache(prices.rate)
    threads: dict[ThreadKey, Thread] = {}
    asker: dict[str, str | None] = {}

    def thread(trace_id: str, name: str | None, subagent: bool) -> Thread:
        key = (runs[trace_id] or trace_id, name)
        return threads.get(key) or threads.setdefault(key, Thread(subagent))

    steps = [(row[0], False, row) for row in calls] + [(row[0], True, row) for row in marks]
    for start, is_mark, row in sorted(steps, key=lambda step: step[:2]):
        if is_mark:
            # A whole span need not name its agent. It belongs with the call that asked for it.
            name = row.thread or row.agent or asker.get(row.trace_id)
            own = thread(row.trace_id, name, row.thread is not None)
            if row.kind == SpanKind.COMPACTION:
                own.compactions.append(start)
            elif row.chosen:
                own.results.append(Result(row.trace_id, tuple(row.parts), row.end_us, row.result_bytes))
            continue
        _, trace_id, span_id, agent, subagent, provider, model, tier, chosen, *amounts = row
        if subagent in (None, agent):
            asker[trace_id] = agent
        priced = rate(provider, model, tier, start - start % SLOT)
        call = Call(trace_id, span_id, start, model, Tokens(*amounts), priced, chosen)
        thread(trace_id, subagent or agent, subagent is not None).calls.append(call)
    return threads


def _chosen(selection: Selection, table: Any, start_us: ColumnElement[Any]) -> ColumnElement[bool]:
    met = and_(start_us >= selection.since, start_us < selection.until, *selection.conditions(table))
    return func.coalesce(met, False)


def _select_calls(snapshot: Snapshot, ids: Sequence[str], selection: Selection) -> Select[*tuple[Any, ...]]:
    """Shares summed by span, so that a call counts here just as it does in the totals."""
    wanted, s, span = each(ids), attributed.c, spans.c
    chosen = _chosen(selection, attributed, s.start_us).label("chosen")
    key = (s.start_us, s.span, s.agent, s.provider, s.model, s.tier)
    net = (
        select(*key, chosen, *(cast(func.sum(s[name]), BigInteger).label(name) for name in TOKENS))
        .where(
            snapshot.known(attributed), s.trace_id == wanted.c.key, s.tier >= 0, s.ended_us <= snapshot.cut
        )
        .group_by(*key, "chosen")
        .having(func.sum(s.llm_calls) > 0)
        .lateral()
    )
    c, span_id = net.c, func.lpad(func.to_hex(net.c.span), 16, "0")
    own = within(snapshot, spans, wanted.c.key)
    itself = (span.start_ns.between(c.start_us * 1000, c.start_us * 1000 + 999), span.span_id == span_id)
    thread = select(func.min(span.thread)).where(own, *itself).correlate_except(spans).scalar_subquery()
    # Among whole spans, a subagent is any agent but the one that its trace began with.
    agents = select(span.agent).where(own, span.agent.is_not(None)).order_by(span.start_ns, span.span_id)
    opener = agents.limit(1).correlate_except(spans).scalar_subquery()
    return (
        select(
            c.start_us,
            wanted.c.key,
            span_id,
            c.agent,
            case((c.agent.is_not(None), func.coalesce(thread, func.nullif(c.agent, opener)))),
            *(c[name] for name in ("provider", "model", "tier", "chosen", *TOKENS)),
        )
        .select_from(wanted.join(net, true()))
        .order_by(c.start_us, wanted.c.key, c.span)
    )


def _select_marks(snapshot: Snapshot, ids: Sequence[str], selection: Selection) -> Select[*tuple[Any, ...]]:
    wanted, s = each(ids), spans.c
    start_us = s.start_ns // 1000
    large = and_(s.result_bytes >= LARGE_RESULT, s.kind == SpanKind.TOOL.value, s.end_ns <= snapshot.cut_ns)
    columns = select(
        start_us.label("start_us"),
        (s.end_ns // 1000).label("end_us"),
        *(s[name] for name in ("trace_id", "kind", "agent", "thread", "result_bytes")),
        parts_of(spans).label("parts"),
        _chosen(replace(selection, model=None), spans, start_us).label("chosen"),
    )
    marked = or_(s.kind == SpanKind.COMPACTION.value, large)
    own = columns.where(within(snapshot, spans, wanted.c.key), marked).offset(0).lateral()
    return select(own).select_from(wanted.join(own, true()))


async def subagent_spans(snapshot: Snapshot, keys: Sequence[tuple[str, str]]) -> list[Parts]:
    """By trace id and the name of a thread: the span that began it."""
    if not keys:
        return []
    s, wanted = spans.c, each([f"{trace_id}{name}" for trace_id, name in keys])
    name = func.substr(wanted.c.key, 33)
    own = select(parts_of(spans)).where(
        within(snapshot, spans, func.left(wanted.c.key, 32)), or_(s.thread == name, s.agent == name)
    )
    first = own.order_by(s.kind != SpanKind.AGENT.value, s.start_ns, s.span_id).limit(1).scalar_subquery()
    found = {key: parts for key, parts in await snapshot.rows(select(wanted.c.key, first), NAME)}  # noqa: C416
    return [tuple(found[f"{trace_id}{name}"]) for trace_id, name in keys]
