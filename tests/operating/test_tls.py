import ssl
import subprocess
from contextlib import closing

import pytest

from mindscape.domain.errors import Unavailable
from mindscape.entrypoints.cli.client import Client
from mindscape.settings import Settings
from tests.support.loopback import Loopback, Reply
from tests.support.programs import installed


def test_the_cli_trusts_the_certificate_of_a_proxy_on_this_machine_when_told_to(tmp_path, monkeypatch):
    certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    files = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    command = [installed("openssl"), *f"{certify} {files}".split()]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    proxy = Loopback({"/graphql": Reply({"data": {"status": {"head": 7}}})})
    proxy.socket = tls.wrap_socket(proxy.socket, server_side=True)
    settings = Settings(url=proxy.url.replace("http", "https"), token="t")

    with proxy:
        with closing(Client(settings=settings)) as client, pytest.raises(Unavailable, match="certificate"):
            client.ask("{ status { head } }")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
        with closing(Client(settings=settings)) as client:
            assert client.ask("{ status { head } }") == {"status": {"head": 7}}
