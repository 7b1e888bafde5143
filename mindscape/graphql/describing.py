"""Short ways to give every part of the schema a description."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from enum import Enum
from functools import wraps
from inspect import cleandoc
from typing import Any, TypeVar, dataclass_transform

import strawberry

from mindscape.graphql.caller import caller_of

T = TypeVar("T")


def _docstring(thing: object) -> str:
    return " ".join(cleandoc(thing.__doc__ or "").split())


def described(description: str, **options: Any) -> Any:
    return strawberry.field(description=description, **options)


def argument(description: str) -> Any:
    return strawberry.argument(description=description)


@dataclass_transform(kw_only_default=True, field_specifiers=(described,))
def object_type(cls: type[T]) -> type[T]:
    return strawberry.type(cls, description=_docstring(cls))


@dataclass_transform(kw_only_default=True, field_specifiers=(described,))
def input_type(cls: type[T]) -> type[T]:
    return strawberry.input(cls, description=_docstring(cls))


def resolver(function: Callable[..., Any]) -> Any:
    return strawberry.field(function, description=_docstring(function))


def subscriber(function: Callable[..., Any]) -> Any:
    @wraps(function)
    async def counted(self: object, info: strawberry.Info, **arguments: Any) -> AsyncGenerator[Any]:
        running = caller_of(info).services.tally.subscriptions
        running[info.field_name] += 1
        try:
            async with aclosing(function(self, info, **arguments)) as values:
                async for value in values:
                    yield value
        finally:
            running[info.field_name] -= 1

    return strawberry.subscription(counted, description=_docstring(function))


def describe_enum(enum: type[Enum], description: str, *, name: str | None = None, **members: str) -> None:
    """Offer an enum of the domain, which knows nothing of Strawberry."""
    definition = strawberry.enum(enum, name=name, description=description).__strawberry_definition__  # type: ignore[attr-defined]
    for value in definition.values:
        value.description = members[value.name]
