"""Spans made queryable per second through `mindscape serve`, beside raw COPY of the same spans."""

import argparse
import os
import platform
import statistics
import struct
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from benchmarks import workload
from mindscape.infrastructure.home import Home
from tests.support.scratch import scratch_folder
from tests.support.server import Server

TARGET = 0.04

_SIZE = """
    SELECT sum(pg_total_relation_size(oid)) FROM pg_class
    WHERE relkind = 'r' AND relnamespace::regnamespace::text LIKE 'mindscape%'
"""


def copy_stream(batch: list[Span]) -> bytes:
    """A whole binary COPY, so that the timed part does nothing but hand it to Postgres."""
    parts = [b"PGCOPY\n\xff\r\n\0", bytes(8)]
    for span in batch:
        fields = (span.trace_id, span.span_id, span.SerializeToString())
        parts += [
            struct.pack(">h", len(fields)),
            *(struct.pack(">i", len(field)) + field for field in fields),
        ]
    return b"".join([*parts, struct.pack(">h", -1)])


def time_raw_copy(database: psycopg.Connection, streams: list[bytes]) -> float:
    database.execute("CREATE TABLE raw (trace_id bytea, span_id bytea, span bytea)")
    database.execute("CHECKPOINT")
    began = time.perf_counter()
    for stream in streams:
        with database.cursor().copy("COPY raw FROM STDIN (FORMAT BINARY)") as copy:
            copy.write(stream)
    seconds = time.perf_counter() - began
    database.execute("DROP TABLE raw")
    database.execute("CHECKPOINT")
    return seconds


def time_ingest(server: Server, bodies: list[bytes], count: int, senders: int) -> float:
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as http:

        def send(body: bytes) -> int:
            response = http.post(
                "/v1/traces", content=body, headers={"Content-Type": "application/x-protobuf"}
            )
            return int(response.raise_for_status().headers["Mindscape-Position"])

        began = time.perf_counter()
        with ThreadPoolExecutor(senders) as threads:
            head = max(threads.map(send, bodies))
        owner = {"Authorization": f"Bearer {server.token}"}
        status = {"query": "{ status { projected } }"}
        while http.post("/graphql", json=status, headers=owner).json()["data"]["status"]["projected"] < head:
            time.sleep(0.02)
        seconds = time.perf_counter() - began
    usage = server.graphql("{ mind { usage { spans unpricedCalls } } }")["data"]["mind"]["usage"]
    if usage != {"spans": count, "unpricedCalls": 0}:
        raise SystemExit(f"The spans are not all queryable: {usage}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spans", type=int, default=100_000)
    parser.add_argument("--batch", type=int, default=512)
    parser.add_argument("--senders", type=int, default=1, help="requests in flight at once")
    parser.add_argument("--rounds", type=int, default=3, help="each on a new installation")
    options = parser.parse_args()

    batches = workload.batches(options.spans, options.batch)
    bodies, streams = [workload.export(batch) for batch in batches], [copy_stream(batch) for batch in batches]
    size = statistics.mean(span.ByteSize() for batch in batches for span in batch)
    print(f"{options.spans:,} spans of {size:.0f} bytes, {options.batch} a batch, {options.senders} at once")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")

    shares = []
    for _ in range(options.rounds):
        with scratch_folder() as home, Server(home, MINDSCAPE_REMEMBER_RUNS="on") as server:
            address = Home(home).server()
            with psycopg.connect(address.database_url, autocommit=True) as database:
                for setting in ("fsync", "synchronous_commit"):
                    if database.execute(f"SHOW {setting}").fetchone() != ("on",):
                        raise SystemExit(f"{setting} is off, so nothing measured would be durable.")
                raw = options.spans / time_raw_copy(database, streams)
                ours = options.spans / time_ingest(server, bodies, options.spans, options.senders)
                [(disk,)] = database.execute(_SIZE)
        shares.append(ours / raw)
        print(
            f"queryable {ours:7,.0f}/s   raw COPY {raw:8,.0f}/s   {ours / raw:5.1%}   "
            f"{disk / options.spans:,.0f} bytes a span on disk"
        )
    share = statistics.median(shares)
    verdict = "met" if share >= TARGET else "missed"
    print(f"Median: {share:.1%} of raw COPY. The target of {TARGET:.0%} is {verdict}.")


if __name__ == "__main__":
    main()
