"""Criteria as conditions on a trace."""

import json
from collections.abc import Iterator
from typing import Any

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    FromClause,
    Text,
    and_,
    any_,
    case,
    cast,
    func,
    literal,
    or_,
    select,
)
from sqlalchemy.dialects.postgresql import JSONB, JSONPATH

from mindscape.domain.traces import Criteria
from mindscape.projections.clearance import readable
from mindscape.projections.log import among, content
from mindscape.projections.snapshot import Snapshot, nanos
from mindscape.projections.traces.membership import any_row, parts_of, within
from mindscape.projections.traces.tables import spans

_body = cast(content.c.body, JSONB)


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
    for condition in _span_conditions(snapshot, criteria, span):
        yield any_row(span, within(snapshot, span, trace_id), condition)


def _span_conditions(
    snapshot: Snapshot, criteria: Criteria, span: FromClause
) -> Iterator[ColumnElement[bool]]:
    for name in ("service", "model", "tool", "environment", "user_key"):
        if (value := getattr(criteria, name)) is not None:
            yield span.c[name] == value
    for name, keys in (("project_key", criteria.project_keys), ("branch_key", criteria.branch_keys)):
        if keys is not None:
            yield among(span.c[name], keys)
    if criteria.agent is not None:
        yield or_(span.c.agent == criteria.agent, span.c.service == criteria.agent)

    # A body holds the span's result, so it is searched only from the span's end.
    ended = span.c.end_ns <= snapshot.cut_ns

    def has_content(condition: ColumnElement[bool]) -> ColumnElement[bool]:
        beside = and_(content.c.workspace == snapshot.workspace, content.c.position == any_(parts_of(span)))
        return any_row(content, beside, condition, readable(snapshot, content.c.position))

    for key, value in criteria.attributes:
        yield and_(ended, has_content(_has_attribute(key, value)))
    if criteria.text:
        named = cast(content.c.label, JSONB)["name"].astext.icontains(criteria.text, autoescape=True)
        # Under the database's own collation, since "C" folds only ASCII.
        service = span.c.service.collate("default").icontains(criteria.text, autoescape=True)
        has_body = and_(ended, content.c.body.is_not(None))
        yield or_(service, has_content(case((has_body, _has_text(criteria.text)), else_=named)))


def _escaped(text: str, *, ascii: bool = False) -> str:
    return json.dumps(text, ensure_ascii=ascii)[1:-1]


def _has_attribute(key: str, value: str | None) -> ColumnElement[bool]:
    found = [_body[part][key] for part in ("attributes", "resource")]
    if value is None:
        matches = or_(*(each.is_not(None) for each in found))
    else:
        matches = or_(*(or_(each.astext == value, each.contains([value])) for each in found))
    # Looking through the text first spares parsing nearly every body.
    return case((func.strpos(content.c.body, f'"{_escaped(key)}":') > 0, matches), else_=False)


def _has_text(text: str) -> ColumnElement[bool]:
    """In any text value, though not in keys. Many values are JSON themselves, with their own escapes."""
    spellings = dict.fromkeys((text, _escaped(text), _escaped(text, ascii=True)))
    said = _body.op("-")(literal(["resource", "scope", "input", "output"], ARRAY(Text)))
    strings = func.jsonb_path_query(said, cast('strict $.** ? (@.type() == "string")', JSONPATH))
    string = strings.table_valued("value").render_derived()
    plain = string.c.value.op("#>>", return_type=Text)(literal([], ARRAY(Text)))
    matches = select(string).where(or_(*(plain.icontains(each, autoescape=True) for each in spellings)))
    likely = or_(*(content.c.body.icontains(_escaped(each), autoescape=True) for each in spellings))
    return case((likely, matches.correlate_except(string).exists()), else_=False)
