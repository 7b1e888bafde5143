"""`/graphql`, over HTTP, server-sent events and WebSocket."""

import json
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import msgspec
from cross_web import HTTPException
from litestar import Controller, Request, Response, WebSocket
from strawberry.exceptions import ConnectionRejectionError
from strawberry.litestar import make_graphql_controller
from strawberry.subscriptions import GRAPHQL_SSE_PROTOCOL, GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.types.unset import UNSET

from mindscape.application.services import Services
from mindscape.domain.errors import MindscapeError, Refused, Unavailable
from mindscape.entrypoints.http.requests import WORKSPACE_HEADER, credentials_in, read_body
from mindscape.entrypoints.http.sockets import Socket, SocketProtocol
from mindscape.graphql.caller import Caller
from mindscape.graphql.schema import schema
from mindscape.settings import Settings


def graphql_controller(settings: Settings) -> type[Controller]:
    base: Any = make_graphql_controller(
        schema,
        path="/graphql",
        graphql_ide=None,
        subscription_protocols=(GRAPHQL_TRANSPORT_WS_PROTOCOL, GRAPHQL_SSE_PROTOCOL),
        connection_init_wait_timeout=timedelta(seconds=10),
        max_subscriptions_per_connection=settings.max_subscriptions,
    )
    return type("GraphQL", (_Guarded, base), {"request_max_body_size": None})


class _Guarded:
    """What Mindscape adds to Strawberry's controller."""

    websocket_adapter_class = Socket
    graphql_transport_ws_handler_class = SocketProtocol

    async def execute_request(
        self, request: Request[Any, Any, Any], context: Any, root_value: Any
    ) -> Response[Any]:
        services: Services = request.app.state.services
        context["caller"] = caller = Caller(services, credentials_in(request.headers))
        await caller.identify()
        if request.method == "POST":
            request._body = await read_body(
                request, services.settings.max_body_bytes, "MINDSCAPE_MAX_BODY_BYTES"
            )
        try:
            response: Response[Any] = await self.run(request, context=context, root_value=root_value)  # type: ignore[attr-defined]
        except HTTPException as error:
            raise Refused(
                f'{error.reason.rstrip(".")}. POST JSON such as {{"query": "{{ status {{ head }} }}"}}.'
            ) from None
        return response

    def encode_json(self, data: object) -> str:
        try:
            return msgspec.json.encode(data).decode()
        except (TypeError, UnicodeError, OverflowError):  # Such as half a surrogate pair in an error.
            return json.dumps(data, separators=(",", ":"))

    def decode_json(self, data: str | bytes) -> object:
        try:
            decoded = json.loads(data)
        except (RecursionError, ValueError) as error:
            raise json.JSONDecodeError("Not JSON, or nested too deeply", "", 0) from error
        if not isinstance(decoded, dict):
            raise json.JSONDecodeError("Not an object", "", 0)
        return decoded

    def _check_websocket_origin(self, request: WebSocket[Any, Any, Any]) -> bool:
        return True  # `Site` has checked it, by the same rules as for HTTP.

    async def on_ws_connect(self, context: dict[str, Any]) -> Any:
        socket: WebSocket[Any, Any, Any] = context["socket"]
        given = {**socket.headers, **_as_headers(context.get("connection_params") or {})}
        context["caller"] = caller = Caller(socket.app.state.services, credentials_in(given))
        try:
            await caller.identify()
        except Unavailable:
            pass  # Each operation asks again, and then says that the database is away.
        except MindscapeError as error:
            raise ConnectionRejectionError({"message": str(error)}) from error
        return UNSET


def _as_headers(payload: Mapping[str, Any]) -> dict[str, str]:
    """Clients put their headers in `connection_init`, at the top or under `headers`."""
    nested = payload.get("headers")
    entries = {**(nested if isinstance(nested, dict) else {}), **payload}
    headers = {name.lower(): value for name, value in entries.items() if isinstance(value, str)}
    if "token" in headers:
        headers.setdefault("authorization", f"Bearer {headers['token']}")
    if "workspace" in headers:
        headers[WORKSPACE_HEADER] = headers["workspace"]
    return headers
