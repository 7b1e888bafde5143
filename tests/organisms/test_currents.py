from itertools import permutations

from mindscape.application.reports import Report
from mindscape.domain.currents import Lineage
from mindscape.domain.organisms import OrganismState
from mindscape.domain.reports import Registration, State
from mindscape.domain.spans import SpanObserved
from tests.support.glimpses import glimpse
from tests.support.otlp import span
from tests.support.reports import time


def currents(reef, fields, at):
    return [tuple(each.values()) for each in reef.mind(f"currents {{ {fields} }}", at=at)["currents"]]


def test_a_declared_current_flows_while_its_source_works_and_jams_while_its_target_is_idle(reef):
    def state(organism, name, at):
        return Report(organism=organism, states=[State(state=OrganismState(name), at=time(at))])

    reef.say(
        Registration(name="ears", connections=["memory", "nobody", "ears"], at=time(0)),
        Registration(name="memory", at=time(0)),
        state("ears", "active", 10),
        state("memory", "processing", 24),
        state("ears", "idle", 30),
    )
    assert currents(reef, "source target declared observed", 0) == [("ears", "memory", True, False)]
    assert [currents(reef, "flowing bottleneck", at) for at in (5, 15, 21, 25, 35)] == [
        [(False, False)],
        [(True, False)],
        [(True, True)],
        [(True, False)],
        [(False, False)],
    ]


def test_a_current_is_seen_where_a_span_lies_below_another_organisms(reef):
    reef.send(span(2, parent=1, start=1, end=20), span(3, parent=1, start=30), service="bank")
    assert currents(reef, "source", 100) == []
    reef.send(span(1, end=40))
    subagent = {"trace": 2, "agent": "Explore", "start": 3}
    reef.testify(
        glimpse(13, "agent", parent=12, end=None, **subagent),
        glimpse(13, "agent", parent=12, end=9, **subagent),
        glimpse(14, "llm", parent=13, end=4, **subagent),
        glimpse(12, "tool", trace=2, parent=11, start=2, end=9),
        glimpse(11, "prompt", trace=2, end=10),
    )
    assert currents(reef, "source target", 0) == []
    assert currents(reef, "source target observed", 100) == [
        ("coder", "Explore", True),
        ("shop", "bank", True),
    ]
    assert [currents(reef, "flowing recentCount bottleneck", at) for at in (8, 25, 31, 700)] == [
        [(True, 1, False), (True, 1, False)],
        [(False, 1, False), (False, 1, False)],
        [(False, 1, False), (True, 2, False)],
        [(False, 0, False), (False, 0, False)],
    ]


def test_a_hand_over_through_a_tool_is_found_in_any_order_and_a_loop_ends():
    def seen(id, parent, agent=None):
        return SpanObserved("t", id, int(id) * 1000, 9000, "shop", parent, agent=agent)

    for order in permutations([seen("1", None, "ada"), seen("2", "1"), seen("3", "2", "bo"), seen("4", "3")]):
        lineage = Lineage()
        assert [crossing for each in order for crossing in lineage.add(each)] == [("ada", "bo", "3", 3)]
    lineage = Lineage()
    looped = [seen("1", "2"), seen("2", "1"), seen("3", "2", "bo")]
    assert [crossing for each in looped for crossing in lineage.add(each)] == [("shop", "bo", "3", 3)]
