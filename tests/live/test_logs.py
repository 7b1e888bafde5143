import gzip
import json

import pytest
from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import SimpleLogRecordProcessor
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader, MetricExportResult

from tests.support.logs import logs, logs_as_protobuf, record
from tests.support.otlp import agent, chat, conversation, export, span

DETAILS = "gen_ai.client.inference.operation.details"
MESSAGES = {
    "gen_ai.input.messages": [{"role": "user", "parts": [{"type": "text", "content": "Hi"}]}],
    "gen_ai.output.messages": json.dumps(
        [{"role": "assistant", "parts": [{"type": "text", "content": "Ho"}]}]
    ),
}


def notes(tenant):
    return [tuple(each.values()) for each in tenant.trace("notes { nodes { kind text } }")["notes"]["nodes"]]


def post(tenant, path, body, content_type="application/json", **headers):
    return tenant.http.post(
        path, content=body, headers=tenant.headers | {"Content-Type": content_type} | headers
    )


def test_messages_and_choices_become_notes_once_in_either_encoding(tenant, send_logs):
    asks = {"tool_calls": [{"id": "c1", "function": {"name": "search"}}]}
    records = [
        record("", {"event.name": "gen_ai.system.message"}, body={"content": "Be brief"}, span=1),
        *[record("gen_ai.user.message", body={"content": "Again"}, span=1)] * 2,
        record("gen_ai.user.message", body='{"content": "key sk-' + "ant-" + "A1b2" * 10 + '"}', span=1),
        record("gen_ai.choice", body={"index": 0, "message": asks}, span=1, at=1),
        record("gen_ai.choice", body={"index": 1, "message": {"content": "Yes"}}, span=1, at=1),
        record(DETAILS, MESSAGES, span=1, at=2),
    ]
    assert send_logs(*records) == {}
    head = tenant.send(span(1, chat(10, 5)))
    body = gzip.compress(logs_as_protobuf(logs(*records)))
    again = post(tenant, "/v1/logs", body, "application/x-protobuf", **{"Content-Encoding": "gzip"})
    assert (again.content, again.headers["Mindscape-Position"]) == (b"", str(head))
    assert notes(tenant) == [
        *[("INPUT", text) for text in ("Be brief", "Again", "Again", "key [masked]")],
        *[("OUTPUT", "Calls search"), ("OUTPUT", "Yes"), ("INPUT", "Hi"), ("OUTPUT", "Ho")],
    ]


@pytest.mark.parametrize("span_first", [True, False])
def test_usage_in_an_event_counts_once_whether_or_not_its_span_has_it(tenant, send_logs, span_first):
    spans = [span(1, chat(10, 5)), span(1, chat(), trace=2), span(1, agent("a") | chat(20, 10), trace=3)]
    events = [
        record(DETAILS, chat(10, 5) | MESSAGES, span=1, at=1),
        *[record("gen_ai.choice", chat(10, 5), body={"index": n}, span=1, trace=2, at=n) for n in (0, 1)],
        *[record(DETAILS, chat(10, 5), span=1, trace=3, at=at) for at in (0.4, 0.8)],
        record(DETAILS, chat(10, 5) | MESSAGES | conversation("c1")),
    ]
    for sends_spans in (span_first, not span_first, span_first, not span_first):
        tenant.send(*spans) if sends_spans else send_logs(*events)
    assert (
        tenant.usage().items()
        >= {"llmCalls": 5, "inputTokens": 50, "outputTokens": 25, "unpricedCalls": 0}.items()
    )
    alone = tenant.mind('traces(filter: {runId: "c1"}) { nodes { spans { nodes { inputPreview } } } }')
    assert alone["traces"]["nodes"] == [{"spans": {"nodes": [{"inputPreview": "Hi"}]}}]


def test_other_records_and_bad_ones_cost_only_themselves_and_the_reply_says_what_is_kept(tenant, send_logs):
    said = record("gen_ai.user.message", body={"content": "cafX"}, span=1)
    records = [record("", body="GET /"), said | {"spanId": "ab"}, record("gen_ai.choice"), said]
    body = logs_as_protobuf(logs(*records)).replace(b"cafX", b"caf\xe9")
    partial = ExportLogsServiceResponse.FromString(
        post(tenant, "/v1/logs", body, "application/x-protobuf").content
    ).partial_success
    assert partial.rejected_log_records == 3
    assert all(cause in partial.error_message for cause in ("only GenAI events", "span id 8", "needs a span"))
    assert send_logs(7, said | {"attributes": 3})["partialSuccess"]["rejectedLogRecords"] == "2"
    tenant.send(span(1))
    assert notes(tenant) == [("INPUT", "caf\\xe9")]


@pytest.mark.parametrize(
    "body", [5, "[[[", [], {"message": []}, {"message": {"content": [7]}}, "\ud800"], ids=range(6)
)
def test_an_event_of_any_shape_is_kept(send_logs, body):
    odd = dict.fromkeys([*MESSAGES, "gen_ai.system_instructions", "gen_ai.usage.input_tokens"], body)
    names = ("gen_ai.choice", "gen_ai.tool.message", "gen_ai.evaluation.result", DETAILS)
    assert send_logs(*(record(name, odd, body=body, span=1, timeUnixNano="0") for name in names)) == {}


def test_logs_and_metrics_are_refused_as_traces_are(tenant):
    viewer = {"Authorization": f"Bearer {tenant.token('VIEWER')}"}
    for path in ("/v1/logs", "/v1/metrics"):
        refusals = [
            post(tenant, path, json.dumps(export(span(1)))),
            post(tenant, path, b"\xff\xff", "application/x-protobuf"),
            post(tenant, path, "{}", "text/plain"),
            post(tenant, path, "{}", **viewer),
            tenant.http.post(path, json={}, headers={"X-Forwarded-For": "192.0.2.1"}),
            tenant.http.post(path, json={}),
        ]
        assert [each.status_code for each in refusals] == [400, 400, 415, 403, 401, 200]


def test_metrics_get_a_partial_success_that_says_they_are_not_kept(tenant):
    head, metric = tenant.settle(), {"name": "tokens", "sum": {"dataPoints": [{"asInt": "1"}] * 2}}
    document = {"resourceMetrics": [{"scopeMetrics": [{"metrics": [metric]}]}]}
    partial = post(tenant, "/v1/metrics", json.dumps(document)).json()["partialSuccess"]
    assert (partial["rejectedDataPoints"], partial["errorMessage"][:20]) == ("2", "Metrics are not kept")
    assert tenant.settle() == head


def test_opentelemetrys_own_exporters_are_served(tenant):
    provider = LoggerProvider(shutdown_on_exit=False)
    exporter = OTLPLogExporter(f"{tenant.server.url}/v1/logs", headers=tenant.headers)
    provider.add_log_record_processor(SimpleLogRecordProcessor(exporter))
    usage = {key: value for key, value in chat(10, 5).items() if value}
    provider.get_logger("tests").emit(event_name=DETAILS, attributes=usage)
    provider.shutdown()
    tenant.settle()
    assert tenant.usage()["outputTokens"] == 5

    reader = InMemoryMetricReader()
    meters = MeterProvider([reader], shutdown_on_exit=False)
    meters.get_meter("tests").create_counter("tokens").add(1)
    exporter = OTLPMetricExporter(f"{tenant.server.url}/v1/metrics", headers=tenant.headers)
    assert exporter.export(reader.get_metrics_data()) is MetricExportResult.SUCCESS
