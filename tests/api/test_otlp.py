import gzip
import json

import pytest
from google.protobuf.json_format import MessageToJson
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from tests.support.otlp import any_value, as_protobuf, chat, export, key_values, span
from tests.support.tenant import Tenant

PROTOBUF = "application/x-protobuf"

ATTRIBUTES = chat(10, 5) | {
    "list": [1, "a", False],
    "map": {"x": 0.5},
    "raw": b"\xff",
    "empty": "",
    "zero": 0,
}
DOCUMENT = export(
    span(
        0xAB,
        ATTRIBUTES,
        trace=0xCD,
        parent=0xEF,
        kind=3,
        error="no",
        events=[{"name": "retry", "timeUnixNano": "5", "attributes": key_values({"n": 1})}],
        links=[{"traceId": "ab" * 16, "spanId": "cd" * 8}],
    )
)
TEXT = json.dumps(DOCUMENT)


def with_numbers(fields):
    return {key: int(value) if key.endswith(("Nano", "intValue")) else value for key, value in fields.items()}


def with_upper_ids(fields):
    return {key: value.upper() if key.endswith("Id") else value for key, value in fields.items()} | {
        "new": {"a": 1}
    }


SPELLINGS = {
    "JSON": (TEXT, {}),
    "with a charset": (TEXT, {"content_type": "application/json; charset=utf-8"}),
    "chunked": ((TEXT[:50].encode(), TEXT[50:].encode()), {}),
    "numbers": (json.loads(TEXT, object_hook=with_numbers), {}),
    "upper-case ids and unknown fields": (json.loads(TEXT, object_hook=with_upper_ids), {}),
    "protobuf's printer": (MessageToJson(TracesData.FromString(as_protobuf(DOCUMENT))), {}),
    "snake case": (
        MessageToJson(TracesData.FromString(as_protobuf(DOCUMENT)), preserving_proto_field_name=True),
        {},
    ),
    "gzip": (
        gzip.compress(TEXT[:9].encode()) + gzip.compress(TEXT[9:].encode()),
        {"Content_Encoding": "gzip"},
    ),
}


def stored(tenant):
    tenant.settle()
    return tenant.mind('events(topics: ["span.observed"]) { nodes { streamId payload label body } }')[
        "events"
    ]["nodes"]


def nested(depth):
    return [nested(depth - 1)] if depth else "core"


@pytest.fixture(scope="module")
def from_protobuf(shared_server):
    tenant = Tenant(shared_server)
    response = tenant.post(gzip.compress(as_protobuf(DOCUMENT)), PROTOBUF, Content_Encoding="gzip")
    assert (response.status_code, response.headers["Content-Type"], response.content) == (200, PROTOBUF, b"")
    return stored(tenant)


@pytest.mark.parametrize(("body", "options"), SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_of_json_is_stored_as_protobuf_is(tenant, from_protobuf, body, options):
    response = tenant.post(iter(body) if isinstance(body, tuple) else body, **options)
    assert (response.status_code, response.headers["Content-Type"], response.json()) == (
        200,
        "application/json",
        {},
    )
    assert stored(tenant) == from_protobuf != []


def test_a_resent_batch_adds_nothing(tenant):
    first = tenant.post(export(span(1, chat(1, 1)), span(2)))
    again = tenant.post(as_protobuf(export(span(2), span(1, chat(1, 1)))), PROTOBUF)
    counts = [
        [each.headers[f"Mindscape-Spans-{what}"] for what in ("Added", "Known")] for each in (first, again)
    ]
    assert counts == [["2", "0"], ["0", "2"]]
    assert first.headers["Mindscape-Position"] == again.headers["Mindscape-Position"] == str(tenant.settle())


@pytest.mark.parametrize(("body", "content_type"), [(b"", PROTOBUF), (b"{}", "application/json")])
def test_an_empty_export_is_accepted(tenant, body, content_type):
    response = tenant.post(body, content_type)
    assert (response.status_code, response.content) == (200, body)


def test_awkward_values_in_json_leave_the_span_kept_and_readable(tenant):
    awkward = {
        "nul\0": "a\0b",
        "half": "\ud83d!",
        "bytes": "BYTES",
        "nan": float("nan"),
        "inf": float("-inf"),
    }
    awkward |= {"markup": {"_type_": "x", "_data_": 1}, "gen_ai.agent.name": "\0\ud800"}
    body = (
        json.dumps(export(span(1, awkward, name="\0"), service="a\0")).encode().replace(b"BYTES", b"caf\xe9")
    )
    assert tenant.post(body).json() == {}
    tenant.settle()
    assert tenant.spans("name attributes") == [
        {
            "name": "␀",
            "attributes": {
                "nul␀": "a␀b",
                "half": "\ufffd!",
                "bytes": "caf\\xe9",
                "nan": "NaN",
                "inf": "-Infinity",
                "markup": {"_type_": "x", "_data_": 1},
                "gen_ai.agent.name": "␀\ufffd",
            },
        }
    ]
    assert tenant.mind('traces(filter: {text: "caf", attributes: [{key: "nan"}]}) { totalCount }')["traces"][
        "totalCount"
    ]


def test_bytes_that_are_not_utf8_in_protobuf_leave_the_span_kept_and_readable(tenant):
    document = export(span(1, {"text": "cafX", "nul": "\0", "deep": nested(64)}), span(2, {"nan": "NAN"}))
    document["resourceSpans"][0]["scopeSpans"][0]["spans"][1]["attributes"][0]["value"] = {
        "doubleValue": "NaN"
    }
    assert tenant.post(as_protobuf(document).replace(b"cafX", b"caf\xe9"), PROTOBUF).content == b""
    tenant.settle()
    assert [each["attributes"] for each in tenant.spans("attributes")] == [
        {"text": "caf\\xe9", "nul": "␀", "deep": nested(64)},
        {"nan": "NaN"},
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"traceId": "00" * 16}, "trace id"),
        ({"spanId": "abcd"}, "span id"),
        ({"parentSpanId": "ab"}, "parent span id"),
        ({"startTimeUnixNano": "0", "endTimeUnixNano": "0"}, "neither a start time"),
        ({"endTimeUnixNano": str(2**63)}, "2262"),
        ({"attributes": [{"key": "deep", "value": any_value(nested(65))}]}, "MINDSCAPE_MAX_NESTING"),
    ],
    ids=range(6),
)
def test_one_bad_span_costs_only_itself_and_the_reply_names_the_cause(tenant, change, cause):
    document = export(span(1), span(2) | change, span(3))
    in_json = tenant.post(document).json()["partialSuccess"]
    in_protobuf = ExportTraceServiceResponse.FromString(tenant.post(as_protobuf(document), PROTOBUF).content)
    assert int(in_json["rejectedSpans"]) == in_protobuf.partial_success.rejected_spans == 1
    assert cause in in_json["errorMessage"] == in_protobuf.partial_success.error_message
    assert len(stored(tenant)) == 2


@pytest.mark.parametrize(
    "bad",
    [7, {"traceId": "xyz"}, span(2) | {"attributes": 3}, span(2) | {"kind": [1]}, span(2) | {"status": "ok"}],
    ids=range(5),
)
def test_a_json_span_of_the_wrong_shape_costs_only_itself(tenant, bad):
    assert tenant.post(export(bad, span(1))).json()["partialSuccess"]["rejectedSpans"] == "1"
    assert len(stored(tenant)) == 1


@pytest.mark.parametrize(
    ("body", "options", "status", "cause"),
    [
        (b"{", {}, 400, "not JSON"),
        (b'{"resourceLogs": [{}]}', {}, 400, "no `resourceSpans`"),
        (b"[1]", {}, 400, "not an OTLP trace export"),
        (b'{"resourceSpans": {}}', {}, 400, "`resourceSpans` is not a list"),
        (b"[" * 100_000, {}, 400, "MINDSCAPE_MAX_NESTING"),
        (b"\xff\xff\xff", {"content_type": PROTOBUF}, 400, "not an OTLP trace export"),
        (b"{}", {"Content_Encoding": "gzip"}, 400, "gzip"),
        (gzip.compress(TEXT.encode())[:-9], {"Content_Encoding": "gzip"}, 400, "gzip"),
        (b"{}", {"Content_Encoding": "br"}, 415, "gzip"),
        (b"{}", {"content_type": "text/plain"}, 415, "Content-Type"),
        (gzip.compress(bytes(2**26 + 1), 1), {"Content_Encoding": "gzip"}, 413, "MINDSCAPE_MAX_OTLP_BYTES"),
        (b"{}", {"Mindscape_Workspace": "nowhere"}, 404, "No workspace"),
    ],
    ids=range(12),
)
def test_a_refusal_has_the_specs_status_and_a_status_message_in_the_requests_type(
    tenant, body, options, status, cause
):
    response = tenant.post(body, **options)
    is_protobuf = options.get("content_type") == PROTOBUF
    assert response.status_code == status
    assert cause in (
        Status.FromString(response.content).message if is_protobuf else response.json()["message"]
    )


def test_a_body_over_the_limit_is_refused_even_without_a_length(tenant):
    assert tenant.post(iter([bytes(2**20)] * 65), PROTOBUF).status_code == 413


def test_secrets_are_masked_before_anything_is_stored(tenant):
    secret = "sk-" + "ant-" + "A1b2" * 10
    attributes = {"input.value": f"my key is {secret}", "gen_ai.agent.name": secret}
    tenant.send(span(1, attributes, name=secret, error=secret), resource={"env": secret})
    assert secret not in json.dumps(stored(tenant))
    assert tenant.spans("inputPreview") == [{"inputPreview": "my key is [masked]"}]
