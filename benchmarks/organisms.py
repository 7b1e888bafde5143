"""What the Health Monitor adds in an idle day, and how long organisms take to read from a large log."""

import argparse
import statistics
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from benchmarks.ingest import SIZE
from benchmarks.scratch import scratch_installation
from mindscape.application.health import HealthMonitor
from mindscape.bootstrap import collect_garbage_rarely
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.health import ALWAYS_SAMPLED, INTERVAL
from mindscape.domain.instants import DAY
from mindscape.domain.testimony import Glimpse
from mindscape.infrastructure.machine import Gauge
from tests.support.glimpses import glimpse
from tests.support.installation import CAUSE, Installation
from tests.support.otlp import seconds_to

AGENTS = 10
CALLS = 24
QUERIES = {
    "organisms and currents": "organisms { name state metric since } currents { source flowing bottleneck }",
    "50 steps of all": "steps { nodes { name organism } }",
    "one's statistics": 'organism(id: "agent-0") { statistics(windowSeconds: 9999999) { count p95Ms } }',
}


def idle_day(installation: Installation, gauge: Gauge) -> int:
    storage, projector = installation.storage, installation.projector()
    storage.workspaces.create("sample", Cause(SYSTEM, CAUSE.at))
    monitor, midnight = HealthMonitor(storage.views, storage.workspaces, projector, gauge), CAUSE.at
    [(before,)] = installation.sql(SIZE)
    for elapsed in range(0, DAY, INTERVAL):
        monitor.visit(ALWAYS_SAMPLED, midnight + timedelta(microseconds=elapsed))
        for name in ALWAYS_SAMPLED:
            projector.step(name)
    [(after,)] = installation.sql(SIZE)
    return int(after - before)


def turns(events: int) -> Iterator[Glimpse]:
    """A turn each minute up to now, of tool calls seen at both ends, half of them by a subagent."""
    count = events // (2 * CALLS + 2)
    for turn in range(1, count + 1):
        start, root = seconds_to(datetime.now(UTC)) - 60 * (count - turn + 1), 100 * turn
        place = {"trace": turn, "service": f"agent-{turn % AGENTS}"}
        yield glimpse(root, "prompt", start=start, end=None, **place)
        for call in range(1, CALLS + 1):
            tool = {
                "parent": root,
                "start": start + call,
                "tool": "Bash",
                "agent": "helper" if call % 2 else None,
            }
            yield glimpse(root + call, "tool", end=None, **tool, **place)
            yield glimpse(root + call, "tool", end=start + call + 0.5, **tool, **place)
        if turn < count - 2:
            yield glimpse(root, "prompt", start=start, end=start + 30, **place)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=200_000)
    options = parser.parse_args()
    collect_garbage_rarely()
    with scratch_installation() as installation:
        print(f"An idle day, in two workspaces: {idle_day(installation, Gauge(Path.cwd())):,} bytes on disk")
        workspace = installation.workspace()
        glimpses = turns(options.events)
        while batch := list(islice(glimpses, 2000)):
            installation.testify(workspace, *batch)
        installation.project(workspace)
        installation.sql("ANALYZE")
        for name, selection in QUERIES.items():
            seconds = []
            for _ in range(30):
                began = time.perf_counter()
                installation.ask(workspace, f"{{ mind {{ {selection} }} }}")
                seconds.append(time.perf_counter() - began)
            print(f"{name}, of {options.events:,} events: median {statistics.median(seconds) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
