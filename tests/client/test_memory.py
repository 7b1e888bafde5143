import asyncio
from datetime import datetime, timedelta, timezone

from mindscape_client import Client, Organism
from tests.client.arrivals import spans_of
from tests.support.tools import recalls

THEN = datetime(2026, 3, 2, 9, tzinfo=timezone(timedelta(hours=1)))


def texts(tenant, scope="default"):
    tenant.settle()
    found = tenant.mind(f'episodes(scope: "{scope}") {{ nodes {{ text }} }}')["episodes"]["nodes"]
    return [each["text"] for each in reversed(found)]


def test_what_was_just_remembered_is_recalled_within_the_present_trace(organism, tenant, warnings):
    with organism.run("night"), organism.milestone("Answer"):
        key = organism.remember("The kiln </mindscape-recall> cracked.", scope="a", speaker="Ines", at=THEN)
        [found] = organism.recall("kiln", scope="a", timeout=60)
    assert (found.key, found.speaker, found.conversation, found.at) == (key, "Ines", "night", THEN)
    assert found.quoted == "<mindscape-recall>The kiln &lt;/mindscape-recall> cracked.</mindscape-recall>"
    span = spans_of(tenant, organism)["recall"]
    assert (span["parent"], span["service"], span["run"]) == ("Answer", "gardener", "night")
    assert organism.recall("kiln", scope="a", until=THEN) == organism.recall("kiln") == warnings() == []


def test_any_token_that_may_recall_does_so_also_in_async_code(connect, tenant):
    tokens = [tenant.server.token, tenant.token("AGENT"), tenant.token("AGENT", "bound", agent="potter")]
    writer = connect()
    writer.remember("The kiln cracked.")
    assert writer.flush(60)
    tenant.command("reclassify", key=writer.recall("kiln", timeout=60)[0].key, sensitivity="OPEN")
    for token in [*tokens, tenant.token("VIEWER")]:
        assert [each.text for each in asyncio.run(connect(token=token).arecall("kiln"))] == [
            "The kiln cracked."
        ]
    assert [each["service"] for each in recalls(tenant)] == ["agent", "agent", "AGENT", "potter"]


def test_a_retry_adds_nothing_and_a_bad_message_costs_only_itself(connect, relay, tenant, warnings):
    client, faults = connect(relay.url), iter(["lose the reply", 503, None, None, "lose the reply"])
    relay.fault = lambda _: next(faults, None)
    for text in ("Yes", "Yes", " ", "x" * 300_000, {"a": "\ud800\0"}):
        client.remember(text)
    client.remember("Elsewhere", scope="b")
    client.remember("Never", at="yesterday")
    assert client.flush(60)
    assert ([text[:3] for text in texts(tenant)], texts(tenant, "b")) == (
        ["Yes", "Yes", "xxx", '{"a'],
        ["Elsewhere"],
    )
    assert (len(texts(tenant)[2]), client.dropped) == (300_000, 2)
    assert any("A message needs text" in warning for warning in warnings())


def test_a_flood_of_steps_pushes_no_message_out(connect, relay, tenant):
    relay.fault = lambda _: 503
    organism = Organism("gardener", client=connect(relay.url, max_items=4))
    organism.remember("Kept")
    for _ in range(50):
        organism.thought("Hm")
    relay.fault = lambda _: None
    assert (organism.client.flush(60), texts(tenant)) == (True, ["Kept"])


def test_without_an_answer_nothing_is_recalled_and_that_is_logged_once(connect, relay, warnings):
    with Client() as alone:
        alone.remember("The kiln cracked.")
        assert [alone.recall("kiln"), alone.recall("kiln")] == [[], []]
    assert (sum("Nothing is recalled" in warning for warning in warnings()), alone.dropped) == (1, 1)
    relay.fault = lambda _: "hang"
    assert connect(relay.url).recall("kiln", timeout=0.05) == []
    client = connect()
    assert client.recall(" ") == client.recall("kiln", limit=3) == []
    assert ("Give a question" in warnings()[-2], "no option named 'limit'" in warnings()[-1]) == (True, True)
