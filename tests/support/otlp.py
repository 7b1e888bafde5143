"""Building OTLP exports. Times are seconds after `NOON`."""

import json
from base64 import b64encode
from datetime import UTC, datetime, timedelta

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
SONNET = "claude-sonnet-4-5"


def instant(seconds):
    return (NOON + timedelta(seconds=seconds)).isoformat()


def seconds_to(moment):
    return (moment - NOON).total_seconds()


def nanos(seconds):
    return int(NOON.timestamp()) * 10**9 + round(seconds * 10**9)


def trace_id(number):
    return f"{number:032x}"


def span_id(number):
    return f"{number:016x}"


def any_value(value):
    match value:
        case bool():
            return {"boolValue": value}
        case int():
            return {"intValue": str(value)}
        case float():
            return {"doubleValue": value}
        case bytes():
            return {"bytesValue": b64encode(value).decode()}
        case list():
            return {"arrayValue": {"values": [any_value(item) for item in value]}}
        case dict():
            return {"kvlistValue": {"values": key_values(value)}}
    return {"stringValue": value}


def key_values(attributes):
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items() if value is not None]


def span(
    number, attributes=None, *, parent=None, trace=1, start=0, end=None, name=None, error=None, **fields
):
    return {
        "traceId": trace_id(trace),
        "spanId": span_id(number),
        "parentSpanId": "" if parent is None else span_id(parent),
        "name": name or f"span {number}",
        "startTimeUnixNano": str(nanos(start)),
        "endTimeUnixNano": str(nanos(start + 1 if end is None else end)),
        "attributes": key_values(attributes or {}),
        "status": {} if error is None else {"code": 2, "message": error},
        **fields,
    }


def chat(input=None, output=None, *, model=SONNET, read=None, write=None):
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": model,
        "gen_ai.usage.input_tokens": input,
        "gen_ai.usage.output_tokens": output,
        "gen_ai.usage.cache_read.input_tokens": read,
        "gen_ai.usage.cache_creation.input_tokens": write,
    }


def tool(name):
    return {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}


def agent(name):
    return {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}


def conversation(id):
    return {"gen_ai.conversation.id": id}


def handed_result(call_id, name):
    messages = [
        {"role": "assistant", "parts": [{"type": "tool_call", "id": call_id, "name": name}]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": call_id, "response": "done"}]},
    ]
    return {"gen_ai.input.messages": json.dumps(messages)}


def interrupt(question):
    raised = {"exception.type": "langgraph.errors.GraphInterrupt", "exception.message": question}
    return [{"name": "exception", "attributes": key_values(raised)}]


def export(*spans, service="shop", resource=None, scope="tests"):
    attributes = key_values({"service.name": service, **(resource or {})})
    scopes = [{"scope": {"name": scope}, "spans": list(spans)}]
    return {"resourceSpans": [{"resource": {"attributes": attributes}, "scopeSpans": scopes}]}


def as_protobuf(document):
    def with_base64_ids(fields):
        ids = fields.keys() & {"traceId", "spanId", "parentSpanId"}
        return fields | {key: b64encode(bytes.fromhex(fields[key])).decode() for key in ids}

    converted = json.loads(json.dumps(document), object_hook=with_base64_ids)
    return ParseDict(converted, TracesData(), max_recursion_depth=1000).SerializeToString()
