from collections.abc import Iterator
from typing import Any

from sqlalchemy import ARRAY, BigInteger, Boolean, Column, Index, Integer, MetaData, SmallInteger, text

from mindscape.projections.folding import Name, fact_table

NAME = "traces"

COUNTS = ("spans", "prompts", "llm_calls", "tool_calls", "errors")
TOKENS = ("input", "cache_read", "cache_write", "output", "cache_write_1h", "reasoning")
LARGE_RESULT = 4000
"""Bytes. A smaller result of a tool is never ranked."""

DIMENSIONS = ("service", "project_key", "branch_key", "agent", "provider", "model", "tool")

metadata = MetaData()


def as_number(id: str) -> int:
    """Sixteen hex digits, in half the room."""
    return int.from_bytes(bytes.fromhex(id), signed=True)


# A span that arrived whole has one row. One that is merged from glimpses has a row for each revision,
# and `membership.visible` picks the one in force.
spans = fact_table(
    "spans",
    metadata,
    Column("start_ns", BigInteger, nullable=False),
    Column("end_ns", BigInteger, nullable=False),
    Column("recorded_us", BigInteger, nullable=False),
    # Set on the span that closed a loop of parents: the instant from which the loop shows.
    Column("loop_us", BigInteger),
    Column("call", BigInteger),
    Column("since_us", BigInteger),
    Column("result_bytes", Integer),
    Column("withdrawn", Boolean, nullable=False),
    Column("changes", Boolean, nullable=False),
    Column("trace_id", Name, nullable=False),
    Column("span_id", Name, nullable=False),
    Column("parent_id", Name),
    Column("kind", Name, nullable=False),
    Column("outcome", Name, nullable=False),
    Column("service", Name, nullable=False),
    Column("agent", Name),
    Column("thread", Name),
    Column("environment", Name),
    Column("user_key", Name),
    Column("project_key", Name),
    Column("branch_key", Name),
    Column("model", Name),
    Column("tool", Name),
    # The positions of its glimpses, the most believed first.
    Column("parts", ARRAY(BigInteger)),
    Index("spans_by_trace", "workspace", "trace_id", "start_ns"),
    Index(
        "spans_by_call",
        "workspace",
        "call",
        "since_us",
        "position",
        postgresql_where=text("call IS NOT NULL"),
    ),
    Index("open_spans", "workspace", "start_ns", postgresql_where=text("outcome = 'running'")),
    Index("spans_by_tool", "workspace", "tool", "start_ns", postgresql_where=text("tool IS NOT NULL")),
    Index(
        "milestone_spans",
        "workspace",
        "start_ns",
        postgresql_where=text("parent_id IS NULL OR kind = 'milestone'"),
    ),
    Index(
        "notable_spans",
        "workspace",
        "trace_id",
        postgresql_where=text(f"changes OR kind = 'compaction' OR result_bytes >= {LARGE_RESULT}"),
    ),
)

# Finds the glimpses that a new one is tied to: each under its call, and a call's first under an alias.
knots = fact_table(
    "glimpse_knots",
    metadata,
    Column("key", BigInteger, nullable=False),
    Index("glimpse_knots_by_key", "workspace", "key"),
)

# A row whenever a trace is seen to start earlier than before. Lists walk these few rows.
openings = fact_table(
    "trace_openings",
    metadata,
    Column("start_ns", BigInteger, nullable=False),
    Column("trace_id", Name, nullable=False),
    Index("trace_openings_by_trace", "workspace", "trace_id"),
    Index("trace_openings_by_start", "workspace", "start_ns", "trace_id"),
)

# The same, for a trace's earliest span that names a run. `tie` orders spans that start together.
namings = fact_table(
    "run_namings",
    metadata,
    Column("start_ns", BigInteger, nullable=False),
    Column("tie", Name, nullable=False),
    Column("trace_id", Name, nullable=False),
    Column("run_id", Name, nullable=False),
    Column("thread", Name),
    Index("run_namings_by_trace", "workspace", "trace_id"),
    Index("run_namings_by_start", "workspace", "start_ns", "trace_id"),
    Index("run_namings_by_run", "workspace", "run_id", "start_ns"),
    Index("run_namings_by_thread", "workspace", "thread", postgresql_where=text("thread IS NOT NULL")),
)

# A row whenever a project or a branch is seen earlier than before. That event's label has its name.
places = fact_table(
    "places",
    metadata,
    Column("start_ns", BigInteger, nullable=False),
    Column("key", Name, nullable=False),
    Index("places_by_key", "workspace", "key"),
)

# Signed shares of the totals. `spans` counts from `begun_us`, all else from `ended_us`;
# `start_us` is the span's own start, which decides its day and its price.
shares = fact_table(
    "usage_shares",
    metadata,
    Column("span", BigInteger, nullable=False),
    Column("start_us", BigInteger, nullable=False),
    Column("trace_id", Name, nullable=False),
    Column("service", Name, nullable=False),
    *(Column(name, Name) for name in DIMENSIONS[1:3]),
    Column("begun_us", BigInteger, nullable=False),
    Column("ended_us", BigInteger, nullable=False),
    *(Column(name, Name) for name in DIMENSIONS[3:]),
    Column("tier", Integer, nullable=False),
    *(Column(name, SmallInteger, nullable=False) for name in COUNTS),
    *(Column(name, Integer, nullable=False) for name in TOKENS),
    Index("usage_shares_by_position", "workspace", "position"),
    Index("usage_shares_by_trace", "workspace", "trace_id"),
)

# A span has come that names the agent of spans below it. `origins` are their events, each of which wrote one
# share. Most spans are sent before their agent's, so signed rows for this would triple the table above.
adoptions = fact_table(
    "usage_adoptions",
    metadata,
    Column("earliest_us", BigInteger, nullable=False),
    Column("trace_id", Name, nullable=False),
    Column("agent", Name, nullable=False),
    Column("origins", ARRAY(BigInteger), nullable=False),
    Index("usage_adoptions_by_position", "workspace", "position"),
    Index("usage_adoptions_by_trace", "workspace", "trace_id"),
)


def _summed() -> Iterator[Column[Any]]:
    yield from (Column(name, Name) for name in DIMENSIONS)
    yield Column("tier", Integer, nullable=False)
    for name in ("first_start_us", "last_start_us", "last_ended_us", *COUNTS, *TOKENS):
        yield Column(name, BigInteger, nullable=False)


# The shares of one block of positions, summed by quarter-hour. `position` is the block's last.
rollups = fact_table(
    "usage_rollups",
    metadata,
    Column("slot_us", BigInteger, nullable=False),
    *_summed(),
    Index("usage_rollups_by_slot", "workspace", "slot_us"),
    Index("usage_rollups_by_position", "workspace", "position"),
)

# An era is a row of blocks, or of shorter eras, summed over all its time. `slot_us` is their first.
eras = fact_table(
    "usage_eras",
    metadata,
    Column("slot_us", BigInteger, nullable=False),
    *_summed(),
    Column("length", BigInteger, nullable=False),
    Index("usage_eras_by_position", "workspace", "length", "position"),
)
