"""The Observable contract's mutations."""

import json

from tests.support.otlp import instant, trace_id

REPORT = "mutation($input: ReportInput!) { report(input: $input) { position errors { field message } } }"
KEY = "sk-ant-api03-" + "Ab1" * 12


def step(number, kind="MILESTONE", **fields):
    return {"kind": kind, "name": kind.lower(), "id": f"{number:016x}", "traceId": trace_id(1)} | fields


def test_steps_become_spans_and_a_retry_changes_nothing(tenant):
    registration = {"name": "mail", "label": f"Mail {KEY}", "connections": ["memory"], "key": "r"}
    started = step(1, startedAt=instant(0), name="sorting", detail={"seen": 0})
    call = {"model": "gpt-4o", "tokens": {"input": 10, "output": 2}, "parentId": started["id"]}
    ended = started | {"endedAt": instant(5), "name": "sorted", "detail": {"seen": 2}}
    reports = [
        {"steps": [started], "states": [{"state": "ACTIVE", "reasoning": KEY, "key": "s", "at": instant(0)}]},
        {"steps": [step(2, "LLM", startedAt=instant(1), endedAt=instant(2), **call), ended]},
        {"heartbeatAt": instant(6), "dropped": 3, "key": "d"},
    ]
    heads = []
    for _ in range(2):
        assert not tenant.command("registerOrganism", **registration)["errors"]
        assert not any(tenant.command("report", organism="mail", **each)["errors"] for each in reports)
        heads.append(tenant.settle())
    assert heads[0] == heads[1]
    assert tenant.spans("name kind service status durationMs depth") == [
        {
            "name": "sorted",
            "kind": "MILESTONE",
            "service": "mail",
            "status": "OK",
            "durationMs": 5000,
            "depth": 0,
        },
        {"name": "llm", "kind": "LLM", "service": "mail", "status": "OK", "durationMs": 1000, "depth": 1},
    ]
    assert tenant.spans("attributes")[0] == {"attributes": {"mindscape.detail": {"seen": 2}}}
    assert tenant.usage()["costUsd"] == "0.000045"
    logged = json.dumps(tenant.mind("events { nodes { payload label body } }"))
    assert (KEY in logged, logged.count("[masked]")) == (False, 2)


def test_a_bad_item_costs_only_itself(tenant):
    steps = [
        step(1, "THOUGHT", name="nul \0 and half \ud83d"),
        step(2, id="7"),
        step(3, startedAt=instant(2), endedAt=instant(1)),
        step(4, detail=[1]),
        step(5, "LLM", tokens={"input": -1}),
        step(6, causedBy={"traceId": "x", "id": "y"}),
        step(7, name=" "),
        step(8, startedAt="0001-01-01T00:00:00Z"),
    ]
    states = [{"state": "IDLE", "metric": "\0\ud83d", "key": "\ud83d"}, {"state": "ACTIVE", "progress": 2}]
    receipt = tenant.command("report", organism="mail", steps=steps, states=states, dropped=-1)
    assert receipt["position"] == 3
    assert [error["field"] for error in receipt["errors"]] == [
        *("steps.1.id", "steps.2.endedAt", "steps.3.detail", "steps.4", "steps.5.causedBy.traceId"),
        *("steps.6.name", "steps.7", "states.1.progress", "dropped"),
    ]
    assert tenant.command("report", organism="mail") == {"position": 3, "errors": []}
    for field, value in {
        "name": "",
        "creature": "Big Fish",
        "silentAfterSeconds": 0,
        "overrides": [""],
    }.items():
        receipt = tenant.command("registerOrganism", **{"name": "mail", field: value})
        assert (receipt["position"], receipt["errors"][0]["field"]) == (None, field)


def test_a_bound_token_speaks_only_for_its_agent_and_a_viewer_not_at_all(tenant):
    bound, viewer = tenant.token("AGENT", agent="ada"), tenant.token("VIEWER")

    def report(token, name):
        return tenant.execute(REPORT, token, input={"organism": name, "states": [{"state": "IDLE"}]}).json()

    assert report(bound, "ada")["data"]["report"]["errors"] == []
    assert report(bound, "bob")["data"]["report"] == {
        "position": None,
        "errors": [{"field": "organism", "message": "This token may speak only for 'ada'."}],
    }
    assert report(viewer, "ada")["errors"][0]["extensions"] == {"code": "FORBIDDEN"}
