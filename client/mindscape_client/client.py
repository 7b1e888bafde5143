"""The way to one workspace of one server."""

from __future__ import annotations

import json
from collections.abc import Mapping
from datetime import date, datetime
from functools import cache
from typing import TYPE_CHECKING, Any

from mindscape_client import encoding, stamps, transport
from mindscape_client.finding import Finder
from mindscape_client.guidance import Guide
from mindscape_client.recalling import Recaller, Recollection, Wishes
from mindscape_client.remembering import encode_message
from mindscape_client.sender import Sender
from mindscape_client.turns import Details, SharedContext, Submitter, Turn

if TYPE_CHECKING:
    from typing_extensions import Unpack

_A_DAY = 86_400.0


class Client:
    """Organisms share one by default. Make your own for another server or workspace, or other bounds.

    What is not given comes from MINDSCAPE_URL, MINDSCAPE_TOKEN and MINDSCAPE_WORKSPACE, or else from the
    server that runs on MINDSCAPE_HOME. Reports leave every `interval` seconds. Past `max_items` or
    `max_bytes`, the oldest are dropped. The process waits up to `exit_timeout` seconds for the last.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        workspace: str | None = None,
        *,
        max_items: int = 50_000,
        max_bytes: int = 32 * 1024 * 1024,
        interval: float = 0.25,
        exit_timeout: float = 4.0,
    ) -> None:
        self._finder = Finder(url, token, workspace)
        self._sender = Sender(
            self._finder,
            int(encoding.number(max_items, 1, 2**40) or 50_000),
            int(encoding.number(max_bytes, 1, 2**40) or 32 * 1024 * 1024),
            encoding.number(interval, 0.01, _A_DAY) or 0.25,
            encoding.number(exit_timeout, 0, _A_DAY) or 0,
        )
        self._recaller = Recaller(self._finder, self._sender)
        self._submitter = Submitter(self._finder, self._sender.complaints)
        self._guide = Guide(self._finder, self._sender.complaints)

    @property
    def dropped(self) -> int:
        """How many reports and messages have been lost, to a full buffer or to a refusal."""
        return self._sender.buffer.dropped + self._sender.postbag.buffer.dropped

    @property
    def position(self) -> int | None:
        """Of the last report that the server committed. Pass it to `mind(position:)` to read that report."""
        return self._sender.courier.position

    def flush(self, timeout: float = 10) -> bool:
        """Wait until the server has answered all reports made so far. False at once if none is there."""
        return self._sender.flush(encoding.number(timeout, 0, _A_DAY) or 0)

    def close(self, timeout: float = 10) -> bool:
        """Flush, and end the thread. Later reports are dropped."""
        return self._sender.close(encoding.number(timeout, 0, _A_DAY) or 0)

    def remember(
        self,
        text: object,
        *,
        scope: str | None = None,
        conversation: str | None = None,
        speaker: str | None = None,
        key: str | None = None,
        at: datetime | None = None,
    ) -> str:
        """Store a message, and return its key. Like a report, it never waits and never raises.

        The conversation is by default the present `run`. A time without an offset is local.
        """
        key = stamps.long_id() if key is None else encoding.text(key)
        try:
            self._sender.post(encode_message(text, key, scope, conversation, speaker, at))
        except Exception as error:
            self._sender.postbag.lose()
            why = f"{type(error).__name__}: {encoding.printed(error)}"
            self._sender.complaints.once("unmade", f"A message could not be made. {why}")
        return key

    def recall(self, query: str, **wishes: Unpack[Wishes]) -> list[Recollection]:
        """The messages that best answer it, also those just remembered. On any failure, none."""
        return self._recaller.recall(query, wishes, None)

    async def arecall(self, query: str, **wishes: Unpack[Wishes]) -> list[Recollection]:
        import asyncio

        return await asyncio.to_thread(self._recaller.recall, query, wishes, None)

    def submit_turn(self, text: str, thread: str, **details: Unpack[Details]) -> Turn:
        """Start the tracks on what the user has just said. On any failure, a turn without an `id`."""
        return self._submitter.submit(text, thread, details)

    async def asubmit_turn(self, text: str, thread: str, **details: Unpack[Details]) -> Turn:
        import asyncio

        return await asyncio.to_thread(self._submitter.submit, text, thread, details)

    def shared_context(
        self, thread: str, *, scope: str | None = None, wait: float = 0, timeout: float = 10
    ) -> SharedContext:
        """What the tracks have found, after up to `wait` seconds for them. On any failure, nothing."""
        return self._submitter.context(thread, scope, wait, timeout)

    async def ashared_context(
        self, thread: str, *, scope: str | None = None, wait: float = 0, timeout: float = 10
    ) -> SharedContext:
        import asyncio

        return await asyncio.to_thread(self._submitter.context, thread, scope, wait, timeout)

    def query(
        self, query: str, variables: Mapping[str, Any] | None = None, *, timeout: float = 60
    ) -> dict[str, Any]:
        """The data of a GraphQL query or mutation. Raises `Refused` or `Unavailable`."""
        encoded = json.dumps(dict(variables or {}), allow_nan=False, default=_variable).encode()
        return transport.execute(self._finder.address(), query, [encoded], timeout)

    async def aflush(self, timeout: float = 10) -> bool:
        import asyncio  # Slow to import, and already there for whoever awaits.

        return await asyncio.to_thread(self.flush, timeout)

    async def aclose(self, timeout: float = 10) -> bool:
        import asyncio

        return await asyncio.to_thread(self.close, timeout)

    async def aquery(
        self, query: str, variables: Mapping[str, Any] | None = None, *, timeout: float = 60
    ) -> dict[str, Any]:
        import asyncio

        return await asyncio.to_thread(self.query, query, variables, timeout=timeout)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Client:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


@cache
def shared_client() -> Client:
    return Client()


def _variable(value: object) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)
