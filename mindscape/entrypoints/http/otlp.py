"""OTLP/HTTP. Exporters retry a 503 and drop the batch on a 500, so whatever may pass is a 503."""

import zlib
from functools import partial
from typing import Any

from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message
from google.rpc import status_pb2
from litestar import Request, Response, post
from litestar.datastructures import State
from litestar.handlers import HTTPRouteHandler

from mindscape.domain.access import Principal
from mindscape.domain.errors import MindscapeError, Refused
from mindscape.entrypoints.http.exports import Signal, decline_metrics, record_logs, record_traces
from mindscape.entrypoints.http.intake import Intake
from mindscape.entrypoints.http.requests import (
    Unsupported,
    code_of,
    headers_for,
    read_body,
    status_of,
    too_large,
)

JSON = "application/json"
PROTOBUF = "application/x-protobuf"

_LIMIT = "MINDSCAPE_MAX_OTLP_BYTES"


async def _take(signal: Signal, intake: Intake, request: Request[Any, Any, Any]) -> Response[bytes]:
    media_type = _media_type(request)
    sender = await intake.exporter(request.headers)
    if media_type not in (JSON, PROTOBUF):
        raise Unsupported(f"Send Content-Type {PROTOBUF} or {JSON}.")
    encoding = request.headers.get("content-encoding", "").strip().lower() or "identity"
    if encoding not in ("identity", "gzip", "x-gzip", "deflate"):
        raise Unsupported("Send the body uncompressed, or with Content-Encoding gzip.")
    intake.require_room()
    body = await read_body(request, intake.services.settings.max_otlp_bytes, _LIMIT)
    return await intake.run(partial(_record, signal, intake, body, media_type, encoding, sender))


def _record(
    signal: Signal, intake: Intake, body: bytes, media_type: str, encoding: str, sender: Principal
) -> Response[bytes]:
    if encoding != "identity":
        body = _inflate(body, intake.services.settings.max_otlp_bytes)
    answer = signal(intake, sender, body, media_type == JSON)
    return _response(answer.reply, media_type, 200, answer.headers)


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
    message = status_pb2.Status(code=code_of(error), message=str(error))
    return _response(
        message, PROTOBUF if _media_type(request) == PROTOBUF else JSON, status, headers_for(status)
    )


def _route(path: str, signal: Signal) -> HTTPRouteHandler:
    @post(path, status_code=200, request_max_body_size=None, exception_handlers={MindscapeError: refusal})
    async def export(request: Request[Any, Any, Any], state: State) -> Response[bytes]:
        return await _take(signal, state.intake, request)

    return export


export_traces = _route("/v1/traces", record_traces)
export_logs = _route("/v1/logs", record_logs)
export_metrics = _route("/v1/metrics", decline_metrics)
