"""The workspace's time zone as it was."""

from zoneinfo import ZoneInfo

from mindscape.application.clock import machine_zone
from mindscape.domain.night.garden import GARDEN_ID, TimeZoneSet
from mindscape.projections.morning.manners import latest_of
from mindscape.projections.snapshot import Snapshot


async def zone_at(snapshot: Snapshot) -> ZoneInfo:
    chosen = await latest_of(snapshot, GARDEN_ID, TimeZoneSet.topic)
    return ZoneInfo((chosen and chosen[1].zone) or machine_zone())
