"""OTLP/protobuf.

The stock parser refuses a whole export for one string that is not UTF-8, or one value nested too
deeply. Such an export is read again with looser messages, which take strings as bytes and open
spans and nested values one at a time.
"""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError
from opentelemetry.proto.common.v1 import common_pb2
from opentelemetry.proto.resource.v1 import resource_pb2
from opentelemetry.proto.trace.v1 import trace_pb2

from mindscape.domain.text import storable
from mindscape.infrastructure.sources.otlp.wire import (
    Attributes,
    BadSpan,
    Undecodable,
    WireSpan,
    event_of,
    json_number,
    link_of,
    scope_of,
    too_deep,
)

_LATER = {".opentelemetry.proto.trace.v1.Span", ".opentelemetry.proto.common.v1.AnyValue"}


@cache
def _loose_pool() -> descriptor_pool.DescriptorPool:
    pool = descriptor_pool.DescriptorPool()
    for module in (common_pb2, resource_pb2, trace_pb2):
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


def decode_protobuf(body: bytes, nesting: int) -> Iterator[WireSpan | BadSpan]:
    # TracesData has the same encoding as ExportTraceServiceRequest.
    try:
        export = trace_pb2.TracesData.FromString(body)
    except DecodeError:
        try:
            export = loose_message("trace.v1.TracesData").FromString(body)
        except DecodeError:
            raise Undecodable("The body is not an OTLP trace export in protobuf.") from None
    reader = _Reader(nesting)
    for of_resource in export.resource_spans:
        for of_scope in of_resource.scope_spans:
            yield from reader.spans(of_resource.resource, of_scope.scope, of_scope.spans)


def _text(value: str | bytes) -> str:
    text = value if isinstance(value, str) else value.decode(errors="backslashreplace")
    return storable(text) if "\0" in text else text


class _Reader:
    def __init__(self, nesting: int) -> None:
        self._nesting = nesting

    def spans(self, resource: Any, scope: Any, spans: Iterable[Any]) -> Iterator[WireSpan | BadSpan]:
        shared = None
        for span in spans:
            try:
                shared = shared or (
                    self._attributes(resource.attributes),
                    scope_of(_text(scope.name), _text(scope.version), self._attributes(scope.attributes)),
                )
                yield self._span(
                    loose_message("trace.v1.Span").FromString(span) if isinstance(span, bytes) else span,
                    *shared,
                )
            except BadSpan as problem:
                yield problem
            except DecodeError:
                yield BadSpan("its protobuf is malformed")

    def _span(self, span: Any, resource: Attributes, scope: Attributes) -> WireSpan:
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
        return {_text(pair.key): self._value(pair.value, depth) for pair in pairs}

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
