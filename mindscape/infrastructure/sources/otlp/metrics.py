"""Metrics, which are only counted, so that the reply can say how many were not kept."""

from google.protobuf.message import DecodeError
from opentelemetry.proto.metrics.v1.metrics_pb2 import MetricsData

from mindscape.infrastructure.sources.otlp.json import count_json_points
from mindscape.infrastructure.sources.otlp.wire import Undecodable


def count_points(body: bytes, *, is_json: bool) -> int:
    if is_json:
        return count_json_points(body)
    try:
        export = MetricsData.FromString(body)
    except DecodeError:
        raise Undecodable("The body is not an OTLP metrics export in protobuf.") from None
    scopes = (scope for resource in export.resource_metrics for scope in resource.scope_metrics)
    kinds = ((metric, metric.WhichOneof("data")) for scope in scopes for metric in scope.metrics)
    return sum(len(getattr(metric, kind).data_points) for metric, kind in kinds if kind)
