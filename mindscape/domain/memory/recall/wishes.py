"""What a caller wants recalled, and who the caller is."""

from dataclasses import dataclass

from mindscape.domain.memory.messages import Author
from mindscape.domain.memory.readings import EntityKind


@dataclass(frozen=True, kw_only=True)
class Wish:
    query: str
    scope: str | None = None
    first: int = 10
    kind: EntityKind | None = None
    """Only messages that mention an entity of this kind."""
    author: Author | None = None
    since: int | None = None
    until: int | None = None
    """Microseconds. `since` belongs to the period, and `until` does not."""
    from_runs: bool = False


@dataclass(frozen=True, kw_only=True)
class Asker:
    """Where the span of a recall belongs. An agent's token needs none of it."""

    agent: str | None = None
    trace_id: str | None = None
    parent_id: str | None = None
    run_id: str | None = None
    caption: str | None = None
    """Recorded in place of a query that is itself a message, and may be more guarded than its results."""
