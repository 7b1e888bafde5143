import os

import pytest

from mindscape_client import Client, Organism
from tests.client.owner import Owner
from tests.client.relay import Relay
from tests.support.scratch import WITHHELD


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    """No client in the test's own process may find the developer's server."""
    for name in [name for name in os.environ if name.startswith(WITHHELD)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MINDSCAPE_HOME", str(tmp_path))
    return tmp_path


@pytest.fixture
def connect(tenant):
    """Makes clients of the tenant's workspace, which send when flushed or well filled."""
    made = []

    def connect(url=tenant.server.url, token=tenant.server.token, workspace=tenant.name, **options):
        made.append(Client(url, token, workspace, **{"interval": 3600} | options))
        return made[-1]

    yield connect
    for client in made:
        client.close(0)


@pytest.fixture
def organism(connect):
    return Organism("gardener", client=connect())


@pytest.fixture
def relay(tenant):
    with Relay(tenant.server.url) as relay:
        yield relay


@pytest.fixture
def warnings(caplog):
    return lambda: [record.getMessage() for record in caplog.records if record.name == "mindscape_client"]


@pytest.fixture
def owner(tenant):
    return Owner(tenant)
