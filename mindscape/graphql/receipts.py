"""What every mutation returns."""

import asyncio
from collections.abc import Callable

from strawberry.utils.str_converters import to_camel_case

from mindscape.domain.errors import Refused
from mindscape.graphql.describing import described, object_type
from mindscape.graphql.scalars import BigInt


@object_type
class UserError:
    """A refusal that the caller can act on. A token without the right gets a GraphQL error instead."""

    field: str | None = described("The input field at fault.")
    message: str = described("The cause, and the remedy.")
    code: str = described("`BAD_INPUT`, `NOT_FOUND`, `LIMIT_EXCEEDED`, or `HELD` for a card.")


@object_type
class Receipt:
    """The outcome of a command."""

    position: BigInt | None = described(
        "Pass it to `mind` to read the change; null if the command was refused."
    )
    errors: list[UserError] = described("Empty unless it was refused.")


def user_error(refusal: Refused) -> UserError:
    return UserError(
        field=refusal.field and to_camel_case(refusal.field), message=str(refusal), code=refusal.code
    )


async def receipt_for(command: Callable[[], int]) -> Receipt:
    """Commands block on the database, so they run in a thread."""
    try:
        return Receipt(position=BigInt(await asyncio.to_thread(command)), errors=[])
    except Refused as refusal:
        return Receipt(position=None, errors=[user_error(refusal)])
