from datetime import UTC, datetime, timedelta

from mindscape.application.health import HealthMonitor, Machine, record_health
from mindscape.domain.health import INTERVAL, HealthSampled
from mindscape.domain.instants import DAY
from tests.support.otlp import instant, span
from tests.support.processes import eventually
from tests.support.reports import time

STEP = timedelta(microseconds=INTERVAL)

_SIZE = """
    SELECT sum(pg_total_relation_size(oid)) FROM pg_class
    WHERE relkind = 'r' AND relnamespace::regnamespace::text LIKE 'mindscape%'
"""


def monitor(installation):
    storage, machine = installation.storage, Machine(12.0, 2**32, 2**34, 10**11, 10**12)
    return HealthMonitor(storage.views, storage.workspaces, installation.projector(), lambda: machine)


def test_the_worker_samples_the_real_machine_and_leaves_the_workspace_looking_unused(shared_server):
    query = """{ mind {
        health { memoryUsedBytes memoryTotalBytes diskUsedBytes diskTotalBytes databaseBytes }
        organism(id: "mindscape.health") { label creature alwaysOn own silent }
        traces(filter: {service: "mindscape"}) { totalCount }
    } }"""
    eventually(lambda: shared_server.graphql(query)["data"]["mind"]["health"])
    health, organism, traces = shared_server.graphql(query)["data"]["mind"].values()
    assert 0 < health["memoryUsedBytes"] < health["memoryTotalBytes"]
    assert 0 < health["databaseBytes"] < health["diskUsedBytes"] <= health["diskTotalBytes"]
    assert tuple(organism.values()) == ("Health Monitor", "minotaur", True, True, False)
    assert traces == {"totalCount": 0}


def test_an_idle_day_with_two_workers_adds_well_under_five_megabytes(installation):
    workspace, workers = installation.storage.workspaces.get("default"), [monitor(installation) for _ in "ab"]
    projector = installation.projector()
    [(before,)] = installation.sql(_SIZE)
    for number in range(DAY // INTERVAL):
        for worker in workers[: 2 if number < 10 else 1]:
            worker.visit(["default"], time(0) + number * STEP)
        if number % 24 == 23:
            projector.step("default")
    [(after,)] = installation.sql(_SIZE)
    assert after - before < 1_000_000
    assert installation.ask(workspace, "{ mind { position beganAt healthHistory { totalCount } } }")[
        "mind"
    ] == {
        "position": 2 + 2 * 288,
        "beganAt": None,
        "healthHistory": {"totalCount": 288},
    }


def test_another_workspace_is_sampled_only_while_it_is_in_use(reef):
    def samples_after_visit(now):
        monitor(reef.installation).visit([reef.workspace.name], now)
        return reef.mind("healthHistory { nodes { lagEvents } }")["healthHistory"]["nodes"]

    assert samples_after_visit(datetime.now(UTC) + STEP) == []
    reef.send(span(1))
    between = datetime.now(UTC)
    assert samples_after_visit(between) == []
    reef.send(span(2))
    assert samples_after_visit(between + STEP) == [{"lagEvents": 1}]
    assert len(samples_after_visit(between + 3 * STEP)) == 1


def test_the_past_shows_the_sample_of_its_time_and_a_full_disk_blocks_the_monitor(reef):
    record_health(reef.workspace, HealthSampled(12.0, 1, 4, 50, 100, 9_000_000, 0, 0), time(0))
    record_health(reef.workspace, HealthSampled(80.0, 1, 4, 99, 100, 9_000_000, 0, 0), time(300))
    assert [reef.mind("health { at }", at=at)["health"] for at in (-1, 299, 300)] == [
        None,
        {"at": instant(0)},
        {"at": instant(300)},
    ]
    assert [reef.organism("mindscape.health", "state metric", at=at) for at in (0, 300)] == [
        ("IDLE", "CPU 12% · memory 25% · disk 50%"),
        ("BLOCKED", "CPU 80% · memory 25% · disk 99%"),
    ]
