"""Bringing overrides to a subscribed organism."""

import asyncio
import time
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from mindscape.application.control.overrides import opened
from mindscape.application.following import RECHECK, Guard
from mindscape.application.reading import Reader, wait_for
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.overrides import Override
from mindscape.domain.control.steering import Steering

_SHARED_FOR = 1.0

_readings: WeakKeyDictionary[asyncio.Event, tuple[float, asyncio.Future[Steering]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Dispatch:
    paused: bool
    overrides: list[Override]


async def dispatches(
    reader: Reader, workspace: Workspace, organism: str, guard: Guard
) -> AsyncGenerator[Dispatch]:
    """At once all that is owed, then whatever is new."""
    paused: bool | None = None
    last, guarded = 0, time.monotonic()
    while True:
        signal = reader.pulse.appended(workspace.name)
        # The first reading is its own: a pause may be committed before the signal tells of it.
        steering = await (
            asyncio.to_thread(workspace.steering) if paused is None else _read(workspace, signal)
        )
        news = [each for each in steering.owed([organism], reader.clock()) if each.sent.id > last]
        last = max(last, steering.version)
        if news or paused != (organism in steering.paused):
            paused = organism in steering.paused
            overrides = [await asyncio.to_thread(opened, workspace, each) for each in news]
            await guard()
            yield Dispatch(paused, overrides)
        elif time.monotonic() >= guarded + RECHECK:
            guarded = time.monotonic()
            await guard()
        await wait_for(signal, RECHECK)


async def _read(workspace: Workspace, signal: asyncio.Event) -> Steering:
    """Every append wakes every subscriber, so those that hold the same signal share one reading."""
    shared = _readings.get(signal)
    if shared is None or time.monotonic() > shared[0] + _SHARED_FOR:
        reading = asyncio.ensure_future(asyncio.to_thread(workspace.steering))
        shared = _readings[signal] = (time.monotonic(), reading)
    return await asyncio.shield(shared[1])
