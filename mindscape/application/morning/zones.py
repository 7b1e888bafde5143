"""The workspace's time zone as it was."""

from zoneinfo import ZoneInfo

from mindscape.application.clock import machine_zone
from mindscape.domain.night.garden import TimeZoneSet
from mindscape.projections.events import last_of
from mindscape.projections.snapshot import Snapshot


async def zone_at(snapshot: Snapshot) -> ZoneInfo:
    chosen = await last_of(snapshot, TimeZoneSet)
    return ZoneInfo((chosen and chosen.payload.zone) or machine_zone())
