"""One GraphQL request, on a connection of its own: none goes stale, and no forked child shares one."""

import json
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib import request
from urllib.parse import urlsplit

from mindscape_client.errors import Absent, Denied, Refused, Unavailable
from mindscape_client.finding import LOOPBACK, Address


def execute(address: Address, query: str, variables: list[bytes], timeout: float) -> dict[str, Any]:
    """The answer's data. `variables` is a JSON object in pieces, so that a batch is copied only once."""
    with _post(address, query, variables, timeout) as response:
        status, content = response.status, response.read()
    return _data(address, status, content)


def subscribe(
    address: Address, query: str, variables: list[bytes], timeout: float
) -> Iterator[dict[str, Any] | None]:
    """The data of each server-sent event, and None for every other line."""
    with _post(address, query, variables, timeout, Accept="text/event-stream") as response:
        if response.headers.get_content_type() != "text/event-stream":
            yield _data(address, response.status, response.read())
        for line in response:
            is_data = line.startswith(b"data:") and line[5:].strip() and line.endswith(b"\n")
            yield _data(address, response.status, line[5:]) if is_data else None


def _data(address: Address, status: int, content: bytes) -> dict[str, Any]:
    try:
        answer = json.loads(content)
        if status == 200 and not answer.get("errors"):
            return dict(answer["data"])
        error = answer["errors"][0]
        message, code = str(error["message"]), str(error["extensions"]["code"])
    except (ValueError, LookupError, TypeError, AttributeError):
        message = f"{address.url} answered {status}, and not as Mindscape does. Check MINDSCAPE_URL."
        if status == 413:
            raise Refused(f"{address.url} takes no request this large.", "LIMIT_EXCEEDED") from None
        if status >= 500 or status in (408, 429):
            raise Unavailable(message) from None
        raise Denied(message) from None
    if code == "UNAVAILABLE":
        raise Unavailable(message)
    raise (Denied if status in (401, 403, 404) else Refused)(message, code)


@contextmanager
def _post(
    address: Address, query: str, variables: list[bytes], timeout: float, **headers: str
) -> Iterator[HTTPResponse]:
    body = b"".join([b'{"query":', json.dumps(query).encode(), b',"variables":', *variables, b"}"])
    headers |= {"Content-Type": "application/json", "User-Agent": "mindscape-client"}
    if address.token:
        headers["Authorization"] = f"Bearer {address.token}"
    if address.workspace:
        headers["Mindscape-Workspace"] = address.workspace
    try:
        asked = request.Request(f"{address.url}/graphql", body, headers)
        with _opener(address.url).open(asked, timeout=timeout) as response:
            yield response
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", None) or error
        transient = isinstance(cause, TimeoutError | ConnectionError | HTTPException)
        kind = Unavailable if transient and not isinstance(cause, ConnectionRefusedError) else Absent
        detail = str(getattr(cause, "strerror", None) or cause).rstrip(".") or type(cause).__name__
        raise kind(f"Cannot reach {address.url}: {detail}. Start it, or correct MINDSCAPE_URL.") from error


@cache
def _opener(url: str) -> request.OpenerDirector:
    """It follows no redirect, which would carry the token elsewhere."""
    opener, parts = request.OpenerDirector(), urlsplit(url)
    opener.add_handler(request.UnknownHandler())
    opener.add_handler(request.HTTPHandler())
    # A proxy cannot reach this machine's loopback.
    proxies = {} if parts.hostname in LOOPBACK else request.getproxies_environment()
    opener.add_handler(request.ProxyHandler(proxies))
    if parts.scheme == "https" or proxies.get("http", "").startswith("https:"):
        opener.add_handler(request.HTTPSHandler(context=ssl.create_default_context()))
    return opener
