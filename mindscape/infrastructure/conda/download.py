"""A script that solves and installs packages, and reports its progress as lines of JSON.

It is a process of its own because rattler's threads cannot be interrupted, and keep their memory.
"""

import asyncio
import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path
from rattler import Config, Gateway, RepoDataRecord, VirtualPackage, install, solve
from rattler.install import InstallerReporter


def report(**facts: object) -> None:
    try:
        os.write(sys.stdout.fileno(), json.dumps(facts).encode() + b"\n")
    except BrokenPipeError:
        os._exit(1)  # Whoever asked for the packages is gone.


class ByteReporter(InstallerReporter):
    """Counts a package by its bytes so far, and in full once it is in the cache."""

    def __init__(self, records: list[RepoDataRecord]) -> None:
        self._names = [record.name.normalized for record in records]
        self._sizes = [record.size or 0 for record in records]
        self._done = [0] * len(records)
        report(total=sum(self._sizes))

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return self._names.index(package_name)

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._done[download_idx] = progress
        report(done=sum(self._done))

    def on_populate_cache_complete(self, cache_entry: int) -> None:
        self.on_download_progress(cache_entry, self._sizes[cache_entry], None)


def shared_cache() -> Path | None:
    """The cache of all rattler's tools, unless this user has nowhere to keep one."""
    cache = Path(os.environ.get("RATTLER_CACHE_DIR") or user_cache_path("rattler") / "cache")
    try:
        cache.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return cache if os.access(cache, os.W_OK) else None


async def download(prefix: Path, specs: list[str], channel: str, cache: Path) -> None:
    config = Config.load_from_default_locations("pixi")
    gateway = Gateway.from_config(config, cache_dir=cache / "repodata")
    records = await solve([channel], specs, gateway=gateway, virtual_packages=VirtualPackage.detect())
    await install(
        records,
        prefix,
        cache_dir=cache / "pkgs",
        config=config,
        execute_link_scripts=False,
        reporter=ByteReporter(records),  # type: ignore[abstract]  # The other callbacks do nothing.
    )


def main() -> None:
    # The request comes on stdin, since a channel's URL may hold a password and arguments are public.
    request = json.load(sys.stdin)
    prefix, status = Path(request["prefix"]), 0
    try:
        with TemporaryDirectory(dir=prefix) as own_cache:
            cache = shared_cache() or Path(own_cache)
            asyncio.run(download(prefix, request["specs"], request["channel"], cache))
    except Exception as error:
        report(error=str(error) or type(error).__name__)
        status = 1
    os._exit(status)  # Rattler's threads abort the process if they meet a finalising interpreter.


if __name__ == "__main__":
    main()
