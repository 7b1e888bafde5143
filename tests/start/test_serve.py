import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from mindscape.infrastructure.home import Home
from tests.support.channel import Channel
from tests.support.postgres import scratch_database
from tests.support.processes import descendants, eventually, postmaster, running, workers
from tests.support.scratch import CHECKOUT
from tests.support.server import MINDSCAPE, Server


def health(url):
    return httpx.get(f"{url}/health", trust_env=False, timeout=60).status_code


def assert_stops_quietly(server, number):
    family = descendants(server.process.pid)
    server.signal(number)
    assert server.process.wait(60) == 0
    assert running(family) == []
    assert [line for line in server.stderr.splitlines() if not line.startswith("Installing")] == []
    assert Home(server.home).server() is None


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda each: each.name)
def test_a_signal_stops_the_api_the_worker_and_postgres(home, number):
    with Server(home, command=MINDSCAPE if number == signal.SIGINT else None) as server:
        assert workers(server.process.pid)
        assert postmaster(home) in descendants(server.process.pid)
        assert_stops_quietly(server, number)


def test_an_open_subscription_does_not_hold_up_the_stop(home):
    with Server(home) as server:
        headers = {"Authorization": f"Bearer {server.token}", "Accept": "text/event-stream"}
        body = {"query": "subscription { events { position } }"}
        options = {"headers": headers, "json": body, "trust_env": False, "timeout": 60}
        with httpx.stream("POST", f"{server.url}/graphql", **options) as stream:
            assert stream.headers["content-type"].startswith("text/event-stream")
            assert_stops_quietly(server, signal.SIGINT)


def test_ctrl_c_during_the_download_stops_quietly(folder):
    server = Server(folder, command=MINDSCAPE)
    with Channel() as channel:
        channel.stall_at = "repodata.json"
        server.environment |= {"MINDSCAPE_CONDA_CHANNEL": channel.url, "RATTLER_CACHE_DIR": str(folder)}
        server.launch("--port", "0")
        try:
            eventually(lambda: channel.stalled)
            assert_stops_quietly(server, signal.SIGINT)
        finally:
            server.stop()


def test_ctrl_c_while_the_database_is_made_stops_quietly_and_the_next_start_works(conda_forge, folder):
    server = Server(folder)
    server.launch("--port", "0")
    try:
        eventually(lambda: list(folder.glob("postgres/*/PG_VERSION")), longest_pause=0.02)
        assert_stops_quietly(server, signal.SIGINT)
        assert health(server.start().url) == 200
    finally:
        server.stop()


def test_it_runs_on_a_database_of_the_users_own_at_the_host_and_port_given(folder, postgres_url):
    with scratch_database(postgres_url) as url:
        server = Server(folder, MINDSCAPE_DATABASE_URL=url, MINDSCAPE_HOST="not a host")
        try:
            port = server.start(arguments=["--host", "localhost", "--no-worker"]).port
            assert workers(server.process.pid) == []
            server.stop()
            server.start(port, arguments=["--host", "127.0.0.1"])
            assert server.url == f"http://127.0.0.1:{port}"
            assert "errors" not in server.graphql("{ mind { position } }")
        finally:
            server.stop()
    assert not (folder / "postgres").exists()


@pytest.fixture
def command_for_stranger(stranger):
    """Root's Python may lie under /root. The system's will do, if its version fits our packages."""
    version = "python{}.{}".format(*sys.version_info)
    path = os.pathsep.join([sysconfig.get_path("purelib"), str(CHECKOUT)])
    for python in filter(None, (sys.executable, shutil.which(version, path=os.defpath))):
        probe = ["/bin/sh", "-c", '"$0" -P -c "import mindscape.settings"', python]
        tried = subprocess.run(probe, user=stranger.pw_uid, env={"PYTHONPATH": path}, capture_output=True)
        if tried.returncode == 0:
            return {"command": [python, "-P", "-m", "mindscape"], "PYTHONPATH": path}
    pytest.skip("no ordinary user can run this checkout with a Python of its version")


@pytest.fixture
def ordinary_user(request, folder):
    if os.geteuid() != 0:
        return {"command": MINDSCAPE}
    user = request.getfixturevalue("stranger")
    os.chown(folder, user.pw_uid, user.pw_gid)
    return {"user": user, "RATTLER_CACHE_DIR": None, **request.getfixturevalue("command_for_stranger")}


def test_an_ordinary_user_gets_a_private_home_under_their_own(conda_forge, folder, ordinary_user):
    server = Server(folder, MINDSCAPE_HOME=None, **ordinary_user)
    with server:
        home = server.home = Path(server.banner["home"])
        assert home.is_relative_to(folder)
        assert home.stat().st_mode & 0o777 == 0o700
        assert postmaster(home).uids().real == folder.stat().st_uid != 0
        assert "MINDSCAPE_HOME" not in server.banner["cli"]
        assert server.cli("status").returncode == 0


def test_a_home_that_the_user_may_not_write_to_gets_one_line(folder, ordinary_user):
    (folder / "read-only").mkdir(mode=0o555)
    result = Server(folder, MINDSCAPE_HOME=folder / "read-only/home", **ordinary_user).cli(
        "serve", "--port", 0
    )
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert "Permission denied. Set MINDSCAPE_HOME" in line
