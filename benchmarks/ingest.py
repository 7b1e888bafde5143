"""Timing how spans are made queryable, and raw COPY of the same spans."""

import struct
import time
from typing import Any

import httpx
import psycopg
from opentelemetry.proto.trace.v1.trace_pb2 import Span

SIZE = """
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


def require_durability(database: psycopg.Connection) -> None:
    for setting in ("fsync", "synchronous_commit"):
        if database.execute(f"SHOW {setting}").fetchone() != ("on",):
            raise SystemExit(f"{setting} is off, so nothing measured would be durable.")


def size_on_disk(database: psycopg.Connection) -> int:
    [(size,)] = database.execute(SIZE)
    return int(size)


def time_ingest(http: httpx.Client, bodies: list[bytes], count: int) -> float:
    """One request at a time, until every projection has the last span. `http` holds an owner's token."""

    def ask(query: str) -> Any:
        return http.post("/graphql", json={"query": query}).json()["data"]

    began = time.perf_counter()
    for body in bodies:
        answer = http.post("/v1/traces", content=body, headers={"Content-Type": "application/x-protobuf"})
        head = int(answer.raise_for_status().headers["Mindscape-Position"])
    while ask("{ status { projected } }")["status"]["projected"] < head:
        time.sleep(0.02)
    seconds = time.perf_counter() - began
    usage = ask("{ mind { usage { spans unpricedCalls } } }")["mind"]["usage"]
    if usage != {"spans": count, "unpricedCalls": 0}:
        raise SystemExit(f"The spans are not all queryable: {usage}")
    return seconds
