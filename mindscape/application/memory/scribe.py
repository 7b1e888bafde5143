"""Writing down what the listener has heard, and which observations hold it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from mindscape.application.workspaces import Workspace
from mindscape.domain.events import SYSTEM, Cause, Event
from mindscape.domain.instants import MINUTE, from_micros, to_micros
from mindscape.domain.keeping import LISTENER, Keeping
from mindscape.domain.memory.hearing import SPEAKERS
from mindscape.domain.memory.messages import Author, Message, MessageRemembered, offer_messages, sight
from mindscape.domain.reports import Voice
from mindscape.domain.spans import SpanObserved
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.turns import Observation, Turn

LIVE_FOR = 10 * MINUTE
"""What was said longer ago than this is an import."""


@dataclass(frozen=True, kw_only=True)
class Heard:
    key: str
    author: Author
    text: str
    at: datetime
    turn: Turn
    span: SpanObserved
    sources: tuple[int, ...]


@dataclass(frozen=True)
class Scribe:
    workspace: Workspace
    snapshot: Snapshot
    keeping: Keeping
    most_bytes: int

    @property
    def key(self) -> bytes:
        return self.workspace.store.key

    @property
    def cause(self) -> Cause:
        return Cause(SYSTEM, from_micros(self.snapshot.now))

    @cached_property
    def _bound(self) -> dict[str, str]:
        tokens = self.workspace.keyring().tokens.values()
        return {f"token:{token.name}": token.scope or "" for token in tokens}

    def scope_for(self, observation: Observation, named: str | None) -> str:
        """A token that is bound to a scope cannot reach another by what its spans say."""
        bound = self._bound.get(observation.actor) if observation.actor.startswith("token:") else None
        return bound or (named if named and named.strip() else f"service:{observation.payload.service}")

    def offer(self, scope: str, heard: Heard) -> Event[MessageRemembered]:
        """One that is too long for a message keeps its start. The span has it whole."""
        run_id = heard.turn.run_id
        message = Message(
            text=heard.text.encode()[: self.most_bytes].decode(errors="ignore"),
            key=heard.key,
            speaker=SPEAKERS[heard.author],
            at=heard.at,
            author=heard.author,
            run_id=run_id,
            trace_id=heard.turn.trace_id,
            span_id=heard.span.span_id,
            sources=heard.sources,
        )
        bulk = to_micros(heard.at) < self.snapshot.now - LIVE_FOR
        conversation = run_id if run_id and run_id.strip() else None
        [offer] = offer_messages(
            scope, conversation, [message], self.cause, self.key, bulk=bulk, most_bytes=self.most_bytes
        )
        return offer.event

    def sight(self, holders: Mapping[int, Collection[int]], observed: Mapping[int, Observation]) -> None:
        """`holders` are by message."""
        held: dict[int, list[int]] = defaultdict(list)
        for message, observations in holders.items():
            for observation in observations:
                held[observation].append(message)
        times = {one: observed[one].time_of(observed[one].at_ns) for one in sorted(held)}
        self.write(sight(held[one], [one], Cause(SYSTEM, at)) for one, at in times.items())

    def write(self, events: Iterable[Event[Any]]) -> None:
        if events := list(events):
            # The listener shows itself only in a workspace where it has remembered something.
            if any(isinstance(event.payload, MessageRemembered) for event in events):
                events.append(Voice(LISTENER.name, self.cause, self.key, own=True).register(LISTENER))
            self.workspace.observe(events)
