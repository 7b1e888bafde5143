"""Telling a trace export from other things, and cutting a large one into several."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from google.protobuf.message import DecodeError

from mindscape.infrastructure.sources.otlp.protobuf import loose_message

PART_BYTES = 4 * 1024 * 1024

_OTHER_KEYS = {"resourceLogs", "resourceMetrics", "resource_logs", "resource_metrics"}

T = TypeVar("T")


class NotTraces(Exception):
    pass


class OtherSignal(Exception):
    """An export of logs or metrics."""


def _in_parts(items: Sequence[T], encode: Callable[[Sequence[T]], bytes]) -> Iterator[bytes]:
    body = encode(items)
    if len(body) <= PART_BYTES or len(items) == 1:
        yield body
        return
    size = max(1, len(items) * PART_BYTES // (2 * len(body)))
    for start in range(0, len(items), size):
        yield from _in_parts(items[start : start + size], encode)


def split_json(document: Any) -> list[bytes]:
    if isinstance(document, list) and document:
        return [
            part for export in document for part in split_json(export if isinstance(export, dict) else None)
        ]
    if document in ({}, []):
        return []
    key = _present(document, "resourceSpans", "resource_spans", "batches")
    if key is None:
        if isinstance(document, dict) and document.keys() & _OTHER_KEYS:
            raise OtherSignal
        raise NotTraces("It has no `resourceSpans`.")
    try:
        whole = _encode(document[key])
    except RecursionError:
        raise NotTraces("It is nested too deeply.") from None
    if len(whole) <= PART_BYTES:
        return [whole]
    try:
        return [part for resource in document[key] for part in _json_parts(resource)]
    except (TypeError, AttributeError):
        return [whole]  # The server says what is wrong with it.


def _present(message: Any, *keys: str) -> str | None:
    return next((key for key in keys if key in message), None) if isinstance(message, dict) else None


def _encode(resources: Any) -> bytes:
    return json.dumps({"resourceSpans": resources}, separators=(",", ":")).encode()


def _json_parts(resource: dict[str, Any]) -> Iterator[bytes]:
    key = _present(resource, "scopeSpans", "scope_spans", "instrumentationLibrarySpans") or "scopeSpans"
    for scope in resource.get(key) or ():
        yield from _in_parts(
            scope.get("spans") or [],
            lambda spans, scope=scope: _encode([resource | {key: [scope | {"spans": spans}]}]),  # type: ignore[misc]
        )


def split_protobuf(body: bytes) -> list[bytes]:
    try:
        export = loose_message("trace.v1.TracesData").FromString(body)
    except DecodeError:
        raise NotTraces from None
    scopes = [(resource, scope) for resource in export.resource_spans for scope in resource.scope_spans]
    # The three signals nest alike, and differ only in their innermost records.
    firsts = [scope.spans[0] for _, scope in scopes if scope.spans]
    if firsts and not any(_is_span(first) for first in firsts):
        raise OtherSignal
    if len(body) <= PART_BYTES:
        return [body] if firsts else []
    return [part for resource, scope in scopes for part in _protobuf_parts(type(export), resource, scope)]


def _is_span(record: bytes) -> bool:
    try:
        span = loose_message("trace.v1.Span").FromString(record)
    except DecodeError:
        return False
    return bool(span.start_time_unix_nano or span.end_time_unix_nano) and bool(span.trace_id or span.span_id)


def _protobuf_parts(kind: Any, resource: Any, scope: Any) -> Iterator[bytes]:
    def encode(spans: Sequence[bytes]) -> bytes:
        export = kind()
        export.resource_spans.add(resource=resource.resource).scope_spans.add(scope=scope.scope, spans=spans)
        return bytes(export.SerializeToString())

    return _in_parts(list(scope.spans), encode)
