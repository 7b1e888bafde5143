import threading

import pytest

from mindscape_client import Organism
from mindscape_client.delivery import BATCH_BYTES, BATCH_ITEMS
from tests.client.arrivals import logged, spans_of
from tests.support.processes import eventually


def dropped(tenant):
    return sum(each["count"] for each in logged(tenant, "organism.items_dropped"))


def test_a_request_whose_reply_was_lost_is_repeated_without_doubling(tenant, connect, relay, warnings):
    seen = set()
    relay.fault = lambda body: None if body in seen else seen.add(body) or "lose the reply"
    organism = Organism("gardener", client=connect(relay.url))
    organism.state("active")
    organism.state("asleep")
    organism.thought("once")
    assert organism.client.flush(60)

    assert len(relay.requests) == 4
    topics = ["organism.registered", "organism.state_reported", "organism.items_dropped", "span.glimpsed"]
    assert [len(logged(tenant, topic)) for topic in topics] == [1, 1, 1, 1]
    assert len([each for each in warnings() if relay.url in each]) == 1


@pytest.mark.parametrize("bound", [{"max_items": 10}, {"max_bytes": 12_500}])
def test_a_full_buffer_drops_the_oldest_but_no_running_steps_end_and_says_so(tenant, connect, relay, bound):
    organism = Organism("gardener", client=connect(relay.url, **bound))
    with organism.milestone("long"):
        assert organism.client.flush(60)
        relay.fault = lambda body: 503
        organism.thought("on its way")
        assert not organism.client.flush(0)
        eventually(lambda: len(relay.reports()) > 1)
    for number in range(40):
        organism.thought(f"{number:02}", reason="x" * 1150)
    relay.fault = lambda body: None

    spans = spans_of(tenant, organism)
    assert set(spans) == {"long", "on its way", *map(str, range(31, 40))}
    assert spans["long"]["status"] == "OK"
    assert organism.client.dropped == dropped(tenant) == 31


def test_many_threads_lose_nothing_and_batches_stay_within_their_bounds(tenant, connect, relay):
    organism = Organism("gardener", client=connect(relay.url, interval=0.01))

    def work():
        for _ in range(150):
            with organism.step("step"):
                organism.thought("thought")

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for _ in range(6):
        organism.tool("read").end("x " * 120_000)
    for thread in threads:
        thread.join()
    assert organism.client.flush(60)

    tenant.settle()
    assert tenant.usage()["spans"] == 1206
    assert max(len(report["steps"]) for report in relay.reports()) <= BATCH_ITEMS
    assert max(len(body) for _, body in relay.requests) < BATCH_BYTES + 2000


@pytest.mark.parametrize("refusal", [413, (200, "BAD_INPUT"), (200, "INTERNAL")])
def test_a_report_that_gets_a_whole_request_refused_costs_only_itself(tenant, connect, relay, refusal):
    relay.fault = lambda body: refusal if b"poison" in body else None
    organism = Organism("gardener", client=connect(relay.url))
    for name in ["a", "b", "poison", "c", "d"]:
        organism.thought(name)
    assert set(spans_of(tenant, organism)) == set("abcd")
    assert organism.client.dropped == dropped(tenant) == 1


def test_a_refused_token_is_named_once(tenant, connect, warnings):
    tokens = ["wrong", tenant.token("VIEWER"), tenant.token("AGENT", agent="mailer")]
    wrong, viewer, bound = clients = [connect(token=token) for token in tokens]
    for client in clients:
        organism = Organism("gardener", client=client)
        for _ in range(3):
            organism.thought("unheard")
            assert client.flush(60) == (client is not wrong)
    mailer = Organism("mailer", client=bound)
    mailer.thought("heard")

    assert list(spans_of(tenant, mailer)) == ["heard"]
    assert (wrong.dropped, viewer.dropped, bound.dropped) == (0, 3, 3)
    expected = ["Reports wait", "may not record", "only for 'mailer'"]
    assert [part in warning for part, warning in zip(expected, warnings(), strict=True)] == [True] * 3


def test_a_backlog_too_long_for_closing_is_counted_to_the_server(tenant, connect, relay):
    client = connect(relay.url)
    relay.fault = lambda body: None if client.dropped else 503
    organism = Organism("gardener", client=client)
    for _ in range(5):
        organism.thought("too late")
    # This is the part of closing that has a deadline. Unlike `close`, it lets the test wait for the rest.
    assert not client._sender.finish(0.2)
    assert client.flush(60)
    assert client.dropped == dropped(tenant) == 5
