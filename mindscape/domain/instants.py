"""Instants as whole microseconds since 1970, the precision at which the log is cut."""

from datetime import UTC, datetime, timedelta, timezone

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
SECOND = 1_000_000
MINUTE = 60 * SECOND
DAY = 24 * 60 * MINUTE
FOREVER = 2**62

_MICROSECOND = timedelta(microseconds=1)


def to_micros(instant: datetime) -> int:
    return (instant - EPOCH) // _MICROSECOND


def at_offset(instant: datetime, seconds: int) -> datetime:
    return instant.astimezone(timezone(timedelta(seconds=seconds)))


def from_micros(micros: int) -> datetime:
    return EPOCH + timedelta(microseconds=micros)
