import json

import pytest

from tests.support.otlp import SONNET, agent, chat, conversation, instant, span, tool, trace_id
from tests.support.tenant import Tenant

LIST = """query($filter: TraceFilter) { mind {
    traces(filter: $filter) { totalCount nodes { name } }
    runs(filter: $filter) { totalCount nodes { id } }
} }"""


@pytest.fixture(scope="module")
def shop(shared_server):
    tenant = Tenant(shared_server)
    said = json.dumps([{"role": "user", "content": 'Is the "Café" 100% open?'}])
    tenant.send(
        span(
            1, agent("ada") | conversation("one") | {"user.id": "ann"}, name="first", trace=1, start=0, end=5
        ),
        span(2, chat(1, 1) | {"gen_ai.input.messages": said}, parent=1, trace=1, start=1),
        span(1, conversation("one") | {"retries": 3, "tags": ["a", "b"]}, name="second", trace=2, start=20),
        span(2, tool("search"), parent=1, trace=2, start=20, error="No route to host"),
    )
    tenant.send(
        span(
            1,
            conversation("two") | {"cached": True, "it's": "x'; --"},
            name="third",
            trace=3,
            start=10,
            end=12,
        ),
        service="bank",
        resource={"deployment.environment.name": "staging", "region": "eu"},
    )
    return tenant


@pytest.mark.parametrize(
    ("filter", "traces", "runs"),
    [
        ({}, ["second", "third", "first"], ["one", "two"]),
        ({"since": instant(10)}, ["second", "third"], ["one", "two"]),
        ({"until": instant(10)}, ["first"], ["one"]),
        ({"runId": "one"}, ["second", "first"], ["one"]),
        ({"agent": "ada"}, ["first"], ["one"]),
        ({"agent": "bank"}, ["third"], ["two"]),
        ({"service": "shop"}, ["second", "first"], ["one"]),
        ({"status": "ERROR"}, ["second"], ["one"]),
        ({"status": "OK"}, ["third", "first"], ["two"]),
        ({"model": SONNET}, ["first"], ["one"]),
        ({"tool": "search"}, ["second"], ["one"]),
        ({"model": SONNET, "tool": "search"}, [], ["one"]),
        ({"minDurationMs": 2000}, ["third", "first"], ["one", "two"]),
        ({"maxDurationMs": 2000}, ["second", "third"], ["two"]),
        ({"text": 'the "café" 100%'}, ["first"], ["one"]),
        ({"text": "no route"}, ["second"], ["one"]),
        ({"text": "Bank"}, ["third"], ["two"]),
        ({"text": "THIRD"}, ["third"], ["two"]),
        ({"text": trace_id(3)}, ["third"], ["two"]),
        ({"text": "th_rd"}, [], []),
        ({"text": "retries"}, [], []),
        ({"text": "\\"}, ["first"], ["one"]),
        ({"text": "\0"}, [], []),
        ({"environment": "staging"}, ["third"], ["two"]),
        ({"user": "ann"}, ["first"], ["one"]),
        ({"attributes": [{"key": "retries"}]}, ["second"], ["one"]),
        (
            {"attributes": [{"key": "retries", "value": "3"}, {"key": "tags", "value": "b"}]},
            ["second"],
            ["one"],
        ),
        ({"attributes": [{"key": "retries", "value": "4"}]}, [], []),
        (
            {"attributes": [{"key": "cached", "value": "true"}, {"key": "region", "value": "eu"}]},
            ["third"],
            ["two"],
        ),
        ({"attributes": [{"key": "it's", "value": "x'; --"}]}, ["third"], ["two"]),
    ],
    ids=str,
)
def test_traces_and_runs_are_filtered(shop, filter, traces, runs):
    assert shop.ask(LIST, filter=filter)["mind"] == {
        "traces": {"totalCount": len(traces), "nodes": [{"name": name} for name in traces]},
        "runs": {"totalCount": len(runs), "nodes": [{"id": id} for id in runs]},
    }


@pytest.mark.parametrize("field", ["traces", "runs"])
def test_pages_cover_a_list_once_in_both_directions_even_with_equal_starts(tenant, field):
    tenant.send(*(span(1, conversation(f"run {n}"), trace=n, start=n // 3) for n in range(1, 9)))
    whole = tenant.mind(f"{field} {{ nodes {{ id }} }}")[field]["nodes"]
    for size, bound, more, cursor in (
        ("first", "after", "hasNextPage", "endCursor"),
        ("last", "before", "hasPreviousPage", "startCursor"),
    ):
        pages, place = [], None
        while not pages or pages[-1]["pageInfo"][more]:
            selection = f"nodes {{ id }} pageInfo {{ {more} {cursor} }}"
            pages.append(
                tenant.mind(f"{field}({size}: 3, {bound}: {json.dumps(place)}) {{ {selection} }}")[field]
            )
            place = pages[-1]["pageInfo"][cursor]
        ordered = pages if size == "first" else pages[::-1]
        assert [node for page in ordered for node in page["nodes"]] == whole
    assert len(whole) == 8


def test_a_trace_moves_in_the_list_when_an_earlier_span_arrives_and_shows_once(tenant):
    before = tenant.send(
        span(2, parent=1, trace=1, start=9, name="child"), span(1, trace=2, start=5, name="other")
    )
    tenant.send(span(1, trace=1, start=1, end=20, name="root"))
    names = [tenant.mind("traces { nodes { name } }", position=p)["traces"]["nodes"] for p in (before, None)]
    assert names == [[{"name": "child"}, {"name": "other"}], [{"name": "other"}, {"name": "root"}]]
    assert tenant.mind("beganAt") == {"beganAt": instant(1)}


def test_the_end_users_id_is_content_and_stays_out_of_the_event(shop):
    events = shop.mind('events(topics: ["span.observed"], first: 1) { nodes { payload label } }')["events"]
    assert "ann" not in json.dumps(events["nodes"][0]["payload"])
    assert events["nodes"][0]["label"]["user"] == shop.trace("user")["user"] == "ann"
