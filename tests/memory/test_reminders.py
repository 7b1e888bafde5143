"""Recall by tokens: what they are given, and the spans that they leave."""

import json

import pytest

from tests.support.memory import drained
from tests.support.otlp import span, trace_id

SPANS = "spans { nodes { name kind service parentId input recalled { position score episode { key } } } }"


@pytest.fixture
def told(tenant):
    tenant.command("remember", messages=[{"key": "a", "text": "The heron nests at Marrowgate."}])
    drained(tenant)
    return tenant


def recall(tenant, arguments="", token=None, mind=""):
    query = (
        f'{{ mind{mind} {{ recall(query: "heron" {arguments}) {{ key score episode {{ position }} }} }} }}'
    )
    return tenant.ask(query, token=token)["mind"]["recall"]


def recalls(tenant):
    tenant.settle()
    traces = tenant.mind(f"traces(first: 10) {{ nodes {{ {SPANS} }} }}")["traces"]["nodes"]
    return [each for trace in traces for each in trace["spans"]["nodes"] if each["kind"] == "MEMORY"]


def test_an_agents_recall_is_a_span_that_names_what_it_was_given_and_quotes_none_of_it(told):
    [found] = recall(told, token=told.token("AGENT", agent="scout"))
    position = found["episode"]["position"]
    [traced] = recalls(told)
    assert (traced["name"], traced["service"], traced["input"]) == ("recall", "scout", "heron")
    assert traced["recalled"] == [{"position": position, "score": found["score"], "episode": {"key": "a"}}]
    glimpses = told.mind('events(topics: ["span.glimpsed"], last: 50) { nodes { sources label body } }')
    [event] = [each for each in glimpses["events"]["nodes"] if "mindscape.recalled" in str(each["body"])]
    assert event["sources"] == [position]
    assert "Marrowgate" not in json.dumps(event)


def test_only_a_recall_at_the_present_by_someone_who_is_or_names_an_agent_is_traced(told):
    recall(told)
    recall(told, token=told.token("VIEWER"))
    recall(told, 'agent: "scout"', mind='(at: "2020-01-01T00:00:00Z")')
    recall(told, 'agent: "scout"', mind="(position: 1)")
    assert recalls(told) == []
    head = told.send(span(1))
    recall(
        told, f'agent: "scout", traceId: "{trace_id(1)}", parentId: "{1:016x}"', mind=f"(position: {head})"
    )
    assert [(each["service"], each["parentId"]) for each in recalls(told)] == [("scout", f"{1:016x}")]


def test_a_subscription_cannot_trace_since_each_span_would_ask_again(told):
    with told.socket() as socket:
        socket.subscribe('subscription { mind { recall(query: "heron", agent: "scout") { key } } }')
        assert "Leave `agent` out" in json.dumps(socket.receive())


def test_a_token_can_trace_only_as_itself(told):
    query = '{ mind { recall(query: "heron", agent: "other") { key } } }'
    assert "only for 'scout'" in told.error(query, token=told.token("AGENT", agent="scout"))["message"]
    assert "may not record" in told.error(query, token=told.token("VIEWER"))["message"]


def test_what_is_above_a_ceiling_takes_no_place_and_moves_no_score(tenant):
    def remember(prefix, text, count):
        messages = [{"key": f"{prefix}{n}", "text": f"{text} {n}."} for n in range(count)]
        tenant.command("remember", messages=messages)
        drained(tenant)

    low = tenant.token("AGENT", ceiling="OPEN")
    remember("open", "We walked by the river and saw a heron, number", 11)
    before = recall(tenant, token=low)
    remember("hidden", "Heron", 10)
    for n in range(10):
        tenant.command("reclassify", key=f"hidden{n}", sensitivity="PRIVATE")
    assert all(each["key"].startswith("hidden") for each in recall(tenant))
    assert recall(tenant, token=low) == before
    assert len(before) == 10


def test_a_token_that_is_bound_to_a_scope_recalls_only_there(told):
    told.command("remember", scope="own", messages=[{"key": "b", "text": "A heron flew by."}])
    drained(told)
    token = told.token("AGENT", scope="own")
    assert [each["key"] for each in recall(told, token=token)] == ["b"]
    query = '{ mind { recall(query: "heron", scope: "default") { key } } }'
    assert "opens only the scope" in told.error(query, token=token)["message"]


def test_a_query_is_hidden_from_another_token_with_a_ceiling_however_open_its_results(told):
    assert len(recall(told, token=told.token("AGENT"))) == 1
    told.settle()
    query = """{ mind {
        traces(filter: {service: "%s"}) { nodes { inputPreview spans { nodes { input attributes } } } }
        events(topics: ["span.glimpsed"], last: 1) { nodes { label body } }
        episodes { totalCount }
    } }""" % recalls(told)[0]["service"]  # noqa: UP031
    assert "heron" in json.dumps(told.ask(query, token=told.token("VIEWER", "full")))
    seen = told.ask(query, token=told.token("VIEWER", "low", ceiling="OPEN"))
    assert seen["mind"]["episodes"] == {"totalCount": 1}
    assert "heron" not in json.dumps(seen)


@pytest.mark.parametrize("choice", [{}, {"text": "heron"}])
def test_a_query_that_nothing_answered_goes_with_its_scope_and_no_other(told, choice):
    for scope in ("default", "other"):
        assert recall(told, f'agent: "{scope}", scope: "{scope}", since: "2099-01-01T00:00:00Z"') == []
    assert told.command("erase", scope="default", **choice)["errors"] == []
    assert {each["service"]: each["input"] for each in recalls(told)} == {"default": None, "other": "heron"}
