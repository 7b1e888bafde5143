import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psycopg
import pytest

from mindscape.application.prices import RateCopier
from mindscape.application.rebuild import fill
from mindscape.application.verify import check_projections
from mindscape.domain.instants import EPOCH
from mindscape.domain.prices import Rate, Tariff
from mindscape.entrypoints.worker import run_worker
from mindscape.projections import schemas
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.projections.folding import LIVE
from mindscape.projections.traces.fold import TRACES
from tests.support.fixtures import serving
from tests.support.otlp import chat, export, instant, span
from tests.support.processes import eventually
from tests.support.tenant import Tenant


@pytest.fixture(scope="module")
def server(postgres_url):
    with serving(postgres_url) as server:
        yield server


def sql(server, statement):
    with psycopg.connect(server.database_url) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def test_a_rebuild_repairs_the_tables_while_writers_and_readers_go_on(server):
    tenant, stop = Tenant(server), threading.Event()
    tenant.send(*(span(number, chat(2, 1, model="own"), trace=number) for number in range(1, 3000)))
    sql(server, "UPDATE mindscape_views.usage_shares SET output = 0 WHERE position = 7")
    failed = server.cli("verify")
    assert failed.returncode == 1
    assert "traces, event 7: 2 row(s) of usage_shares differ" in failed.stdout

    def work():
        number = 3000
        while not stop.is_set():
            position = tenant.send(span(1, chat(2, 1, model="own"), trace=number))
            assert tenant.usage(position=position)["inputTokens"] == 2 * number
            number += 1
        return number - 1

    with ThreadPoolExecutor() as threads:
        working = threads.submit(work)
        rebuilt = server.cli("rebuild", "--json")
        stop.set()
    assert json.loads(rebuilt.stdout)["projections"] == [each.name for each in PROJECTIONS]
    assert tenant.usage()["outputTokens"] == working.result() > 3000
    assert server.cli("verify").returncode == 0
    assert sql(server, "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'mindscape%' ORDER BY 1") == [
        ("mindscape",),
        ("mindscape_views",),
    ]
    assert "Traceback" not in server.stderr


def test_the_past_is_rebuilt_into_tables_of_its_own(server):
    tenant = Tenant(server)
    tenant.send(span(1, start=0), span(2, start=10), span(3, start=1))
    done = server.cli("rebuild", "--at", instant(5), "--into", "monday", "-w", tenant.name)
    assert done.returncode == 0, done.stderr
    assert sql(server, "SELECT position FROM monday.spans ORDER BY 1") == [(2,), (4,)]
    assert tenant.usage()["spans"] == 3


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["nothing"], "Choose from: prices, "),
        (["--at", "2026-01-01"], "go with --into"),
        (["--at", "yesterday", "--into", "x"], "not a date or time"),
        (["--into", "public"], "The schema public exists"),
        (["--into", "mindscape_views"], "cannot name the schema"),
        (["--into", 'x"; DROP SCHEMA mindscape; --'], "cannot name the schema"),
    ],
)
def test_a_mistaken_rebuild_is_refused(server, arguments, complaint):
    refused = server.cli("rebuild", *arguments)
    assert refused.returncode != 0
    assert complaint in refused.stderr


def test_two_workers_fold_each_event_once(installation):
    workspace, storage = installation.workspace(), installation.storage
    spans = [span(number, chat(2, 1), parent=number + 1) for number in range(1, 200)]
    goals = {workspace.name: installation.record(workspace, export(*spans))}
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda batch: fill(installation.projector(batch=batch), goals), [3, 5]))
    assert (
        list(check_projections(storage.views, storage.workspaces, list(goals), PROJECTIONS, lambda *_: None))
        == []
    )


def test_a_projection_whose_rules_changed_starts_afresh_and_the_others_stay(installation):
    workspace = installation.workspace()
    installation.record(workspace, export(span(1)))
    installation.project(workspace)
    for version in (TRACES.version + 1, TRACES.version):
        with installation.storage.views.begin() as connection:
            schemas.ensure_tables(connection, LIVE, [replace(TRACES, version=version)])
    reached = installation.projector().progress(workspace.name).checkpoints
    assert {name: each.position for name, each in reached.items()} == {
        each.name: 0 if each is TRACES else 2 for each in PROJECTIONS
    }
    installation.project(workspace)
    assert installation.ask(workspace, "{ mind { usage { spans } } }")["mind"]["usage"]["spans"] == 1


def test_a_new_edition_of_the_price_list_reprices_the_models_seen_so_far(installation):
    class OldEdition:
        edition = "an old edition"

        def history(self, *_):
            return [(EPOCH, (Tariff((Rate(1000, 1000),)),))]

    def cost():
        return installation.ask(workspace, "{ mind { usage { costUsd } } }")["mind"]["usage"]["costUsd"]

    workspace, stop = installation.workspace(), threading.Event()
    installation.record(workspace, export(span(1, chat(1000, 0))), RateCopier(OldEdition()))
    installation.project(workspace)
    assert cost() == "1"
    with ThreadPoolExecutor() as threads:
        worker = threads.submit(run_worker, installation.url, stop)
        try:
            eventually(lambda: cost() == "0.003")
        finally:
            stop.set()
    worker.result()
