"""OTLP/protobuf.

The stock parser refuses a whole export for one string that is not UTF-8, or one value nested too
deeply. Such an export is read again with looser messages, which take strings as bytes and open
spans, records and nested values one at a time.
"""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, TypeVar

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError
from opentelemetry.proto.common.v1 import common_pb2
from opentelemetry.proto.logs.v1 import logs_pb2
from opentelemetry.proto.resource.v1 import resource_pb2
from opentelemetry.proto.trace.v1 import trace_pb2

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

_LATER = {
    f".opentelemetry.proto.{name}" for name in ("trace.v1.Span", "logs.v1.LogRecord", "common.v1.AnyValue")
}


@cache
def _loose_pool() -> descriptor_pool.DescriptorPool:
    pool = descriptor_pool.DescriptorPool()
    for module in (common_pb2, resource_pb2, trace_pb2, logs_pb2):
        file = descriptor_pb2.FileDescriptorProto.FromString(module.DESCRIPTOR.serialized_pb)
        messages = list(file.message_type)
        for message in messages:
            messages.extend(message.nested_type)
            for field in message.field:
                if field.type == field.TYPE_STRING or field.type_name in _LATER:
                    field.type = field.TYPE_BYTES
                    field.ClearField("type_name")
        pool.Add(file)
    return pool


@cache
def loose_message(name: str) -> Any:
    return message_factory.GetMessageClass(_loose_pool().FindMessageTypeByName(f"opentelemetry.proto.{name}"))


def _export(body: bytes, strict: Any, loose: str, signal: str) -> Any:
    try:
        return strict.FromString(body)
    except DecodeError:
        try:
            return loose_message(loose).FromString(body)
        except DecodeError:
            raise Undecodable(f"The body is not an OTLP {signal} export in protobuf.") from None


def decode_protobuf(body: bytes, nesting: int) -> Iterator[WireSpan | BadSpan]:
    # TracesData has the same encoding as ExportTraceServiceRequest.
    reader = _Reader(nesting)
    for of_resource in _export(body, trace_pb2.TracesData, "trace.v1.TracesData", "trace").resource_spans:
        for of_scope in of_resource.scope_spans:
            yield from reader.each(reader.span, of_resource.resource, of_scope.scope, of_scope.spans)


def decode_protobuf_logs(body: bytes, nesting: int) -> Iterator[WireRecord | BadSpan]:
    reader = _Reader(nesting)
    for of_resource in _export(body, logs_pb2.LogsData, "logs.v1.LogsData", "logs").resource_logs:
        for of_scope in of_resource.scope_logs:
            yield from reader.each(reader.record, of_resource.resource, of_scope.scope, of_scope.log_records)


def _text(value: str | bytes) -> str:
    text = value if isinstance(value, str) else value.decode(errors="backslashreplace")
    return storable(text) if "\0" in text else text


class _Reader:
    def __init__(self, nesting: int) -> None:
        self._nesting = nesting

    def each(
        self,
        read: Callable[[Any, Attributes, Attributes], T],
        resource: Any,
        scope: Any,
        items: Iterable[Any],
    ) -> Iterator[T | BadSpan]:
        shared = None
        for item in items:
            try:
                shared = shared or (
                    self._attributes(resource.attributes),
                    scope_of(_text(scope.name), _text(scope.version), self._attributes(scope.attributes)),
                )
                yield read(item, *shared)
            except BadSpan as problem:
                yield problem
            except DecodeError:
                yield BadSpan("its protobuf is malformed")

    def record(self, record: Any, resource: Attributes, scope: Attributes) -> WireRecord:
        if isinstance(record, bytes):
            record = loose_message("logs.v1.LogRecord").FromString(record)
        return WireRecord(
            record.trace_id,
            record.span_id,
            _text(record.event_name),
            record.time_unix_nano or record.observed_time_unix_nano,
            self._value(record.body, 0),
            self._attributes(record.attributes),
            resource,
            scope,
        )

    def span(self, span: Any, resource: Attributes, scope: Attributes) -> WireSpan:
        if isinstance(span, bytes):
            span = loose_message("trace.v1.Span").FromString(span)
        status, events, links = span.status, span.events, span.links
        return WireSpan(
            span.trace_id,
            span.span_id,
            span.parent_span_id,
            _text(span.name),
            span.kind,
            span.start_time_unix_nano,
            span.end_time_unix_nano,
            status.code,
            _text(status.message),
            _text(span.trace_state),
            self._attributes(span.attributes),
            [event_of(_text(e.name), e.time_unix_nano, self._attributes(e.attributes)) for e in events]
            if events
            else [],
            [link_of(e.trace_id, e.span_id, self._attributes(e.attributes)) for e in links] if links else [],
            resource,
            scope,
        )

    def _attributes(self, pairs: Iterable[Any], depth: int = 0) -> Attributes:
        found = {}
        for pair in pairs:
            key, value = pair.key, pair.value
            if type(key) is not str or "\0" in key:
                found[_text(key)] = self._value(value, depth)
            # Most values are plain texts and numbers, which are not worth two calls each.
            elif (plain := value.string_value) and "\0" not in plain:
                found[key] = plain
            else:
                found[key] = value.int_value or self._value(value, depth)
        return found

    def _value(self, value: Any, depth: int) -> Any:
        if isinstance(value, bytes):
            value = loose_message("common.v1.AnyValue").FromString(value)
        if text := value.string_value:
            return _text(text)
        match kind := value.WhichOneof("value"):
            case "string_value":
                return ""
            case "int_value" | "bool_value":
                return getattr(value, kind)
            case "double_value":
                return json_number(value.double_value)
            case "bytes_value":
                return b64encode(value.bytes_value).decode()
            case "array_value" | "kvlist_value" if depth >= self._nesting:
                raise too_deep(self._nesting)
            case "array_value":
                return [self._value(item, depth + 1) for item in value.array_value.values]
            case "kvlist_value":
                return self._attributes(value.kvlist_value.values, depth + 1)
        return None
