from sqlalchemy import BigInteger, Boolean, Column, Index, MetaData, SmallInteger, text

from mindscape.domain.instants import DAY, FOREVER, MINUTE, SECOND
from mindscape.projections.folding import Name, fact_table

NAME = "organisms"

SCALES = (SECOND, MINUTE, 60 * MINUTE, 2 * DAY, FOREVER // 2)
"""The longest span of each scale. A span that runs at an instant ends within this of it,
which turns "what was running" into one short index scan for each scale."""

metadata = MetaData()

# A row whenever an organism is seen earlier than before in some role and zone.
sightings = fact_table(
    "organism_sightings",
    metadata,
    Column("begun_us", BigInteger, nullable=False),
    Column("name", Name, nullable=False),
    Column("is_agent", Boolean, nullable=False),
    Column("zone", Name, nullable=False),
    Index("organism_sightings_by_name", "workspace", "name"),
)

# A row for each span, under its service and under the agent that it names.
activity = fact_table(
    "organism_activity",
    metadata,
    Column("begun_us", BigInteger, nullable=False),
    Column("ended_us", BigInteger, nullable=False),
    Column("scale", SmallInteger, nullable=False),
    Column("paused", Boolean, nullable=False),
    Column("name", Name, nullable=False),
    Index("organism_activity_by_end", "workspace", "name", "scale", "ended_us", "position"),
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
