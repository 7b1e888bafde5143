"""Strawberry's graphql-transport-ws, with named limits, and silent about clients that leave."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from litestar.exceptions import WebSocketDisconnect
from strawberry.http.exceptions import WebSocketDisconnected
from strawberry.litestar.controller import LitestarWebSocketAdapter
from strawberry.subscriptions.protocols.graphql_transport_ws.handlers import BaseGraphQLTransportWSHandler
from strawberry.subscriptions.protocols.graphql_transport_ws.types import SubscribeMessage

from mindscape.domain.errors import LimitExceeded


class Socket(LitestarWebSocketAdapter):
    async def send_json(self, message: Mapping[str, object]) -> None:
        try:
            await super().send_json(message)
        except OSError as error:
            raise WebSocketDisconnected from error

    async def close(self, code: int, reason: str) -> None:
        # A close frame holds 123 bytes of reason, and the client may be gone already.
        with suppress(OSError, WebSocketDisconnect):
            await super().close(code, reason.encode(errors="replace")[:123].decode(errors="ignore"))


class SocketProtocol(BaseGraphQLTransportWSHandler[Any, None]):
    async def handle_subscribe(self, message: SubscribeMessage) -> None:
        id, payload = message["id"], message["payload"]
        if not (isinstance(id, str) and isinstance(payload, dict) and _is_operation(payload)):
            await self.handle_invalid_message(
                "A subscribe message has an `id`, and a `payload` with a `query`"
            )
        elif (
            len(self.operations) >= (limit := self.max_subscriptions_per_connection or 0)
            and id not in self.operations
        ):
            text = f"A connection runs at most {limit} operations at once (MINDSCAPE_MAX_SUBSCRIPTIONS)."
            await self.send_message(
                {
                    "id": id,
                    "type": "error",
                    "payload": [{"message": text, "extensions": {"code": LimitExceeded.code}}],
                }
            )
        else:
            await super().handle_subscribe(message)

    async def handle_task_exception(self, error: Exception) -> None:
        if not isinstance(error, WebSocketDisconnected):
            await super().handle_task_exception(error)


def _is_operation(payload: Mapping[str, object]) -> bool:
    return isinstance(payload.get("query"), str) and isinstance(payload.get("variables"), dict | None)
