import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import psycopg
import pytest
from eventsourcing.persistence import IntegrityError

from mindscape.application.ports import Record
from mindscape.application.verify import check_chains
from mindscape.domain.events import stream_id
from mindscape.infrastructure.postgres.appending import _TAKEN, lock_head, seal, write
from tests.support.installation import CAUSE
from tests.support.processes import eventually
from tests.support.scratch import clean_environment


def note(number, version=0):
    return Record(stream_id("test", str(number)), version, "note", b"{}", 1, CAUSE.at, "owner")


def findings(installation, workspace):
    return list(check_chains(installation.storage.views, {workspace.name: 0}, lambda *_: None))


def test_a_reader_misses_nothing_among_four_racing_writer_processes(installation, tmp_path):
    workspace, rounds = installation.workspace(), 150
    script = Path(__file__).with_name("racing_writer.py")
    writers = [
        subprocess.Popen(
            [sys.executable, script, installation.url, workspace.name, f"writer{number}", str(rounds)],
            env=clean_environment(tmp_path),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for number in range(4)
    ]
    assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * 4
    for writer in writers:
        print(file=writer.stdin, flush=True)

    seen, racing = [], True
    while racing:
        racing = any(writer.poll() is None for writer in writers)
        after = seen[-1].id if seen else 1
        seen += workspace.store.select_notifications(after, 10_000, inclusive_of_start=False)

    assert [writer.wait() for writer in writers] == [0] * 4
    assert [each.id for each in seen] == list(range(2, 2 + rounds * (4 * 4 + 1)))
    assert len({each.state for each in seen}) == len(seen)
    order = [each.state.split(b"/")[0] for each in seen if each.state.startswith(b"writer")]
    assert sum(a != b for a, b in pairwise(order)) > 3, "The writers did not overlap."
    stamps = installation.sql(
        "SELECT recorded_at FROM mindscape.events WHERE workspace = %s ORDER BY position", workspace.name
    )
    assert stamps == sorted(stamps)
    assert findings(installation, workspace) == []


def test_nothing_commits_past_a_slow_commit_though_other_workspaces_go_on(installation):
    slow, other = installation.workspace(), installation.workspace()
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
    with ThreadPoolExecutor() as threads, psycopg.connect(installation.url) as open_transaction:
        cursor = open_transaction.cursor()
        write(cursor, slow.name, lock_head(cursor, slow.name), seal([note("slow")]))
        later = threads.submit(slow.store.insert_events, [note("later")])
        eventually(lambda: installation.sql(waiting))

        assert other.store.insert_events([note("elsewhere")]) == [2]
        assert slow.store.select_notifications(2, 10) == []
        open_transaction.commit()
        assert later.result() == [3]
    assert [each.originator_id for each in slow.store.select_notifications(2, 10)] == [
        note("slow").originator_id,
        note("later").originator_id,
    ]


def test_a_taken_version_refuses_the_whole_save_and_leaves_no_gap(installation):
    log = installation.workspace().store
    log.insert_events([note(1, 1)])
    with pytest.raises(IntegrityError):
        log.insert_events([note(2, 1), note(1, 1)])
    assert log.select_events(note(2).originator_id) == []
    assert log.insert_events([note(1, 2)]) == [3]


def test_known_observations_are_skipped_even_within_one_append(installation):
    log = installation.workspace().store
    log.append_new([note(1)])
    appended = log.append_new([note(1), note(2), note(2)])
    assert (appended.added, appended.position) == ([note(2)], 3)


def test_a_bulk_append_lets_go_of_the_lock_every_thousand_events(installation):
    workspace = installation.workspace()
    workspace.store.append_new([note(number) for number in range(2500)])
    commits = installation.sql(
        "SELECT count(*) FROM mindscape.events WHERE workspace = %s AND position > 1 "
        "GROUP BY xmin::text ORDER BY 1",
        workspace.name,
    )
    assert commits == [(500,), (1000,), (1000,)]


def test_the_envelope_and_content_come_back_as_they_went_in(installation):
    log = installation.workspace().store
    at = datetime.fromisoformat("2025-02-03T21:30:00.000007-08:00")
    record = replace(note(1), occurred_at=at, sources=(1,), label="short", body="long")
    log.insert_events([record])
    [stored] = log.select_events(record.originator_id)
    assert stored == record
    assert stored.occurred_at.isoformat() == at.isoformat()


def test_recording_time_never_goes_back_with_the_clock(installation):
    workspace = installation.workspace()
    installation.sql(
        "UPDATE mindscape.workspaces SET recorded_at = '2200-01-01Z' WHERE workspace = %s", workspace.name
    )
    workspace.store.insert_events([note(1)])
    [(stamp,)] = installation.sql(
        "SELECT max(recorded_at) FROM mindscape.events WHERE workspace = %s", workspace.name
    )
    assert stamp == datetime.fromisoformat("2200-01-01T00:00Z")


@pytest.mark.parametrize(
    "statement",
    ["UPDATE mindscape.events SET actor = 'x'", "DELETE FROM mindscape.events", "TRUNCATE mindscape.events"],
)
def test_the_database_itself_refuses_to_change_an_event(installation, statement):
    with pytest.raises(psycopg.errors.RaiseException, match="append-only"):
        installation.sql(statement)


def test_a_workspace_that_is_newer_than_the_statistics_is_still_searched_by_key(installation):
    installation.workspace().store.append_new([note(number) for number in range(3000)])
    installation.sql("ANALYZE")
    newer = installation.workspace()
    newer.store.append_new([note(number) for number in range(1000)])
    plan = installation.sql(f"EXPLAIN {_TAKEN}", [note(1).originator_id], [0], newer.name)
    assert any("Index Cond" in line and "stream_id" in line for (line,) in plan), plan
    assert installation.sql(
        "SELECT DISTINCT attstattarget FROM pg_attribute JOIN pg_class ON oid = attrelid "
        "WHERE attname = 'workspace' AND relkind = 'r' "
        "AND relname NOT IN ('workspaces', 'checkpoints', 'file_marks')"
    ) == [(0,)]


def test_the_workspace_leads_every_index_but_the_approximate_ones_which_take_one_column(installation):
    indexes = installation.sql(
        "SELECT indexdef FROM pg_indexes WHERE schemaname LIKE 'mindscape%' "
        "AND tablename NOT IN ('alembic_version', 'layouts') AND indexdef NOT LIKE '%USING hnsw%'"
    )
    assert len(indexes) > 10
    assert [index for (index,) in indexes if "(workspace" not in index] == []
