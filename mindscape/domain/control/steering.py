"""A workspace's overrides that are still open, and who is paused."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from mindscape.domain.control.overrides import (
    LASTING,
    Answer,
    Order,
    OverrideAcknowledged,
    OverrideAnswered,
    OverrideKind,
    OverrideSent,
)
from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.events import SYSTEM, Cause, Event, Payload, stream_id
from mindscape.domain.instants import EPOCH, FOREVER, SECOND, to_micros

STEERING_ID = stream_id("steering", "")

_UNHEEDED = {
    OverrideKind.PAUSE: "Its actions now wait for the owner. It takes no pause, so its other work goes on.",
    OverrideKind.RESUME: "Its actions no longer wait on account of a pause.",
}


@dataclass(frozen=True)
class Unanswered:
    sent: OverrideSent
    acknowledged: OverrideAcknowledged | None = None
    acknowledged_at: int | None = None

    def has_expired(self, now: int) -> bool:
        expires = self.sent.expires_us
        return self.acknowledged is None and expires is not None and now >= expires

    def is_owed(self, now: int) -> bool:
        """A process may die between acknowledging and answering. Only what is harmless comes again then."""
        return self.sent.kind in LASTING or not (self.acknowledged or self.has_expired(now))


@dataclass(frozen=True)
class Steering:
    id: UUID = STEERING_ID
    version: int = 0
    paused: frozenset[str] = frozenset()
    unanswered: Mapping[int, Unanswered] = field(default_factory=dict)
    latest: datetime = EPOCH
    """No later event is dated earlier, so the past never shows an answer without its override."""

    def owed(self, organisms: Collection[str], now: int) -> list[Unanswered]:
        """Oldest first."""
        return [e for e in self.unanswered.values() if e.sent.organism in organisms and e.is_owed(now)]

    def send(self, order: Order, takes: Collection[str], cause: Cause) -> list[Event[Any]]:
        """`takes` is what the organism has registered. The server answers a pause for one that does not."""
        name, kind, id = order.organism, order.kind, self.version + 1
        taken = [each for each in OverrideKind if each in map(str.lower, takes)]
        if kind not in LASTING and kind not in taken:
            others = f"It takes {', '.join(taken)}." if taken else "It has registered no overrides."
            raise Refused(f"{name!r} does not take {kind}. {others}", field="kind")
        if kind is OverrideKind.PAUSE and name in self.paused:
            raise Refused(f"{name!r} is paused already.", field="kind")
        if kind is OverrideKind.RESUME and name not in self.paused:
            raise Refused(f"{name!r} is not paused.", field="kind")
        lifetime, at = order.lifetime(), max(cause.at, self.latest)
        if lifetime is None:
            before = (e.sent.id for e in self.owed([name], to_micros(at)) if e.sent.kind in LASTING)
            sent = OverrideSent(id, name, kind, supersedes=next(before, None))
        else:
            specific = bool(order.target) or order.value is not None
            sent = OverrideSent(id, name, kind, to_micros(at) + lifetime * SECOND, specific=specific)
        events = [self._event(sent, cause, *order.content())]
        if kind in LASTING and LASTING.isdisjoint(taken):
            answer = Answer(True, _UNHEEDED[kind])
            events += evolve_steering(self, events).answer(name, id, answer, Cause(SYSTEM, at))
        return events

    def acknowledge(self, organism: str, id: int, claim: str | None, cause: Cause) -> list[Event[Any]]:
        """Of all who try, one may carry it out. It may ask again with the same claim."""
        known = self._unanswered(organism, id)
        # Also a taker whose first reply was lost must not set to work days later.
        if known is None or to_micros(max(cause.at, self.latest)) >= (known.sent.expires_us or FOREVER):
            raise Refused(f"Override {id} has expired or is over. Do not carry it out.", field="id")
        if known.acknowledged is None:
            return [self._event(OverrideAcknowledged(id, organism, claim), cause)]
        if known.sent.kind in LASTING or (claim is not None and claim == known.acknowledged.claim):
            return []
        raise Refused(f"Override {id} was acknowledged before. Do not carry it out again.", field="id")

    def answer(self, organism: str, id: int, answer: Answer, cause: Cause) -> list[Event[Any]]:
        """The first answer stands, so a repeated one changes nothing."""
        if (known := self._unanswered(organism, id)) is None:
            return []
        if known.acknowledged is None and known.sent.kind not in LASTING:
            raise Refused(f"Acknowledge override {id} before carrying it out.", field="id")
        return [self._event(OverrideAnswered(id, organism, answer.done), cause, *answer.content())]

    def call_off(self, organism: str, id: int, why: str, at: datetime) -> list[Event[Any]]:
        """The server answers in place of an organism that must not carry it out."""
        cause = Cause(SYSTEM, at)
        taken = self.acknowledge(organism, id, None, cause)
        return taken + evolve_steering(self, taken).answer(organism, id, Answer(False, why), cause)

    def _unanswered(self, organism: str, id: int) -> Unanswered | None:
        known = self.unanswered.get(id)
        if not 0 < id <= self.version or (known and known.sent.organism != organism):
            raise NotFound(f"No override {id} was sent to {organism!r}.", field="id")
        return known

    def _event(
        self, payload: Payload, cause: Cause, label: str | None = None, body: str | None = None
    ) -> Event[Any]:
        at = max(cause.at, self.latest)
        return Event(self.id, self.version + 1, payload, at, cause.actor, label=label, body=body)


def evolve_steering(steering: Steering | None, events: Iterable[Event[Any]]) -> Steering:
    steering = steering or Steering()
    if not (news := list(events)):
        return steering
    paused, unanswered = set(steering.paused), dict(steering.unanswered)
    for event in news:
        match payload := event.payload:
            case OverrideSent(id, organism, kind, _, supersedes):
                unanswered.pop(supersedes or 0, None)
                unanswered[id] = Unanswered(payload)
                if kind is OverrideKind.PAUSE:
                    paused.add(organism)
                elif kind is OverrideKind.RESUME:
                    paused.discard(organism)
            case OverrideAcknowledged(id):
                at = to_micros(event.occurred_at)
                unanswered[id] = replace(unanswered[id], acknowledged=payload, acknowledged_at=at)
            case OverrideAnswered(id):
                del unanswered[id]
    last = news[-1]
    alive = {id: each for id, each in unanswered.items() if not each.has_expired(to_micros(last.occurred_at))}
    return Steering(STEERING_ID, last.originator_version, frozenset(paused), alive, last.occurred_at)
