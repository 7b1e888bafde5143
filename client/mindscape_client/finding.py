"""Which server to talk to, by the same rules as the `mindscape` command."""

import json
import os
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from mindscape_client.errors import Absent, Denied

LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Address(NamedTuple):
    url: str
    token: str | None
    workspace: str | None


class Finder:
    """Variables are read once. The home is read for each request, since its server may come, go and move."""

    def __init__(self, url: str | None, token: str | None, workspace: str | None) -> None:
        self._url = _setting("URL", url)
        self._token = _setting("TOKEN", token)
        self._workspace = _setting("WORKSPACE", workspace)
        self._owner_token = _setting("OWNER_TOKEN")
        self._home = Path(os.path.expanduser(_setting("HOME") or default_home())).absolute()  # noqa: PTH111

    def address(self) -> Address:
        if self._url and not _is_url(self._url):
            raise Denied(f"The URL must be like https://mind.example.org, not {self._url!r}.", "BAD_INPUT")
        local = None if self._url and self._token else self._home_server()
        url = self._url or (local.url if local else None)
        if not url:
            raise Absent(
                f"No server is running on {self._home}. Start it with `mindscape serve`, "
                "or set MINDSCAPE_HOME, or MINDSCAPE_URL and MINDSCAPE_TOKEN."
            )
        # The home's token goes only to the home's own server.
        own = local.token if local and _is_same_server(url, local.url) else None
        token = self._token or own or self._owner_token
        for name, value in (("token", token), ("workspace", self._workspace)):
            if value and not (value.isascii() and value.isprintable()):
                raise Denied(f"The {name} must be printable ASCII, to travel in a header.", "BAD_INPUT")
        return Address(url.rstrip("/"), token, self._workspace)

    def _home_server(self) -> Address | None:
        """A server keeps its file locked for as long as it lives. Another may have a dead one's port."""
        if sys.platform == "win32":
            return None
        import fcntl

        try:
            with (self._home / "server.json").open("rb") as file:
                try:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    announced = json.load(file)
                    return Address(announced["url"], announced["token"], None)
        except PermissionError:
            raise Denied(
                f"The home {self._home} belongs to another user. "
                "Run as that user, or set MINDSCAPE_URL and MINDSCAPE_TOKEN.",
                "FORBIDDEN",
            ) from None
        except (OSError, ValueError, LookupError, TypeError):
            pass
        return None


def default_home() -> str:
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        return "/var/lib/mindscape"
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    return f"{os.environ.get('XDG_DATA_HOME', '').strip() or usual}/mindscape"


def _setting(name: str, given: object = None) -> str | None:
    return str(given or os.environ.get(f"MINDSCAPE_{name}", "")).strip() or None


def _is_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _is_same_server(one: str, other: str) -> bool:
    a, b = urlsplit(one), urlsplit(other)
    same_host = a.hostname == b.hostname or (a.hostname in LOOPBACK and b.hostname in LOOPBACK)
    return same_host and (a.scheme, a.port) == (b.scheme, b.port)
