"""Every setting. A field `max_page_size` is read from the variable `MINDSCAPE_MAX_PAGE_SIZE`."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from platformdirs import user_data_path

from mindscape.domain.control.alerts import AlertKind
from mindscape.domain.errors import Refused

MIB = 1024 * 1024


def default_home() -> Path:
    # Postgres refuses to run as root, and the user it runs as instead cannot enter /root.
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        return Path("/var/lib/mindscape")
    return user_data_path("mindscape", appauthor=False)


@dataclass(frozen=True)
class Settings:
    home: Path = field(default_factory=default_home)
    host: str = "127.0.0.1"
    port: int = 4318
    grpc_port: int | None = None
    database_url: str | None = None
    read_database_url: str | None = field(default=None, repr=False)
    conda_channel: str | None = None
    owner_token: str | None = None
    metrics_token: str | None = field(default=None, repr=False)
    log_format: str = "text"
    log_level: str = "warning"
    public_url: str | None = None
    allowed_origins: tuple[str, ...] = ()
    remember_runs: bool = True
    nightly: bool = True
    backup: bool = True
    backup_dir: Path | None = None
    backup_keep: int = 7
    embedder: str = "Xenova/all-MiniLM-L6-v2"
    reranker: str | None = None
    extractor: str = "rules"
    speech_model: str = "Systran/faster-whisper-small"
    speech_language: str | None = None
    speaker_model: str | None = None
    llm: str | None = None
    llm_model: str = "claude-haiku-5-5"
    llm_ceiling: str = "private"
    llm_seconds: int = 30
    talk_model: str = "claude-opus-5-6"
    talk_seconds: int = 120
    talk_daily_usd: Decimal = Decimal(5)
    redis_url: str | None = field(default=None, repr=False)
    notify: tuple[str, ...] = field(default=(), repr=False)
    notify_of: tuple[AlertKind, ...] = tuple(AlertKind)

    # What the CLI talks to, when that is not the server of `home`.
    url: str | None = None
    token: str | None = None
    workspace: str | None = None

    max_otlp_bytes: int = 64 * MIB
    max_body_bytes: int = 16 * MIB
    max_message_bytes: int = MIB
    max_line_bytes: int = 64 * MIB
    max_spool_bytes: int = 4096 * MIB
    max_pending_exports: int = 32
    max_nesting: int = 64
    max_query_depth: int = 15
    max_query_tokens: int = 10_000
    max_query_cost: int = 100_000
    max_query_seconds: int = 30
    max_page_size: int = 500
    max_subscriptions: int = 50
    max_replies: int = 16

    def __post_init__(self) -> None:
        # Who asks for any free port wants no fixed one beside it. This outlasts the port's being filled in.
        if self.port == 0 and self.grpc_port is None:
            object.__setattr__(self, "grpc_port", 0)

    @property
    def backup_folder(self) -> Path:
        return self.backup_dir or self.home / "backups"

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        values: dict[str, Any] = {}
        for setting in fields(cls):
            variable = f"MINDSCAPE_{setting.name.upper()}"
            if text := environment.get(variable, "").strip():
                parse = _PARSERS.get(setting.name, _count if setting.type is int else str)
                try:
                    values[setting.name] = parse(text)
                except ValueError as error:
                    raise Refused(f"{variable} must be {error}.") from None
        return cls(**values)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"a whole number above zero, not {text!r}")
    return int(text)


def _switch(text: str) -> bool:
    if (word := text.lower()) not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
        raise ValueError(f"on or off, not {text!r}")
    return word in ("on", "true", "yes", "1")


def _dollars(text: str) -> Decimal:
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", text):
        raise ValueError(f"an amount of dollars such as 2.50, not {text!r}")
    return Decimal(text)


def _redis_url(text: str) -> str:
    if not text.startswith(("redis://", "rediss://", "unix://")):
        raise ValueError("a URL such as redis://localhost:6379/0")
    return text


def _folder(text: str) -> Path:
    return Path(text).expanduser().absolute()


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ValueError(f"a port from 0 to 65535, not {text!r}")
    return int(text)


def _url(text: str) -> str:
    try:
        parts = urlsplit(text)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise ValueError(f"a URL such as https://mind.example.org, not {text!r}")
    return text.rstrip("/")


def _token(text: str) -> str:
    if not all("!" <= character <= "~" for character in text):
        raise ValueError("printable ASCII without spaces, since it travels in a header")
    return text


def _one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"{' or '.join(choices)}, not {text!r}")
        return text.lower()

    return parse


_PARSERS: dict[str, Any] = {
    "llm": _one_of("anthropic"),
    "llm_ceiling": _one_of("open", "private", "sensitive"),
    "talk_daily_usd": _dollars,
    "redis_url": _redis_url,
    "home": _folder,
    "backup": _switch,
    "backup_dir": _folder,
    "port": _port,
    "grpc_port": _port,
    "url": _url,
    "public_url": _url,
    "allowed_origins": lambda text: tuple(_url(part) for part in text.replace(",", " ").split()),
    "notify": lambda text: tuple(text.split()),
    "notify_of": lambda text: tuple(
        AlertKind(_one_of(*AlertKind)(word)) for word in text.replace(",", " ").split()
    ),
    "remember_runs": _switch,
    "nightly": _switch,
    "owner_token": _token,
    "metrics_token": _token,
    "log_format": _one_of("text", "json"),
    "log_level": _one_of("debug", "info", "warning", "error"),
    "token": _token,
}
