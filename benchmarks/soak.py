"""Three hours of mixed traffic in a few minutes, to see if anything leaks: `python -m benchmarks.soak`."""

import argparse
import signal
import statistics
import sys
import time

import psutil
import psycopg

from benchmarks.soak_traffic import Traffic
from mindscape.infrastructure.home import Home
from mindscape.projections.traces.tallies import CACHED_SPANS
from tests.support.chat import scripted_chat
from tests.support.processes import workers
from tests.support.scratch import scratch_folder
from tests.support.server import Server

_CONNECTIONS = """SELECT count(*) FROM pg_stat_activity
    WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"""
_MEMORY_ALLOWED = 0.05
_COUNT_ALLOWED = 4
"""Pools open a thread or a connection when they first need it, which may be late."""


def sample(processes: dict[str, psutil.Process], database: psycopg.Connection) -> dict[str, float]:
    found = {}
    for name, process in processes.items():
        found[f"{name}: resident MB"] = process.memory_info().rss / 1e6
        found[f"{name}: threads"] = process.num_threads()
        found[f"{name}: open files"] = process.num_fds()
    return found | {"Postgres connections": database.execute(_CONNECTIONS).fetchall()[0][0]}


def judge(samples: list[dict[str, float]]) -> bool:
    """The first third is the warm-up. The medians of the other two are compared."""
    third, is_steady = len(samples) // 3, True
    print(
        "\n| Median | First third | Second | Last | Peak | Growth | Allowed | Verdict |",
        "|---" * 8 + "|",
        sep="\n",
    )
    for name in samples[0]:
        values = [each[name] for each in samples]
        first, second, last = (statistics.median(values[n * third : (n + 1) * third]) for n in range(3))
        allowed = _MEMORY_ALLOWED * second if name.endswith("MB") else _COUNT_ALLOWED
        grows = last - second > allowed
        is_steady &= not grows
        figures = " | ".join(f"{each:.0f}" for each in (first, second, last, max(values)))
        print(
            f"| {name} | {figures} | {last - second:+.0f} | {allowed:.0f} | "
            f"{'GROWS' if grows else 'steady'} |"
        )
    return is_steady


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=180, help="simulated ones")
    parser.add_argument("--pace", type=float, default=1.4, help="real seconds for each, at least")
    parser.add_argument("--history", type=int, default=CACHED_SPANS, help="spans sent first, to fill caches")
    options, samples = parser.parse_args(), []
    if options.minutes < 3:
        parser.error("--minutes must be 3 or more.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the server is stopped too.
    with (
        scripted_chat() as chat,
        scratch_folder() as home,
        Server(
            home, MINDSCAPE_REMEMBER_RUNS="on", MINDSCAPE_TALK_DAILY_USD=1000, **chat.environment
        ) as server,
        psycopg.connect(Home(home).server().database_url, autocommit=True) as database,
    ):
        traffic = Traffic(server, options.minutes, options.history)
        traffic.send_history()
        processes = {"API": psutil.Process(server.process.pid), "Worker": workers(server.process.pid)[0]}
        before, began = traffic.settle(), time.monotonic()
        for minute in range(options.minutes):
            traffic.play(minute)
            time.sleep(max(0, began + (minute + 1) * options.pace - time.monotonic()))
            samples.append(sample(processes, database))
            if minute % 10 == 9:
                print(f"{minute + 1:4} min", *(f"{each:5.0f}" for each in samples[-1].values()), flush=True)
        events, seconds = traffic.settle() - before, time.monotonic() - began
        backlog = server.graphql("{ status { backlog } }")["data"]["status"]["backlog"]
        assert "Traceback" not in server.stderr, server.stderr
    is_steady = judge(samples)
    print(
        f"\n{options.minutes} simulated minutes in {seconds:.0f} s: {events:,} events after {before:,} "
        "of history, "
        f"and a backlog of {backlog:,} at the end. {'No leak shows' if is_steady else 'Something grows'}."
    )
    return int(not is_steady)


if __name__ == "__main__":
    sys.exit(main())
