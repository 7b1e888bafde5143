"""Mindscape in the benchmark's own process, on a Postgres as configured for users."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from mindscape.bootstrap import open_storage, prepare_database
from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres
from tests.support.installation import Installation
from tests.support.scratch import ROUTE, scratch_folder


@contextmanager
def scratch_installation() -> Iterator[Installation]:
    with scratch_folder() as home, EmbeddedPostgres(home, ROUTE.channel) as url:
        prepare_database(url)
        with open_storage(url) as storage, closing(Installation(url, storage)) as installation:
            yield installation
