"""Recording an OTLP export of each signal, whether HTTP or gRPC brought it."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from google.protobuf.message import Message
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from mindscape.application.spans import record_spans
from mindscape.application.testimony import record_testimony
from mindscape.domain.access import Principal
from mindscape.entrypoints.http.density import JSON_ITEMS, OTLP_FIELDS, check_density
from mindscape.entrypoints.http.intake import Intake
from mindscape.infrastructure.sources.otlp.export import Export, read_export
from mindscape.infrastructure.sources.otlp.logs import read_logs
from mindscape.infrastructure.sources.otlp.metrics import count_points


class Answer(NamedTuple):
    reply: Message
    headers: dict[str, str]


Signal = Callable[[Intake, Principal, bytes, bool], Answer]
"""Takes the body, and whether that is JSON."""


def record_traces(intake: Intake, sender: Principal, body: bytes, is_json: bool) -> Answer:
    _check_density(intake, body, is_json)
    export = read_export(body, is_json=is_json, nesting=intake.services.settings.max_nesting)
    position, added, known = _record(intake, sender, export)
    reply = ExportTraceServiceResponse()
    if export.rejected:
        reply.partial_success.rejected_spans = export.rejected
        reply.partial_success.error_message = export.complaint("span")
    counts = {"Position": position, "Spans-Added": added, "Spans-Known": known}
    return Answer(reply, {f"Mindscape-{name}": str(count) for name, count in counts.items()})


def record_logs(intake: Intake, sender: Principal, body: bytes, is_json: bool) -> Answer:
    _check_density(intake, body, is_json)
    export = read_logs(
        body,
        is_json=is_json,
        nesting=intake.services.settings.max_nesting,
        key=intake.services.workspaces.get(sender.workspace).store.key,
        now_ns=time.time_ns(),
        is_hooked=partial(intake.sessions.knows, sender.workspace),
    )
    position, _, _ = _record(intake, sender, export)
    reply = ExportLogsServiceResponse()
    if export.rejected:
        reply.partial_success.rejected_log_records = export.rejected
        reply.partial_success.error_message = export.complaint("record")
    return Answer(reply, {"Mindscape-Position": str(position)})


def decline_metrics(intake: Intake, sender: Principal, body: bytes, is_json: bool) -> Answer:
    _check_density(intake, body, is_json)
    reply = ExportMetricsServiceResponse()
    reply.partial_success.rejected_data_points = count_points(body, is_json=is_json)
    reply.partial_success.error_message = (
        "Metrics are not kept: Mindscape works out usage from traces and logs. "
        "OTEL_METRICS_EXPORTER=none stops sending them."
    )
    return Answer(reply, {})


def _check_density(intake: Intake, body: bytes, is_json: bool) -> None:
    limit = intake.services.settings.max_otlp_bytes
    check_density(body, JSON_ITEMS if is_json else OTLP_FIELDS, limit, "MINDSCAPE_MAX_OTLP_BYTES")


def _record(intake: Intake, sender: Principal, export: Export) -> tuple[int, int, int]:
    """The log's position, and how many events were new and how many known."""
    services = intake.services
    workspace = services.workspaces.get(sender.workspace)
    appended = record_spans(workspace, services.rates, export.spans, sender)
    position, added = appended.position, len(appended.added)
    known = len(export.spans) - added
    if export.testimony:
        done = record_testimony(
            workspace, services.rates, export.testimony, sender, services.settings.max_nesting
        )
        export.problems.update(done.rejected)
        position, added, known = done.position, added + done.added, known + done.known
    services.tally.ingest(sender.workspace, added, known, export.rejected)
    return position, added, known
