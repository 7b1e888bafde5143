"""Criteria as conditions on a trace, but for text and attributes, which `sifting` looks for."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import (
    ColumnElement,
    FromClause,
    or_,
)

from mindscape.domain.traces import Criteria
from mindscape.projections.log import among
from mindscape.projections.snapshot import Snapshot, nanos
from mindscape.projections.traces.membership import any_row, within
from mindscape.projections.traces.tables import spans


def in_period(criteria: Criteria, start_ns: ColumnElement[Any]) -> Iterator[ColumnElement[bool]]:
    if criteria.since is not None:
        yield start_ns >= nanos(criteria.since)
    if criteria.until is not None:
        yield start_ns < nanos(criteria.until)


def of_duration(criteria: Criteria, duration_ns: ColumnElement[Any]) -> Iterator[ColumnElement[bool]]:
    if criteria.min_duration_ms is not None:
        yield duration_ns / 1e6 >= criteria.min_duration_ms
    if criteria.max_duration_ms is not None:
        yield duration_ns / 1e6 <= criteria.max_duration_ms


def has_spans(
    snapshot: Snapshot, criteria: Criteria, trace_id: ColumnElement[Any]
) -> Iterator[ColumnElement[bool]]:
    """One condition for each criterion: they may be met by different spans."""
    if criteria.trace_id is not None:
        yield trace_id == criteria.trace_id
    span = spans.alias()
    for condition in _span_conditions(criteria, span):
        yield any_row(span, within(snapshot, span, trace_id), condition)


def _span_conditions(criteria: Criteria, span: FromClause) -> Iterator[ColumnElement[bool]]:
    for name in ("service", "model", "tool", "environment", "user_key"):
        if (value := getattr(criteria, name)) is not None:
            yield span.c[name] == value
    for name, keys in (("project_key", criteria.project_keys), ("branch_key", criteria.branch_keys)):
        if keys is not None:
            yield among(span.c[name], keys)
    if criteria.agent is not None:
        yield or_(span.c.agent == criteria.agent, span.c.service == criteria.agent)
