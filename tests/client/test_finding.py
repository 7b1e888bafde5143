import json
import os
from pathlib import Path

import pytest

from mindscape import settings
from mindscape.infrastructure.home import Home, ServerAddress
from mindscape_client import Client, Organism, Refused, Unavailable, finding
from tests.client.arrivals import spans_of
from tests.client.relay import Relay
from tests.support.processes import eventually

HEAD = "{ status { head } }"


def test_reports_wait_for_a_server_that_starts_later(tenant, home, warnings):
    with Client(workspace=tenant.name) as client:
        organism = Organism("gardener", client=client)
        organism.thought("early")
        assert [client.flush(), client.flush()] == [False, False]
        with pytest.raises(Unavailable, match="mindscape serve"):
            client.query(HEAD)
        with Home(home).announce(ServerAddress(tenant.server.url, tenant.server.token, "")):
            eventually(lambda: "early" in spans_of(tenant))
    [warning] = warnings()
    assert f"No server is running on {home}" in warning


def test_the_homes_token_goes_only_to_its_own_living_server(tenant, home, relay, monkeypatch):
    def token_sent(to, *arguments):
        to.fault = lambda body: 307
        with pytest.raises(Refused, match="answered 307"):
            Client(*arguments).query(HEAD)
        [(headers, _)] = to.requests
        to.requests.clear()
        return headers["Authorization"]

    with Relay(tenant.server.url) as other, Home(home).announce(ServerAddress(relay.url, "home", "")):
        assert token_sent(relay) == token_sent(relay, f"{relay.url}/") == "Bearer home"
        assert token_sent(other, other.url) is None
        with monkeypatch.context() as variables:
            variables.setenv("MINDSCAPE_URL", other.url)
            variables.setenv("MINDSCAPE_TOKEN", "variable")
            assert token_sent(other) == "Bearer variable"
            assert token_sent(relay, relay.url, "argument") == "Bearer argument"

    (home / "server.json").write_text(json.dumps({"url": relay.url, "token": "of a killed server"}))
    assert token_sent(relay, relay.url) is None
    with pytest.raises(Unavailable):
        Client().query(HEAD)


def test_a_proxy_is_used_but_not_for_loopback(tenant, relay, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with Relay(tenant.server.url) as proxy:
        proxy.fault = lambda body: 502
        monkeypatch.setenv("http_proxy", proxy.url)
        assert Client(relay.url, tenant.server.token, tenant.name).query(HEAD) == {"status": {"head": 1}}
        with pytest.raises(Unavailable, match="answered 502"):
            Client("http://mind.invalid", "token").query(HEAD)
        assert [headers["Host"] for headers, _ in proxy.requests] == ["mind.invalid"]


def test_bad_settings_are_named_and_raise_only_from_a_query(relay, warnings):
    for arguments, word in [(("nowhere", "t"), "URL"), ((relay.url, "two\nlines"), "token")]:
        with Client(*arguments) as client:
            Organism("gardener", client=client).thought("unheard")
            with pytest.raises(Refused, match=word):
                client.query(HEAD)
        assert word in warnings()[-1]
    assert relay.requests == []


@pytest.mark.parametrize(("user", "data"), [(0, ""), (1000, ""), (1000, "/data")])
def test_the_default_home_is_the_servers(monkeypatch, home, user, data):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_DATA_HOME", data)
    assert Path(finding.default_home()).expanduser() == settings.default_home()
