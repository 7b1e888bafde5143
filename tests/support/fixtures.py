"""Fixtures that tests of every folder use."""

import os
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from mindscape.bootstrap import open_storage
from tests.support.chat import scripted_chat
from tests.support.installation import Installation
from tests.support.postgres import scratch_database, template_database
from tests.support.scratch import scratch_folder
from tests.support.server import Server
from tests.support.tenant import Tenant


@contextmanager
def serving(postgres_url, **environment):
    with (
        scratch_database(postgres_url, template_database(postgres_url)) as url,
        scratch_folder() as home,
        Server(home, MINDSCAPE_DATABASE_URL=url, **environment) as server,
    ):
        server.database_url = url
        yield server


@pytest.fixture(scope="session")
def shared_server(postgres_url):
    with serving(postgres_url) as server:
        yield server


@pytest.fixture(scope="session")
def hearing_server(postgres_url):
    with serving(postgres_url, MINDSCAPE_REMEMBER_RUNS="on") as server:
        yield server


@pytest.fixture(scope="session")
def talking_server(postgres_url):
    with scripted_chat() as chat, serving(postgres_url, **chat.environment) as server:
        server.chat = chat
        yield server


@pytest.fixture
def chat(talking_server):
    """The scripted model. With it, `tenant` is on a server that has that model switched on."""
    talking_server.chat.reset()
    return talking_server.chat


@pytest.fixture
def tenant(request):
    """A workspace of the test's own. Whatever the test does, the server must log no failure."""
    hears = request.node.get_closest_marker("remembers_runs")
    kind = "talking" if "chat" in request.fixturenames else "hearing" if hears else "shared"
    server = request.getfixturevalue(f"{kind}_server")
    logged = len(server.stderr)
    tenant = Tenant(server)
    with closing(tenant.http):
        yield tenant
    assert "Traceback" not in server.stderr[logged:], server.stderr[logged:]


@pytest.fixture(scope="session")
def prepared_database(postgres_url):
    return template_database(postgres_url)


@pytest.fixture(scope="module")
def installation(postgres_url, prepared_database):
    with (
        scratch_database(postgres_url, prepared_database) as url,
        open_storage(url) as storage,
        closing(Installation(url, storage)) as installation,
    ):
        yield installation


@pytest.fixture(scope="session")
def samples():
    if not (folder := os.environ.get("MINDSCAPE_SAMPLES")):
        pytest.skip("MINDSCAPE_SAMPLES does not name a folder of sample exports.")
    return Path(folder)
