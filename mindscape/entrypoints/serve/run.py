"""The order of starting, which read backwards is the order of stopping."""

from contextlib import ExitStack
from dataclasses import replace

from mindscape.entrypoints.serve.banner import Banner
from mindscape.entrypoints.serve.listener import is_loopback, listen, local_url
from mindscape.entrypoints.serve.signals import StopSignals
from mindscape.entrypoints.serve.supervisor import WorkerProcess, supervised
from mindscape.infrastructure.home import Home, ServerAddress
from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres
from mindscape.settings import Settings


def run(settings: Settings, signals: StopSignals, *, with_worker: bool, as_json: bool) -> None:
    home = Home(settings.home)
    with ExitStack() as running:
        # The home before the port: a second server finds both taken, and the home is the real cause.
        running.enter_context(home.lock())
        listener = running.enter_context(listen(settings.host, settings.port))
        token = home.owner_token(settings.owner_token)
        database_url = settings.database_url or _start_postgres(settings, signals, running)

        # These two imports take seconds, which a refusal above should not wait for.
        from mindscape.bootstrap import collect_garbage_rarely, prepare_database

        with signals.interrupting():
            prepare_database(database_url)
        if with_worker:
            _start_worker(database_url, running)

        from mindscape.entrypoints.serve.api import ApiServer
        from mindscape.entrypoints.serve.watcher import watching_folders

        url, port = local_url(listener), listener.getsockname()[1]
        settings = replace(settings, database_url=database_url, owner_token=token, port=port)
        banner = Banner.of(settings, url, token, is_loopback(listener))
        running.enter_context(home.announce(ServerAddress(url, token, database_url)))
        running.enter_context(watching_folders(settings))
        api = ApiServer(
            settings, lambda: print(banner.as_json() if as_json else banner.as_text(), flush=True)
        )
        collect_garbage_rarely()
        with signals.calling(api.request_stop):
            api.run([listener])


def _start_postgres(settings: Settings, signals: StopSignals, running: ExitStack) -> str:
    postgres = EmbeddedPostgres(settings.home, settings.conda_channel)
    running.callback(postgres.stop)
    with signals.interrupting():
        url = postgres.start()
    running.enter_context(supervised("Postgres", postgres))
    return url


def _start_worker(database_url: str, running: ExitStack) -> None:
    worker = WorkerProcess(database_url)
    running.callback(worker.stop)
    worker.start()
    running.enter_context(supervised("The worker", worker))
