"""Folders and environments that keep tests away from the developer's own files and keys."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path, user_config_path
from rattler import Config

from mindscape.infrastructure.conda.condarc import find_route

CHECKOUT = Path(__file__).parents[2]

WITHHELD = ("ANTHROPIC_", "CLAUDE_", "CLAUDECODE", "OTEL_", "MINDSCAPE_", "XDG_", "CODEX_")

# Worked out at import, before any test changes HOME.
PACKAGE_CACHE = Path(os.environ.get("RATTLER_CACHE_DIR") or user_cache_path("rattler") / "cache")
MODEL_CACHE = Path(os.environ.get("HF_HUB_CACHE") or user_cache_path("huggingface") / "hub")
REAL_HOME = Path.home()
PIP_CACHE = user_cache_path("pip")
PIP_FILES = (user_config_path("pip") / "pip.conf", REAL_HOME / ".pip" / "pip.conf")
ROUTE = find_route(os.environ.get("MINDSCAPE_CONDA_CHANNEL"))
RATTLER_FILES = Config.load_from_default_locations("pixi").loaded_from


@contextmanager
def scratch_folder():
    """Unlike pytest's `tmp_path`, one that Postgres's user can reach when the tests run as root."""
    folder = Path(tempfile.mkdtemp(prefix="mindscape-test-", dir="/tmp" if os.geteuid() == 0 else None))
    folder.chmod(0o711)
    try:
        yield folder.resolve()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def clean_environment(home, **extra):
    """`home` becomes both HOME and MINDSCAPE_HOME. An extra of None removes that variable."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(WITHHELD)}
    environment |= _way_to_conda_forge() | {"HF_HUB_CACHE": MODEL_CACHE}
    # Without bytecode, each of the many processes that tests start would compile all that it imports.
    environment |= {"HOME": home, "MINDSCAPE_HOME": home, "PYTHONDONTWRITEBYTECODE": None}
    environment["MINDSCAPE_NIGHTLY"] = "off"  # Or a run across three o'clock would meet events of its own.
    environment |= {"COLUMNS": None, **extra}  # Output would wrap at the width of whoever runs the tests.
    return {name: str(value) for name, value in environment.items() if value is not None}


def installer_environment(home, **extra):
    """A clean environment in which pip and npm still have the developer's mirrors and caches."""
    own_files = {
        "PIP_CACHE_DIR": PIP_CACHE,
        "PIP_CONFIG_FILE": next((path for path in PIP_FILES if path.exists()), None),
        "npm_config_cache": REAL_HOME / ".npm",
        "npm_config_userconfig": REAL_HOME / ".npmrc",
    }
    unset = {name: path for name, path in own_files.items() if not {name, name.upper()} & os.environ.keys()}
    outer_make = dict.fromkeys(["MAKEFLAGS", "MAKELEVEL", "MFLAGS"])
    return clean_environment(home, **unset | outer_make | extra)


def _way_to_conda_forge():
    """A scratch HOME would hide the developer's mirror, proxies and package cache."""
    way = {"RATTLER_CACHE_DIR": PACKAGE_CACHE}
    way |= {name: ROUTE.environment.get(name) for name in ("HTTP_PROXY", "HTTPS_PROXY", "SSL_CERT_FILE")}
    if ROUTE.channel != "conda-forge":
        way["MINDSCAPE_CONDA_CHANNEL"] = ROUTE.channel
    if RATTLER_FILES:
        way["PIXI_HOME"] = RATTLER_FILES[-1].parent
    return way
