"""The Health Monitor: Mindscape's own organism, which samples the machine and the database."""

from mindscape.domain.control.own_organisms import OWN_OVERRIDES
from mindscape.domain.events import OBSERVED, Cause, Event, Payload, stream_id
from mindscape.domain.instants import MINUTE, SECOND, to_micros
from mindscape.domain.organisms import OrganismState, Zone
from mindscape.domain.reports import Registration, State
from mindscape.domain.workspaces import DEFAULT_WORKSPACE, SAMPLE_WORKSPACE

MONITOR = "mindscape.health"

INTERVAL = 5 * MINUTE
"""A workspace gets one sample in each, however many workers run."""

ALWAYS_SAMPLED = frozenset({DEFAULT_WORKSPACE, SAMPLE_WORKSPACE})

_FULL = 0.95
_LEAST_FREE = 2**30


class HealthSampled(Payload, frozen=True):
    topic = "health.sampled"

    cpu_percent: float
    memory_used: int
    memory_total: int
    disk_used: int
    disk_total: int
    database_bytes: int
    lag_events: int
    lag_ms: int


def slot_of(instant: int) -> int:
    return instant // INTERVAL


def is_in_use(first_work: int, last_work: int, now: int) -> bool:
    """Other workspaces are sampled only then, so a script's short-lived one holds just what it sent."""
    return first_work <= now - INTERVAL <= last_work


def monitor_of(workspace: str) -> Registration:
    return Registration(
        name=MONITOR,
        label="Health Monitor",
        description="Samples CPU, memory, disk, the database's size and the lag of projections.",
        zone=Zone.ACTING,
        creature="minotaur",
        overrides=OWN_OVERRIDES[MONITOR],
        always_on=workspace in ALWAYS_SAMPLED,
        silent_after_seconds=3 * INTERVAL // SECOND,
        key="1",
    )


def observe_health(sample: HealthSampled, cause: Cause) -> Event[HealthSampled]:
    id = stream_id(sample.topic, "", str(slot_of(to_micros(cause.at))))
    return Event(id, OBSERVED, sample, cause.at, cause.actor)


def state_of(sample: HealthSampled, cause: Cause) -> State:
    memory, disk = (
        sample.memory_used / max(1, sample.memory_total),
        sample.disk_used / max(1, sample.disk_total),
    )
    trouble = None
    if disk >= _FULL and sample.disk_total - sample.disk_used < _LEAST_FREE:
        trouble = "The disk is nearly full. Free some space."
    elif sample.lag_ms * 1000 >= INTERVAL:
        trouble = f"Projections are {sample.lag_events:,} events behind. `mindscape status` says why."
    return State(
        state=OrganismState.BLOCKED if trouble else OrganismState.IDLE,
        metric=f"CPU {sample.cpu_percent:.0f}% · memory {memory:.0%} · disk {disk:.0%}",
        sub_label=f"database {sample.database_bytes / 1e6:,.0f} MB",
        reasoning=trouble,
        key=str(slot_of(to_micros(cause.at))),
    )
