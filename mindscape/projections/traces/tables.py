from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, MetaData, SmallInteger, text

from mindscape.projections.folding import Name, fact_table

NAME = "traces"

COUNTS = ("spans", "prompts", "llm_calls", "tool_calls", "errors")
TOKENS = ("input", "cache_read", "cache_write", "output", "cache_write_1h", "reasoning")
DIMENSIONS = ("service", "agent", "provider", "model", "tool")

metadata = MetaData()

spans = fact_table(
    "spans",
    metadata,
    Column("start_ns", BigInteger, nullable=False),
    Column("end_ns", BigInteger, nullable=False),
    Column("recorded_us", BigInteger, nullable=False),
    # Set on the span that closed a loop of parents: the instant from which the loop shows.
    Column("loop_us", BigInteger),
    # Whether, on arrival, it was its trace's earliest span, and its earliest that names a run.
    # Lists walk these few rows, and pass over those that a later arrival has outdone.
    Column("opens_trace", Boolean, nullable=False),
    Column("names_run", Boolean, nullable=False),
    Column("trace_id", Name, nullable=False),
    Column("span_id", Name, nullable=False),
    Column("parent_id", Name),
    Column("kind", Name, nullable=False),
    Column("outcome", Name, nullable=False),
    Column("service", Name, nullable=False),
    Column("agent", Name),
    Column("run_id", Name),
    Column("environment", Name),
    Column("user_key", Name),
    Column("model", Name),
    Column("tool", Name),
    Index("spans_by_trace", "workspace", "trace_id", "start_ns"),
    Index("traces_by_start", "workspace", "start_ns", "trace_id", postgresql_where=text("opens_trace")),
    Index("runs_by_start", "workspace", "start_ns", "trace_id", postgresql_where=text("names_run")),
    Index("traces_by_run", "workspace", "run_id", "start_ns", postgresql_where=text("names_run")),
)

# Signed shares of the totals. `spans` counts from `begun_us`, all else from `ended_us`;
# `start_us` is the span's own start, which decides its day and its price.
shares = fact_table(
    "usage_shares",
    metadata,
    Column("span_position", BigInteger, nullable=False),
    Column("start_us", BigInteger, nullable=False),
    Column("trace_id", Name, nullable=False),
    Column("service", Name, nullable=False),
    Column("begun_us", BigInteger, nullable=False),
    Column("ended_us", BigInteger, nullable=False),
    *(Column(name, Name) for name in DIMENSIONS[1:]),
    Column("tier", Integer, nullable=False),
    *(Column(name, SmallInteger, nullable=False) for name in COUNTS),
    *(Column(name, Integer, nullable=False) for name in TOKENS),
    Index("usage_shares_by_position", "workspace", "position"),
    Index("usage_shares_by_trace", "workspace", "trace_id"),
)

# The shares of one block of positions, summed by quarter-hour. `position` is the block's last.
rollups = fact_table(
    "usage_rollups",
    metadata,
    Column("slot_us", BigInteger, nullable=False),
    *(Column(name, Name) for name in DIMENSIONS),
    Column("tier", Integer, nullable=False),
    Column("first_start_us", BigInteger, nullable=False),
    Column("last_start_us", BigInteger, nullable=False),
    Column("last_ended_us", BigInteger, nullable=False),
    *(Column(name, BigInteger, nullable=False) for name in COUNTS + TOKENS),
    Index("usage_rollups_by_slot", "workspace", "slot_us"),
)
