"""Two API nodes and two workers on one Postgres, with a real replica and a real Redis."""

import asyncio
import re
import signal
import subprocess
import time
from contextlib import ExitStack, aclosing, closing, contextmanager, suppress

import psycopg
import pytest
from sqlalchemy import text
from websockets import ConnectionClosed

from mindscape.application.reading import Reader
from mindscape.bootstrap import open_storage, prepare_database
from mindscape.domain.access import Principal, Role
from mindscape.domain.errors import Refused
from mindscape.infrastructure.postgres import replica as routing
from mindscape.infrastructure.postgres import replica_watch
from mindscape.infrastructure.postgres.pulse import PostgresPulse
from mindscape.infrastructure.postgres.replica import PostgresReplica
from mindscape.infrastructure.postgres.replica_watch import check_replica
from mindscape.projections.catalogue import PROJECTIONS
from tests.support import forks
from tests.support.installation import Installation
from tests.support.memory import drained
from tests.support.otlp import export, span
from tests.support.postgres import scratch_database
from tests.support.processes import eventually
from tests.support.redis import real_redis
from tests.support.replica import replicated_postgres, sql
from tests.support.scratch import clean_environment, scratch_folder
from tests.support.server import MINDSCAPE, Server
from tests.support.tenant import Tenant

TEXTS = "{ mind { episodes { nodes { text } } } }"
AWAY = "(MINDSCAPE_READ_DATABASE_URL) is not answering"
CONTENT = "FROM mindscape.content"
LOCKS_OF = """SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE application_name = %s AND mode = 'ExclusiveLock' AND locktype <> 'virtualxid'"""
WAITS_OF = "SELECT FROM pg_stat_activity WHERE application_name = %s AND wait_event_type = 'Lock'"
TURNS_OF = "SELECT FROM pg_stat_activity WHERE application_name = %s AND query LIKE %s"


@pytest.fixture(scope="module")
def replica():
    with replicated_postgres() as replica:
        yield replica


@contextmanager
def worker(name, url, shared):
    """The database knows it by its name."""
    with scratch_folder() as home, (home / "stderr").open("w+") as stderr:
        named = {"MINDSCAPE_DATABASE_URL": f"{url}&application_name={name}"}
        options = {"env": clean_environment(home, **shared | named), "cwd": "/", "stderr": stderr}
        launch = forks.launch if forks.can_fork(options["env"]) else subprocess.Popen
        process = launch([*MINDSCAPE, "worker"], **options)
        try:
            yield process
        finally:
            process.kill()
            process.wait()
        assert "Traceback" not in (logged := (home / "stderr").read_text()), logged


def texts(tenant, token=None):
    return {each["text"] for each in tenant.ask(TEXTS, token=token)["mind"]["episodes"]["nodes"]}


def reads_from(replica, tenant):
    before = replica.times_asked(CONTENT)
    return bool(texts(tenant)) and replica.times_asked(CONTENT) > before


def logged(url, tenant, topic):
    statement = (
        "SELECT convert_from(payload, 'UTF8')::json FROM mindscape.events WHERE workspace = %s AND topic = %s"
    )
    return [payload for (payload,) in sql(url, statement, tenant.name, topic)]


def send(tenant, *numbers):
    assert tenant.post(export(*(span(number, trace=number) for number in numbers))).status_code == 200
    return tenant.ask("{ status { head } }")["status"]["head"]


def traces_by(tenant, position):
    return tenant.mind('traces(filter: {service: "shop"}) { totalCount }', position=position)["traces"][
        "totalCount"
    ]


def test_two_nodes_and_two_workers_read_from_a_replica_and_outlast_the_loss_of_any(replica):
    url = replica.primary_url
    with ExitStack() as running:
        backups = running.enter_context(scratch_folder())
        shared = {
            "MINDSCAPE_DATABASE_URL": url,
            "MINDSCAPE_READ_DATABASE_URL": replica.url,
            "MINDSCAPE_REDIS_URL": running.enter_context(real_redis()).url,
            "MINDSCAPE_OWNER_TOKEN": "one-for-all",
            "MINDSCAPE_BACKUP_DIR": backups,
            "MINDSCAPE_REMEMBER_RUNS": "off",
        }
        workers = [running.enter_context(worker(name, url, shared)) for name in ("first", "second")]
        nodes = [Server(running.enter_context(scratch_folder()), **shared) for _ in range(2)]
        for node in nodes:
            running.callback(node.stop)
            node.start(arguments=["--no-worker"])
        here = Tenant(nodes[0])
        there = Tenant(nodes[1], here.name)

        a_paused_replica_changes_no_answer(replica, here, there)
        subscribers_resume_on_the_other_node(url, here, there)
        work_moves_to_the_other_worker(url, there, *workers)

        [_] = backups.glob("*.backup")
        assert (backups / "erasures.jsonl").read_text()
        assert eventually(lambda: reads_from(replica, there))
        replica.stop()
        try:
            assert traces_by(there, send(there, 50)) == 23
            assert "The oars are in the loft." in texts(there)
            eventually(lambda: AWAY in nodes[1].stderr)
        finally:
            replica.start()
        assert eventually(lambda: reads_from(replica, there))
        assert nodes[1].stderr.count(AWAY) == 1
        figures = there.http.get("/metrics", headers=there.headers).text
        assert re.search(r'mindscape_replica_reads_total{served_by="replica"} [1-9]', figures)
        assert "mindscape_replica_lag_events " in figures
        assert "Traceback" not in nodes[0].stderr + nodes[1].stderr
        verified = nodes[1].cli("verify")
        assert verified.returncode == 0, verified.stdout + verified.stderr


def a_paused_replica_changes_no_answer(replica, here, there):
    said = {"a": "The canoe is green.", "b": "The shed is red.", "c": "The gate is blue."}
    here.command("remember", messages=[{"text": words, "key": key} for key, words in said.items()])
    viewer = here.token("VIEWER", ceiling="PRIVATE")
    drained(here)
    assert eventually(lambda: reads_from(replica, there))
    assert texts(there, viewer) == set(said.values())

    with replica.paused(), there.socket() as socket:
        here.command("erase", keys=["a"])
        here.command("reclassify", key="b", sensitivity="SENSITIVE")
        assert texts(there, viewer) == {said["c"]}
        assert sql(replica.url, f"SELECT {CONTENT} WHERE position(%s IN body) > 0", said["a"].encode())
        here.command("revokeToken", name="VIEWER")
        assert there.error(TEXTS, token=viewer)["extensions"]["code"] == "UNAUTHENTICATED"

        socket.subscribe('subscription { mind { traces(filter: {service: "shop"}) { totalCount } } }').next()
        position = send(here, 1)
        assert (traces_by(there, position), traces_by(there, position - 1)) == (1, 0)
        socket.until(lambda mind: mind["traces"]["totalCount"] == 1)


def subscribers_resume_on_the_other_node(url, here, there):
    following = "subscription {{ events(after: {}) {{ position hash }} }}"
    with here.socket() as socket:
        seen = [socket.subscribe(following.format(0)).next()]
        send(here, *range(2, 12))
        here.server.kill()
        with suppress(ConnectionClosed):
            while True:
                seen.append(socket.next())
    head = send(there, *range(7, 22))
    with there.socket() as socket:
        socket.subscribe(following.format(seen[-1]["position"]))
        while seen[-1]["position"] < head:
            seen.append(socket.next())
    log = "SELECT position, encode(hash, 'hex') FROM mindscape.events WHERE workspace = %s AND position <= %s"
    assert [(each["position"], each["hash"]) for each in seen] == sorted(sql(url, log, here.name, head))
    assert traces_by(there, head) == 21


def work_moves_to_the_other_worker(url, tenant, first, second):
    def is_set_aside():
        second.send_signal(signal.SIGCONT)
        eventually(lambda: not sql(url, LOCKS_OF, "second"))
        second.send_signal(signal.SIGSTOP)
        time.sleep(0.05)  # For a statement that was on its way.
        return not sql(url, LOCKS_OF, "second")

    def backups_begun():
        return logged(url, tenant, "night.step_begun").count({"organism": "mindscape.backup"})

    # The first is held up in the middle of a night, of the lane's batch and of a fold.
    eventually(is_set_aside)
    with psycopg.connect(url) as obstacle:
        obstacle.execute("SELECT pg_advisory_xact_lock(hashtextextended('backups', 0))")
        tenant.ask("mutation { dream { position } }")
        eventually(backups_begun)
        obstacle.execute("LOCK mindscape.vectors IN SHARE MODE")
        tenant.command("remember", messages=[{"text": "The oars are in the loft."}])
        eventually(lambda: sql(url, WAITS_OF, "first"))
        obstacle.execute("LOCK mindscape_views.checkpoints IN SHARE MODE")
        position = send(tenant, 22)
        eventually(lambda: len(sql(url, WAITS_OF, "first")) >= 2)
        second.send_signal(signal.SIGCONT)
        # It has heard of all this, and has found it taken. No further event will remind it.
        eventually(
            lambda: sql(url, TURNS_OF, "second", "SELECT pg_try_%folds of%") or sql(url, WAITS_OF, "second")
        )
        first.kill()
        first.wait()

    eventually(lambda: logged(url, tenant, "night.ended"))
    assert traces_by(tenant, position) == 22
    drained(tenant)
    endings = [
        each["organism"] for each in logged(url, tenant, "night.step_ended") if each["ending"] == "done"
    ]
    assert (len(endings), len(set(endings)), backups_begun()) == (8, 8, 2)
    assert len(logged(url, tenant, "night.begun")) == 1
    assert (
        len(logged(url, tenant, "message.understood")) == len(logged(url, tenant, "message.remembered")) == 4
    )


def test_the_primary_answers_whatever_the_replica_lacks_or_fails_at(replica, monkeypatch, caplog):
    url = replica.primary_url
    prepare_database(url)

    async def story(installation, workspace):
        async with aclosing(PostgresReplica(replica.url, installation.engine, 60)) as used:
            reader = Reader(installation.engine, PostgresPulse(url), PROJECTIONS, replica=used)

            async def present():
                progress = await reader.progress(workspace.name)
                return reader.as_of(Principal("owner", Role.OWNER, workspace.name), progress, progress.head)

            async def who(snapshot=None, condition="true"):
                asking = text(f"SELECT pg_is_in_recovery() FROM mindscape.installation WHERE {condition}")
                return (
                    "replica" if await (snapshot or await present()).rows(asking) == [(True,)] else "primary"
                )

            used.state.is_serving = True  # So that no look at it turns the reads away first.
            with replica.paused():
                early = await present()
                assert await who(early) == "replica"
                installation.record(workspace, export(span(1)))
                assert await who() == "primary"
                monkeypatch.setattr(routing, "LEASE", 0)
                assert await who(early) == "primary"
            with replica.paused():
                assert await who() == "replica"
                installation.project(workspace)
                assert await who() == "primary"

            replica.catch_up()
            slow = "CASE WHEN pg_is_in_recovery() THEN pg_sleep(50) IS NOT NULL ELSE true END"
            reading = asyncio.create_task(who(condition=slow))
            sleeping = "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
            await asyncio.to_thread(eventually, lambda: sql(replica.url, sleeping))
            sql(
                url,
                "BEGIN; LOCK mindscape.installation; SELECT pg_logical_emit_message(true, 'test', ''); "
                "COMMIT",
            )
            assert await reading == "primary"
            replica.catch_up()
            assert await who() == "replica"

            monkeypatch.setattr(replica_watch, "PACE", 0.05)
            monkeypatch.setattr(replica_watch, "_PATIENCE", 1)
            used.state.start()
            with replica.paused():
                installation.record(workspace, export(span(2), span(3)))
                await asyncio.to_thread(eventually, lambda: used.state.lag == 2 and not used.state.is_serving)
            await asyncio.to_thread(eventually, lambda: used.state.is_serving)
            with replica.frozen():
                assert [await who(), await who()] == ["primary"] * 2
            await asyncio.to_thread(eventually, lambda: used.state.is_serving)
            assert await who() == "replica"

    with open_storage(url) as storage, closing(Installation(url, storage)) as installation:
        installation.loop.run_until_complete(story(installation, installation.workspace()))
    for trouble in ("failed a read with SerializationFailure", "is behind", "is not answering"):
        assert caplog.text.count(trouble) == 1


def test_a_replica_of_something_else_is_refused_and_one_that_is_away_is_not(replica, caplog):
    url = replica.primary_url
    prepare_database(url)
    check_replica(replica.url, url)
    with scratch_database(url) as other:
        with pytest.raises(Refused, match="no copy"):
            check_replica(other, url)
        sql(
            other,
            "CREATE SCHEMA mindscape; CREATE TABLE mindscape.installation AS SELECT gen_random_uuid() AS id",
        )
        with scratch_folder() as home:
            node = Server(home, MINDSCAPE_DATABASE_URL=url, MINDSCAPE_READ_DATABASE_URL=other)
            refused = node.cli("serve", "--port", 0, "--no-worker")
    assert refused.returncode != 0
    assert "MINDSCAPE_READ_DATABASE_URL is no copy of this installation's database" in refused.stderr
    with pytest.raises(Refused, match="MINDSCAPE_READ_DATABASE_URL is not a Postgres URL"):
        check_replica("replica.example", url)
    check_replica(f"{replica.url}&port=1", url)
    assert "cannot be checked yet" in caplog.text
