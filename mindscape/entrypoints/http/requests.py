"""Reading a request's credentials and body, and the status that each refusal gets."""

from collections.abc import Mapping
from typing import Any

from google.rpc import code_pb2
from litestar import Request

from mindscape.application.access import Credentials
from mindscape.domain import errors
from mindscape.domain.errors import LimitExceeded, MindscapeError
from mindscape.entrypoints.http.density import JSON_ITEMS, check_density

WORKSPACE_HEADER = "mindscape-workspace"

_STATUSES = (
    (errors.Unauthenticated, 401),
    (errors.Forbidden, 403),
    (errors.NotFound, 404),
    (errors.LimitExceeded, 413),
    (errors.Refused, 400),
    (errors.Unavailable, 503),
)
_CODES = {
    401: code_pb2.UNAUTHENTICATED,
    403: code_pb2.PERMISSION_DENIED,
    404: code_pb2.NOT_FOUND,
    413: code_pb2.RESOURCE_EXHAUSTED,
    503: code_pb2.UNAVAILABLE,
}


class Unsupported(errors.Refused):
    """A content type or encoding that the route does not take."""


def status_of(error: MindscapeError) -> int:
    if isinstance(error, Unsupported):
        return 415
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), 500)


def code_of(error: MindscapeError) -> int:
    """As gRPC and OTLP number it."""
    return int(_CODES.get(status_of(error), code_pb2.INVALID_ARGUMENT))


def headers_for(status: int) -> dict[str, str]:
    return {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "2"}}.get(status, {})


def credentials_in(headers: Mapping[str, str]) -> Credentials:
    """`headers` has lower-case names. A scheme other than Bearer gives a token that no one holds."""
    header = headers.get("authorization", "").strip()
    scheme, _, token = header.partition(" ")
    workspace = headers.get(WORKSPACE_HEADER, "").strip()
    return Credentials(
        (token.strip() if scheme.lower() == "bearer" else "") or header or None, workspace or None
    )


def too_large(limit: int, variable: str) -> LimitExceeded:
    return LimitExceeded(f"The body is larger than {limit} bytes ({variable}).")


def check_length(request: Request[Any, Any, Any], limit: int, variable: str) -> None:
    """By what the request declares, before any of its body is read."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise too_large(limit, variable)


async def read_body(request: Request[Any, Any, Any], limit: int, variable: str) -> bytes:
    check_length(request, limit, variable)
    chunks, size = [], 0
    async for chunk in request.stream():
        size += len(chunk)
        if size > limit:
            raise too_large(limit, variable)
        chunks.append(chunk)
    body = b"".join(chunks)
    check_density(body, JSON_ITEMS, limit, variable)
    return body
