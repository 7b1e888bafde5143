import os
import socket

import psutil
import pytest

from mindscape.settings import Settings
from tests.support.fixtures import serving
from tests.support.logs import logs, logs_as_protobuf, record
from tests.support.otlp import as_protobuf, chat, export, span

# Other tests of this process start programs as another user, which forks.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

import grpc
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.logs.v1.logs_service_pb2_grpc import LogsServiceStub
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2_grpc import MetricsServiceStub
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2_grpc import TraceServiceStub

TRACES = "/opentelemetry.proto.collector.trace.v1.TraceService/Export"


def other_ports(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    return [each.laddr.port for each in sockets if each.status == "LISTEN" and each.laddr.port != server.port]


def channel_to(server):
    [port] = other_ports(server)
    return grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)])


def outcome(channel, body=b"", compression=None, **metadata):
    pairs = [(name.replace("_", "-"), value) for name, value in metadata.items()]
    try:
        channel.unary_unary(TRACES)(body, metadata=pairs, compression=compression, timeout=60)
    except grpc.RpcError as error:
        return error.code().name
    return "OK"


@pytest.fixture
def channel(shared_server):
    with channel_to(shared_server) as channel:
        yield channel


def test_all_three_signals_are_answered_as_over_http(tenant, channel):
    options = {
        "metadata": [("authorization", f"Bearer {tenant.token('AGENT')}")],
        "compression": grpc.Compression.Gzip,
    }
    spans = export(span(1, chat(10, 5) | {"long": "x" * 5_000_000}), span(2) | {"spanId": "ab"})
    reply = TraceServiceStub(channel).Export(
        ExportTraceServiceRequest.FromString(as_protobuf(spans)), **options
    )
    assert reply.partial_success.rejected_spans == 1

    events = logs_as_protobuf(logs(record("gen_ai.choice", chat(1, 2)), record("other")))
    reply = LogsServiceStub(channel).Export(ExportLogsServiceRequest.FromString(events), **options)
    assert reply.partial_success.rejected_log_records == 1

    metrics = ExportMetricsServiceRequest()
    metrics.resource_metrics.add().scope_metrics.add().metrics.add().gauge.data_points.add()
    partial = MetricsServiceStub(channel).Export(metrics, **options).partial_success
    assert (partial.rejected_data_points, partial.error_message[:20]) == (1, "Metrics are not kept")
    tenant.settle()
    assert tenant.usage()["outputTokens"] == 7


def test_the_rules_of_access_and_the_limits_are_those_of_http(tenant, channel):
    assert outcome(channel, as_protobuf(export(span(1))), mindscape_workspace=tenant.name) == "OK"
    tenant.settle()
    assert tenant.mind('events(topics: ["span.observed"]) { nodes { actor } }')["events"]["nodes"] == [
        {"actor": "local"}
    ]
    assert outcome(channel, x_forwarded_for="192.0.2.1") == "UNAUTHENTICATED"
    assert outcome(channel, authorization="Bearer wrong") == "UNAUTHENTICATED"
    assert outcome(channel, authorization=f"Bearer {tenant.token('VIEWER')}") == "PERMISSION_DENIED"
    assert outcome(channel, origin="https://example.org") == "PERMISSION_DENIED"
    assert outcome(channel, mindscape_workspace="nowhere") == "NOT_FOUND"
    assert outcome(channel, b"\xff\xff\xff") == "INVALID_ARGUMENT"
    assert outcome(channel, bytes(2**26 + 1), grpc.Compression.Gzip) == "RESOURCE_EXHAUSTED"


def test_the_port_is_not_shared_and_behind_a_proxy_it_needs_a_token(postgres_url):
    with serving(postgres_url, MINDSCAPE_PUBLIC_URL="https://mind.example.org") as server:
        with channel_to(server) as channel:
            assert outcome(channel) == "UNAUTHENTICATED"
            assert outcome(channel, authorization=f"Bearer {server.token}") == "OK"
        with pytest.raises(OSError, match="in use"):
            socket.create_server(("127.0.0.1", other_ports(server)[0]), reuse_port=True)


def test_a_taken_port_is_one_line_of_warning(postgres_url):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        with serving(postgres_url, MINDSCAPE_GRPC_PORT=port) as server:
            assert server.graphql("{ viewer { role } }") == {"data": {"viewer": {"role": "OWNER"}}}
            assert other_ports(server) == []
            [warning] = server.stderr.splitlines()
    assert f"Port {port} " in warning
    assert "MINDSCAPE_GRPC_PORT" in warning


def test_only_a_free_http_port_brings_a_free_grpc_port():
    chosen = [Settings(), Settings(port=5000), Settings(port=0), Settings(port=0, grpc_port=5001)]
    assert [settings.grpc_port for settings in chosen] == [None, None, 0, 5001]
