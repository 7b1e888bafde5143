"""The order of starting, which read backwards is the order of stopping."""

import logging
import sys
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

from mindscape.entrypoints.serve.banner import Banner
from mindscape.entrypoints.serve.listener import is_loopback, listen, local_url
from mindscape.entrypoints.serve.signals import StopSignals
from mindscape.entrypoints.serve.supervisor import WorkerProcess, supervised
from mindscape.infrastructure.home import Home, ServerAddress
from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres
from mindscape.settings import Settings

if TYPE_CHECKING:
    from mindscape.entrypoints.serve.api import ApiServer

logger = logging.getLogger(__name__)


def run(settings: Settings, signals: StopSignals, *, with_worker: bool, demo: bool, as_json: bool) -> None:
    home = Home(settings.home)
    with ExitStack() as running:
        # The home before the port: a second server finds both taken, and the home is the real cause.
        running.enter_context(home.lock())
        listener = running.enter_context(listen(settings.host, settings.port))
        token = home.owner_token(settings.owner_token)
        database_url = settings.database_url or _start_postgres(settings, signals, running)

        # These imports take seconds, which a refusal above should not wait for.
        from mindscape.bootstrap import collect_garbage_rarely, make_messenger, prepare_database
        from mindscape.infrastructure.postgres.replica_watch import check_replica

        make_messenger(settings)  # Here a bad URL is refused in one line.
        with signals.interrupting():
            prepare_database(database_url)
            if settings.read_database_url:
                check_replica(settings.read_database_url, database_url)
        if with_worker:
            _start_worker(database_url, running)

        from mindscape.entrypoints.serve.api import ApiServer
        from mindscape.entrypoints.serve.watcher import watching_folders

        url, port = local_url(listener), listener.getsockname()[1]
        settings = replace(settings, database_url=database_url, owner_token=token, port=port, url=url)
        address = ServerAddress(url, token, database_url, str(settings.backup_folder))
        running.enter_context(home.announce(address))
        running.enter_context(watching_folders(settings))

        def greet() -> None:
            banner = Banner.of(settings, url, api.grpc_url, is_loopback(listener), opens_sample=opens_sample)
            logger.info("The server is running on port %d.", port)
            # The banner holds the owner token, and whoever ships logs takes standard output along.
            if as_json or settings.log_format == "text" or sys.stdout.isatty():
                print(banner.as_json() if as_json else banner.as_text(), flush=True)

        api = ApiServer(settings, greet)
        with signals.interrupting():
            opens_sample = demo and _start_sample(database_url, api, running)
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


def _start_sample(database_url: str, api: "ApiServer", running: ExitStack) -> bool:
    """True unless the user has data of their own, which then comes first."""
    from mindscape.entrypoints.sample.playing import has_own_data, playing_sample

    running.enter_context(playing_sample(database_url, api.has_readers))
    return not has_own_data(database_url)


def _start_worker(database_url: str, running: ExitStack) -> None:
    worker = WorkerProcess(database_url)
    running.callback(worker.stop)
    worker.start()
    running.enter_context(supervised("The worker", worker))
