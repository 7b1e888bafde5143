from datetime import UTC, datetime, timedelta

import pytest

from tests.support.otlp import agent, chat, conversation, instant, span, tool

FIGURES = "id status value evidence"
HOUR, DAY = 3600, 86_400


def ago(seconds):
    return (datetime.now(UTC) - timedelta(seconds=seconds)).isoformat()


def apply(tenant, section):
    assert tenant.command("applyPolicy", text=f"setpoints:\n{section}")["errors"] == []


def report(tenant, name="unit", **input):
    receipt = tenant.command("reportResult", "recorded", name=name, **input)
    assert receipt["errors"] == []
    return receipt


def figures(tenant, **when):
    found = tenant.mind(f"setpoints {{ {FIGURES} }}", **when or {"position": tenant.settle()})["setpoints"]
    return {each.pop("id"): tuple(each.values()) for each in found}


def test_the_sensors_of_results_count_what_they_say(tenant):
    apply(
        tenant,
        """
        pass_at_1: ≥ 0.70
        gate_pass_rate: ≥ 0.85
        test_pass_rate: 90%
        ci_pass_rate: 1
        lint_pass_rate: 1
        coverage: {sensor: reported, min: 80}
        mean: {sensor: reported_mean, check: cov*, target: "< 80"}
        of-coder: {sensor: gate_pass_rate, min: 0.5, agent: cod*, project: shop}
        of-others: {sensor: gate_pass_rate, min: 0.5, agent: {not: coder}}
        shy: {sensor: ci_pass_rate, min: 1, min_evidence: 3}
        """,
    )
    assert set(figures(tenant).values()) == {("NO_EVIDENCE", None, 0)}
    unit = {"kind": "TEST", "agent": "coder", "project": "/home/ann/shop"}
    report(tenant, passes=10, **unit, at=ago(50))
    report(tenant, passes=10, **unit, at=ago(30))  # A retry of the failure, which is reported late.
    report(tenant, passes=7, failures=3, skips=5, **unit, at=ago(40))
    report(tenant, skips=4, **unit)
    report(tenant, "build", kind="CI", passed=False, attempt=1)
    report(tenant, "build", kind="CI", passed=True, attempt=2, agent="coder", project="blog")
    report(tenant, "coverage", value="81.5", at=ago(10))
    report(tenant, "coverage", value="78.5", at=ago(20))
    assert figures(tenant) == {
        "pass_at_1": ("MISSED", pytest.approx(1 / 3), 3),
        "gate_pass_rate": ("MISSED", 0.6, 5),
        "test_pass_rate": ("MET", 0.9, 30),
        "ci_pass_rate": ("MISSED", 0.5, 2),
        "lint_pass_rate": ("NO_EVIDENCE", None, 0),
        "coverage": ("MET", 81.5, 2),
        "mean": ("MISSED", 80, 2),
        "of-coder": ("MET", pytest.approx(2 / 3), 3),
        "of-others": ("MISSED", 0, 1),
        "shy": ("NO_EVIDENCE", None, 2),
    }


def test_drift_is_against_the_target_and_the_window_before_and_time_moves_it(tenant):
    apply(tenant, "  gate_pass_rate: {min: 0.75, window: 1d}")
    for hours, passed in ((100, False), (30, True), (29, True), (3, True), (2, False)):
        position = report(tenant, passed=passed, at=ago(hours * HOUR))["position"]
    asked = "setpoints { value drift previous change trend summary series { at value status } } at"
    mind = tenant.mind(asked, position=position)
    [setpoint] = mind["setpoints"]
    series = setpoint.pop("series")
    assert setpoint == {
        "value": 0.5,
        "drift": -0.25,
        "previous": 1,
        "change": -0.5,
        "trend": "WORSE",
        "summary": "gate_pass_rate is missed: 50%, wanted >= 75%, from 2 results in 1 day.",
    }
    assert [series[n]["status"] for n in (0, 14, 28)] == ["NO_EVIDENCE", "MET", "MISSED"]
    assert series[-1] == {"at": mind["at"], "value": 0.5, "status": "MISSED"}
    assert figures(tenant, position=position - 1) == {"gate_pass_rate": ("MET", 1, 1)}
    assert figures(tenant, at=ago(-DAY)) == {"gate_pass_rate": ("NO_EVIDENCE", None, 0)}
    assert figures(tenant, at=ago(HOUR)) == {}


def test_the_sensors_of_usage_read_the_spans(tenant):
    apply(
        tenant,
        """
        tool_error_rate: 0.25
        bash: {sensor: tool_error_rate, max: 0.25, tool: Bash, agent: shop}
        cost_per_day: {max: $1, window: 2d}
        cost_per_run: 3
        cost_per_call: {max: 1, agent: ada}
        unpriced: {sensor: cost_per_day, max: 1, model: home-made}
        """,
    )
    start = (datetime.now(UTC) - datetime.fromisoformat(instant(HOUR))).total_seconds()
    tenant.command("setPrice", model="own", input=1, output=1)

    def call(millions):
        return chat(millions * 10**6, 0, model="own")

    tenant.send(
        span(1, agent("ada") | conversation("one"), start=start, error="Not a tool's failure."),
        span(2, tool("Bash"), parent=1, start=start, error="No."),
        *(span(n, tool(name), parent=1, start=start) for n, name in enumerate(["Bash", "Read", "Read"], 3)),
        span(6, call(1), parent=1, start=start),
        span(1, call(2) | conversation("one"), trace=2, start=start),
        span(1, call(4) | conversation("two"), trace=3, start=start),
        span(1, call(8), trace=4, start=start),
        span(1, chat(5, 5, model="home-made") | conversation("three"), trace=5, start=start),
    )
    assert figures(tenant) == {
        "tool_error_rate": ("MET", 0.25, 4),
        "bash": ("MISSED", 0.5, 2),
        "cost_per_day": ("MISSED", 7.5, 4),
        "cost_per_run": ("MISSED", 3.5, 2),
        "cost_per_call": ("MET", 1, 1),
        "unpriced": ("NO_EVIDENCE", None, 0),
    }


def test_the_sensors_of_actions_count_each_action_once(tenant):
    apply(
        tenant,
        """
        - approval_rate >= 0.9, action_failure_rate <= 10%
        - block_rate: 0.5
        - {id: mail, sensor: approval_rate, action: "email.*", agent: ada, min: 1}
gates: {hard: [{id: no-rm, action: rm}]}
        """,
    )

    def ask(action, approve=None, *outcomes):
        id = tenant.command("requestAction", "action { id }", agent="ada", action=action)["action"]["id"]
        if approve is not None:
            assert tenant.command("decideAction", id=id, approve=approve)["errors"] == []
        for succeeded in outcomes:
            assert tenant.command("reportOutcome", id=id, succeeded=succeeded)["errors"] == []

    ask("email.send", True, True)
    ask("email.send", True, True, False)
    ask("pay", False)
    ask("rm")
    assert figures(tenant) == {
        "approval_rate": ("MISSED", pytest.approx(2 / 3), 3),
        "action_failure_rate": ("MISSED", 0.5, 2),
        "block_rate": ("MET", 0.25, 4),
        "mail": ("MET", 1, 2),
    }


def test_a_result_is_recorded_once_and_bad_ones_not_at_all(tenant):
    secret = "ghp_" + "a1" * 18
    first = report(tenant, passed=False, key="job 7", project="C:\\src\\shop", detail=f"401 for {secret}")
    assert (first["recorded"], report(tenant, passed=True, key="job 7")["recorded"]) == (True, False)
    assert report(tenant, "lint", passed=True, key="job 7")["recorded"]
    for field, bad in {
        "passed": {"passed": None},
        "name": {"name": secret},
        "failures": {"failures": -1},
        "attempt": {"attempt": 0},
        "commit": {"commit": "main"},
    }.items():
        receipt = tenant.command("reportResult", **{"name": "unit", "passed": True} | bad)
        assert (receipt["position"], receipt["errors"][0]["field"]) == (None, field)
    asked = 'results(name: "unit") { totalCount nodes { passed project detail } }'
    found = tenant.mind(asked, position=tenant.settle())["results"]
    [kept] = found["nodes"]
    assert (found["totalCount"], kept["passed"], kept["project"]) == (1, False, "shop")
    assert kept["detail"].startswith("401 for ")
    assert secret not in kept["detail"]


def test_an_agent_reports_only_for_itself_and_reads_setpoints_but_not_results(tenant):
    apply(tenant, "  pass_at_1: {min: 0.7, agent: ada, project: shop}")
    token = tenant.token("AGENT", agent="ada")
    mutation = "mutation($input: ReportResultInput!) { reportResult(input: $input) { errors { field } } }"
    result = {"name": "unit", "passed": True, "project": "shop"}
    for named, errors in (("bob", [{"field": "agent"}]), (None, [])):
        sent = tenant.ask(mutation, token=token, input=result | {"agent": named})
        assert sent["reportResult"]["errors"] == errors
    tenant.settle()
    assert tenant.ask("{ mind { setpoints { value } } }", token=token)["mind"]["setpoints"] == [{"value": 1}]
    refused = tenant.error("{ mind { results { totalCount } } }", token=token)
    assert refused["extensions"]["code"] == "FORBIDDEN"
