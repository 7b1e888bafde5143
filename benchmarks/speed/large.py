"""What is measured on a long log: lists, the page's opening, and a rebuild."""

import random
import re
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import psutil

from benchmarks.speed import history
from benchmarks.speed.beside import Figures, time_reads
from benchmarks.speed.table import p95, report, spread, timed
from benchmarks.speed.tracers import Mindscape
from tests.support.scratch import CHECKOUT
from tests.support.server import MINDSCAPE

_OPENING = ("ReefAt", "ReefSteps", "ReefPortals", "ReefStrata", "TelemetryAt")


def page_query(name: str) -> str:
    """As the page's source has it, with its fragments."""
    source = "".join(path.read_text() for path in (CHECKOUT / "web" / "src").rglob("*.ts*"))
    found, wanted = {}, [name]
    for each in wanted:
        [found[each]] = re.findall(rf"`\s*((?:query|fragment) {each}\b[^`]*)`", source)
        wanted += set(re.findall(r"\.\.\.(\w+)", found[each])) - set(wanted)
    return "\n".join(found.values())


def measure_reads(ours: Mindscape, traces: int, peer: Figures) -> None:
    ids = [history.trace_id(random.randrange(traces)).hex() for _ in range(1000)]
    listing, one = time_reads(ours, ids)
    for name, taken, theirs in (("50 traces", listing, peer.listing), ("One trace", one, peer.one_trace)):
        measure = f"{name}, at {traces * history.SPANS_A_TRACE:,} spans"
        report(measure, spread(taken), "No slower than Phoenix at 5,000", statistics.median(taken) <= theirs)


def measure_search(ours: Mindscape, traces: int) -> None:
    """For a text that no span has, so that each is read."""
    latest = min(traces, 10_000)
    sought = f'{{text: "zqzqz", since: "{history.instant(traces - latest)}"}}'
    query = f"{{ mind {{ traces(first: 50, filter: {sought}) {{ nodes {{ id }} }} }} }}"
    rate = latest * history.SPANS_A_TRACE / statistics.median(timed(lambda: ours.ask(query), 3, 0)) * 1000
    report("Spans searched for a text each second", f"{rate:,.0f}")


def measure_opening(ours: Mindscape, traces: int, smaller: float | None) -> float:
    """The page asks five things at once. Returns the p95 until the last is answered."""
    queries, head = [page_query(name) for name in _OPENING], ours.settle()
    chance = random.Random(1)

    def open_at_random(asked: list[str]) -> None:
        at = history.instant(chance.uniform(0, traces))
        given: dict[str, Any] = {"at": at, "midnight": f"{at[:10]}T00:00:00Z", "scope": "default"}
        given |= {"live": False, "wanted": True}
        list(threads.map(lambda query: ours.ask(query, **given), asked))

    with ThreadPoolExecutor(len(queries)) as threads:
        taken = timed(partial(open_at_random, queries), 200)
        alone = {name: timed(partial(open_at_random, [page_query(name)]), 40) for name in _OPENING}
    measure = f"The page's opening at a random instant, at {head:,} events"
    if smaller is None:
        report(measure, spread(taken))
    else:
        report(measure, spread(taken), "p95 under 100 ms", p95(taken) < 100)
        report(
            "Against the smaller log",
            f"{p95(taken) / smaller:.2f} times",
            "Under 2",
            p95(taken) < 2 * smaller,
        )
    report(
        "Its parts alone", ", ".join(f"{name} {statistics.median(ms):.0f} ms" for name, ms in alone.items())
    )
    return p95(taken)


def measure_rebuild(ours: Mindscape) -> None:
    events, began, sizes = ours.settle(), time.perf_counter(), []
    with subprocess.Popen(
        [*MINDSCAPE, "rebuild"], env=ours.environment, stdout=subprocess.DEVNULL
    ) as rebuild:
        while rebuild.poll() is None:
            with suppress(psutil.Error):
                sizes.append(psutil.Process(rebuild.pid).memory_info().rss / 1e6)
            time.sleep(0.2)
    if rebuild.returncode:
        raise SystemExit("The rebuild failed.")
    rate = events / (time.perf_counter() - began)
    early, most = max(sizes[: len(sizes) // 4 + 1]), max(sizes)
    report(
        f"Rebuilding all projections of {events:,} events", f"{rate:,.0f} a second", "10,000", rate >= 10_000
    )
    report(
        "Its memory: most in the first quarter; in all",
        f"{early:.0f}; {most:.0f} MB",
        "Flat",
        most < 1.1 * early,
    )
