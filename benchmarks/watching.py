"""A command's time, and the most memory that each process of its server held meanwhile."""

import json
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from tests.support.server import Server


def _watch(server: Server, peaks: dict[str, int], done: threading.Event) -> None:
    """Resident memory. Postgres's processes share most of theirs, so each counts for its share."""
    api = psutil.Process(server.process.pid)
    postmaster = psutil.Process(int(next(Path(server.home).rglob("postmaster.pid")).read_text().split()[0]))
    while not done.wait(0.25):
        with suppress(psutil.Error):
            workers = [each for each in api.children() if "worker" in each.cmdline()]
            database = [postmaster, *postmaster.children()]
            now = {
                "the worker": sum(each.memory_info().rss for each in workers),
                "the API": api.memory_info().rss,
                "Postgres": sum(each.memory_full_info().pss for each in database),
            }
            peaks |= {name: max(size, peaks.get(name, 0)) for name, size in now.items()}


def watched(server: Server, command: str) -> tuple[Any, float, dict[str, int]]:
    peaks: dict[str, int] = {}
    done = threading.Event()
    watching = threading.Thread(target=_watch, args=(server, peaks, done))
    watching.start()
    began = time.perf_counter()
    try:
        ran = server.cli(command, "--json", timeout=3600)
    finally:
        done.set()
    seconds = time.perf_counter() - began
    watching.join()
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout), seconds, peaks
