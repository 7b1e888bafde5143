from datetime import UTC, datetime

from tests.support.otlp import (
    as_protobuf,
    chat,
    conversation,
    export,
    instant,
    interrupt,
    seconds_to,
    span,
    span_id,
)


def test_one_span_id_in_two_traces_is_two_spans(tenant):
    tenant.send(span(1, trace=1), span(1, trace=2))
    assert tenant.usage()["spans"] == 2


def test_siblings_200_ns_apart_are_in_order_and_ties_go_by_id(tenant):
    tenant.send(
        span(2, parent=1, start=400e-9), span(5, parent=1, start=200e-9), span(4, parent=1, start=200e-9)
    )
    tenant.send(span(1), span(3, parent=4, start=9))
    rows = tenant.spans("name depth offsetMs")
    assert [tuple(row.values()) for row in rows] == [
        ("span 1", 0, 0),
        ("span 4", 1, 0.0002),
        ("span 3", 2, 9000),
        ("span 5", 1, 0.0002),
        ("span 2", 1, 0.0004),
    ]


def test_lists_carry_only_a_preview_of_a_10_mb_attribute(tenant):
    essay = "word " * 2_000_000
    tenant.send(span(1, {"input.value": essay}))
    listed = tenant.mind(
        "traces { nodes { inputPreview spans { nodes { inputPreview } } } } events { nodes { label } }"
    )
    assert len(str(listed)) < 1000
    assert listed["traces"]["nodes"][0]["inputPreview"].endswith("…")
    assert tenant.trace(f'span(id: "{span_id(1)}") {{ input }}')["span"]["input"] == essay


def test_a_trace_of_20000_spans_is_paged_and_states_its_total(tenant):
    spans = [span(n, parent=n // 10 or (1 if n > 1 else None), start=n / 1000) for n in range(20_000, 0, -1)]
    assert tenant.post(export(*spans)).status_code == 200
    tenant.settle()
    selection = "totalCount nodes { id } pageInfo { endCursor hasNextPage }"
    first = tenant.trace(f"spanCount spans(first: 500) {{ {selection} }}")
    second = tenant.trace(
        f'spans(first: 500, after: "{first["spans"]["pageInfo"]["endCursor"]}") {{ {selection} }}'
    )
    last = tenant.trace(f"spans(last: 2) {{ {selection} }}")["spans"]
    assert first["spanCount"] == first["spans"]["totalCount"] == 20_000
    assert len({node["id"] for page in (first, second) for node in page["spans"]["nodes"]}) == 1000
    assert (last["nodes"], last["pageInfo"]["hasNextPage"]) == (
        [{"id": span_id(19_998)}, {"id": span_id(19_999)}],
        False,
    )


def test_a_trace_without_its_root_runs_until_the_root_comes_or_it_falls_silent(tenant):
    now = seconds_to(datetime.now(UTC))
    rootless = tenant.send(span(2, parent=1, start=now - 2))
    selection = "name status incomplete endedAt"
    assert tenant.trace(selection) == {
        "name": "span 2",
        "status": "RUNNING",
        "incomplete": True,
        "endedAt": None,
    }
    assert tenant.spans("depth detached") == [{"depth": 0, "detached": True}]

    tenant.send(span(1, start=now - 3, end=now))
    assert tenant.trace("name status incomplete") == {"name": "span 1", "status": "OK", "incomplete": False}
    assert tenant.trace("status", position=rootless, at=instant(now + 601)) == {"status": "INCOMPLETE"}


def test_a_span_that_is_its_own_ancestor_is_shown_marked_and_counted_once(tenant):
    tenant.send(span(1, chat(5, 1), parent=2), span(2, chat(5, 1), parent=1, start=0.5), span(3))
    tenant.send(span(1, chat(5, 1), parent=1, trace=2))
    assert tenant.trace("incomplete usage { llmCalls }") == {"incomplete": True, "usage": {"llmCalls": 1}}
    assert [tuple(row.values()) for row in tenant.spans("name depth detached")] == [
        ("span 3", 0, False),
        ("span 2", 0, True),
        ("span 1", 1, False),
    ]
    assert tenant.trace("status spanCount usage { llmCalls }", 2) == {
        "status": "INCOMPLETE",
        "spanCount": 1,
        "usage": {"llmCalls": 1},
    }


def test_a_pause_for_approval_is_waiting_and_not_an_error_and_the_resume_joins_its_run(tenant):
    thread = conversation("thread")
    paused = span(2, thread, parent=1, error="GraphInterrupt", events=interrupt("May I?"))
    tenant.send(paused, span(1, thread, end=2))
    runs = "runs { nodes { status errorCount traceCount } } organisms { state }"
    assert tenant.spans("status statusMessage")[1] == {"status": "WAITING", "statusMessage": "May I?"}
    assert tenant.mind(runs, at=instant(5000)) == {
        "runs": {"nodes": [{"status": "WAITING", "errorCount": 0, "traceCount": 1}]},
        "organisms": [{"state": "WAITING"}],
    }
    tenant.send(span(1, thread, trace=2, start=3000))
    assert tenant.mind(runs, at=instant(5000)) == {
        "runs": {"nodes": [{"status": "OK", "errorCount": 0, "traceCount": 2}]},
        "organisms": [{"state": "IDLE"}],
    }


def test_a_running_span_shows_its_input_and_not_yet_its_result(tenant):
    tenant.send(span(1, {"input.value": "ask", "output.value": "answer"}, start=10, end=20, error="broke"))
    selection = "status durationMs endedAt input output outputPreview statusMessage attributes"
    assert tenant.trace("id", at=instant(9)) is None
    assert tenant.spans(selection, at=instant(14)) == [
        dict.fromkeys(selection.split()) | {"status": "RUNNING", "durationMs": 4000, "input": "ask"}
    ]
    assert tenant.trace("status durationMs errorCount outputPreview", at=instant(14)) == {
        "status": "RUNNING",
        "durationMs": 4000,
        "errorCount": 0,
        "outputPreview": None,
    }
    assert tenant.spans("status output endedAt", at=instant(20)) == [
        {"status": "ERROR", "output": "answer", "endedAt": instant(20)}
    ]


def test_a_span_that_ends_before_it_starts_is_kept_with_no_duration(tenant):
    assert (
        tenant.post(as_protobuf(export(span(1, start=5, end=2))), "application/x-protobuf").status_code == 200
    )
    tenant.settle()
    assert tenant.spans("startedAt durationMs") == [{"startedAt": instant(5), "durationMs": 0}]
