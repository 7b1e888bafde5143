"""OTLP/HTTP. Exporters retry a 503 and drop the batch on a 500, so whatever may pass is a 503."""

import asyncio
import zlib
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message
from google.rpc import code_pb2, status_pb2
from litestar import Request, Response, post
from litestar.datastructures import State
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from mindscape.application.services import Services
from mindscape.application.spans import record_spans
from mindscape.domain.access import Principal, Right
from mindscape.domain.errors import MindscapeError, Refused, Unavailable
from mindscape.entrypoints.http.requests import (
    Unsupported,
    credentials_in,
    headers_for,
    read_body,
    status_of,
    too_large,
)
from mindscape.entrypoints.http.site import Site
from mindscape.infrastructure.sources.otlp.export import read_export

JSON = "application/json"
PROTOBUF = "application/x-protobuf"

_LIMIT = "MINDSCAPE_MAX_OTLP_BYTES"
_THREADS = 4
_CODES = {
    401: code_pb2.UNAUTHENTICATED,
    403: code_pb2.PERMISSION_DENIED,
    404: code_pb2.NOT_FOUND,
    413: code_pb2.RESOURCE_EXHAUSTED,
    503: code_pb2.UNAVAILABLE,
}


class Intake:
    """Has threads of its own, so that a flood of spans cannot hold up sign-ins and commands."""

    def __init__(self, services: Services, site: Site) -> None:
        self._services = services
        self._site = site
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="intake")
        self._pending = 0

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    async def take(self, request: Request[Any, Any, Any]) -> Response[bytes]:
        settings, media_type = self._services.settings, _media_type(request)
        sender = await self._sender(request)
        if media_type not in (JSON, PROTOBUF):
            raise Unsupported(f"Send Content-Type {PROTOBUF} or {JSON}.")
        encoding = request.headers.get("content-encoding", "").strip().lower() or "identity"
        if encoding not in ("identity", "gzip", "x-gzip", "deflate"):
            raise Unsupported("Send the body uncompressed, or with Content-Encoding gzip.")
        # Before reading too, so that an overloaded server takes in no more bodies.
        self._require_room()
        body = await read_body(request, settings.max_otlp_bytes, _LIMIT)
        self._require_room()
        self._pending += 1
        try:
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._threads, self._record, body, media_type, encoding, sender)
        finally:
            self._pending -= 1

    def _require_room(self) -> None:
        if self._pending >= self._services.settings.max_pending_exports:
            raise Unavailable(
                f"{self._pending} exports are waiting (MINDSCAPE_MAX_PENDING_EXPORTS). Try again shortly."
            )

    async def _sender(self, request: Request[Any, Any, Any]) -> Principal:
        credentials, authenticator = credentials_in(request.headers), self._services.authenticator
        if credentials.token is None and self._site.takes_without_token(request.headers):
            return await authenticator.local_exporter(credentials.workspace)
        sender = await authenticator.identify(credentials)
        sender.require(Right.RECORD)
        return sender

    def _record(self, body: bytes, media_type: str, encoding: str, sender: Principal) -> Response[bytes]:
        services = self._services
        if encoding != "identity":
            body = _inflate(body, services.settings.max_otlp_bytes)
        export = read_export(body, is_json=media_type == JSON, nesting=services.settings.max_nesting)
        appended = record_spans(
            services.workspaces.get(sender.workspace), services.rates, export.spans, sender
        )
        reply = ExportTraceServiceResponse()
        if export.rejected:
            reply.partial_success.rejected_spans = export.rejected
            reply.partial_success.error_message = export.complaint
        counts = {
            "Mindscape-Position": appended.position,
            "Mindscape-Spans-Added": len(appended.added),
            "Mindscape-Spans-Known": len(export.spans) - len(appended.added),
        }
        return _response(reply, media_type, 200, {name: str(count) for name, count in counts.items()})


def _media_type(request: Request[Any, Any, Any]) -> str:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    return PROTOBUF if media_type == "application/protobuf" else media_type


def _inflate(body: bytes, limit: int) -> bytes:
    parts, size = [], 0
    try:
        while body:
            # This window size takes both gzip's header and zlib's. A gzip stream may have several members.
            inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
            parts.append(inflater.decompress(body, limit - size + 1))
            size += len(parts[-1])
            if size > limit:
                raise too_large(limit, f"{_LIMIT}, after decompression")
            if not inflater.eof or len(parts) > 1000:
                raise zlib.error
            body = inflater.unused_data
    except zlib.error:
        raise Refused("The body is not whole, valid gzip, though Content-Encoding says so.") from None
    return b"".join(parts)


def _response(message: Message, media_type: str, status: int, headers: dict[str, str]) -> Response[bytes]:
    if media_type == JSON:
        return Response(
            MessageToJson(message, indent=None).encode(), media_type=JSON, status_code=status, headers=headers
        )
    return Response(message.SerializeToString(), media_type=PROTOBUF, status_code=status, headers=headers)


def refusal(request: Request[Any, Any, Any], error: MindscapeError) -> Response[bytes]:
    status = status_of(error)
    message = status_pb2.Status(code=_CODES.get(status, code_pb2.INVALID_ARGUMENT), message=str(error))
    return _response(
        message, PROTOBUF if _media_type(request) == PROTOBUF else JSON, status, headers_for(status)
    )


@post("/v1/traces", status_code=200, request_max_body_size=None, exception_handlers={MindscapeError: refusal})
async def export_traces(request: Request[Any, Any, Any], state: State) -> Response[bytes]:
    intake: Intake = state.intake
    return await intake.take(request)
