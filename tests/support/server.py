"""The real `mindscape serve`, run as a user would run it."""

import json
import os
import select
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx

from mindscape.infrastructure.postgres.embedded import leftovers
from tests.support.scratch import clean_environment

MINDSCAPE = [str(Path(sys.executable).with_name("mindscape"))]
PATIENCE = 240
OWNER = object()

# Remembered runs would add events at moments of their own, and load a model.
_DEFAULTS = {"MINDSCAPE_GRPC_PORT": 0, "MINDSCAPE_REMEMBER_RUNS": "off"}


class Server:
    """Use it in a `with` block, or call `start` and `stop`. Keyword arguments become variables."""

    def __init__(self, home, *, command=MINDSCAPE, user=None, **environment):
        self.home = Path(home)
        self.command = command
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
        self.process = subprocess.Popen(
            [*self.command, "serve", *arguments],
            env=self.environment,
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            text=True,
            start_new_session=True,
            **self._as_user,
        )

    def start(self, port=0, *, arguments=()):
        self.launch("--port", str(port), "--json", *arguments)
        try:
            spoke = select.select([self.process.stdout], [], [], PATIENCE)[0]
            line = self.process.stdout.readline() if spoke else ""
            assert line, f"The server did not start:\n{self.stderr}"
            self.banner = json.loads(line)
        except BaseException:
            self.stop()
            raise
        self.url, self.token, self.link = (self.banner[name] for name in ("url", "token", "link"))
        self.port = httpx.URL(self.url).port
        return self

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
            trust_env=False,
        ).json()

    def cli(self, *arguments, **options):
        return subprocess.run(
            [*self.command, *map(str, arguments)],
            **{"env": self.environment, "capture_output": True, "text": True, "timeout": PATIENCE} | options,
            **self._as_user,
        )
