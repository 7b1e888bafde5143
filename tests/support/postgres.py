"""A real Postgres for the whole test run, and databases of their own for single tests."""

import os
import uuid
from contextlib import ExitStack, contextmanager
from functools import cache
from urllib.parse import urlsplit

import psycopg
import pytest

from mindscape.bootstrap import prepare_database
from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres
from tests.support.scratch import ROUTE, scratch_folder

OWN_DATABASE_URL = os.environ.get("MINDSCAPE_TEST_DATABASE_URL")

_templates = ExitStack()


@pytest.fixture(scope="session")
def postgres_url():
    if OWN_DATABASE_URL:
        with _templates:
            yield OWN_DATABASE_URL
        return
    with scratch_folder() as home, EmbeddedPostgres(home, ROUTE.channel) as url, _templates:
        # Tests of what survives a crash start a Postgres of their own, as configured for users.
        for setting in ("fsync", "full_page_writes"):
            _execute(url, f"ALTER SYSTEM SET {setting} = off")
        _execute(url, "SELECT pg_reload_conf()")
        yield url


@contextmanager
def scratch_database(postgres_url, template=None):
    """Empty, or a copy of the database at the URL `template`."""
    name = f"mindscape_test_{uuid.uuid4().hex}"
    copied = f" TEMPLATE {urlsplit(template).path[1:]}" if template else ""
    _execute(postgres_url, f"CREATE DATABASE {name}{copied}")
    try:
        parts = urlsplit(postgres_url)
        yield f"{parts.scheme}://{parts.netloc}/{name}" + (f"?{parts.query}" if parts.query else "")
    finally:
        _execute(postgres_url, f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@cache
def template_database(postgres_url):
    """Only to be copied, which is quicker than making its tables again. For the fixture's Postgres."""
    url = _templates.enter_context(scratch_database(postgres_url))
    prepare_database(url)
    return url


def _execute(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)
