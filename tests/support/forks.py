"""`mindscape` in a process of its own, forked from one that has done the slow imports already."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from tests.support.scratch import clean_environment

# For other commands, libraries only: each must still import all of Mindscape's own modules that it needs.
_LIBRARIES = (
    *("click", "httpx", "httpcore", "msgspec", "platformdirs", "psutil", "psycopg", "yaml"),
    *("rich.progress", "rich.table", "sqlalchemy.dialects.postgresql", "sqlalchemy.ext.asyncio"),
    *("alembic.command", "eventsourcing.application"),
)
_SERVER = (
    *("mindscape.entrypoints.serve.api", "mindscape.entrypoints.serve.run", "mindscape.entrypoints.worker"),
    *("mindscape.entrypoints.serve.watcher", "mindscape.infrastructure.postgres.migrations"),
    *("mindscape.infrastructure.extractors.rules", "anthropic", "genai_prices.data", "networkx"),
)
# These load much of what a server does. The first run of each shows that it does so by itself.
_ON_THE_DATABASE = {"backup", "export", "rebuild", "restore", "verify", "worker"}
_run_before = {"serve"}

_READ_AT_START = ("PYTHON", "LANG", "LC_")

OPTIONS = {"env", "timeout", "cwd", "input", "check"}
"""Those of `subprocess.run` that `run` takes."""


def can_fork(environment):
    """Not for a benchmark, nor if a variable differs that the interpreter has read by then."""

    def early(variables):
        return {name: value for name, value in variables.items() if name.startswith(_READ_AT_START)}

    return "PYTEST_VERSION" in os.environ and early(environment) == early(_environment())


@cache
def _environment():
    return clean_environment(os.devnull)


@cache
def _preloaded(modules):
    """It ends when its socket is closed, and so with this process."""
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("preloaded.py"), *modules],
            env=_environment(),
            stdin=theirs,
            stdout=subprocess.PIPE,  # Python sets its streams up once, for the kind of file that it finds.
            start_new_session=True,
        )
    return ours, process


def _modules_for(name=None):
    modules = _SERVER if name in _run_before else _LIBRARIES
    _run_before.update({name} & _ON_THE_DATABASE)
    return modules


class Fork:
    """As much of `Popen` as tests use. The command leads a session of its own."""

    def __init__(self, command, *, env, cwd, streams, modules=None):
        self.args, self.returncode, self.stdout = command, None, None
        requests, _ = _preloaded(modules or _modules_for(*command[1:2]))
        self._line, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(requests, [b"."], [each.fileno() for each in (*streams, theirs)])
        request = {"command": command, "env": env, "cwd": cwd}
        self._line.sendall(json.dumps(request, default=os.fspath).encode() + b"\n")
        self.pid = self._read_number()

    def _read_number(self):
        with self._line.makefile("rb", buffering=0) as lines:
            return int(lines.readline())

    def poll(self, timeout=0):
        if self.returncode is None and select.select([self._line], [], [], timeout)[0]:
            self.returncode = self._read_number()
            self._line.close()
        return self.returncode

    def wait(self, timeout=None):
        if self.poll(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def launch(command, *, env, cwd, stderr):
    """With no input, and its output as text in `stdout`."""
    output, theirs = _pipe()
    with theirs, Path(os.devnull).open() as nothing:
        process = Fork(command, env=env, cwd=cwd, streams=[nothing, theirs, stderr])
    process.stdout = output
    return process


def run(command, *, env, timeout, cwd=".", input="", check=False):
    """As `subprocess.run` does with `capture_output` and `text`."""
    theirs, feed = _pipe()
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        with theirs:
            process = Fork(command, env=env, cwd=Path(cwd or ".").resolve(), streams=[theirs, stdout, stderr])
        try:
            with suppress(BrokenPipeError), feed:
                feed.write(input or "")
            process.wait(timeout)
        finally:
            process.kill()
        stdout.seek(0)
        stderr.seek(0)
        done = subprocess.CompletedProcess(command, process.returncode, stdout.read(), stderr.read())
    if check:
        done.check_returncode()
    return done


def _pipe():
    reading, writing = os.pipe()
    return os.fdopen(reading), os.fdopen(writing, "w")
