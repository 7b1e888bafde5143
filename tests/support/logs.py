"""Building OTLP exports of logs. Times are seconds after `otlp.NOON`."""

import json
from base64 import b64encode

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData

from tests.support.otlp import any_value, key_values, nanos, span_id, trace_id


def record(name, attributes=None, *, body=None, at=0, span=None, trace=1, **fields):
    said = {"eventName": name, "timeUnixNano": str(nanos(at)), "attributes": key_values(attributes or {})}
    context = {} if span is None else {"traceId": trace_id(trace), "spanId": span_id(span)}
    return said | context | ({} if body is None else {"body": any_value(body)}) | fields


def claude_event(name, at, session="s1", prompt="p1", **attributes):
    """As Claude Code sends it: the full name in the body, and none in the field for it."""
    standard = {"event.name": name, "session.id": session, "prompt.id": prompt}
    return record("", standard | attributes, body=f"claude_code.{name}", at=at)


def logs(*records, service="shop"):
    resource = {"attributes": key_values({"service.name": service})}
    scopes = [{"scope": {"name": "tests"}, "logRecords": list(records)}]
    return {"resourceLogs": [{"resource": resource, "scopeLogs": scopes}]}


def logs_as_protobuf(document):
    def with_base64_ids(fields):
        ids = fields.keys() & {"traceId", "spanId"}
        return fields | {key: b64encode(bytes.fromhex(fields[key])).decode() for key in ids}

    converted = json.loads(json.dumps(document), object_hook=with_base64_ids)
    return ParseDict(converted, LogsData(), max_recursion_depth=1000).SerializeToString()
