"""Running a check's command as a shell would have, with the same streams and the same exit status."""

import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

import click

from mindscape.entrypoints.cli.terminal import one_line

_NOT_EXECUTABLE, _NOT_FOUND, _SIGNALLED = 126, 127, 128


def changed_at(file: Path) -> int | None:
    try:
        return file.stat().st_ctime_ns
    except OSError:
        return None


def run_command(command: Sequence[str]) -> tuple[int, bool]:
    """Its exit status, and whether that is a verdict: one that never began, or was called off, gives none."""
    heard: list[int] = []
    child: subprocess.Popen[bytes] | None = None

    def hear(number: int, _: object) -> None:
        heard.append(number)
        # A terminal sends Ctrl-C to the command itself, and a second one would cut its cleaning up short.
        if child is not None and number != signal.SIGINT:
            child.send_signal(number)

    before = {number: signal.signal(number, hear) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        child = subprocess.Popen(command, close_fds=False)
        if heard:
            child.send_signal(heard[0])
        status = child.wait()
    except OSError as error:
        click.echo(one_line(f"Cannot run {command[0]}: {error.strerror}."), err=True)
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_EXECUTABLE, False
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return _SIGNALLED - status if status < 0 else status, not heard and -status not in before
