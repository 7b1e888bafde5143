"""A real Postgres for the whole test run, and databases of their own for single tests."""

import os
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest

from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres
from tests.support.scratch import ROUTE, scratch_folder

OWN_DATABASE_URL = os.environ.get("MINDSCAPE_TEST_DATABASE_URL")


@pytest.fixture(scope="session")
def postgres_url():
    if OWN_DATABASE_URL:
        yield OWN_DATABASE_URL
        return
    with scratch_folder() as home, EmbeddedPostgres(home, ROUTE.channel) as url:
        yield url


@contextmanager
def scratch_database(postgres_url):
    name = f"mindscape_test_{uuid.uuid4().hex}"
    _execute(postgres_url, f"CREATE DATABASE {name}")
    try:
        parts = urlsplit(postgres_url)
        yield f"{parts.scheme}://{parts.netloc}/{name}" + (f"?{parts.query}" if parts.query else "")
    finally:
        _execute(postgres_url, f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


def _execute(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)
