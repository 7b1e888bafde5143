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
    if supervised:
        _stop_on_signals(stop)
        threading.Thread(target=_stop_with_stdin, args=[stop], daemon=True).start()

    from mindscape.bootstrap import collect_garbage_rarely, prepare_database
    from mindscape.entrypoints.database import reach_database
    from mindscape.entrypoints.monitoring.logs import logged, logger
    from mindscape.entrypoints.worker import run_worker

    settings = Settings.from_environment()
    with logged(settings, "worker"), reach_database(settings) as url:
        if not supervised:
            prepare_database(url)
            _stop_on_signals(stop)
            if settings.log_format == "text":
                click.echo("The worker is running. Ctrl-C stops it.", err=True)
        logger.info("The worker has started.")
        collect_garbage_rarely()
        run_worker(url, stop)


def _stop_on_signals(stop: threading.Event) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())


def _stop_with_stdin(stop: threading.Event) -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    stop.set()
