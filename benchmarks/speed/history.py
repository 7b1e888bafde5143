"""A long log, sent through the running server. It can be stopped and carried on."""

import sys
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from hashlib import blake2b

from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from benchmarks import workload
from benchmarks.speed.tracers import Mindscape

SPANS_A_TRACE = workload.STEPS + 1
TRACE_NS = 3 * 10**9
"""Ten million spans then last 35 days."""

_TRACES_A_BATCH, _MOST_BEHIND = 100, 100_000
_BEGINNING = int(datetime(2026, 1, 1, tzinfo=UTC).timestamp()) * 10**9
_NAMES = ("Maren", "Ilse", "Tomas", "Ravi", "Noor", "Pablo", "Yuki")
_PLACES = ("Ghent", "Porto", "Lyon", "Oslo", "Turin")
_BESIDES = """mutation ($state: ReportInput!, $action: RequestActionInput!, $messages: RememberInput!) {
    report(input: $state) { errors { message } }
    requestAction(input: $action) { errors { message } }
    remember(input: $messages) { errors { message } }
}"""


def trace_id(number: int) -> bytes:
    return blake2b(str(number).encode(), digest_size=16).digest()


def instant(trace: float) -> str:
    return datetime.fromtimestamp((_BEGINNING + trace * TRACE_NS) / 1e9, UTC).isoformat()


class Exports:
    """One batch of the usual spans, given other ids and times again and again, which is far quicker."""

    def __init__(self, traces: int) -> None:
        count = traces * SPANS_A_TRACE
        self._data = TracesData.FromString(workload.export(workload.batches(count, count)[0]))
        spans = list(self._data.resource_spans[0].scope_spans[0].spans)
        self._traces = [spans[start : start + SPANS_A_TRACE] for start in range(0, count, SPANS_A_TRACE)]

    def body(self, first: int, start_ns: int, step_ns: int) -> bytes:
        for number, trace in enumerate(self._traces):
            root, id = trace[-1], trace_id(first + number)
            shift = start_ns + number * step_ns - root.start_time_unix_nano
            root.attributes[1].value.string_value = f"run-{(first + number) // 5}"
            for span in trace:
                span.trace_id = id
                span.start_time_unix_nano += shift
                span.end_time_unix_nano += shift
        return self._data.SerializeToString()


def _send_besides(ours: Mindscape, trace: int) -> None:
    number, at = trace // 500, instant(trace)
    name, place = _NAMES[number % 7], _PLACES[number % 5]
    answer = ours.ask(
        _BESIDES,
        state={
            "organism": f"watcher-{number % 3}",
            "states": [{"state": "ACTIVE", "metric": place, "at": at}],
        },
        action={"agent": f"agent-{number % 10}", "action": "send_mail", "arguments": {"to": name}},
        messages={
            "messages": [{"speaker": name, "text": f"I flew to {place} on flight {number}.", "at": at}]
        },
    )
    if errors := [error for each in answer.values() for error in each["errors"]]:
        raise SystemExit(errors)


def fill(ours: Mindscape, spans: int) -> int:
    """With a report, an action and a message for each 5,000 spans. Returns how many traces it then has."""
    ours.settle()
    sent = ours.ask('{ mind { usage(service: "benchmark") { spans } } }')["mind"]["usage"]["spans"]
    exports, flying = Exports(_TRACES_A_BATCH), deque[Future[object]]()
    # The last two requests may have been recorded in either order. What is sent again changes nothing.
    first = max(0, sent // SPANS_A_TRACE // _TRACES_A_BATCH - 2) * _TRACES_A_BATCH
    with ThreadPoolExecutor(2) as senders:
        for trace in range(first, spans // SPANS_A_TRACE, _TRACES_A_BATCH):
            body = exports.body(trace, _BEGINNING + trace * TRACE_NS, TRACE_NS)
            if len(flying) == 2:
                flying.popleft().result()
            flying.append(senders.submit(ours.send, body))
            if trace % 500 == 0:
                _send_besides(ours, trace)
            if trace % 2000 == 0:
                print(f"\r{trace * SPANS_A_TRACE:,} of {spans:,} spans", end="", file=sys.stderr)
                while _behind(ours) > _MOST_BEHIND:
                    time.sleep(1)
        for last in flying:
            last.result()
    print("\r\x1b[K", end="", file=sys.stderr)
    ours.settle()
    return int(max(sent, spans)) // SPANS_A_TRACE


def _behind(ours: Mindscape) -> int:
    status = ours.ask("{ status { head projected } }")["status"]
    return int(status["head"] - status["projected"])
