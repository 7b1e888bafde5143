"""What a waterfall reads beside its order: the usage of all its spans, and the events of a few."""

from collections.abc import Collection

from sqlalchemy import select

from mindscape.domain.prices import PriceBook
from mindscape.domain.usage import Usage
from mindscape.projections.log import among
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.content import Parts
from mindscape.projections.traces.membership import parts_of, within
from mindscape.projections.traces.rollups import Selection, select_shares
from mindscape.projections.traces.tables import NAME, shares, spans
from mindscape.projections.traces.usage import total


async def usage_by_span(snapshot: Snapshot, prices: PriceBook, trace_id: str) -> dict[str, Usage]:
    """Only of the spans that called a model."""
    s = shares.c
    chosen = select_shares(snapshot, Selection()).add_columns(s.span).where(s.trace_id == trace_id)
    used = (s.llm_calls != 0) | (s.input != 0) | (s.output != 0) | (s.cache_read != 0) | (s.cache_write != 0)
    found = await total(snapshot, prices, chosen.where(used).subquery(), lambda source: source.c.span)
    return {number.to_bytes(8, signed=True).hex(): usage for number, usage in found.items()}


async def parts_by_span(snapshot: Snapshot, trace_id: str, span_ids: Collection[str]) -> dict[str, Parts]:
    statement = select(spans.c.span_id, parts_of(spans).label("parts")).where(
        within(snapshot, spans, trace_id), among(spans.c.span_id, span_ids)
    )
    return {row.span_id: tuple(row.parts) for row in await snapshot.rows(statement, NAME)}
