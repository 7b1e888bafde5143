import os
import time

import httpx
import psutil
import pytest

from mindscape.infrastructure.home import Home
from tests.support.processes import descendants, eventually, postmaster, running, workers
from tests.support.server import Server


class Recording(Server):
    """A server that knows how many spans it has acknowledged."""

    acknowledged = 0

    def record_a_span(self):
        now = time.time_ns()
        span = {"traceId": os.urandom(16).hex(), "spanId": os.urandom(8).hex(), "name": "step"}
        span |= {"startTimeUnixNano": str(now - 1000), "endTimeUnixNano": str(now)}
        export = {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}
        eventually(
            lambda: httpx.post(f"{self.url}/v1/traces", json=export, trust_env=False, timeout=60).is_success
        )
        self.acknowledged += 1

    def shows_every_span(self):
        answer = self.graphql("{ mind { usage { spans } } }")
        return answer == {"data": {"mind": {"usage": {"spans": self.acknowledged}}}}


@pytest.fixture(scope="module")
def server(home):
    with Recording(home) as server:
        yield server


def test_a_start_after_kill_9_ends_the_orphans_and_keeps_the_data_and_the_token(server):
    server.record_a_span()
    token = server.token
    family, (worker,) = descendants(server.process.pid), workers(server.process.pid)
    server.kill()
    assert Home(server.home).server() is None
    assert running([postmaster(server.home)])
    eventually(lambda: not running([worker]))

    server.start(server.port)
    assert running(family) == []
    assert server.token == token
    eventually(server.shows_every_span)


def test_a_start_after_kill_9_of_every_process_keeps_the_data(server):
    server.record_a_span()
    family = descendants(server.process.pid)
    for process in [psutil.Process(server.process.pid), *family]:
        process.suspend()  # So that none sees another die, as in a power cut.
    server.kill()
    for process in running(family):
        process.kill()

    server.start()
    eventually(server.shows_every_span)


def test_a_worker_that_died_is_started_again(server):
    (worker,) = workers(server.process.pid)
    worker.kill()
    server.record_a_span()
    eventually(server.shows_every_span)
    assert "The worker stopped. Starting it again." in server.stderr


def test_a_postgres_that_died_is_started_again(server):
    postmaster(server.home).kill()
    eventually(lambda: "Postgres stopped. Starting it again." in server.stderr)
    server.record_a_span()
    eventually(server.shows_every_span)
