from sqlalchemy import BigInteger, Boolean, Column, Index, MetaData, SmallInteger, text

from mindscape.domain.instants import DAY, FOREVER, MINUTE, SECOND
from mindscape.projections.folding import Name, fact_table

NAME = "organisms"

SCALES = (SECOND, MINUTE, 60 * MINUTE, 2 * DAY, FOREVER // 2)
"""The longest span of each scale. A span that runs at an instant ends within this of it,
which turns "what was running" into one short index scan for each scale."""

metadata = MetaData()


def _only_by(lane: str, name: str, time: str) -> Index:
    """The lane is never null. Without the condition, a statement that names none would scan all of a name."""
    where = text(f"{lane} IS NOT NULL")
    return Index(name, "workspace", "name", lane, time, "position", postgresql_where=where)


# A row whenever an organism is seen earlier than before in some role, zone and kind of span.
# A report or a request to act has neither of the last two.
sightings = fact_table(
    "organism_sightings",
    metadata,
    Column("begun_us", BigInteger, nullable=False),
    Column("name", Name, nullable=False),
    Column("is_agent", Boolean, nullable=False),
    Column("zone", Name),
    Column("kind", Name),
    Index("organism_sightings_by_name", "workspace", "name"),
)

# A row for each span or glimpse, under its service and under the agent that it names.
activity = fact_table(
    "organism_activity",
    metadata,
    Column("begun_us", BigInteger, nullable=False),
    Column("ended_us", BigInteger, nullable=False),
    Column("call", BigInteger),
    # A digest of the trace id, on one row of each event. The fold finds a trace's spans again by it.
    Column("trace", BigInteger),
    Column("scale", SmallInteger),
    Column("paused", Boolean, nullable=False),
    Column("failed", Boolean, nullable=False),
    Column("name", Name, nullable=False),
    Column("kind", Name),
    _only_by("kind", "organism_activity_by_start", "begun_us"),
    Index("organism_activity_by_trace", "workspace", "trace", postgresql_where=text("trace IS NOT NULL")),
    _only_by("scale", "organism_activity_by_end", "ended_us"),
    Index("organism_pauses", "workspace", "name", "ended_us", "position", postgresql_where=text("paused")),
)

# A row for each append that brought an organism's spans.
arrivals = fact_table(
    "organism_arrivals",
    metadata,
    Column("recorded_us", BigInteger, nullable=False),
    Column("name", Name, nullable=False),
    Index("organism_arrivals_by_name", "workspace", "name", "position"),
)

REGISTERED, HEARTBEAT, DROPPED = "registered", "heartbeat", "dropped"

# A row for each report. Its `sort` is one of the three above, or the state that it reports.
reports = fact_table(
    "organism_reports",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("dropped", BigInteger),
    Column("name", Name, nullable=False),
    Column("sort", Name, nullable=False),
    Index("organism_reports_by_sort", "workspace", "name", "sort", "at_us", "position"),
)

# A row whenever a span is found to be one organism's work for another, or found so earlier than before.
crossings = fact_table(
    "current_crossings",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("recorded_us", BigInteger, nullable=False),
    Column("source", Name, nullable=False),
    Column("target", Name, nullable=False),
    Column("trace_id", Name, nullable=False),
    Column("span_id", Name, nullable=False),
    Index("current_crossings_by_time", "workspace", "source", "target", "at_us", "position"),
)

# A row whenever a current is seen earlier than before.
channels = fact_table(
    "current_sightings",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("source", Name, nullable=False),
    Column("target", Name, nullable=False),
    Index("current_sightings_by_workspace", "workspace"),
)

samples = fact_table(
    "health_samples",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Index("health_samples_by_time", "workspace", "at_us", "position"),
)
