"""What Mindscape's organisms say of one piece of work: a trace, and their states."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from mindscape.application import clock
from mindscape.application.ports import Appended
from mindscape.application.prices import RateCopier
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import MindscapeError
from mindscape.domain.events import SYSTEM, Cause, Event
from mindscape.domain.language import ModelCall
from mindscape.domain.organisms import OrganismState
from mindscape.domain.reports import State, Voice
from mindscape.domain.steps import Step, StepKind, StepOutcome, glimpse_of
from mindscape.domain.testimony import observe

_MOST_STEPS = 40
_MOST_BULK_STEPS = 4
"""For each milestone. Every decision's reason is on its own event anyway."""

_NESTING = 8


@dataclass
class Milestone:
    """Its name and summary stay after an erasure, so they may hold counts, but no message's words."""

    room: int
    now: Callable[[], datetime] = clock.now
    summary: str | None = None
    steps: list[tuple[Step, tuple[int, ...]]] = field(default_factory=list)
    unshown: int = 0

    def step(self, sources: Sequence[int], name: str, reason: str | None = None, detail: Any = None) -> None:
        """`sources` are all the messages whose words it uses: it is as guarded, and is erased with them."""
        if len(self.steps) < self.room:
            at = self.now()
            step = Step(kind=StepKind.MICRO_STEP, name=name, reason=reason, detail=detail, ended_at=at)
            self.steps.append((step, tuple(sources)))
        else:
            self.unshown += 1

    def called(self, call: ModelCall) -> None:
        """There is always room for it, since it costs money."""
        self.room += 1
        self.steps.append((step_of(call), ()))


def step_of(call: ModelCall) -> Step:
    return Step(
        kind=StepKind.LLM,
        name=f"Call to {call.model}",
        started_at=call.started_at,
        ended_at=call.ended_at,
        outcome=StepOutcome.ERROR if call.failure else StepOutcome.OK,
        message=call.failure,
        provider=call.provider,
        model=call.model,
        tokens=call.tokens,
    )


class Journal:
    def __init__(
        self,
        workspace: Workspace,
        *,
        bulk: bool,
        trace: str | None = None,
        within: str | None = None,
        now: Callable[[], datetime] = clock.now,
    ) -> None:
        """`trace` and `within` continue a trace, beneath one of its steps."""
        self.workspace = workspace
        self.bulk = bulk
        self.trace = trace or secrets.token_hex(16)
        self._now = now
        self._open = [within] if within else []
        self._events: list[Event[Any]] = []

    @contextmanager
    def milestone(self, organism: str, name: str, *, candid: bool = False) -> Iterator[Milestone]:
        """`candid` shows the message of a `MindscapeError`, for work whose errors quote no message."""
        id, parent, began = secrets.token_hex(8), self._open[-1] if self._open else None, self._now()
        milestone = Milestone(_MOST_BULK_STEPS if self.bulk else _MOST_STEPS, self._now)
        step = Step(kind=StepKind.MILESTONE, name=name, id=id, parent_id=parent, started_at=began)
        self._open.append(id)
        try:
            yield milestone
        except Exception as error:
            # An exception's own words could quote a message.
            message = str(error) if candid and isinstance(error, MindscapeError) else type(error).__name__
            step = replace(step, outcome=StepOutcome.ERROR, message=message)
            raise
        finally:
            self._open.pop()
            unshown = {"stepsNotShown": milestone.unshown} if milestone.unshown else None
            self.end(organism, replace(step, reason=milestone.summary, detail=unshown))
            for inner, sources in milestone.steps:
                self.add(organism, replace(inner, parent_id=id), sources)

    def state(self, organism: str, state: OrganismState, **words: Any) -> None:
        voice = Voice(organism, Cause(SYSTEM, self._now()), self.workspace.store.key, own=True)
        self._events.append(voice.state(State(state=state, **words)))

    def beside(self, *events: Event[Any]) -> None:
        """They are written with it."""
        self._events += events

    def close(self, rates: RateCopier | None = None) -> Appended:
        """Write what has been said so far. With `rates`, its calls to models are priced."""
        if rates:
            rates.copy_for(self.workspace, (event.payload for event in self._events))
        appended = self.workspace.observe(self._events)
        self._events = []
        return appended

    def end(self, organism: str, step: Step) -> None:
        ended = self._now()
        self.add(organism, replace(step, ended_at=max(step.started_at or ended, ended)))

    def add(self, organism: str, step: Step, sources: tuple[int, ...] = (), actor: str = SYSTEM) -> None:
        """A step with sources and another `actor` is hidden from all other tokens that have a ceiling."""
        step = replace(step, trace_id=self.trace)
        glimpse = glimpse_of(step, organism, self._now(), secrets.token_hex(8), own=True)
        event = observe(glimpse, actor, None, self.workspace.store.key, _NESTING)
        self._events.append(replace(event, sources=sources))
