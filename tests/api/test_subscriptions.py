import asyncio
import gc
import json
import os
import socket as sockets
import struct
import threading
from contextlib import contextmanager

import pytest
import uvicorn

from mindscape.entrypoints.http.app import create_app
from mindscape.projections.snapshot import Snapshot
from mindscape.settings import Settings
from tests.support.otlp import agent, export, span
from tests.support.processes import eventually
from tests.support.tenant import Socket

EVENTS = "subscription { events(after: %d) { position } }"


def test_events_come_in_order_from_a_position_then_live_and_resume_without_gap_or_repeat(tenant):
    tenant.send(*(span(number) for number in range(1, 500)))
    with tenant.socket() as socket:
        socket.subscribe(EVENTS % 3)
        seen = [socket.next()["position"] for _ in range(100)]
        tenant.post(export(span(500)))
    with tenant.socket() as socket:
        socket.subscribe(EVENTS % seen[-1])
        seen += [socket.next()["position"] for _ in range(398)]
        tenant.post(export(span(501)))
        seen.append(socket.next()["position"])
    assert seen == list(range(4, 503))


def test_events_come_as_server_sent_events_too_and_can_be_chosen_by_topic(tenant):
    request = {"query": 'subscription { events(after: 0, topics: ["span.observed"]) { label } }'}
    tenant.send(span(1))
    headers = tenant.headers | {"Accept": "text/event-stream"}
    with tenant.http.stream("POST", "/graphql", json=request, headers=headers) as stream:
        data = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        assert next(data) == {"data": {"events": {"label": {"name": "span 1"}}}}
        tenant.token("VIEWER")
        tenant.post(export(span(2)))
        assert next(data) == {"data": {"events": {"label": {"name": "span 2"}}}}


def test_organisms_come_all_once_then_as_they_change_and_dim_by_themselves(tenant):
    with tenant.socket() as socket:
        assert socket.subscribe("subscription { organisms { name state } }").next() == []
        tenant.post(export(span(1), service="first"))
        socket.until(lambda changed: changed == [{"name": "first", "state": "IDLE"}])
        tenant.post(export(span(2, agent("ada")), service="second"))
        assert [each["name"] for each in socket.next()] == ["ada", "second"]
    with tenant.socket() as socket:
        assert len(socket.subscribe("subscription { organisms { name } }").next()) == 3


def test_a_subscription_to_the_mind_never_serves_what_an_earlier_message_loaded(tenant):
    tenant.send(span(1))
    with tenant.socket() as socket:
        socket.subscribe("subscription { mind { traces { nodes { spanCount } } } }")
        assert socket.next() == {"traces": {"nodes": [{"spanCount": 1}]}}
        tenant.post(export(span(2)))
        assert socket.until(lambda mind: mind == {"traces": {"nodes": [{"spanCount": 2}]}})


@pytest.mark.parametrize(
    "field", ["events(after: 1) { position }", "organisms { name }", "mind { position }"]
)
def test_a_subscription_ends_when_its_token_is_revoked(tenant, field):
    token = tenant.token("VIEWER")
    tenant.settle()
    with tenant.socket(token) as socket:
        socket.subscribe(f"subscription {{ {field} }}").next()
        tenant.command("revokeToken", name="VIEWER")
        assert socket.receive()["payload"]["errors"][0]["extensions"] == {"code": "UNAUTHENTICATED"}
        assert socket.receive() == {"id": "1", "type": "complete"}
        assert (
            "revoked" in socket.subscribe("{ status { head } }").receive()["payload"]["errors"][0]["message"]
        )


def test_a_client_that_never_reads_holds_nobody_up_and_later_misses_nothing(tenant):
    bulky = [span(number, {"text": f"{number} " * 30_000}) for number in range(1, 301)]
    with tenant.socket(max_queue=1, max_size=None, compression=None) as deaf, tenant.socket() as keen:
        deaf.subscribe("subscription { events(after: 1) { position body } }")
        keen.subscribe(EVENTS % 1)
        tenant.send(*bulky)
        assert [keen.next()["position"] for _ in bulky] == list(range(2, 302))
        assert [deaf.next()["position"] for _ in bulky] == list(range(2, 302))


SOCKETS = int(os.environ.get("DROPPED_SOCKETS", 150))
"""A single task or snapshot that stays behind fails the test."""


@contextmanager
def in_this_process(url):
    """Yields the server's address, and a function that counts its tasks."""
    listener = sockets.create_server(("127.0.0.1", 0))
    config = uvicorn.Config(create_app(Settings(database_url=url, owner_token="t")), log_config=None)
    server, loop = uvicorn.Server(config), asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_until_complete, args=[server.serve([listener])])
    thread.start()
    try:
        eventually(lambda: server.started)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}", lambda: len(asyncio.all_tasks(loop))
    finally:
        server.should_exit = True
        thread.join()
        loop.close()


def snapshots():
    gc.collect()
    return sum(isinstance(each, Snapshot) for each in gc.get_objects())


def test_sockets_that_drop_without_closing_leave_no_task_or_buffer(installation):
    fields = ["events(after: 0) { position }", "mind { position }", "organisms { name }"]
    with in_this_process(installation.url) as (url, count_tasks):
        idle, earlier = count_tasks(), snapshots()
        for number in range(SOCKETS):
            client = Socket(url, {"token": "t"})
            client.subscribe(f"subscription {{ {fields[number % 3]} }}").next()
            raw = client.connection.socket
            raw.setsockopt(sockets.SOL_SOCKET, sockets.SO_LINGER, struct.pack("ii", 1, 0))
            raw.shutdown(sockets.SHUT_RDWR)
        eventually(lambda: count_tasks() <= idle)
        # The one that stays is the census that all subscribers to `organisms` share.
        assert snapshots() <= earlier + 1
