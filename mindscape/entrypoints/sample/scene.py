"""Writing down what organisms do, as cues on a clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from random import Random
from typing import Any

from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed
from mindscape.domain.glimpses import long_id, short_id
from mindscape.domain.memory.messages import Message
from mindscape.domain.organisms import OrganismState
from mindscape.domain.reports import State
from mindscape.domain.spans import Tokens
from mindscape.domain.steps import Rejected, Step, StepKind, StepOutcome, StepRef
from mindscape.infrastructure.sources.transcripts.reading import Record

STRONG, CHEAP = "claude-sonnet-4-5", "claude-haiku-4-5"


@dataclass(frozen=True)
class Cue:
    at: datetime
    speaker: str
    """An organism, a message's conversation, or the run that a transcript's line belongs to."""
    item: State | Step | Message | Request | Record
    only_live: bool = False
    """The start of a step, which its end repeats."""


class Scene:
    """One trace. The same name and start give the same cues, so playing it again adds nothing."""

    def __init__(self, name: str, start: datetime, key: str | None = None) -> None:
        self.key = key or f"{name} {start.timestamp():.0f}"
        self.trace_id = long_id("sample", self.key)
        self.start = self.now = start
        self.chance = Random(self.key)
        self.cues: list[Cue] = []
        self.run_id: str | None = None
        self._open: list[tuple[str, str]] = []
        self._count = 0

    def wait(self, seconds: float) -> None:
        self.now += timedelta(seconds=seconds)

    def about(self, seconds: float) -> None:
        self.wait(round(seconds * self.chance.uniform(0.7, 1.4), 3))

    def next_id(self) -> str:
        self._count += 1
        return short_id(self.key, str(self._count))

    def state(self, organism: str, state: OrganismState, **words: Any) -> None:
        reported = State(state=state, trace_id=self.trace_id, key=self.next_id(), at=self.now, **words)
        self.cues.append(Cue(self.now, organism, reported))

    @contextmanager
    def work(
        self,
        organism: str,
        name: str,
        why: str,
        *,
        how: str | None = None,
        done: str | None = None,
        **fields: Any,
    ) -> Iterator[StepRef]:
        """A milestone. The organism is active during it, and idle after."""
        self.state(organism, OrganismState.ACTIVE, metric=name, sub_label=how, reasoning=why)
        with self._step(organism, StepKind.MILESTONE, name, reason=why, **{"output": done} | fields) as step:
            yield step
        self.state(organism, OrganismState.IDLE, metric=done or name, sub_label=how, reasoning=why)

    def progress(self, fraction: float, metric: str, why: str) -> None:
        self.state(
            self._open[-1][0], OrganismState.PROCESSING, metric=metric, progress=fraction, reasoning=why
        )

    def step(self, name: str, seconds: float, **fields: Any) -> None:
        self._timed(StepKind.MICRO_STEP, name, seconds, **fields)

    def tool(self, name: str, seconds: float, input: str, output: str, *, failed: bool = False) -> None:
        failure = {"outcome": StepOutcome.ERROR, "message": output} if failed else {}
        self._timed(StepKind.TOOL, name, seconds, input=input, output=output, **failure)

    def model(self, model: str, seconds: float, input: str, output: str) -> None:
        draw = self.chance.randint
        tokens = Tokens(draw(200, 900), draw(4000, 9000), draw(0, 600), draw(90, 420))
        self._timed(
            StepKind.LLM,
            model,
            seconds,
            input=input,
            output=output,
            provider="anthropic",
            model=model,
            tokens=tokens,
        )

    def remember(self, speaker: str, text: str) -> None:
        message = Message(text=text, speaker=speaker, key=self.next_id(), at=self.now)
        self.cues.append(Cue(self.now, f"heard on {self.start:%Y-%m-%d}", message))

    def think(self, thought: str) -> None:
        self._timed(StepKind.THOUGHT, thought, 0)

    def decide(self, question: str, chosen: str, why: str, rejected: dict[str, str]) -> None:
        refused = [Rejected(option, reason) for option, reason in rejected.items()]
        self._timed(
            StepKind.DECISION,
            question,
            0,
            chosen=chosen,
            reason=why,
            considered=[chosen, *rejected],
            rejected=refused,
        )

    def withhold(self, action: str, why: str) -> None:
        self._timed(StepKind.WITHHELD, action, 0, reason=why)

    def ask(
        self, action: str, arguments: Any, why: str, *, agent: str | None = None, cost: Decimal | None = None
    ) -> None:
        """Outside any work it names its agent, and belongs to no trace."""
        deed = Deed(agent or self._open[-1][0], action, arguments, cost, self.run_id)
        request = Request(deed, why, self.next_id(), trace_id=self.trace_id if self._open else None)
        self.cues.append(Cue(self.now, deed.agent, request))

    def change(self, what: str, before: str, after: str) -> None:
        self._timed(StepKind.CHANGE, what, 0, before=before, after=after)

    def _timed(self, kind: StepKind, name: str, seconds: float, **fields: Any) -> None:
        with self._step(self._open[-1][0], kind, name, **fields):
            self.about(seconds)
        self.wait(0.02)

    @contextmanager
    def _step(self, organism: str, kind: StepKind, name: str, **fields: Any) -> Iterator[StepRef]:
        id, parent, start = self.next_id(), self._open[-1][1] if self._open else None, self.now
        place: dict[str, Any] = {
            "id": id,
            "trace_id": self.trace_id,
            "parent_id": parent,
            "run_id": self.run_id,
        }
        whole = Step(kind=kind, name=name, started_at=start, **place, **fields)
        self._open.append((organism, id))
        yield StepRef(self.trace_id, id)
        self._open.pop()
        if self.now - start > timedelta(seconds=0.5):
            begun = replace(whole, output=None, outcome=None, message=None, tokens=None)
            self.cues.append(Cue(start, organism, begun, only_live=True))
        self.cues.append(Cue(self.now, organism, replace(whole, ended_at=self.now)))
