import pytest

from tests.support.mail import Desk, real_dovecot, real_smtp


@pytest.fixture(scope="session")
def dovecot():
    with real_dovecot() as server:
        yield server


@pytest.fixture
def outbox(dovecot):
    with real_smtp(dovecot) as server:
        yield server


@pytest.fixture
def plain_outbox():
    with real_smtp() as server:
        yield server


@pytest.fixture
def desk(installation, dovecot, outbox, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
    return Desk(installation, dovecot, tmp_path, outbox)
