import os
import shutil
import subprocess

import psycopg
import pytest

from mindscape.domain.errors import NotFound, Refused, Unavailable
from mindscape.entrypoints.database import reach_database
from mindscape.infrastructure.home import Home, ServerAddress
from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres
from mindscape.settings import Settings
from tests.support.processes import descendants, eventually, postmaster, running
from tests.support.scratch import ROUTE


def embedded(home):
    return EmbeddedPostgres(home, ROUTE.channel)


def ask(url, query):
    with psycopg.connect(url, autocommit=True) as connection:
        return connection.execute(query).fetchone()[0]


def holds_the_note(url):
    return ask(url, "SELECT words FROM note") == "kept"


@pytest.fixture(scope="module")
def home(home):
    with embedded(home) as url, psycopg.connect(url) as connection:
        connection.execute("CREATE EXTENSION vector; CREATE TABLE note AS SELECT 'kept' AS words")
    return home


def test_it_is_postgres_18_with_pgvector_unicode_and_fsync(home):
    with embedded(home) as url:
        assert ask(url, "SHOW server_version").startswith("18.")
        assert ask(url, "SELECT '[0,0]'::vector <-> '[3,4]'") == 5
        assert ask(url, "SELECT lower('ÄΩ')") == "äω"
        assert (ask(url, "SHOW fsync"), ask(url, "SHOW synchronous_commit")) == ("on", "on")


def test_stopping_leaves_no_process(home):
    postgres = embedded(home)
    with postgres:
        processes = [postmaster(home), *descendants(postmaster(home).pid)]
        assert postgres.alive()
    assert not postgres.alive()
    assert running(processes) == []


def test_it_has_no_tcp_port_and_only_private_folders(home):
    with embedded(home) as url:
        assert ask(url, "SHOW listen_addresses") == ""
        for setting in ("unix_socket_directories", "data_directory"):
            assert os.stat(ask(url, f"SHOW {setting}")).st_mode & 0o077 == 0  # noqa: PTH116


def test_under_root_it_is_unprivileged_and_refuses_other_users(home, stranger):
    with embedded(home) as url:
        assert postmaster(home).uids().real not in (0, stranger.pw_uid)
        psql = [home / "postgres/18/bin/psql", url, "--command", "SELECT 1"]
        assert subprocess.run(psql, capture_output=True).returncode == 0
        refused = subprocess.run(psql, capture_output=True, text=True, user=stranger.pw_uid, cwd="/", env={})
        assert "Permission denied" in refused.stderr


def test_under_root_a_closed_ancestor_is_named_and_left_closed(folder, stranger):
    (folder / "closed").mkdir(mode=0o700)
    with pytest.raises(Refused, match=f"cannot enter {folder}/closed. Set MINDSCAPE_HOME"):
        embedded(folder / "closed/deeper/home").start()
    assert (folder / "closed").stat().st_mode & 0o777 == 0o700


def test_it_starts_again_at_the_same_url_after_its_postmaster_was_killed_amid_a_query(home):
    postgres = embedded(home)
    with postgres as url:
        busy = psycopg.connect(url)
        busy.pgconn.send_query(b"DO $$ BEGIN LOOP END LOOP; END $$")
        eventually(lambda: ask(url, "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'DO%'"))
        backends = descendants(postmaster(home).pid)
        postmaster(home).kill()
        eventually(lambda: not postgres.alive())
        assert postgres.start() == url
        assert holds_the_note(url)
        assert running(backends) == []
        busy.close()


def test_a_zombie_postmaster_does_not_block_the_next_start(home):
    with embedded(home):
        postmaster(home).kill()  # We are its parent, and do not reap it until the block ends.
        with embedded(home) as url:
            assert holds_the_note(url)


def test_another_postgres_that_got_the_recorded_pid_is_left_alone(home, postgres_url):
    with psycopg.connect(postgres_url) as other:
        with embedded(home):
            lines = (home / "postgres/data/postmaster.pid").read_text().splitlines(keepends=True)
        stale = home / "postgres/data/postmaster.pid"
        stale.write_text("".join([f"{other.info.backend_pid}\n", *lines[1:]]))
        with embedded(home) as url:
            assert holds_the_note(url)
        assert other.execute("SELECT 1").fetchone() == (1,)


def test_a_copied_home_works_at_a_long_path_with_spaces_and_spares_the_original(home, folder):
    copy = folder / "my mind, copied" / ("x" * 100)
    shutil.copytree(home, copy, symlinks=True)
    with embedded(home) as original, embedded(copy) as url:
        assert holds_the_note(url)
        assert ask(url, "SELECT setting FROM pg_config WHERE name = 'CONFIGURE'").count(str(home)) == 0
        assert holds_the_note(original)


def test_the_data_folder_chooses_the_major_version(folder):
    (folder / "postgres/data").mkdir(parents=True)
    (folder / "postgres/data/PG_VERSION").write_text("17\n")
    with pytest.raises(Unavailable, match="Cannot download Postgres 17"):
        EmbeddedPostgres(folder, str(folder / "no-channel")).start()


def test_a_command_starts_the_homes_postgres_for_its_duration_and_holds_the_home(home):
    with reach_database(Settings(home=home)) as url:
        assert holds_the_note(url)
        process = postmaster(home)
        with pytest.raises(Unavailable, match="already running"), Home(home).lock():
            pass
    assert running([process]) == []


def test_a_command_prefers_its_setting_and_then_the_running_servers_database(folder):
    with Home(folder).announce(ServerAddress("http://127.0.0.1:1", "token", "postgresql:///servers")):
        with reach_database(Settings(home=folder, database_url="postgresql:///own")) as url:
            assert url == "postgresql:///own"
        with reach_database(Settings(home=folder)) as url:
            assert url == "postgresql:///servers"


def test_a_command_makes_no_database_where_there_is_none(folder):
    with pytest.raises(NotFound, match="There is no database"), reach_database(Settings(home=folder / "new")):
        pass
    assert not (folder / "new").exists()
