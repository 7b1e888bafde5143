"""OTLP over gRPC, on the API's own event loop, under the same rules as over HTTP."""

import logging
import os
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any
from urllib.parse import unquote

from mindscape.domain.errors import MindscapeError, Refused
from mindscape.entrypoints.http.exports import Signal, decline_metrics, record_logs, record_traces
from mindscape.entrypoints.http.intake import Intake
from mindscape.entrypoints.http.requests import code_of, status_of
from mindscape.entrypoints.monitoring.requests import note_answer
from mindscape.entrypoints.serve.listener import listen, local_url

# gRPC reads these as it loads. Its handlers for fork would run, and may hang, whenever we start Postgres
# again; and it logs by itself, past Python.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
os.environ.setdefault("GRPC_VERBOSITY", "NONE")

import grpc

logger = logging.getLogger(__name__)

DEFAULT_PORT = 4317

_SERVICES = {
    "trace.v1.TraceService": record_traces,
    "logs.v1.LogsService": record_logs,
    "metrics.v1.MetricsService": decline_metrics,
}
_STATUSES = {status.value[0]: status for status in grpc.StatusCode}


@asynccontextmanager
async def serving_grpc(intake: Intake) -> AsyncIterator[str | None]:
    """Yields the URL at which this machine reaches it, or None if the port could not be had."""
    settings = intake.services.settings
    port = DEFAULT_PORT if settings.grpc_port is None else settings.grpc_port
    server = grpc.aio.server(
        handlers=[_handler(intake, name, signal) for name, signal in _SERVICES.items()],
        options=[
            ("grpc.so_reuseport", 0),
            ("grpc.max_receive_message_length", min(settings.max_otlp_bytes, 2**31 - 1)),
        ],
    )
    try:
        # The address that the HTTP port has: given a name, gRPC would take any of its addresses that is free.
        with listen(settings.host, 0) as probe:
            host, base = probe.getsockname()[0], local_url(probe).rpartition(":")[0]
            bound = server.add_insecure_port(
                f"[{host}]:{port}" if probe.family == socket.AF_INET6 else f"{host}:{port}"
            )
    except RuntimeError:
        logger.warning(
            "Port %d is not free, so OTLP over gRPC is off. MINDSCAPE_GRPC_PORT chooses another.", port
        )
        yield None
        return
    await server.start()
    try:
        yield f"{base}:{bound}"
    finally:
        await server.stop(1)


def _handler(intake: Intake, service: str, signal: Signal) -> Any:
    # On the wire a stream of one is a unary call. Taken as a stream, it is read only after the token is.
    async def export(_: Any, context: Any) -> bytes:
        began, outcome = time.perf_counter(), 500
        headers = {name: value for name, value in context.invocation_metadata() if isinstance(value, str)}
        # gRPC does not show the Host, and no web page can speak it. The peer's address stands in.
        headers["host"] = unquote(context.peer()).partition(":")[2]
        try:
            intake.site.admit(headers)
            sender = await intake.exporter(headers)
            intake.require_room()
            if (body := await context.read()) is grpc.aio.EOF:
                # gRPC has answered already, if the message was too large or could not be unpacked.
                raise Refused("The call holds no export.")
            answer = await intake.run(partial(signal, intake, sender, body, False))
        except MindscapeError as error:
            status, message, outcome = _STATUSES[code_of(error)], str(error), status_of(error)
        except Exception:
            logger.exception("A gRPC export failed.")
            status, message = (
                grpc.StatusCode.INTERNAL,
                "Something went wrong in the server. Its log has the details.",
            )
        else:
            context.set_trailing_metadata([(name.lower(), value) for name, value in answer.headers.items()])
            note_answer(intake.services.tally, "GRPC", service, 200, began)
            return answer.reply.SerializeToString()
        note_answer(intake.services.tally, "GRPC", service, outcome, began)
        context.set_code(status)
        context.set_details(message)
        return b""

    methods = {"Export": grpc.stream_unary_rpc_method_handler(export)}
    return grpc.method_handlers_generic_handler(f"opentelemetry.proto.collector.{service}", methods)
