"""How far behind subscribers are while spans pour in."""

import asyncio
import json
import math
import time
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

import uvloop
from websockets.asyncio.client import connect

from benchmarks.speed.history import SPANS_A_TRACE, Exports
from benchmarks.speed.table import report, spread
from benchmarks.speed.tracers import Mindscape

_RATE, _SENDS_A_SECOND, _AGENTS = 1000, 10, 10
_ORGANISMS = "subscription { organisms { id state metric lastActiveAt } }"
_EVENTS = ("topic", "topic occurredAt", "topic actor", "topic payload", "topic label")
"""Beside its position, each of the five asks for something else."""


async def _subscribe(ours: Mindscape, token: str, query: str, heard: list[tuple[float, bytes]]) -> None:
    """Messages are only stamped here, and read afterwards, to leave the cores to the server."""
    address = f"ws://127.0.0.1:{ours.port}/graphql"
    async with connect(address, subprotocols=["graphql-transport-ws"], proxy=None) as socket:
        await socket.send(json.dumps({"type": "connection_init", "payload": {"token": token}}))
        await socket.recv()
        await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": {"query": query}}))
        while True:
            message = await socket.recv(decode=False)
            heard.append((time.time(), message))


async def _pour(ours: Mindscape, seconds: int, first: int = 0) -> list[tuple[float, int]]:
    """Returns when each batch was due, and the position that it reached. Its traces end as it is due."""
    traces, began = _RATE // _SENDS_A_SECOND // SPANS_A_TRACE, time.time()
    exports, dues, sending = Exports(traces), [], []
    for number in range(seconds * _SENDS_A_SECOND):
        dues.append(due := began + 1 + number / _SENDS_A_SECOND)
        await asyncio.sleep(due - time.time())
        body = exports.body(first + number * traces, int((due - 0.99) * 1e9), 0)
        sending.append(asyncio.create_task(asyncio.to_thread(ours.send, body)))
    answers = await asyncio.gather(*sending)
    return [
        (due, int(answer.headers["Mindscape-Position"])) for due, answer in zip(dues, answers, strict=True)
    ]


def _lags(
    heard: list[tuple[float, Any]], reach: Callable[[Any], float], goals: list[tuple[float, float]]
) -> list[float]:
    """For each batch, the milliseconds from when it was due until a message had reached its goal."""
    reached = [reach(data) for _, data in heard]
    found = [(due, bisect_left(reached, goal)) for due, goal in goals]
    return [1000 * (heard[place][0] - due) if place < len(heard) else math.inf for due, place in found]


async def _measure(ours: Mindscape, seconds: int) -> None:
    await _pour(ours, 1, 10**6)  # The first spans of a process load the price list.
    issued = ours.ask('mutation { createToken(input: {name: "watching", role: VIEWER}) { token position } }')
    token, head = issued["createToken"]["token"], issued["createToken"]["position"]
    queries = [_ORGANISMS] * 200
    queries += [f"subscription {{ events(after: {head}) {{ position {fields} }} }}" for fields in _EVENTS]
    heard: list[list[tuple[float, bytes]]] = [[] for _ in queries]
    tasks = [asyncio.create_task(_subscribe(ours, token, *each)) for each in zip(queries, heard, strict=True)]
    await asyncio.sleep(5)
    sent = await _pour(ours, seconds)
    await asyncio.sleep(2)
    for _ in range(5 * seconds):
        if all(len(own) >= max(position for _, position in sent) - head for own in heard[200:]):
            break
        await asyncio.sleep(1)
    for task in tasks:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
    data = [[(at, *json.loads(text)["payload"]["data"].values()) for at, text in own] for own in heard]

    def all_agents(own: list[tuple[float, Any]]) -> list[float]:
        latest = {f"agent-{number}": 0.0 for number in range(_AGENTS)}

        def reach(organisms: Any) -> float:
            active = (it for it in organisms if it["id"] in latest)
            latest.update({it["id"]: datetime.fromisoformat(it["lastActiveAt"]).timestamp() for it in active})
            return min(latest.values())

        return _lags(own, reach, [(due, due - 0.001) for due, _ in sent])

    of_organisms = [lag for own in data[:200] for lag in all_agents(own)]
    of_events = [lag for own in data[200:] for lag in _lags(own, lambda event: event["position"], list(sent))]
    positions = [[head, *(event["position"] for _, event in own)] for own in data[200:]]
    gaps = sum(later != earlier + 1 for own in positions for earlier, later in pairwise(own))
    rate = sum(map(len, data[:200])) / 200 / seconds
    figure = f"{spread(of_organisms)}, at most {max(of_organisms):,.0f} ms; {rate:.1f} messages a second each"
    report("200 `organisms` subscribers are behind", figure, "At most 1 s", max(of_organisms) <= 1000)
    figure = f"{spread(of_events)}, at most {max(of_events):,.0f} ms; {gaps} gaps"
    report(
        "Five `events` subscribers beside them",
        figure,
        "No gap",
        max(of_events) < math.inf and not gaps,
    )


def measure_subscribers(home: Path, seconds: int) -> None:
    ours = Mindscape(home)
    with ours.running():
        ours.settle()
        uvloop.run(_measure(ours, seconds))
