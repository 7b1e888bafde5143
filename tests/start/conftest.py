import os
import pwd
import socket

import pytest

from tests.support.postgres import OWN_DATABASE_URL
from tests.support.scratch import scratch_folder


@pytest.fixture
def folder():
    with scratch_folder() as folder:
        yield folder


@pytest.fixture(scope="session")
def conda_forge():
    if OWN_DATABASE_URL:
        pytest.skip("MINDSCAPE_TEST_DATABASE_URL is set, so conda-forge is taken to be out of reach")


@pytest.fixture(scope="module")
def home(conda_forge):
    """One home for a module's tests, so that Postgres is installed once."""
    with scratch_folder() as folder:
        yield folder / "home"


@pytest.fixture(scope="session")
def stranger():
    """An ordinary user, who is not the one that Postgres runs as."""
    if os.geteuid() != 0:
        pytest.skip("needs root, to act as another user")
    return pwd.getpwnam("daemon")


@pytest.fixture
def closed_port():
    """A port of ours on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]
