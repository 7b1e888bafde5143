"""What is measured of both Mindscape and Phoenix on a new database: start, memory, ingest and latency."""

import json
import random
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

import psycopg

from benchmarks import ingest, workload
from benchmarks.speed.table import report, spread, timed
from benchmarks.speed.tracers import Mindscape, Phoenix, Tracer
from mindscape.infrastructure.home import Home
from tests.support.processes import eventually
from tests.support.tenant import Socket

_BATCH, _PHOENIX_SPANS, _LONE_SPANS, _IDLE_SECONDS = 512, 5000, 60, 15


@dataclass
class Figures:
    """Times of requests are medians in milliseconds."""

    start: float = 0
    memory: float = 0
    rate: float = 0
    latency: float = 0
    listing: float = 0
    one_trace: float = 0


def _start_and_idle(tracer: Tracer) -> Figures:
    """The first start, which makes tables, is not counted."""
    starts = []
    for number in range(4):
        with tracer.running() as seconds:
            starts.append(seconds)
            time.sleep(_IDLE_SECONDS if number == 3 else 0)
            memory = tracer.memory()
    return Figures(statistics.median(starts[1:]), memory / 1e6)


def _lone_spans() -> list[tuple[str, bytes]]:
    """Each is a whole trace, later than all others."""
    roots = [span for span in workload.batches(10 * _LONE_SPANS, 10**6)[0] if not span.parent_span_id]
    for number, span in enumerate(roots):
        span.trace_id = span.trace_id[::-1]
        span.start_time_unix_nano = span.end_time_unix_nano = time.time_ns() + number
    return [(span.trace_id.hex(), workload.export([span])) for span in roots]


def _pause() -> float:
    """At random, so that no send falls into step with a timer. Returns the time afterwards."""
    time.sleep(random.uniform(0.15, 0.35))
    return time.perf_counter()


def time_reads(tracer: Tracer, trace_ids: list[str]) -> tuple[list[float], list[float]]:
    """Of the latest 50 traces, and of one trace chosen at random."""
    if json.dumps(tracer.ask(tracer.listing)).count('"invoke_agent"') != 50:
        raise SystemExit("The list does not hold 50 traces.")

    def one_trace() -> None:
        if json.dumps(tracer.ask(tracer.one_trace, id=random.choice(trace_ids))).count('"parentId"') != 10:
            raise SystemExit("A trace does not hold its ten spans.")

    return timed(lambda: tracer.ask(tracer.listing), 100), timed(one_trace, 100)


def measure_phoenix(phoenix: Phoenix) -> Figures:
    figures, batches = _start_and_idle(phoenix), workload.batches(_PHOENIX_SPANS, _BATCH)
    bodies = [workload.export(batch) for batch in batches]
    with phoenix.running():
        began = time.perf_counter()
        for body in bodies:
            phoenix.send(body)
        eventually(lambda: phoenix.spans() == _PHOENIX_SPANS, 3600, 0.25)
        figures.rate = _PHOENIX_SPANS / (time.perf_counter() - began)
        time.sleep(_IDLE_SECONDS)  # It works out costs afterwards.
        listing, one = time_reads(phoenix, [span.trace_id.hex() for batch in batches for span in batch])
        waits = []
        for id, body in _lone_spans():
            began = _pause()
            phoenix.send(body)
            while not phoenix.has_trace(id):
                time.sleep(0.005)
            waits.append((time.perf_counter() - began) * 1000)
    figures.latency, figures.listing, figures.one_trace = map(statistics.median, (waits, listing, one))
    report("Phoenix: start; idle memory", f"{figures.start:.1f} s; {figures.memory:.0f} MB")
    report("Phoenix: spans made queryable each second", f"{figures.rate:,.0f}")
    report("Phoenix: one span sent, until a query shows it", spread(waits))
    report("Phoenix: 50 traces; one trace, at 5,000 spans", f"{spread(listing)}; {spread(one)}")
    return figures


def measure_start(home: Path, peer: Figures) -> None:
    ours = _start_and_idle(Mindscape(home))
    start, memory = f"{ours.start:.1f} s", f"{ours.memory:.0f} MB"
    report("Warm start to healthy", start, "Under half of Phoenix's", ours.start < peer.start / 2)
    report("Idle memory", memory, "Under Phoenix's", ours.memory < peer.memory)


def measure_ingest(home: Path, peer: Figures, spans: int, rounds: int) -> None:
    """Each round has a workspace of its own. Raw COPY runs before and after it."""
    batches = workload.batches(spans, _BATCH)
    bodies, streams = ([write(batch) for batch in batches] for write in (workload.export, ingest.copy_stream))
    ours, rates, shares = Mindscape(home), [], []
    with ours.running(), psycopg.connect(Home(home).server().database_url, autocommit=True) as database:
        ingest.require_durability(database)
        before, raws = ingest.size_on_disk(database), [spans / ingest.time_raw_copy(database, streams)]
        for number in range(rounds):
            ours.ask(f'mutation {{ createWorkspace(input: {{name: "round-{number}"}}) {{ position }} }}')
            ours.http.headers["Mindscape-Workspace"] = f"round-{number}"
            rates.append(spans / ingest.time_ingest(ours.http, bodies, spans))
            raws.append(spans / ingest.time_raw_copy(database, streams))
            shares.append(rates[-1] / statistics.mean(raws[-2:]))
        disk = (ingest.size_on_disk(database) - before) / (spans * rounds)
    rate, share = statistics.median(rates), statistics.median(shares)
    report("Spans made queryable each second", ", ".join(f"{each:,.0f}" for each in rates))
    report("Raw COPY of them, each second", ", ".join(f"{each:,.0f}" for each in raws))
    report("The median, against Phoenix", f"{rate / peer.rate:.0f} times", "60 times", rate >= 60 * peer.rate)
    report("The median, against raw COPY", f"{share:.1%}", "6%", share >= 0.06)
    report("Disk for a span of 1,024 bytes", f"{disk:,.0f} bytes", "Under 2,500", disk < 2500)


def measure_latency(home: Path, peer: Figures) -> None:
    ours, spans = Mindscape(home), _lone_spans()
    subscriptions = {
        "events": 'subscription { events(topics: ["span.observed"]) { position payload } }',
        "mind": "subscription { mind { traces(first: 1) { nodes { id } } } }",
    }
    with ours.running():
        ours.settle()
        for number, (name, query) in enumerate(subscriptions.items()):
            waits = []
            with Socket(ours.url, {"token": ours.token}).subscribe(query) as socket:
                time.sleep(1)
                for id, body in spans[number * _LONE_SPANS // 2 :][: _LONE_SPANS // 2]:
                    began = _pause()
                    ours.send(body)
                    socket.until(lambda message: id in json.dumps(message))  # noqa: B023
                    waits.append((time.perf_counter() - began) * 1000)
            measure, is_met = (
                f"One span sent, until `{name}` has it",
                statistics.median(waits) < peer.latency / 2,
            )
            report(measure, spread(waits), "Under half of Phoenix's", is_met)
