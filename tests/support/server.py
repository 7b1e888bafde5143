"""The real `mindscape serve`, run as a user would run it."""

import json
import os
import select
import signal
import ssl
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
import psycopg

from mindscape.infrastructure.home import Home
from mindscape.infrastructure.postgres.embedded import leftovers
from mindscape.infrastructure.postgres.engines import connection_options
from tests.support import forks
from tests.support.processes import eventually
from tests.support.scratch import clean_environment

MINDSCAPE = [str(Path(sys.executable).with_name("mindscape"))]
PATIENCE = 240
OWNER = object()

# For httpx, which would otherwise read every authority's certificate for each client and each lone request.
PLAIN = {"trust_env": False, "verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}

# Remembered runs would add events at moments of their own, and load a model.
_DEFAULTS = {"MINDSCAPE_GRPC_PORT": 0, "MINDSCAPE_REMEMBER_RUNS": "off"}


class Server:
    """Use it in a `with` block, or call `start` and `stop`. Keyword arguments become variables.

    Its processes are forked, which spares them their imports. A `command` is run from the start instead.
    """

    def __init__(self, home, *, command=None, user=None, **environment):
        self.home = Path(home)
        self.command = command or MINDSCAPE
        self._forks = not (command or user)
        self.environment = clean_environment(home, **_DEFAULTS | environment)
        self.process = None
        self._as_user = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if user else {}
        self._stderr = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def launch(self, *arguments):
        """Run `mindscape serve` with these arguments, and do not wait for it."""
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        command = [*self.command, "serve", *arguments]
        options = {"env": self.environment, "cwd": "/", "stderr": self._stderr}
        if self._forks and forks.can_fork(self.environment):
            self.process = forks.launch(command, **options)
            return
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **options,
            **self._as_user,
        )

    def start(self, port=0, *, arguments=()):
        self.launch("--port", str(port), "--json", *arguments)
        try:
            spoke = select.select([self.process.stdout], [], [], PATIENCE)[0]
            line = self.process.stdout.readline() if spoke else ""
            assert line, f"The server did not start:\n{self.stderr}"
            self.banner = json.loads(line)
            if isinstance(self.process, forks.Fork) and "--no-worker" not in arguments:
                self._wait_for_the_worker()
        except BaseException:
            self.stop()
            raise
        self.url, self.token, self.link = (self.banner[name] for name in ("url", "token", "link"))
        self.port = httpx.URL(self.url).port
        return self

    def _wait_for_the_worker(self):
        """A forked server is ready before its worker."""
        # It listens, and takes its turns at folding, on one connection.
        listening = """SELECT FROM pg_stat_activity
            WHERE datname = current_database() AND query LIKE 'SELECT pg_%folds of%'"""
        url = Home(Path(self.banner["home"])).server().database_url
        with psycopg.connect(**connection_options(url), autocommit=True) as database:
            eventually(lambda: database.execute(listening).rowcount)

    def stop(self):
        """Stop it as Ctrl-C would, and end the Postgres that a killed server left behind."""
        try:
            if self.process and self.process.poll() is None:
                self.signal(signal.SIGINT)
                self.process.wait(60)
        finally:
            if self.process and self.process.poll() is None:
                self.kill()
            if (data := self.home / "postgres" / "data").exists():
                leftovers.end_processes(data)

    def kill(self):
        """`kill -9` the server. Its Postgres runs on until the next `start` or `stop`."""
        self.signal(signal.SIGKILL)
        self.process.wait()

    def signal(self, number):
        """To the whole process group, as a terminal does."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    @property
    def stderr(self):
        return os.pread(self._stderr.fileno(), 1 << 24, 0).decode(errors="replace")

    def graphql(self, query, variables=None, token=OWNER, workspace=None):
        """The whole response. A token of None sends no Authorization header."""
        token = self.token if token is OWNER else token
        headers = {"Authorization": token and f"Bearer {token}", "Mindscape-Workspace": workspace}
        return httpx.post(
            f"{self.url}/graphql",
            json={"query": query, "variables": variables or {}},
            headers={name: value for name, value in headers.items() if value},
            timeout=60,
            **PLAIN,
        ).json()

    def cli(self, *arguments, **options):
        command = [*self.command, *map(str, arguments)]
        options = {"env": self.environment, "timeout": PATIENCE} | options
        if self._forks and options.keys() <= forks.OPTIONS and forks.can_fork(options["env"]):
            return forks.run(command, **options)
        return subprocess.run(command, **{"capture_output": True, "text": True} | options, **self._as_user)
