"""A trace is the spans that share a trace id; a run is the traces of one conversation."""

from dataclasses import dataclass
from enum import StrEnum

from mindscape.domain.instants import MINUTE

PATIENCE = 10 * MINUTE
"""A root span is sent last. A trace that lacks it, or an end, runs until it has been silent this long."""


class TraceStatus(StrEnum):
    RUNNING = "running"
    WAITING = "waiting"
    OK = "ok"
    ERROR = "error"
    INCOMPLETE = "incomplete"


@dataclass(frozen=True)
class Criteria:
    """What to look for in traces or runs. Every given part must hold. Instants are microseconds."""

    since: int | None = None
    until: int | None = None
    trace_id: str | None = None
    run_id: str | None = None
    agent: str | None = None
    service: str | None = None
    status: TraceStatus | None = None
    model: str | None = None
    tool: str | None = None
    min_duration_ms: float | None = None
    max_duration_ms: float | None = None
    text: str | None = None
    environment: str | None = None
    user_key: str | None = None
    project_keys: tuple[str, ...] | None = None
    branch_keys: tuple[str, ...] | None = None
    attributes: tuple[tuple[str, str | None], ...] = ()

    @property
    def reads_content(self) -> bool:
        return bool(self.text or self.attributes)
