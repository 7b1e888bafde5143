"""The data folder: how it is made, and the configuration that it runs with."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mindscape.domain.errors import Unavailable
from mindscape.infrastructure.postgres.embedded.account import Account

NEW_MAJOR_VERSION = "18"
ROLE = DATABASE = "mindscape"

CONFIGURATION = """\
# Mindscape rewrites this file at each start. ALTER SYSTEM overrides it, and lasts.
include 'data/postgresql.conf'
fsync = on
synchronous_commit = on
max_connections = 200
shared_buffers = 256MB
work_mem = 16MB
maintenance_work_mem = 128MB
max_wal_size = 2GB
wal_compression = lz4
default_toast_compression = lz4
random_page_cost = 1.1
jit = off
timezone = 'UTC'
log_checkpoints = off
# Statements and the details of errors quote content, which erasure could not reach in a log.
log_min_error_statement = panic
log_error_verbosity = terse
"""


def major_version(data: Path) -> str:
    """Only the major version that made a data folder can open it."""
    return (data / "PG_VERSION").read_text().strip() if data.exists() else NEW_MAJOR_VERSION


def create_cluster(data: Path, programs: Path, account: Account) -> None:
    """Build it aside and rename it, so that `data` is whole whenever it exists."""
    for abandoned in data.parent.glob("unfinished-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    unfinished = Path(tempfile.mkdtemp(prefix="unfinished-", dir=data.parent))
    account.own(unfinished)
    initdb: list[str | Path] = [
        programs / "initdb",
        *("--pgdata", unfinished, "--username", ROLE, "--encoding=UTF8", "--no-instructions"),
        # The socket's folder decides who may connect.
        *("--auth-local=trust", "--auth-host=reject"),
        # The built-in collation cannot change under the indexes when the system's C library does.
        *("--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"),
        f"--lc-ctype={'en_US.UTF-8' if sys.platform == 'darwin' else 'C.UTF-8'}",
    ]
    _run(account, initdb)
    single_user: list[str | Path] = [programs / "postgres", "--single", "-D", unfinished]
    _run(account, [*single_user, "-c", "exit_on_error=on", "postgres"], f"CREATE DATABASE {DATABASE}\n")
    unfinished.rename(data)
    parent = os.open(data.parent, os.O_RDONLY)
    try:
        os.fsync(parent)
    finally:
        os.close(parent)


def complaint(output: str) -> str:
    """The line of Postgres's output that best says why it stopped."""
    lines = output.strip().splitlines() or ["it gave no reason"]
    for label in ("PANIC:", "FATAL:", "error:"):
        for line in lines:
            if label in line:
                return line.partition(label)[2].strip()
    return lines[-1].strip()


def _run(account: Account, command: Sequence[str | Path], script: str = "") -> None:
    with tempfile.TemporaryFile() as output:
        process = account.spawn(command, output, stdin=subprocess.PIPE)
        try:
            process.communicate(script.encode())
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGTERM)
                process.wait()
        if process.returncode:
            output.seek(0)
            raise Unavailable(
                f"Cannot create the database: {complaint(output.read().decode(errors='replace'))}. "
                "Set MINDSCAPE_HOME to a folder on a local disk with free space, "
                "or MINDSCAPE_DATABASE_URL to a Postgres of your own."
            )
