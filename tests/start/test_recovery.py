import os
import time

import httpx
import psutil
import pytest

from mindscape.infrastructure.home import Home
from tests.support.processes import descendants, eventually, postmaster, running, workers
from tests.support.server import Server


def send_span(server):
    """Whether the server took it."""
    now = time.time_ns()
    span = {"traceId": os.urandom(16).hex(), "spanId": os.urandom(8).hex(), "name": "step"}
    span |= {"startTimeUnixNano": str(now - 1000), "endTimeUnixNano": str(now)}
    export = {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}
    return httpx.post(f"{server.url}/v1/traces", json=export, trust_env=False, timeout=60).status_code == 200


def spans(server):
    answer = server.graphql("{ mind { usage { spans } } }")
    return None if "errors" in answer else answer["data"]["mind"]["usage"]["spans"]


def record_one(server):
    """Return the count that must be reached."""
    before = eventually(lambda: [count] if (count := spans(server)) is not None else None)[0]
    eventually(lambda: send_span(server))
    return before + 1


@pytest.fixture(scope="module")
def server(home):
    with Server(home) as server:
        yield server


def test_a_start_after_kill_9_ends_the_orphans_and_keeps_the_data_and_the_token(server):
    expected, token = record_one(server), server.token
    family, (worker,) = descendants(server.process.pid), workers(server.process.pid)
    server.kill()
    assert Home(server.home).server() is None
    assert running([postmaster(server.home)])
    eventually(lambda: not running([worker]))

    server.start(server.port)
    assert running(family) == []
    assert server.token == token
    eventually(lambda: spans(server) == expected)


def test_a_start_after_kill_9_of_every_process_keeps_the_data(server):
    expected, family = record_one(server), descendants(server.process.pid)
    for process in [psutil.Process(server.process.pid), *family]:
        process.suspend()  # So that none sees another die, as in a power cut.
    server.kill()
    for process in running(family):
        process.kill()

    server.start()
    eventually(lambda: spans(server) == expected)


def test_a_worker_that_died_is_started_again(server):
    (worker,) = workers(server.process.pid)
    worker.kill()
    expected = record_one(server)
    eventually(lambda: spans(server) == expected)
    assert "The worker stopped. Starting it again." in server.stderr


def test_a_postgres_that_died_is_started_again(server):
    postmaster(server.home).kill()
    eventually(lambda: "Postgres stopped. Starting it again." in server.stderr)
    expected = record_one(server)
    eventually(lambda: spans(server) == expected)
