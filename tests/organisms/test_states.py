from mindscape.application.reports import Report
from mindscape.domain.glimpses import Witness
from mindscape.domain.organisms import OrganismState, Zone
from mindscape.domain.reports import Registration, State
from mindscape.domain.steps import Step, StepKind
from tests.support.glimpses import glimpse
from tests.support.otlp import instant, span, span_id, trace_id
from tests.support.reports import time


def state(name, at, **fields):
    return State(state=OrganismState(name), at=time(at), **fields)


def test_a_registration_and_its_states_show_as_they_were_at_each_instant(reef):
    first = Registration(
        name="mail",
        label="Mail",
        description="Sorts mail.",
        zone=Zone.LISTENING,
        creature="kraken",
        connections=["memory"],
        overrides=["skip"],
        at=time(0),
    )
    states = [
        state("active", 10, progress=0.1),
        state("active", 20, progress=0.5, metric="3 left", sub_label="inbox", reasoning="Mail came."),
        state("waiting", 30, waiting_for="approval"),
        state("active", 40),
        state("idle", 50, metric="6 sorted"),
    ]
    reef.say(Report(organism="mail", states=states[::-1], dropped=2, key="a"), first)
    reef.say(Report(organism="mail", dropped=5, key="b"), Registration(name="mail", at=time(60)))
    fields = "label description zone creature connections overrides registered own"
    assert reef.organism("mail", fields, at=-1) is None
    assert reef.organism("mail", fields, at=0) == (
        *("Mail", "Sorts mail.", "LISTENING", "kraken", ["memory"], ["skip"], True, False),
    )
    assert reef.organism("mail", "label zone connections dropped") == ("mail", "THINKING", [], 7)
    fields = "state since progress metric subLabel reasoning waitingFor"
    assert [reef.organism("mail", fields, at=at) for at in (25, 35, 45, 5000)] == [
        ("ACTIVE", instant(10), 0.5, "3 left", "inbox", "Mail came.", None),
        ("WAITING", instant(30), None, None, None, None, "approval"),
        ("ACTIVE", instant(40), None, None, None, None, None),
        ("IDLE", instant(50), None, "6 sorted", None, None, None),
    ]


def test_one_that_stops_reporting_is_silent_and_a_restart_does_not_revive_its_state(reef):
    reef.say(
        Report(organism="busy", states=[state("processing", 0)], heartbeat_at=time(60)),
        Report(organism="done", states=[state("idle", 0)]),
        Registration(name="guard", always_on=True, silent_after_seconds=10, at=time(0)),
        Registration(name="busy", at=time(1000)),
        Report(organism="busy", heartbeat_at=time(1001)),
    )

    def seen(at):
        return [tuple(each.values()) for each in reef.mind("organisms { state silent }", at=at)["organisms"]]

    awake, silent = ("IDLE", False), ("IDLE", True)
    assert seen(9) == [("PROCESSING", False), awake, awake]
    assert seen(149) == [("PROCESSING", False), awake, silent]
    assert seen(150) == [silent, awake, silent]
    assert seen(1002) == [awake, awake, silent]


def test_a_state_dated_ahead_does_not_outrank_later_ones(reef):
    reef.say(Report(organism="mail", states=[state("blocked", 9999)]), now=0)
    reef.say(Report(organism="mail", states=[state("idle", 1)]), now=1)
    assert reef.organism("mail", "state silent") == ("IDLE", False)


def test_a_step_keeps_its_organism_active_until_it_ends_or_its_heartbeats_do(reef):
    for number, name in enumerate(("beating", "quiet", "restarted", "slow"), 1):
        ids = {"id": span_id(1), "trace_id": trace_id(number)}
        reef.say(Report(organism=name, steps=[Step(kind=StepKind.MILESTONE, name="sort", **ids)]), now=0)
    reef.say(Report(organism="beating", heartbeat_at=time(30)))
    reef.say(Report(organism="restarted", states=[state("idle", 50)]))
    reef.say(*(Report(organism="slow", heartbeat_at=time(at)) for at in (100, 590)))
    found = (reef.mind("organisms { state silent }", at=at)["organisms"] for at in (40, 120, 600))
    assert [["silent" if each["silent"] else each["state"] for each in all] for all in found] == [
        ["ACTIVE", "ACTIVE", "ACTIVE", "ACTIVE"],
        ["silent", "ACTIVE", "IDLE", "ACTIVE"],
        ["silent", "silent", "IDLE", "ACTIVE"],
    ]


def test_a_coding_agent_shows_its_turn_its_tool_and_its_wait_for_permission(reef):
    hook = {"witness": Witness.HOOK}
    reef.testify(
        glimpse(1, "prompt", end=None, **hook),
        glimpse(2, "tool", parent=1, start=10, end=None, tool="Bash", **hook),
        glimpse(3, "step", parent=1, start=11, end=11, outcome="waiting", name="Permission", **hook),
        glimpse(4, "prompt", trace=2, start=20, end=21),
        glimpse(2, "tool", parent=1, start=10, end=30, tool="Bash", outcome="error"),
    )
    assert [reef.organism("coder", "state metric since", at=at) for at in (5, 25, 40, 629, 630)] == [
        ("ACTIVE", "prompt", instant(0)),
        ("ACTIVE", "Bash · 15.0 s so far", instant(0)),
        ("ACTIVE", "prompt", instant(0)),
        ("ACTIVE", "prompt", instant(0)),
        ("IDLE", "Bash · 20.0 s", instant(30)),
    ]
    assert reef.organism("coder", "state", at=15) == ("WAITING",)


def test_a_wait_for_permission_outlasts_the_work_of_another_conversation(reef):
    reef.testify(
        glimpse(1, "prompt", end=None),
        glimpse(2, "step", parent=1, start=11, end=11, outcome="waiting"),
        glimpse(3, "prompt", trace=2, start=20, end=21),
    )
    assert reef.organism("coder", "state traceId", at=30) == ("WAITING", trace_id(1))


def test_old_history_arrives_without_looking_like_failure_or_work_under_way(reef):
    reef.testify(glimpse(1, "prompt", end=None), glimpse(2, "tool", parent=1, outcome="error"))
    reef.send(span(1, trace=2, error="broke"))
    reef.mind("position")
    [(arrived,)] = reef.installation.sql("SELECT max(recorded_at) FROM mindscape.events")
    now = (arrived - time(0)).total_seconds()
    assert reef.organism("shop", "state reasoning", now=now) == ("ACTIVE", "Earlier spans are arriving.")
    assert (
        reef.mind("organisms { state silent }", now=now + 4)["organisms"]
        == [{"state": "IDLE", "silent": False}] * 2
    )


def test_mindscapes_own_steps_are_its_services_and_stay_out_of_the_totals(reef):
    step = Step(kind=StepKind.THOUGHT, name="Time to dream.")
    reef.say(Registration(name="mindscape.night"), Report(organism="mindscape.night", steps=[step]), own=True)
    assert reef.mind("organisms { name own } usage { spans }") == {
        "organisms": [{"name": "mindscape.night", "own": True}],
        "usage": {"spans": 0},
    }


def test_a_subscriber_sees_an_organism_fall_silent_with_no_further_event(tenant):
    with tenant.socket() as socket:
        socket.subscribe("subscription { organisms { state silent } }").next()
        tenant.command("registerOrganism", name="mail", silentAfterSeconds=1)
        tenant.command("report", organism="mail", states=[{"state": "ACTIVE"}])
        assert socket.until(lambda changed: changed[0]["silent"]) == [{"state": "IDLE", "silent": True}]
        socket.subscribe("subscription { mind { organisms { name } currents { source } } }", "2")
        assert socket.next() == {"organisms": [{"name": "mail"}], "currents": []}
