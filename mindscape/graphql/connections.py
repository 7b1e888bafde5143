"""Relay's cursor connections."""

import binascii
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar

import strawberry

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.scalars import BigInt
from mindscape.projections.paging import Key, Page, Window
from mindscape.settings import Settings

DEFAULT_PAGE = 50

First = Annotated[int | None, argument(f"How many, from the start. {DEFAULT_PAGE} unless `last` is given.")]
After = Annotated[str | None, argument("Only what follows this cursor.")]
Last = Annotated[int | None, argument("How many, from the end.")]
Before = Annotated[str | None, argument("Only what precedes this cursor.")]

T = TypeVar("T")
Count = int | Callable[[], Awaitable[int]]


@object_type
class PageInfo:
    """Where a page lies in its list. Pass the same `position` to `mind` for pages of one unchanging list."""

    has_previous_page: bool = described("Whether anything precedes the page.")
    has_next_page: bool = described("Whether anything follows the page.")
    start_cursor: str | None = described("Of the first entry.")
    end_cursor: str | None = described("Of the last entry.")


@object_type
class Edge(Generic[T]):
    """An entry of a list, with its place."""

    cursor: str = described("For `after` and `before`.")
    node: T = described("The entry.")


@object_type
class Connection(Generic[T]):
    """One page of a list."""

    edges: list[Edge[T]] = described("The entries with their cursors.")
    nodes: list[T] = described("The entries alone.")
    page_info: PageInfo = described("Where the page lies.")
    count: strawberry.Private[Count]

    @resolver
    async def total_count(self) -> BigInt:
        """The length of the whole list. Counting can take far longer than a page."""
        return BigInt(self.count if isinstance(self.count, int) else await self.count())


def connection(page: Page[Any], nodes: Sequence[T], count: Count) -> Connection[T]:
    edges = [Edge(cursor=_cursor(key), node=node) for (key, _), node in zip(page.entries, nodes, strict=True)]
    info = PageInfo(
        has_previous_page=page.has_previous,
        has_next_page=page.has_next,
        start_cursor=edges[0].cursor if edges else None,
        end_cursor=edges[-1].cursor if edges else None,
    )
    return Connection(edges=edges, nodes=list(nodes), page_info=info, count=count)


def window(
    settings: Settings, first: int | None, after: str | None, last: int | None, before: str | None
) -> Window:
    if first is not None and last is not None:
        raise Refused("Give `first` or `last`, not both.")
    size = next(
        (each for each in (first, last) if each is not None), min(DEFAULT_PAGE, settings.max_page_size)
    )
    if size < 0:
        raise Refused("A page cannot have fewer than 0 entries.")
    if size > settings.max_page_size:
        raise LimitExceeded(f"A page has at most {settings.max_page_size} entries (MINDSCAPE_MAX_PAGE_SIZE).")
    return Window(size, _key(after), _key(before), from_end=last is not None)


def _cursor(key: Key) -> str:
    return urlsafe_b64encode(f"{key[0]}:{key[1]}".encode()).decode()


def _key(cursor: str | None) -> Key | None:
    if cursor is None:
        return None
    try:
        number, name = urlsafe_b64decode(cursor).decode().split(":", 1)
        if 0 <= int(number) < 2**63 and name.isprintable():
            return int(number), name
    except (ValueError, binascii.Error):
        pass
    raise Refused("That is not a cursor. Pass on one from `pageInfo` or `edges` unchanged.")
