"""Uvicorn, in this process, on a socket that is already ours."""

import asyncio
import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn
from uvicorn.config import LOGGING_CONFIG

from mindscape.application.services import Services
from mindscape.entrypoints.http.app import create_app
from mindscape.entrypoints.monitoring.requests import Observed
from mindscape.entrypoints.serve.frames import GatheringProtocol
from mindscape.settings import Settings


class ApiServer(uvicorn.Server):
    def __init__(self, settings: Settings, on_ready: Callable[[], None]) -> None:
        self._app = create_app(settings)
        super().__init__(
            uvicorn.Config(
                Observed(self._app),
                lifespan="on",
                log_config=None if settings.log_format == "json" else LOGGING_CONFIG,
                log_level="error" if settings.log_level == "error" else "warning",
                access_log=False,
                server_header=False,
                # Tokenless ingest rests on the true peer, which a forwarding header must not replace.
                proxy_headers=False,
                ws=GatheringProtocol,
                ws_max_size=settings.max_body_bytes,
                ws_per_message_deflate=False,  # Most messages are small, and it doubles their cost.
                ws_ping_interval=20,
                ws_ping_timeout=20,
                # Subscriptions never end by themselves.
                timeout_graceful_shutdown=2,
            )
        )
        self._on_ready = on_ready

    @property
    def grpc_url(self) -> str | None:
        """Where OTLP is taken over gRPC, once ready. None if its port was taken."""
        url: str | None = self._app.state.get("grpc_url")
        return url

    def has_readers(self, workspace: str) -> bool:
        services: Services | None = self._app.state.get("services")
        return services is not None and services.reader.pulse.has_readers(workspace)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started and not self.should_exit:
            self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        logging.getLogger("uvicorn.error").addFilter(_is_news)
        await super().shutdown(sockets)

    def request_stop(self) -> None:
        self.should_exit = True

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn would take the signals over, and raise them again before Postgres has stopped."""
        yield


def _is_news(record: logging.LogRecord) -> bool:
    """Cutting off open subscriptions is how a stop goes, and no error."""
    error = record.exc_info[1] if record.exc_info else None
    cancelled = isinstance(error, asyncio.CancelledError)
    return not cancelled and "graceful shutdown exceeded" not in str(record.msg)
