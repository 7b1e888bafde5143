"""Fill a prefix once, and know afterwards, without the network, that it is whole."""

import fcntl
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeElapsedColumn

from mindscape.domain.errors import Unavailable
from mindscape.infrastructure.conda.condarc import Route, find_route

RECEIPT = "mindscape-receipt.json"


class DownloadFailed(Unavailable):
    """The message is the cause alone: the remedy depends on what was being fetched."""


def ensure_prefix(prefix: Path, specs: Sequence[str], title: str, channel: str | None = None) -> None:
    """Install `specs` into `prefix`, which must be absolute, unless they are there already."""
    # Packages have their prefix's path written into them, so a moved prefix counts as none.
    receipt = json.dumps({"prefix": str(prefix), "specs": list(specs)})
    if _holds(prefix, receipt):
        return
    route = find_route(channel)
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with prefix.with_name(f"{prefix.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if _holds(prefix, receipt):
            return
        if prefix.exists():
            (prefix / RECEIPT).unlink(missing_ok=True)
            shutil.rmtree(prefix)
        prefix.mkdir()
        prefix.chmod(0o755)
        _install(prefix, specs, title, route, lock.fileno())
        (prefix / RECEIPT).write_text(receipt)


def _holds(prefix: Path, receipt: str) -> bool:
    try:
        return (prefix / RECEIPT).read_text() == receipt
    except FileNotFoundError:
        return False


def _install(prefix: Path, specs: Sequence[str], title: str, route: Route, lock: int) -> None:
    request = {"prefix": str(prefix), "specs": list(specs), "channel": route.channel}
    # The download inherits the lock: if we are killed, the next start waits until it has gone too.
    with subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name("download.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=route.environment,
        pass_fds=[lock],
        umask=0o022,
        start_new_session=True,
    ) as download:
        try:
            assert download.stdin
            assert download.stdout
            with closing(download.stdin) as stdin:
                stdin.write(json.dumps(request).encode())
            _show_progress(title, (json.loads(line) for line in download.stdout))
            if status := download.wait():
                raise DownloadFailed(f"the download ended with status {status}")
        finally:
            download.kill()


def _show_progress(title: str, reports: Iterator[dict[str, Any]]) -> None:
    console = Console(stderr=True, highlight=False, soft_wrap=True)
    columns = (f"Fetching {title}", BarColumn(), DownloadColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task(title, total=None)
    if console.is_terminal:
        bar.start()
    try:
        for report in reports:
            match report:
                case {"error": cause}:
                    raise DownloadFailed(_one_line(cause))
                case {"total": total}:
                    console.print(f"Installing {title} from conda-forge ({total / 1e6:.0f} MB, once).")
                    bar.update(task, total=total)
                case {"done": done}:
                    bar.update(task, completed=done)
    finally:
        if console.is_terminal:
            bar.stop()


def _one_line(cause: str) -> str:
    """Rattler gives a chain of causes: the first says what failed, and the last says why."""
    cause = re.sub(r"(?<=://)[^/@\s]+@", "", cause)
    lines = [re.sub(r"^(\d+|Caused by): ", "", line.strip()) for line in cause.splitlines() if line.strip()]
    return ": ".join(dict.fromkeys([lines[0], lines[-1]])).rstrip(".")
