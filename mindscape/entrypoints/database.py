"""How a command that works on the database itself finds it, with or without a running server."""

from collections.abc import Iterator
from contextlib import contextmanager

from mindscape.domain.errors import NotFound
from mindscape.infrastructure.home import Home
from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres
from mindscape.settings import Settings


@contextmanager
def reach_database(settings: Settings) -> Iterator[str]:
    """Yield a URL. A private Postgres that no server is running is started for the duration."""
    home = Home(settings.home)
    if settings.database_url:
        yield settings.database_url
    elif server := home.server():
        yield server.database_url
    else:
        postgres = EmbeddedPostgres(settings.home, settings.conda_channel)
        if not postgres.exists():
            raise NotFound(
                f"There is no database in {settings.home}. "
                "Run `mindscape serve` first, or set MINDSCAPE_HOME or MINDSCAPE_DATABASE_URL."
            )
        with home.lock(), postgres as url:
            yield url
