"""The schema's own scalars."""

from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from typing import Any, NewType

import strawberry
from graphql import GraphQLError
from strawberry.scalars import JSON
from strawberry.types.scalar import ScalarDefinition

BigInt = NewType("BigInt", int)


def _parse_big_int(value: Any) -> int:
    if isinstance(value, str) and len(value) < 21 and value.removeprefix("-").isdecimal():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int) or not -(2**63) <= value < 2**63:
        raise GraphQLError("A BigInt is a whole number of at most 64 bits.")
    return value


def _parse_date_time(value: Any) -> datetime:
    try:
        instant = datetime.fromisoformat(value)
        # The conversion fails for an instant that the calendar holds only in its own time zone.
        if instant.tzinfo is not None and instant.astimezone(UTC):
            return instant
    except (TypeError, ValueError, OverflowError):
        pass
    raise GraphQLError("A DateTime is ISO 8601 with an offset, such as 2026-03-01T14:30:00Z or …+01:00.")


def _parse_decimal(value: Any) -> Decimal:
    try:
        number = Decimal(str(value))
        if number.is_finite() and -30 < number.adjusted() < 30 and len(number.as_tuple().digits) < 60:
            return number
    except InvalidOperation:
        pass
    raise GraphQLError('A Decimal is a number in a string, such as "0.25".')


SCALARS: dict[object, ScalarDefinition] = {
    BigInt: strawberry.scalar(
        name="BigInt",
        description="A 64-bit integer, as a JSON number.",
        serialize=int,
        parse_value=_parse_big_int,
    ),
    datetime: strawberry.scalar(
        name="DateTime",
        description="ISO 8601 with an offset. A value without one is refused.",
        serialize=datetime.isoformat,
        parse_value=_parse_date_time,
    ),
    Decimal: strawberry.scalar(
        name="Decimal",
        description="An exact decimal, as a JSON string.",
        serialize=lambda number: format(number.normalize(), "f"),
        parse_value=_parse_decimal,
    ),
    JSON: strawberry.scalar(name="JSON", description="Any JSON value."),
}
