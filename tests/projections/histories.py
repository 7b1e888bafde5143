"""Histories for the time-travel law: late, duplicated, reordered, with skewed clocks and broken trees.

A new projection joins the law by adding a step here that records its events, and its fields to `law/`.
"""

from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from hypothesis import strategies as st

from mindscape.application.health import record_health
from mindscape.application.prices import set_price
from mindscape.application.reports import Report
from mindscape.domain.glimpses import Witness
from mindscape.domain.health import HealthSampled
from mindscape.domain.notes import NoteKind
from mindscape.domain.organisms import OrganismState, Zone
from mindscape.domain.prices import Rate
from mindscape.domain.reports import Registration, State
from mindscape.domain.spans import Tokens
from mindscape.domain.steps import Rejected, Step, StepKind, StepOutcome
from mindscape.domain.testimony import Glimpse, Note
from tests.projections.actions import action_steps
from tests.projections.boards import board_steps
from tests.projections.briefings import briefing_steps
from tests.projections.decay import decay_steps
from tests.projections.meditations import meditation_steps
from tests.projections.memories import memory_steps
from tests.projections.nights import night_steps
from tests.projections.nudges import nudge_steps
from tests.projections.overrides import override_steps
from tests.projections.pages import page_steps
from tests.projections.patterns import pattern_steps
from tests.projections.policies import policy_steps
from tests.projections.setpoints import result_steps
from tests.projections.talks import talk_steps
from tests.support import glimpses as seen
from tests.support import otlp, reports
from tests.support.installation import CAUSE

# Few and uneven, so that instants tie, and cross quarter-hours, days and the wait for a root.
MOMENTS = [-7300, -1, 0, 0.000001, 1, 2, 3, 5, 61, 899, 900, 1000, 90_000]
moments = st.sampled_from(MOMENTS)


@dataclass
class Send:
    export: dict

    def run(self, installation, workspace):
        installation.record(workspace, self.export)


@dataclass
class Testify:
    testimony: Glimpse | Note

    def run(self, installation, workspace):
        installation.testify(workspace, self.testimony)


@dataclass
class SetPrice:
    model: str
    dollars: int
    quarter_hours: int

    def run(self, _, workspace):
        effective = otlp.NOON + timedelta(minutes=15 * self.quarter_hours)
        set_price(workspace, self.model, None, Rate(Decimal(self.dollars), Decimal(1)), effective, CAUSE)


@dataclass
class Say:
    said: Registration | Report
    now: float

    def run(self, installation, workspace):
        reports.say(installation, workspace, self.said, self.now)


@dataclass
class SampleHealth:
    at: float

    def run(self, _, workspace):
        record_health(workspace, HealthSampled(5.0, 1, 2, 3, 4, 5, 6, 7), reports.time(self.at))


def either(*options):
    return st.sampled_from(options)


models = either(otlp.SONNET, "own", None)
calls = st.builds(otlp.chat, either(None, 7, 300_000), either(None, 11), model=models, read=either(None, 5))
roles = st.one_of(
    calls,
    st.builds(lambda call, id: call | otlp.handed_result(id, "search"), calls, either("c1", "c2")),
    st.builds(lambda call, name: call | otlp.agent(name), calls, either("ada", "bo")),
    st.builds(otlp.agent, either("ada", "bo")),
    st.builds(otlp.tool, either("search", "mail")),
    st.just({}),
    either({"mindscape.kind": "withheld", "mindscape.state": "waiting", "mindscape.connections": ["bank"]}),
)
extras = either(
    {}, {}, otlp.conversation("a"), otlp.conversation("b"), {"user.id": "u", "output.value": "needle"}
)


@st.composite
def exports(draw, trace, number):
    start, end = sorted(draw(st.tuples(moments, moments)))
    span = otlp.span(
        number,
        draw(roles) | draw(extras),
        trace=trace,
        parent=draw(either(None, max(1, number - 1), max(1, number - 1), 1, 2, 4, 9)),
        start=start,
        end=end,
        error=draw(either(None, None, None, "broke")),
        events=draw(either([], [], [], [], otlp.interrupt("May I?"))),
    )
    return otlp.export(span, service=draw(either("shop", "shop", "bank")))


@st.composite
def glimpses(draw):
    """Few calls, so that witnesses meet, disagree, and move a span from one trace to another."""
    call, kind = draw(
        either((11, "prompt"), (12, "prompt"), (13, "llm"), (14, "llm"), (15, "tool"), (16, "agent"))
    )
    start, end = sorted(draw(st.tuples(moments, moments)))
    tokens = either(None, Tokens(3, 0, 30_000, 9, 2), Tokens(3, 40_000, 0, 159), Tokens(300_000))
    return seen.glimpse(
        call,
        kind,
        line=draw(st.integers(0, 10**6)),
        trace=draw(either(1, 7, 7, 8)),
        parent=None if kind == "prompt" else draw(either(11, 11, 16, 1)),
        start=start,
        end=draw(either(end, end, None)),
        outcome=draw(either("ok", "ok", "error", "waiting")),
        witness=draw(either(*Witness)),
        aliases=draw(either([], [call // 2], [6])),
        copy=draw(either(False, False, True)),
        run_id=draw(either("a", "a", "b", None)),
        service=draw(either("shop", "coder")),
        agent=draw(either(None, None, "ada")),
        thread=draw(either(None, None, "t")),
        model=draw(models) if kind == "llm" else None,
        tokens=draw(tokens) if kind == "llm" else None,
        tool=draw(either("search", "mcp__mail__send")) if kind == "tool" else None,
        cause=13 if kind == "tool" else None,
        result_bytes=draw(either(None, 90_000)) if kind == "tool" else None,
        input=draw(either(None, "yes")),
        output=draw(either(None, "needle", "hay")),
        project=draw(either(None, "/src/shop", "/src/bank")),
        branch=draw(either(None, "main")),
        files=draw(either((), (), ("cart.py",))),
        commits=draw(either((), (), ("0a1b2c3 Mend the cart",))),
    )


@st.composite
def notes(draw):
    return seen.note(
        draw(either(*NoteKind)),
        draw(either("Carts", "needle")),
        at=draw(moments),
        run_id=draw(either("a", "b", None)),
        trace=draw(either(None, 1, 7)),
        span=draw(either(None, 1)),
    )


names, times = either("shop", "coder", "ada", "mail"), moments.map(reports.time)
registrations = st.builds(
    Registration,
    name=names,
    label=either(None, "Shop"),
    zone=either(None, Zone.LISTENING),
    connections=st.lists(names, max_size=2),
    always_on=st.booleans(),
    silent_after_seconds=either(None, 2),
    at=times,
)
states = st.builds(State, state=either(*OrganismState), metric=either(None, "3 left"), at=times)
own_steps = st.builds(
    Step,
    kind=either(StepKind.MILESTONE, StepKind.DECISION),
    name=st.just("sort"),
    id=either(21, 22).map(otlp.span_id),
    trace_id=either(1, 7).map(otlp.trace_id),
    parent_id=either(1, 11, 21).map(otlp.span_id),
    started_at=times,
    ended_at=either(None, reports.time(MOMENTS[-1])),
    outcome=either(None, *StepOutcome),
    reason=st.just("It is late."),
    rejected=st.just([Rejected("wait", "Too slow.")]),
    after=either(None, "sorted"),
)
reported = st.builds(
    Report,
    organism=names,
    states=st.lists(states, min_size=1, max_size=3),
    steps=st.lists(own_steps, max_size=2),
    heartbeat_at=times,
    dropped=either(2, None),
)


@st.composite
def late_agents(draw):
    """As exporters send a trace: calls that name no agent, and then the span above them that does."""
    start, middle, end = sorted(draw(st.tuples(moments, moments, moments)))
    below = {"parent": 1, "trace": 9, "start": middle, "end": end}
    calls = otlp.span(2, otlp.chat(7, 3), **below), otlp.span(3, otlp.tool("search"), **below)
    return Send(otlp.export(*calls, otlp.span(1, otlp.agent("ada"), trace=9, start=start, end=end)))


@st.composite
def histories(draw):
    sizes = draw(st.lists(st.integers(2, 6), min_size=1, max_size=3))
    steps = [
        Send(draw(exports(trace, number)))
        for trace, size in enumerate(sizes, 1)
        for number in range(1, size + 1)
    ]
    steps.append(draw(late_agents()))
    steps += map(Testify, draw(st.lists(glimpses(), max_size=10)) + draw(st.lists(notes(), max_size=2)))
    steps += draw(st.lists(st.builds(Say, reported | registrations, either(1000, 90_000)), max_size=4))
    steps += draw(st.lists(st.builds(SampleHealth, moments), max_size=2))
    steps += draw(st.lists(st.sampled_from(steps), max_size=3))
    prices = st.builds(SetPrice, either(otlp.SONNET, "own"), st.integers(0, 9), either(-9, 0, 1, 200))
    steps += draw(st.lists(prices, max_size=2))
    steps += draw(policy_steps(moments))
    steps += draw(override_steps(moments))
    steps += draw(board_steps(moments))
    steps += draw(briefing_steps(moments))
    steps += draw(meditation_steps(moments))
    steps += draw(result_steps(moments))
    steps += draw(action_steps(moments))
    steps += draw(night_steps(moments))
    steps += draw(talk_steps(moments))
    steps += draw(pattern_steps(moments))
    memory = draw(memory_steps(moments)) + draw(nudge_steps(moments))
    memory += draw(decay_steps(moments))
    memory += draw(page_steps(moments))
    woven, in_order = draw(st.permutations(steps + [None] * len(memory))), iter(memory)
    return [step or next(in_order) for step in woven]


filters = either(
    {"status": "RUNNING"},
    {"status": "ERROR"},
    {"status": "INCOMPLETE"},
    {"agent": "ada"},
    {"model": "own", "tool": "search"},
    {"text": "needle"},
    {"user": "u"},
    {"minDurationMs": 2000},
    {"since": otlp.instant(0), "until": otlp.instant(3)},
    {"attributes": [{"key": "user.id"}]},
)
