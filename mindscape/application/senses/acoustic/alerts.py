"""Emergencies as notifications. They leave the machine, so they quote nobody."""

from mindscape.application.morning.zones import zone_at
from mindscape.domain.control.alerts import Alert
from mindscape.domain.instants import from_micros
from mindscape.domain.senses.acoustic.episodes import STALE, EmergencyHeard
from mindscape.projections.log import as_logged, events, select_logged
from mindscape.projections.snapshot import Snapshot


async def emergency_alerts(snapshot: Snapshot, seen: int) -> list[Alert]:
    """The episodes that began after that position, unless they are long past."""
    e, alerts = events.c, []
    news = select_logged(snapshot.workspace).where(
        e.topic == EmergencyHeard.topic, e.position > seen, e.position <= snapshot.position
    )
    for event in as_logged(await snapshot.rows(news)):
        if event.payload.begins and snapshot.now - event.occurred_us <= STALE:
            at = from_micros(event.payload.at).astimezone(await zone_at(snapshot))
            line = f"Mindscape heard what may be {event.payload.kind.words}, at {at:%H:%M}. Check on it."
            alerts.append(Alert(str(event.position), line))
    return alerts
