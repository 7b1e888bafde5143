"""Which hosts and origins may reach the server, so that a page in the user's browser cannot."""

import ipaddress
from collections.abc import Mapping
from urllib.parse import urlsplit

from mindscape.domain.errors import Forbidden
from mindscape.settings import Settings

_FORWARDING = ("forwarded", "via", "x-real-ip", "cf-connecting-ip", "true-client-ip")
_DEFAULT_PORTS = {"http": 80, "https": 443}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def origin_of(url: str) -> str | None:
    """As a browser writes it."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if not host:
        return None
    suffix = "" if port in (None, _DEFAULT_PORTS.get(parts.scheme)) else f":{port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{suffix}"


def _host_name(header: str) -> str | None:
    try:
        return urlsplit(f"//{header}").hostname
    except ValueError:
        return None


class Site:
    def __init__(self, settings: Settings) -> None:
        self._private = is_loopback(settings.host.strip("[]"))
        self._public_host = settings.public_url and urlsplit(settings.public_url).hostname
        named = (*settings.allowed_origins, *filter(None, [settings.public_url]))
        self.origins = [origin for url in named if (origin := origin_of(url))]

    def admit(self, headers: Mapping[str, str]) -> None:
        host = headers.get("host", "")
        name = _host_name(host)
        # Another name for a loopback address is how a web page would get at it (DNS rebinding).
        if self._private and not is_loopback(name) and (name is None or name != self._public_host):
            raise Forbidden("This Host is not served. Set MINDSCAPE_PUBLIC_URL to the address that you use.")
        if (origin := headers.get("origin")) is not None:
            own = [origin_of(f"{scheme}://{host}") for scheme in _DEFAULT_PORTS]
            if origin_of(origin) is None or origin_of(origin) not in (*own, *self.origins):
                raise Forbidden("This Origin is not allowed. Add it to MINDSCAPE_ALLOWED_ORIGINS.")

    def takes_without_token(self, headers: Mapping[str, str]) -> bool:
        """Only when the sender can be nothing but a process on this machine."""
        forwarded = any(name in _FORWARDING or name.startswith("x-forwarded-") for name in headers)
        local_host = is_loopback(_host_name(headers.get("host", "")))
        return self._private and not self._public_host and local_host and not forwarded
