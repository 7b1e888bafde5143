"""A first night over one large scope, and a quiet one after it: their time, and the worker's memory."""

import argparse
import json
import threading
import time
from contextlib import nullcontext, suppress
from pathlib import Path

import psutil

from benchmarks.conversations import conversations, drain
from benchmarks.recall import fill, sessions
from tests.support.scratch import scratch_folder
from tests.support.server import MINDSCAPE, Server
from tests.support.tenant import Tenant

_MB = 1024 * 1024


def watch(server: Server, peaks: dict[str, int], done: threading.Event) -> None:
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


def dream(server: Server, tenant: Tenant, name: str) -> None:
    peaks: dict[str, int] = {}
    done = threading.Event()
    watching = threading.Thread(target=watch, args=(server, peaks, done))
    watching.start()
    began = time.perf_counter()
    try:
        ran = server.cli("dream", "--json", timeout=3600)
    finally:
        done.set()
    seconds = time.perf_counter() - began
    watching.join()
    assert ran.returncode == 0, ran.stderr
    entry = json.loads(ran.stdout)
    trace = tenant.mind(
        f'trace(id: "{entry["rounds"][-1]["traceId"]}") {{ spans(first: 500) {{ {_STEPS} }} }}'
    )
    memory = ", ".join(f"{who} {size / _MB:,.0f} MB" for who, size in peaks.items())
    print(f"{name}: {seconds:.1f} s for `mindscape dream`. At most: {memory}\n  {entry['summary']}")
    for step in trace["trace"]["spans"]["nodes"]:
        if step["depth"] == 1:
            print(f"  {step['durationMs'] / 1000:6.1f} s  {step['agent']}: {step['reason']}", flush=True)


_STEPS = "nodes { depth agent durationMs reason }"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--home", type=Path, help="one that has had no night, such as `recall` has filled")
    options = parser.parse_args()
    kept = nullcontext(options.home.absolute()) if options.home else scratch_folder()
    with kept as home, Server(home, command=MINDSCAPE) as server:
        tenant = Tenant(server, "default")
        fill(tenant, "large", sessions(conversations(), options.messages))
        drain(tenant)
        dream(server, tenant, "The first night")
        dream(server, tenant, "A second round")


if __name__ == "__main__":
    main()
