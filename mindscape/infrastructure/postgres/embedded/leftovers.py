"""Clear away what `kill -9` left of an earlier Postgres, and touch no other process."""

import re
import signal
import time
from contextlib import suppress
from pathlib import Path

import psutil

# Postgres's fast shutdown, then its immediate one. Neither loses a committed transaction.
SHUTDOWN = ((signal.SIGINT, 60.0), (signal.SIGQUIT, 10.0), (signal.SIGKILL, 10.0))

MARK = re.compile(r"mindscape-[0-9a-f]+-[0-9a-f]+-")


def cluster_name(data: Path) -> str:
    """A mark in the title of each of its processes. It follows a moved folder, and not a copied one."""
    folder = data.stat()
    return f"mindscape-{folder.st_dev:x}-{folder.st_ino:x}-"


def processes_of(data: Path) -> list[psutil.Process]:
    mark, owner = cluster_name(data), data.stat().st_uid
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if _is_postgres(process) and process.uids().real == owner and mark in " ".join(process.cmdline()):
                found.append(process)
    return found


def end_processes(data: Path) -> None:
    for number, patience in SHUTDOWN:
        processes = processes_of(data)
        # A live postmaster ends its children in good order; those of a dead one must be told singly.
        postmaster = [process for process in processes if process.pid == _recorded_pid(data)]
        if not postmaster and number == signal.SIGINT:
            continue
        for process in postmaster if number == signal.SIGINT else processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        deadline = time.monotonic() + patience
        while any(map(_runs, processes)) and time.monotonic() < deadline:
            time.sleep(0.02)


def remove_stale_locks(data: Path, sockets: Path) -> None:
    """Postgres takes any process with the recorded pid for its former self, even a zombie or a stranger."""
    if not _may_be_in_use(data):
        for lock in (data / "postmaster.pid", *sockets.glob(".s.PGSQL.*")):
            lock.unlink(missing_ok=True)


def _may_be_in_use(data: Path) -> bool:
    """By a Postgres that someone started by hand, which bears no mark."""
    if (pid := _recorded_pid(data)) is None:
        return False
    try:
        process = psutil.Process(pid)
        if not (_is_postgres(process) and _runs(process)) or MARK.search(" ".join(process.cmdline())):
            return False
        return process.uids().real == data.stat().st_uid and Path(process.cwd()) == data
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True


def _recorded_pid(data: Path) -> int | None:
    try:
        # A backend in single-user mode records its pid with a minus sign.
        return abs(int((data / "postmaster.pid").read_bytes().partition(b"\n")[0]))
    except (FileNotFoundError, ValueError):
        return None


def _is_postgres(process: psutil.Process) -> bool:
    return process.name() == "postgres"


def _runs(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
