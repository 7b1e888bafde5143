"""`mindscape serve`."""

from dataclasses import replace

import click


@click.command()
@click.option("--host", help="The address to listen on.  [default: MINDSCAPE_HOST, else 127.0.0.1]")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="The port to listen on; 0 takes any free one.  [default: MINDSCAPE_PORT, else 4318]",
)
@click.option("--demo", is_flag=True, help="Also fill the workspace `sample` with made-up agents.")
@click.option("--no-worker", is_flag=True, help="Serve the API only, and leave projecting to other workers.")
@click.option("--json", "as_json", is_flag=True, help="When ready, print one line of JSON for the banner.")
def serve(host: str | None, port: int | None, demo: bool, no_worker: bool, as_json: bool) -> None:
    """Start the database, the API, the page and a worker. Ctrl-C stops them all."""
    from mindscape.entrypoints.serve.signals import StopSignals

    with StopSignals() as signals:
        from mindscape.entrypoints.monitoring.logs import logged
        from mindscape.entrypoints.serve.run import run
        from mindscape.settings import Settings

        settings = Settings.from_environment()
        settings = replace(
            settings,
            host=settings.host if host is None else host,
            port=settings.port if port is None else port,
        )
        with logged(settings, "api"):
            run(settings, signals, with_worker=not no_worker, demo=demo, as_json=as_json)
