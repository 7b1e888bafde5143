"""A Postgres of its own, and a real streaming replica of it that logs each statement."""

import signal
import subprocess
from contextlib import contextmanager, suppress

import psutil
import psycopg

from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres, cluster
from mindscape.infrastructure.postgres.embedded.account import Account
from tests.support.processes import descendants, eventually
from tests.support.scratch import ROUTE, scratch_folder


def sql(url, statement, *parameters):
    """The replica cancels any statement that is in the way of its replay, and it is then sent again."""
    while True:
        with suppress(psycopg.errors.SerializationFailure), psycopg.connect(url, autocommit=True) as session:
            cursor = session.execute(statement, parameters or None)
            return cursor.fetchall() if cursor.description is not None else None


class Replica:
    def __init__(self, home, primary_url):
        self.primary_url, self.log = primary_url, home / "replica.log"
        self._programs, self._data = home / "postgres" / cluster.NEW_MAJOR_VERSION / "bin", home / "replica"
        self._account = Account.for_data(self._data)
        self.url = f"postgresql://{cluster.ROLE}@/{cluster.DATABASE}?host={self._data}"
        self._account.own(self._data)
        copy = [self._programs / "pg_basebackup", "-d", primary_url, "-D", self._data]
        copy += ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest"]
        assert self._account.spawn(copy, subprocess.DEVNULL).wait() == 0

    def start(self):
        settings = {
            "listen_addresses": "",
            "port": 5432,
            "unix_socket_directories": self._data,
            "max_connections": 200,
            "log_statement": "all",
            "max_standby_streaming_delay": 0,
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        with self.log.open("ab") as log:
            self.process = self._account.spawn([self._programs / "postgres", "-D", self._data, *options], log)
        eventually(self._answers)

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def times_asked(self, words):
        return self.log.read_text(errors="replace").count(words)

    def catch_up(self):
        # A commit that waits for the disk takes along those before it that did not.
        [(end,)] = sql(self.primary_url, "SELECT pg_logical_emit_message(true, 'test', '')::text")
        eventually(lambda: sql(self.url, "SELECT pg_last_wal_replay_lsn() >= %s::pg_lsn", end) == [(True,)])

    @contextmanager
    def paused(self):
        self.catch_up()
        sql(self.url, "SELECT pg_wal_replay_pause()")
        try:
            eventually(lambda: sql(self.url, "SELECT pg_get_wal_replay_pause_state()") == [("paused",)])
            yield
        finally:
            sql(self.url, "SELECT pg_wal_replay_resume()")

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        processes = [psutil.Process(self.process.pid), *descendants(self.process.pid)]
        try:
            _signal(processes, signal.SIGSTOP)
            yield
        finally:
            _signal(processes, signal.SIGCONT)

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(psycopg.OperationalError):
            return sql(self.url, "SELECT 1")


def _signal(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


@contextmanager
def replicated_postgres():
    with scratch_folder() as home, EmbeddedPostgres(home, ROUTE.channel) as url:
        for setting in ("fsync = off", "wal_writer_delay = '10ms'"):
            sql(url, f"ALTER SYSTEM SET {setting}")
        sql(url, "SELECT pg_reload_conf()")
        replica = Replica(home, url)
        try:
            replica.start()
            yield replica
        finally:
            replica.stop()
