"""Handing the buffer to the server in batches. Every request can be repeated without harm."""

import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from mindscape_client import encoding, stamps, transport
from mindscape_client.buffer import START, STATE, Buffer, Item
from mindscape_client.errors import Complaints, Denied, Refused, Unavailable
from mindscape_client.finding import Finder
from mindscape_client.presence import Presence

BATCH_ITEMS = 500
BATCH_BYTES = 1024 * 1024
_TIMEOUT = 30
_FAULTS_BORNE = 2

_RECEIPT = "(input: $input) { position errors { message } } }"
_REGISTER = "mutation($input: RegisterOrganismInput!) { receipt: registerOrganism" + _RECEIPT
_REPORT = "mutation($input: ReportInput!) { receipt: report" + _RECEIPT


@dataclass
class Batch:
    """It stays as it is until it is answered, so that its key always stands for the same count."""

    presence: Presence
    items: list[Item]
    dropped: int = 0
    heartbeat_at: str | None = None
    key: str = field(default_factory=stamps.long_id)

    def json(self) -> list[bytes]:
        head = (
            f'"key":"{self.key}"{encoding.member("organism", self.presence.name)}'
            + encoding.member("heartbeatAt", self.heartbeat_at)
            + (f',"dropped":{self.dropped}' if self.dropped else "")
        )
        states = _with_commas([json for _, kind, json in self.items if kind == STATE])
        steps = _with_commas([json for _, kind, json in self.items if kind != STATE])
        return [b"{", encoding.utf8(head), b',"states":[', *states, b'],"steps":[', *steps, b"]}"]

    def halves(self) -> tuple["Batch", "Batch"]:
        middle = len(self.items) // 2
        first = Batch(self.presence, self.items[:middle], self.dropped, self.heartbeat_at, self.key)
        return first, Batch(self.presence, self.items[middle:])


def _with_commas(values: list[bytes]) -> list[bytes]:
    pieces = [b","] * (2 * len(values) - 1)
    pieces[::2] = values
    return pieces


class Courier:
    """Only the sender's thread uses it."""

    def __init__(self, finder: Finder, buffer: Buffer, complaints: Complaints) -> None:
        self.position: int | None = None
        self._finder = finder
        self._buffer = buffer
        self._complaints = complaints
        self._batches: deque[Batch] = deque()
        self._batch_bytes = BATCH_BYTES
        self._faults = 0

    def held(self) -> list[Item]:
        return [item for batch in list(self._batches) for item in batch.items]

    def deliver(self, presences: dict[str, Presence]) -> None:
        """All that has been reported so far. Raises `Unavailable` or `Denied`, and then loses nothing."""
        everyone = list(presences.values())
        for presence in everyone:
            self._register(presence)
        self._send_batches()
        for presence in everyone:
            for step in presence.steps():
                if start := step._announce():
                    self._buffer.put((presence, START, start))
        lengths = self._buffer.lengths()
        while items := self._buffer.take(lengths, BATCH_ITEMS, self._batch_bytes):
            groups: dict[Presence, list[Item]] = {}
            for item in items:
                groups.setdefault(item[0], []).append(item)
            self._batches.extend(self._batch(presence, own) for presence, own in groups.items())
            self._send_batches()
        for presence in everyone:
            batch = self._batch(presence, [])
            if batch.dropped or batch.heartbeat_at:
                self._batches.append(batch)
        self._send_batches()

    def _batch(self, presence: Presence, items: list[Item]) -> Batch:
        dropped = self._buffer.take_untold(presence) if items or not presence.turned_away else 0
        beats = presence.takes_heartbeat(time.monotonic())
        return Batch(presence, items, dropped, stamps.now() if beats else None)

    def _register(self, presence: Presence) -> None:
        if (registration := presence.registration) is None:
            return
        try:
            problems = [error["message"] for error in self.command(_REGISTER, [registration])["errors"]]
        except Denied:
            raise
        except Refused as refusal:
            problems = [str(refusal)]
        if problems:
            self._complaints.once(problems[0], f"{presence.name!r} was not registered. {problems[0]}")
        if presence.registration is registration:
            presence.registration = None

    def _send_batches(self) -> None:
        while self._batches:
            batch = self._batches[0]
            try:
                receipt = self.command(_REPORT, batch.json())
            except Denied:
                raise
            except Refused as refusal:
                self._batches.popleft()
                self._split_or_drop(batch, refusal)
                continue
            self._batches.popleft()
            errors = receipt["errors"]
            if receipt["position"] is None and errors:
                self._drop(batch, errors[0]["message"])
                continue
            batch.presence.turned_away = False
            if errors:
                self._lose(batch.presence, len(errors), errors[0]["message"])

    def _split_or_drop(self, batch: Batch, refusal: Refused) -> None:
        """One report that the server cannot take must not cost the others."""
        if len(batch.items) < 2 or refusal.code == "FORBIDDEN":
            self._drop(batch, str(refusal))
            return
        if refusal.code == "LIMIT_EXCEEDED":
            size = sum(len(json) for _, _, json in batch.items)
            self._batch_bytes = min(self._batch_bytes, max(size // 2, 16 * 1024))
        self._batches.extendleft(reversed(batch.halves()))

    def _drop(self, batch: Batch, why: str) -> None:
        self._buffer.put_back_untold(batch.presence, batch.dropped)
        # If even the bare count is refused, it waits for the next report to go with.
        batch.presence.turned_away = not batch.items
        self._lose(batch.presence, sum(kind != START for _, kind, _ in batch.items), why)

    def _lose(self, presence: Presence, count: int, why: str) -> None:
        self._buffer.count_lost(presence, count)
        self._complaints.once(why, f"A report of {presence.name!r} was refused, and dropped. {why}")

    def command(self, mutation: str, input: list[bytes]) -> Any:
        try:
            data = transport.execute(self._finder.address(), mutation, [b'{"input":', *input, b"}"], _TIMEOUT)
        except Refused as refusal:
            # A fault in the server may pass. If it does not, something in the request brings it on.
            if refusal.code == "INTERNAL" and self._faults < _FAULTS_BORNE:
                self._faults += 1
                raise Unavailable(str(refusal)) from refusal
            raise
        self._faults = 0
        receipt = data["receipt"]
        self.position = receipt["position"] or self.position
        return receipt
