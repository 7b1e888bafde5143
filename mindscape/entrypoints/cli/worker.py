"""`mindscape worker`."""

import os
import signal
import sys
import threading

import click

from mindscape.settings import Settings


@click.command()
@click.option(
    "--supervised", is_flag=True, hidden=True, help="Started by `serve`: end when standard input does."
)
def worker(supervised: bool) -> None:
    """Keep projections up to date, beside `serve --no-worker`. Any number may run at once."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    if supervised:
        threading.Thread(target=_stop_with_stdin, args=[stop], daemon=True).start()

    from mindscape.bootstrap import prepare_database
    from mindscape.entrypoints.database import reach_database
    from mindscape.entrypoints.worker import run_worker

    with reach_database(Settings.from_environment()) as url:
        if not supervised:
            prepare_database(url)
            click.echo("The worker is running. Ctrl-C stops it.", err=True)
        run_worker(url, stop)


def _stop_with_stdin(stop: threading.Event) -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    stop.set()
