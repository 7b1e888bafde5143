"""The real product in a home of its own, and the ways to break it.

`serve` keeps its private Postgres running by itself. The rig starts the API, the worker and Redis again, as a
service manager would. Each is forked with its imports done, which keeps a round short.
"""

import json
import os
import select
import signal
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from mindscape.infrastructure.home import Home
from mindscape.infrastructure.postgres.embedded import leftovers
from tests.support import forks
from tests.support.mail import free_port
from tests.support.processes import descendants, eventually, postmaster, running
from tests.support.scratch import clean_environment
from tests.support.server import MINDSCAPE, PATIENCE

_MODULES = (
    *("mindscape.entrypoints.serve.api", "mindscape.entrypoints.serve.run", "mindscape.entrypoints.worker"),
    *("mindscape.infrastructure.postgres.migrations", "mindscape.infrastructure.extractors.rules"),
    *("mindscape.infrastructure.messenger", "anthropic", "redis.asyncio", "rich.progress", "tokenizers"),
)
_BACKENDS = """SELECT pid, state <> 'idle' FROM pg_stat_activity
    WHERE backend_type = 'client backend' AND pid <> pg_backend_pid() ORDER BY pid"""


class Command(forks.Fork):
    """Its files have no name, and lie off the disk that is filled."""

    def __init__(self, arguments, environment):
        self.name, self.began = arguments[0], time.time()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        reading, writing = os.pipe()
        with os.fdopen(writing) as output, Path(os.devnull).open() as nothing:
            streams = [nothing, output, self._errors]
            command = [*MINDSCAPE, *arguments]
            super().__init__(command, env=environment, cwd="/", streams=streams, modules=_MODULES)
        self.stdout = os.fdopen(reading)

    @property
    def stderr(self):
        return os.pread(self._errors.fileno(), 1 << 24, 0).decode(errors="replace")

    def answer(self):
        spoke = select.select([self.stdout], [], [], 10 * PATIENCE)[0]
        line = self.stdout.readline() if spoke else ""
        assert line, f"`mindscape {self.name}` gave no answer:\n{self.stderr}"
        return line

    def end(self):
        self.kill()
        self.wait()


class Rig:
    def __init__(self, home, redis, **environment):
        self.home, self.redis, self.port = home, redis, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        environment |= {"MINDSCAPE_GRPC_PORT": 0, "MINDSCAPE_REDIS_URL": redis.url}
        self._environment = clean_environment(home, **environment)
        self._commands, self.logs = [], []

    def __enter__(self):
        try:
            self._start_api()
            self.database_url = Home(self.home).server().database_url
            self._start_worker()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for command in self._commands:
            command.end()
        self._collect()
        if (data := self.home / "postgres" / "data").exists():
            leftovers.end_processes(data)

    def run(self, *arguments):
        """In the background. Given the database's URL, no command starts Postgres while `serve` is down."""
        given = {} if arguments[0] == "serve" else {"MINDSCAPE_DATABASE_URL": self.database_url}
        self._collect()
        self._commands.append(command := Command(arguments, self._environment | given))
        return command

    def running(self, name):
        return [each for each in self._commands if each.name == name and each.poll() is None]

    def _collect(self):
        for command in [each for each in self._commands if each.poll() is not None]:
            self.logs.append((command.name, command.stderr))
            command.stdout.close()
            self._commands.remove(command)

    def _start_api(self):
        self.api = self.run("serve", "--no-worker", "--json", "--port", str(self.port))
        self.token = json.loads(self.api.answer())["token"]

    def _start_worker(self):
        self.worker = self.run("worker")

    def sql(self, statement):
        with psycopg.connect(self.database_url, autocommit=True, connect_timeout=5) as connection:
            return connection.execute(statement).fetchall()

    def kill_api(self, _):
        self.api.end()
        return self._start_api

    def kill_worker(self, _):
        self.worker.end()
        return self._start_worker

    def kill_redis(self, _):
        self.redis.kill()
        return self.redis.start

    def kill_postgres(self, _):
        _kill_together(self._postgres())

    def kill_backend(self, pick):
        """A busy one, if there is one."""
        ours = {process.pid: process for process in self._postgres()}
        backends = [(pid, busy) for pid, busy in self.sql(_BACKENDS) if pid in ours]
        choice = [pid for pid, busy in backends if busy] or [pid for pid, _ in backends]
        try:
            ours[choice[pick % len(choice)]].kill()
        except psutil.NoSuchProcess:
            self.kill_backend(pick)

    def kill_everything(self, _):
        """A rebuild or a backup too."""
        commands = []
        for command in self._commands:
            with suppress(psutil.NoSuchProcess):
                commands += [psutil.Process(command.pid)] if command.poll() is None else []
        _kill_together([*commands, *self._postgres(), psutil.Process(self.redis.process.pid)])
        for process in (*self._commands, self.redis.process):
            process.wait()
        return lambda: (self.redis.start(), self._start_api(), self._start_worker())

    def outgrow_the_wal(self):
        """Postgres fills files that it has made in advance. This uses them up, and then it panics."""
        with suppress(psycopg.OperationalError):
            for _ in range(200):
                self.sql("SELECT pg_logical_emit_message(true, '', ''), pg_switch_wal()")
            raise AssertionError("The write-ahead log found room on a full disk.")

    def _postgres(self):
        leader = postmaster(self.home)
        assert leader.ppid() == self.api.pid
        return [leader, *descendants(leader.pid)]


def _kill_together(processes):
    """Stopped first, so that none sees another die."""
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
    eventually(lambda: not running(processes))
