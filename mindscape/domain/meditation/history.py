"""What a meditation has before it. Instants are microseconds."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, TypeVar

from mindscape.domain.control.dimensions import Aspect, Tally
from mindscape.domain.control.reputation import Word
from mindscape.domain.control.trust import NextTier, TrustChanged
from mindscape.domain.instants import SECOND
from mindscape.domain.meditation.tuning import Tuning
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.prices import Rate
from mindscape.domain.spans import SpanKind
from mindscape.domain.talk.persona import USUAL_SOUL
from mindscape.domain.waste import Call, Thread

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


@dataclass(slots=True, kw_only=True, eq=False)
class Act:
    """A span that has ended."""

    parts: tuple[int, ...]
    trace: str
    span: str
    parent: str | None
    run: str
    """Or its trace, if that is in no run."""
    thread: str | None
    agent: str
    """A subagent's work goes under the name of the agent that spawned it."""
    project: str | None
    kind: SpanKind
    tool: str | None
    start: int
    end: int
    failed: bool
    changes: bool
    name: str = ""
    given: str = ""
    """Its input: whole for a prompt, and else its start."""
    command: str = ""
    """Of a call to a shell."""
    error: str = ""
    exchange: str | None = None
    """A digest of its whole input and result. Only calls that look like another have one."""
    parsed: tuple[str, bool] | None = None
    """What `commands` has read from its command, since many rules ask."""

    @property
    def is_request(self) -> bool:
        """Its input is what a person asked."""
        return self.kind is SpanKind.PROMPT or (self.kind is SpanKind.AGENT and self.parent is None)

    @property
    def seconds(self) -> float:
        return (self.end - self.start) / SECOND


@dataclass(frozen=True, kw_only=True, eq=False)
class Said:
    """Words of the owner's, or of whoever uses the agent."""

    parts: tuple[int, ...]
    at: int
    agent: str
    run: str
    text: str
    project: str | None = None
    act: Act | None = None
    opens: bool = False
    """It is the first of its run."""
    helpful: bool | None = None
    """Only where it is a verdict: feedback, or the reason for a rejection."""
    action: str | None = None
    """The class of the action that it is about."""


class Answered(NamedTuple):
    position: int
    at: int
    agent: str
    action: str
    word: Word | None
    """None for a request that expired."""


class Standing(NamedTuple):
    position: int
    last: TrustChanged
    ahead: NextTier | None


class Spoken(NamedTuple):
    """A reply that the assistant's model wrote."""

    position: int
    at: int
    text: str
    invented: bool


class Fault(StrEnum):
    WRONG = "wrong"
    AMENDED = "amended"


class Extracted(NamedTuple):
    """An entity that the lane kept, by its most confident mention."""

    position: int
    at: int
    kind: EntityKind
    score: int
    fault: Fault | None = None
    corrected: int | None = None
    """The position of the owner's correction."""


class Revival(NamedTuple):
    """An archived message, and its next use."""

    position: int
    at: int
    used: int | None
    """The position of that use."""
    used_at: int | None


class NightTaken(NamedTuple):
    position: int
    at: int
    before_backup: float
    """Seconds."""


class Priced(NamedTuple):
    model: str
    rate: Rate


@dataclass(frozen=True, kw_only=True)
class History:
    now: int
    after: int
    """Events beyond this position are new."""
    keyed: Callable[[str], str]
    """Gives an id to a user's text."""
    acts: Sequence[Act] = ()
    """By their start."""
    threads: Sequence[Thread] = ()
    said: Sequence[Said] = ()
    answered: Sequence[Answered] = ()
    standings: Sequence[Standing] = ()
    demotions: Sequence[Answered] = ()
    dimensions: Mapping[tuple[str, Aspect], tuple[Tally, Tally]] = field(default_factory=dict)
    """By agent: as they were a week ago, and as they are."""
    spoken: Sequence[Spoken] = ()
    soul: str = USUAL_SOUL
    first_soul: str | None = None
    """Only when the monthly audit is due."""
    extracted: Sequence[Extracted] = ()
    archived: Sequence[Revival] = ()
    nights: Sequence[NightTaken] = ()
    cheaper: Mapping[str, Priced] = field(default_factory=dict)
    """By the model that each could stand in for."""
    places: Mapping[str, str] = field(default_factory=dict)
    """The paths of projects, by their keys."""
    tuning: Tuning = field(default_factory=Tuning)

    @cached_property
    def tools(self) -> list[Act]:
        return [act for act in self.acts if act.kind is SpanKind.TOOL]

    @cached_property
    def runs(self) -> dict[str, list[Act]]:
        return grouped(self.acts, lambda act: act.run)

    @cached_property
    def turns(self) -> dict[str, list[Act]]:
        return grouped(self.acts, lambda act: act.trace)

    @cached_property
    def coding_agents(self) -> set[str]:
        """They read no setting, so only advice and rules reach them."""
        return {act.agent for act in self.acts if act.project}

    @cached_property
    def calls(self) -> dict[Call, Act]:
        """Each model call, with its span."""
        spans = {(act.trace, act.span): act for act in self.acts}
        every = (call for thread in self.threads for call in thread.calls)
        return {call: act for call in every if (act := spans.get((call.trace_id, call.span_id)))}

    @cached_property
    def spent(self) -> dict[str, Decimal]:
        """By agent."""
        calls = grouped(self.calls, lambda call: self.calls[call].agent)
        return {agent: total(map(cost_of, own)) for agent, own in calls.items()}

    def key_of(self, act: Act) -> str:
        """What calls of one tool, or steps of one name, have in common."""
        return act.tool or self.keyed(act.name)


def cost_of(call: Call) -> Decimal:
    return call.rate.cost(call.tokens, 1) if call.rate else Decimal(0)


def total(amounts: Iterable[Decimal]) -> Decimal:
    return sum(amounts, Decimal(0))
