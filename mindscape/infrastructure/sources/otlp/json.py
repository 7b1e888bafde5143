"""OTLP/JSON, and what protobuf's own JSON printer makes of it: base64 ids, named enums, snake_case keys."""

import json
import math
import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

import msgspec
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from mindscape.domain.text import storable
from mindscape.infrastructure.sources.otlp.wire import (
    Attributes,
    BadSpan,
    Undecodable,
    WireRecord,
    WireSpan,
    event_of,
    json_number,
    link_of,
    scope_of,
    too_deep,
)

T = TypeVar("T")

_ROOTS = {"resourceSpans", "resourceLogs", "resourceMetrics", "batches", "spans"}
_POINTED = ("gauge", "sum", "histogram", "exponentialHistogram", "summary")
_NAMED = dict(Span.SpanKind.items()) | dict(Status.StatusCode.items())


def parse_json(body: bytes | str) -> Any:
    """Raises ValueError, or RecursionError."""
    try:
        return msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeError):
        # Slower, but it takes NaN, lone surrogates and raw control characters.
        text = body if isinstance(body, str) else body.decode("utf-8-sig", "surrogateescape")
        return json.loads(show_bytes(text), strict=False)


def show_bytes(text: str) -> str:
    """In JSON decoded with `surrogateescape`, write each byte that was not UTF-8 as `\\xNN`."""
    return re.sub("[\udc80-\udcff]", lambda match: f"\\\\x{ord(match[0]) & 0xFF:02x}", text)


def _export(body: bytes, root: str, signal: str) -> Any:
    try:
        export = parse_json(body) if body.strip() else {}
    except RecursionError:
        raise Undecodable("The JSON is nested more deeply than MINDSCAPE_MAX_NESTING allows.") from None
    except ValueError as error:
        raise Undecodable(f"The body is not JSON: {error}.") from None
    keys = set(export) if isinstance(export, dict) else set()
    others = {name for name in _ROOTS if keys & {name, _snake(name)}}
    if others and root not in others:
        raise Undecodable(f"The body has `{min(others)}` and no `{root}`. This route takes OTLP {signal}.")
    return export


def decode_json(body: bytes, nesting: int) -> Iterator[WireSpan | BadSpan]:
    export = _export(body, "resourceSpans", "traces")
    reader = _Reader(nesting)
    try:
        for of_resource in _list(export, "resourceSpans"):
            # The second name is that of OTLP before 0.19.
            for of_scope in _list(of_resource, "scopeSpans") or _list(
                of_resource, "instrumentationLibrarySpans"
            ):
                scope = _get(of_scope, "scope") or _get(of_scope, "instrumentationLibrary") or {}
                yield from reader.each(reader.span, of_resource, scope, _list(of_scope, "spans"))
    except BadSpan as problem:
        raise Undecodable(f"The body is not an OTLP trace export: {problem}.") from None


def decode_json_logs(body: bytes, nesting: int) -> Iterator[WireRecord | BadSpan]:
    export, reader = _export(body, "resourceLogs", "logs"), _Reader(nesting)
    try:
        for of_resource in _list(export, "resourceLogs"):
            for of_scope in _list(of_resource, "scopeLogs"):
                scope = _get(of_scope, "scope") or {}
                yield from reader.each(reader.record, of_resource, scope, _list(of_scope, "logRecords"))
    except BadSpan as problem:
        raise Undecodable(f"The body is not an OTLP logs export: {problem}.") from None


def count_json_points(body: bytes) -> int:
    level = [_export(body, "resourceMetrics", "metrics")]
    try:
        for key in ("resourceMetrics", "scopeMetrics", "metrics"):
            level = [inner for outer in level for inner in _list(outer, key)]
        return sum(
            len(_list(_get(metric, kind) or {}, "dataPoints")) for metric in level for kind in _POINTED
        )
    except BadSpan as problem:
        raise Undecodable(f"The body is not an OTLP metrics export: {problem}.") from None


@cache
def _snake(key: str) -> str:
    return re.sub("[A-Z]", lambda match: f"_{match[0].lower()}", key)


def _get(message: Any, key: str) -> Any:
    if not isinstance(message, dict):
        raise BadSpan(f"an object with `{key}` was expected")
    value = message.get(key)
    return message.get(_snake(key)) if value is None else value


def _list(message: Any, key: str) -> list[Any]:
    value = _get(message, key)
    if value is not None and not isinstance(value, list):
        raise BadSpan(f"`{key}` is not a list")
    return value or []


def _text(message: Any, key: str) -> str:
    value = _get(message, key)
    if isinstance(value, dict | list):
        raise BadSpan(f"`{key}` is not text")
    return "" if value is None else storable(str(value))


def _integer(message: Any, key: str) -> int:
    value = _get(message, key) or 0
    try:
        return _NAMED[value] if value in _NAMED else int(value)
    except (TypeError, ValueError, OverflowError):
        raise BadSpan(f"`{key}` is not a whole number") from None


def _id(message: Any, key: str, size: int) -> bytes:
    text = _text(message, key)
    try:
        if len(text) == 4 * math.ceil(size / 3) and text.endswith("="):
            return b64decode(text, altchars=b"-_")
        return bytes.fromhex(text)
    except ValueError:
        raise BadSpan(f"`{key}` is not hexadecimal") from None


class _Reader:
    def __init__(self, nesting: int) -> None:
        self._nesting = nesting

    def each(
        self, read: Callable[[Any, Attributes, Attributes], T], of_resource: Any, scope: Any, items: list[Any]
    ) -> Iterator[T | BadSpan]:
        shared = None
        for item in items:
            try:
                shared = shared or (
                    self._attributes(_get(of_resource, "resource") or {}),
                    scope_of(_text(scope, "name"), _text(scope, "version"), self._attributes(scope)),
                )
                yield read(item, *shared)
            except BadSpan as problem:
                yield problem

    def record(self, record: Any, resource: Attributes, scope: Attributes) -> WireRecord:
        return WireRecord(
            _id(record, "traceId", 16),
            _id(record, "spanId", 8),
            _text(record, "eventName"),
            _integer(record, "timeUnixNano") or _integer(record, "observedTimeUnixNano"),
            self._value(record.get("body"), 0),
            self._attributes(record),
            resource,
            scope,
        )

    def span(self, span: Any, resource: Attributes, scope: Attributes) -> WireSpan:
        status = _get(span, "status") or {}
        return WireSpan(
            _id(span, "traceId", 16),
            _id(span, "spanId", 8),
            _id(span, "parentSpanId", 8),
            _text(span, "name"),
            _integer(span, "kind"),
            _integer(span, "startTimeUnixNano"),
            _integer(span, "endTimeUnixNano"),
            _integer(status, "code"),
            _text(status, "message"),
            _text(span, "traceState"),
            self._attributes(span),
            [
                event_of(_text(e, "name"), _integer(e, "timeUnixNano"), self._attributes(e))
                for e in _list(span, "events")
            ],
            [
                link_of(_id(e, "traceId", 16), _id(e, "spanId", 8), self._attributes(e))
                for e in _list(span, "links")
            ],
            resource,
            scope,
        )

    def _attributes(self, message: Any, key: str = "attributes", depth: int = 0) -> Attributes:
        return {_text(pair, "key"): self._value(pair.get("value"), depth) for pair in _list(message, key)}

    def _value(self, value: Any, depth: int) -> Any:
        if value is None:
            return None
        if not isinstance(value, dict):
            raise BadSpan('an attribute\'s value is not an object such as {"stringValue": …}')
        for kind, inner in value.items():
            if inner is None:
                continue
            match kind:
                case "stringValue" | "string_value" | "bytesValue" | "bytes_value":
                    return _text(value, kind)
                case "intValue" | "int_value":
                    return _number(inner, int)
                case "doubleValue" | "double_value":
                    return _number(inner, float)
                case "boolValue" | "bool_value":
                    return inner in (True, "true")
                case "arrayValue" | "array_value" | "kvlistValue" | "kvlist_value" if depth >= self._nesting:
                    raise too_deep(self._nesting)
                case "arrayValue" | "array_value":
                    return [self._value(item, depth + 1) for item in _list(inner, "values")]
                case "kvlistValue" | "kvlist_value":
                    return self._attributes(inner, "values", depth + 1)
        return None


def _number(value: Any, kind: type[int] | type[float]) -> Any:
    """What is not the number that it claims to be is kept as text."""
    if isinstance(value, dict | list):
        raise BadSpan("an attribute's number is an object or a list")
    try:
        number = value if isinstance(value, float) and not value.is_integer() else kind(value)
    except (ValueError, OverflowError):
        return storable(str(value))
    if isinstance(number, float):
        return json_number(number)
    return number if -(2**63) <= number < 2**64 else str(number)
