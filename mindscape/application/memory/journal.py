"""What the lane's organisms say of one batch: a trace of milestones and micro-steps, and their states."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from mindscape.application.clock import now
from mindscape.application.workspaces import Workspace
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
    summary: str | None = None
    steps: list[tuple[Step, tuple[int, ...]]] = field(default_factory=list)
    unshown: int = 0

    def step(self, sources: Sequence[int], name: str, reason: str | None = None, detail: Any = None) -> None:
        """`sources` are all the messages whose words it uses: it is as guarded, and is erased with them."""
        if len(self.steps) < self.room:
            step = Step(kind=StepKind.MICRO_STEP, name=name, reason=reason, detail=detail, ended_at=now())
            self.steps.append((step, tuple(sources)))
        else:
            self.unshown += 1

    def called(self, call: ModelCall) -> None:
        """There is always room for it, since it costs money."""
        step = Step(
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
        self.room += 1
        self.steps.append((step, ()))


class Journal:
    def __init__(self, workspace: Workspace, *, bulk: bool) -> None:
        self.workspace = workspace
        self.bulk = bulk
        self._trace = secrets.token_hex(16)
        self._open: list[str] = []
        self._events: list[Event[Any]] = []

    @contextmanager
    def milestone(self, organism: str, name: str) -> Iterator[Milestone]:
        id, parent, began = secrets.token_hex(8), self._open[-1] if self._open else None, now()
        milestone = Milestone(_MOST_BULK_STEPS if self.bulk else _MOST_STEPS)
        step = Step(kind=StepKind.MILESTONE, name=name, id=id, parent_id=parent, started_at=began)
        self._open.append(id)
        try:
            yield milestone
        except Exception as error:
            # An exception's own words could quote a message.
            step = replace(step, outcome=StepOutcome.ERROR, message=type(error).__name__)
            raise
        finally:
            self._open.pop()
            unshown = {"stepsNotShown": milestone.unshown} if milestone.unshown else None
            ended = max(began, now())
            self._add(organism, replace(step, ended_at=ended, reason=milestone.summary, detail=unshown))
            for inner, sources in milestone.steps:
                self._add(organism, replace(inner, parent_id=id), sources)

    def state(self, organism: str, state: OrganismState, **words: Any) -> None:
        voice = Voice(organism, Cause(SYSTEM, now()), self.workspace.store.key, own=True)
        self._events.append(voice.state(State(state=state, **words)))

    def close(self) -> None:
        self.workspace.observe(self._events)

    def _add(self, organism: str, step: Step, sources: tuple[int, ...] = ()) -> None:
        step = replace(step, trace_id=self._trace)
        glimpse = glimpse_of(step, organism, now(), secrets.token_hex(8), own=True)
        event = observe(glimpse, SYSTEM, None, self.workspace.store.key, _NESTING)
        self._events.append(replace(event, sources=sources))
