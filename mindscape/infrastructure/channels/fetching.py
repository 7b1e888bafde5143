"""A GET from a server that owes us nothing. The address may be a secret, so no error or log line holds it."""

import asyncio
import ipaddress
import logging
import socket
import ssl
import zlib
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import TYPE_CHECKING

from mindscape.domain.errors import LimitExceeded, Refused, Unavailable

if TYPE_CHECKING:
    import httpx

_MOST_REDIRECTS = 4
_LOGGERS = ("httpx", "httpcore.connection", "httpcore.http11", "httpcore.proxy", "httpcore.socks")
_is_fetching = ContextVar("is_fetching", default=False)


@dataclass(frozen=True)
class Fetched:
    status: int
    body: bytes = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)
    """Their names are in lower case."""
    address: str = field(repr=False)
    """After redirects."""

    @property
    def is_unchanged(self) -> bool:
        return self.status == HTTPStatus.NOT_MODIFIED

    @property
    def etag(self) -> str | None:
        return self.headers.get("etag")

    @property
    def last_modified(self) -> str | None:
        return self.headers.get("last-modified")

    def checked(self) -> "Fetched":
        """Itself, unless the server refused or failed."""
        if 200 <= self.status < 300 or self.is_unchanged:
            return self
        phrase = next((f" ({it.phrase})" for it in HTTPStatus if it == self.status), "")
        raise Unavailable(f"The server answered {self.status}{phrase}.")


def fetch(
    address: str,
    *,
    params: Mapping[str, str | int] | None = None,
    accept: str = "*/*",
    etag: str | None = None,
    last_modified: str | None = None,
    seconds: float = 30,
    most_bytes: int = 10_000_000,
) -> Fetched:
    """Whatever the status. `seconds` is for the whole transfer. Its thread may run no event loop."""
    import httpx

    headers = {"Accept": accept, "Accept-Encoding": "gzip", "User-Agent": "Mindscape"}
    conditions = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    headers |= {name: it for name, it in conditions.items() if it and it.isascii() and it.isprintable()}
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(_is_of_others)
    # Only a task can be cut off amid headers that drip. `asyncio.run` would wait for a name lookup.
    loop, quiet = asyncio.new_event_loop(), _is_fetching.set(True)
    try:
        url = httpx.URL(address).copy_merge_params(params) if params else httpx.URL(address)
        return loop.run_until_complete(asyncio.wait_for(_follow(url, headers, most_bytes), seconds))
    except TimeoutError:
        raise Unavailable(f"The server did not finish answering within {seconds:g} seconds.") from None
    except (httpx.InvalidURL, ValueError):
        raise Refused("The address, or one that it leads to, is no valid URL.", "address") from None
    except (httpx.HTTPError, OSError, zlib.error) as error:
        raise Unavailable(_in_plain_words(error)) from None
    finally:
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()
        _is_fetching.reset(quiet)


def _is_of_others(_: logging.LogRecord) -> bool:
    return not _is_fetching.get()


async def _follow(url: "httpx.URL", headers: Mapping[str, str], most_bytes: int) -> Fetched:
    import httpx

    async with httpx.AsyncClient(headers=headers, timeout=None) as client:
        for _ in range(1 + _MOST_REDIRECTS):
            if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 2**16:
                raise Refused("Only a URL that begins with http:// or https:// can be read.", "address")
            async with client.stream("GET", url) as response:
                if not response.has_redirect_location:
                    body = await _body(response, most_bytes)
                    return Fetched(response.status_code, body, dict(response.headers), str(url))
                before, url = url, url.join(response.headers["location"])
            if (before.scheme, url.scheme) == ("https", "http"):
                raise Refused("The server redirects from https to http.", "address")
            if url.host and url.host != before.host and await _is_private(url.host):
                raise Refused("The server redirects to another host, on a private network.", "address")
    raise Unavailable(f"The server redirects more than {_MOST_REDIRECTS} times.")


async def _is_private(host: str) -> bool:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None)
    except socket.gaierror:
        return False  # A proxy may know it.
    return not all(ipaddress.ip_address(it[4][0]).is_global for it in found)


async def _body(response: "httpx.Response", most_bytes: int) -> bytes:
    """httpx would unpack a chunk whole, and a small one can hold a thousand times its size."""
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding in ("br", "zstd", "compress"):
        raise Unavailable("The answer is compressed in a way that was not asked for.")
    is_packed = encoding in ("gzip", "x-gzip", "deflate")
    unpacker, body, received = zlib.decompressobj(zlib.MAX_WBITS | 32), bytearray(), 0
    async for chunk in response.aiter_raw():
        received += len(chunk)
        body += unpacker.decompress(chunk, most_bytes + 1 - len(body)) if is_packed else chunk
        if max(received, len(body)) > most_bytes:
            raise LimitExceeded(f"The answer is larger than {most_bytes:,} bytes.")
    if is_packed and received and not unpacker.eof:
        raise zlib.error
    return bytes(body)


def _in_plain_words(error: BaseException) -> str:
    import httpx

    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return "The server's certificate is not trusted."
        if isinstance(cause, socket.gaierror):
            return "The server's name is not known."
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, httpx.ConnectError | httpx.ProxyError):
        return "The server cannot be reached."
    return "The server's answer broke off, or is garbled."
