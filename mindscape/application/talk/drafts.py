"""Replies while they are written: shown to those who follow them, on any node, and stopped from any."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NoReturn

import msgspec
from msgspec import Struct

from mindscape.application.reading import wait_for
from mindscape.application.talk.ports import Relay
from mindscape.domain.errors import Unavailable
from mindscape.domain.talk.replies import ToolUse

_PACE = 0.03
_AGAIN = 1.0
"""Seconds after which other nodes are told of each draft anew, for followers who came late."""

_FAREWELL = 5.0


class Draft(Struct, frozen=True, tag=True):
    """Each holds all there is so far, so a follower who is slow or late misses nothing."""

    workspace: str
    actor: str
    thread: str
    turn: str
    text: str = ""
    tools: tuple[ToolUse, ...] = ()
    done: bool = False
    position: int | None = None


class _Halt(Struct, frozen=True, tag=True):
    workspace: str
    thread: str
    actor: str | None


@dataclass(eq=False)
class Writing:
    draft: Draft
    stop: asyncio.Event = field(default_factory=asyncio.Event)
    over: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(eq=False)
class _Follower:
    workspace: str
    actor: str
    thread: str | None
    news: dict[str, Draft] = field(default_factory=dict)
    signal: asyncio.Event = field(default_factory=asyncio.Event)

    def offer(self, draft: Draft) -> None:
        if (draft.workspace, draft.actor) == (self.workspace, self.actor) and self.thread in (
            None,
            draft.thread,
        ):
            self.news[draft.turn] = draft
            self.signal.set()


class Drafts:
    def __init__(self, relay: Relay | None = None) -> None:
        self._relay = relay
        self._node = secrets.token_hex(8)
        self._writings: set[Writing] = set()
        self._followers: set[_Follower] = set()
        self._outbox: dict[str | _Halt, Draft | _Halt] = {}
        self._posted = asyncio.Event()

    def __len__(self) -> int:
        return len(self._writings)

    @contextmanager
    def writing(self, draft: Draft) -> Iterator[Writing]:
        writing = Writing(draft)
        self._writings.add(writing)
        try:
            yield writing
        finally:
            self._writings.discard(writing)
            if not writing.draft.done:
                self.show(writing, done=True)
            writing.over.set()

    def show(self, writing: Writing, **changes: object) -> None:
        writing.draft = draft = msgspec.structs.replace(writing.draft, **changes)
        for follower in self._followers:
            follower.offer(draft)
        self._post(draft.turn, draft)

    async def follow(self, workspace: str, actor: str, thread: str | None) -> AsyncGenerator[Draft]:
        follower = _Follower(workspace, actor, thread)
        for writing in self._writings:
            follower.offer(writing.draft)
        self._followers.add(follower)
        try:
            while True:
                await follower.signal.wait()
                follower.signal.clear()
                while follower.news:
                    yield follower.news.pop(next(iter(follower.news)))
        finally:
            self._followers.discard(follower)

    async def interrupt(self, workspace: str, thread: str, actor: str | None) -> None:
        """With no `actor`, anybody's. Those of this node are stored when this returns."""
        halt = _Halt(workspace, thread, actor)
        self._post(halt, halt)
        for writing in self._stop(halt):
            await wait_for(writing.over, _FAREWELL)

    def stop_all(self) -> None:
        for writing in self._writings:
            writing.stop.set()

    def _stop(self, halt: _Halt) -> list[Writing]:
        stopped = [
            it
            for it in self._writings
            if (it.draft.workspace, it.draft.thread) == (halt.workspace, halt.thread)
            and halt.actor in (None, it.draft.actor)
        ]
        for writing in stopped:
            writing.stop.set()
        return stopped

    def _post(self, key: str | _Halt, message: Draft | _Halt) -> None:
        if self._relay:
            self._outbox[key] = message
            self._posted.set()

    async def exchange(self) -> None:
        """With the other nodes, until it is cancelled. Out of their reach, this one goes on alone."""
        if self._relay:
            await asyncio.gather(self._send(self._relay), self._receive(self._relay))

    async def _send(self, relay: Relay) -> NoReturn:
        while True:
            await wait_for(self._posted, _AGAIN)
            self._posted.clear()
            news, self._outbox = self._outbox or {it.draft.turn: it.draft for it in self._writings}, {}
            if news:
                with suppress(Unavailable):
                    await relay.send(msgspec.json.encode((self._node, list(news.values()))))
            await asyncio.sleep(_PACE)

    async def _receive(self, relay: Relay) -> NoReturn:
        while True:
            with suppress(Unavailable, msgspec.DecodeError):
                async for sent in relay.receive():
                    node, news = msgspec.json.decode(sent, type=tuple[str, list[Draft | _Halt]])
                    for message in news if node != self._node else ():
                        self._take(message)
            await asyncio.sleep(_AGAIN)

    def _take(self, message: Draft | _Halt) -> None:
        if isinstance(message, _Halt):
            self._stop(message)
        else:
            for follower in self._followers:
                follower.offer(message)
