"""Traces, newest first."""

from dataclasses import replace
from functools import partial
from typing import Any

from sqlalchemy import Select, func, select

from mindscape.domain.traces import Criteria
from mindscape.projections.log import each
from mindscape.projections.paging import Page, Window
from mindscape.projections.prebuilt import Prebuilt, Statement
from mindscape.projections.snapshot import AnyRow, Snapshot
from mindscape.projections.traces.membership import is_users, opens_trace, select_members
from mindscape.projections.traces.search import has_spans, in_period, of_duration
from mindscape.projections.traces.sifting import Sieve
from mindscape.projections.traces.summaries import figures
from mindscape.projections.traces.tables import NAME, openings


def _select(snapshot: Snapshot, criteria: Criteria) -> Select[*tuple[Any, ...]]:
    s = openings.c
    statement = select(s.start_ns, s.trace_id.label("id")).where(
        opens_trace(snapshot, openings),
        *in_period(criteria, s.start_ns),
        *has_spans(snapshot, criteria, s.trace_id),
    )
    if criteria.service is None and criteria.agent is None and criteria.trace_id is None:
        statement = statement.where(is_users(snapshot, s.trace_id))
    if criteria.run_id is not None:
        members = select_members(snapshot, each([criteria.run_id])).subquery()
        statement = statement.where(s.trace_id.in_(select(members.c.trace_id)))
    summary = figures(snapshot, s.trace_id)
    conditions = list(of_duration(criteria, summary.c.end_ns - summary.c.start_ns))
    if criteria.status is not None:
        conditions.append(summary.c.status == criteria.status.value)
    if conditions:
        statement = statement.where(
            select(summary.c.status).where(*conditions).correlate(openings).offset(0).exists()
        )
    return statement


def _sieve(snapshot: Snapshot, criteria: Criteria) -> Sieve:
    return Sieve(snapshot, criteria, partial(_page, snapshot, criteria))


async def trace_page(snapshot: Snapshot, criteria: Criteria, window: Window) -> Page[AnyRow]:
    if criteria.reads_content:
        return await _sieve(snapshot, criteria).page(window)
    return await _page(snapshot, criteria, window)


@partial(Prebuilt, projection=NAME)
def _select_page(snapshot: Snapshot, criteria: Criteria, window: Window) -> Statement:
    key = [openings.c.start_ns, openings.c.trace_id]
    return window.narrow(_select(snapshot, criteria), key, descending=True)


async def _page(snapshot: Snapshot, criteria: Criteria, window: Window) -> Page[AnyRow]:
    rows = await _select_page.rows(snapshot, replace(criteria, text=None, attributes=()), window)
    return window.page(rows, lambda row: (row.start_ns, row.id))


async def trace_count(snapshot: Snapshot, criteria: Criteria) -> int:
    if criteria.reads_content:
        return await _sieve(snapshot, criteria).count()
    [(count,)] = await snapshot.rows(
        select(func.count()).select_from(_select(snapshot, criteria).subquery()), NAME
    )
    return int(count)
