"""The mirror and proxies that the user gave to conda or mamba. Rattler reads its own files only."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from mindscape.domain.errors import Refused

CHANNEL = "conda-forge"


@dataclass(frozen=True)
class Route:
    """Where conda-forge is, and the environment in which to reach it."""

    channel: str
    environment: dict[str, str]


def find_route(channel: str | None, environment: Mapping[str, str] = os.environ) -> Route:
    condarc: dict[str, Any] = {}
    for path in _search_path(environment):
        condarc.update(_read(path))
    alias = environment.get("CONDA_CHANNEL_ALIAS")
    return Route(
        channel or _under(alias) or _mirror(condarc) or CHANNEL,
        {**_network_variables(condarc, environment), **environment},
    )


def _search_path(environment: Mapping[str, str]) -> list[Path]:
    """From the weakest file to the strongest, as conda orders them."""
    home = Path(environment.get("HOME") or Path.home())
    config = Path(environment.get("XDG_CONFIG_HOME") or home / ".config")
    folders = [Path("/etc/conda"), config / "conda", home / ".conda"]
    return [
        *(folder / name for folder in folders for name in (".condarc", "condarc")),
        home / ".condarc",
        home / ".mambarc",
        *(Path(environment[name]) for name in ("CONDARC", "MAMBARC") if environment.get(name)),
    ]


def _read(path: Path) -> dict[str, Any]:
    try:
        return msgspec.yaml.decode(path.read_bytes(), type=dict[str, Any] | None) or {}
    except OSError:
        return {}
    except msgspec.DecodeError:
        # Going on without it could bypass the mirror that the file was meant to name.
        raise Refused(f"{path} is not a YAML mapping. Correct it, or move it away.") from None


def _mirror(condarc: Mapping[str, Any]) -> str | None:
    match condarc:
        case {"mirrored_channels": {"conda-forge": [str(url), *_]}}:
            return url
        case {"custom_multichannels": {"conda-forge": [str(url), *_]}}:
            return url
        case {"custom_channels": {"conda-forge": str(base)}}:
            return _under(base)
    for url in map(str, condarc.get("channels") or ()):
        if "://" in url and url.rstrip("/").endswith(f"/{CHANNEL}"):
            return url
    return _under(condarc.get("channel_alias"))


def _under(base: str | None) -> str | None:
    return f"{base.rstrip('/')}/{CHANNEL}" if base else None


def _network_variables(condarc: Mapping[str, Any], environment: Mapping[str, str]) -> dict[str, str]:
    variables = {}
    for scheme in ("http", "https"):
        proxy = (condarc.get("proxy_servers") or {}).get(scheme)
        if proxy and f"{scheme}_proxy" not in environment:
            variables[f"{scheme.upper()}_PROXY"] = str(proxy)
    # `ssl_verify` is either a switch or the path of a bundle.
    for bundle in (condarc.get("ssl_verify"), environment.get("CONDA_SSL_VERIFY")):
        if isinstance(bundle, str) and Path(bundle).expanduser().is_file():
            variables["SSL_CERT_FILE"] = str(Path(bundle).expanduser())
    return variables
