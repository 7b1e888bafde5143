"""What was answered with 200 is there afterwards; the rest is refused in a way that exporters retry."""

import json
import threading
from itertools import count
from urllib.parse import urlsplit

import httpx
import psutil
import psycopg
import pytest

from tests.support.fixtures import serving
from tests.support.otlp import chat, export, span
from tests.support.postgres import OWN_DATABASE_URL
from tests.support.processes import descendants, eventually, running
from tests.support.scratch import scratch_folder
from tests.support.server import Server
from tests.support.tenant import Tenant

SIZE = 40


def batch(number):
    return export(*(span(each, chat(3, 1), trace=number) for each in range(1, SIZE + 1)))


@pytest.mark.skipif(bool(OWN_DATABASE_URL), reason="It kills a private Postgres, which needs conda-forge.")
def test_no_acknowledged_span_is_lost_to_kill_9_and_a_resend_adds_nothing():
    numbers, offered, acknowledged = count(1), [], []
    with scratch_folder() as home, Server(home) as server:
        tenant = Tenant(server)

        def flood():
            while True:
                offered.append(number := next(numbers))
                try:
                    if tenant.post(batch(number)).status_code == 200:
                        acknowledged.append(number)
                except httpx.TransportError:
                    return

        for with_postgres in (False, True):
            goal = len(acknowledged) + 20
            senders = [threading.Thread(target=flood) for _ in range(3)]
            for sender in senders:
                sender.start()
            eventually(lambda goal=goal: len(acknowledged) >= goal)
            others = descendants(server.process.pid) if with_postgres else []
            server.kill()
            for process in running(others):
                try:
                    process.kill()
                except psutil.NoSuchProcess:
                    continue
            for sender in senders:
                sender.join()
            server.start(server.port)

        tenant.settle()
        assert {tenant.trace("spanCount", number)["spanCount"] for number in acknowledged} == {SIZE}
        assert {tenant.post(batch(number)).headers["Mindscape-Spans-Added"] for number in acknowledged} == {
            "0"
        }
        assert {tenant.post(batch(number)).status_code for number in offered} == {200}
        tenant.settle()
        usage = tenant.usage()
        assert (usage["spans"], usage["inputTokens"]) == (SIZE * len(offered), 3 * SIZE * len(offered))
        assert json.loads(server.cli("verify", "--json").stdout)["ok"]


def test_while_the_database_is_away_exporters_are_told_to_retry_and_then_all_goes_on(postgres_url):
    with serving(postgres_url) as server, psycopg.connect(postgres_url, autocommit=True) as admin:
        tenant, database = Tenant(server), urlsplit(server.database_url).path[1:]
        tenant.send(span(1))
        admin.execute(f"ALTER DATABASE {database} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [database]
        )

        refused = tenant.post(export(span(2)))
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
        assert "database" in refused.json()["message"]
        assert tenant.http.get("/health").status_code == 503
        assert tenant.error("{ mind { position } }")["extensions"] == {"code": "UNAVAILABLE"}

        admin.execute(f"ALTER DATABASE {database} ALLOW_CONNECTIONS true")
        with tenant.socket() as socket:
            socket.subscribe("subscription { mind { usage { spans } } }")
            tenant.send(span(2))
            assert socket.until(lambda mind: mind["usage"]["spans"] == 2)
        assert tenant.http.get("/health").status_code == 200
        assert "Traceback" not in server.stderr
