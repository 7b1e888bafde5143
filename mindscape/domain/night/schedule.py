"""Hours of the local day, across changes of the clock."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from mindscape.domain.errors import Refused

NIGHT = time(3)


def checked_time_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refused(f"{name[:80]!r} is not a time zone. Use a name such as Europe/Lisbon or UTC.") from None


def instant_of(day: date, hour: time, zone: ZoneInfo) -> datetime:
    """An hour that a day has twice is its first. One that the clock leaps over comes after the leap."""
    return datetime.combine(day, hour, zone).astimezone(UTC)


def latest_day(now: datetime, hour: time, zone: ZoneInfo) -> date:
    """The last local day on which that hour has come."""
    day = now.astimezone(zone).date()
    return day if instant_of(day, hour, zone) <= now else day - timedelta(days=1)


def next_instant(now: datetime, hour: time, zone: ZoneInfo) -> datetime:
    return instant_of(latest_day(now, hour, zone) + timedelta(days=1), hour, zone)
