"""Each failure to start gets one line, which names the cause and the remedy."""

import socket

from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres
from tests.support.scratch import ROUTE
from tests.support.server import Server


def refusal(home, *arguments, **environment):
    result = Server(home, **environment).cli("serve", "--port", 0, *arguments)
    assert (result.returncode, result.stdout) == (1, ""), result.stderr
    lines = result.stderr.splitlines()
    assert len(lines) == 1, result.stderr
    return lines[0]


def test_a_taken_port_is_refused_before_any_download(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = refusal(folder, "--port", port)
    assert f"Port {port} on 127.0.0.1 is taken" in line
    assert "--port" in line
    assert not (folder / "postgres").exists()


def test_a_host_that_is_no_name_is_refused(folder):
    line = refusal(folder, "--host", "two..dots")
    assert "Cannot find the host 'two..dots'" in line
    assert "--host" in line


def test_a_home_that_is_a_file_is_refused(folder):
    (folder / "file").touch()
    assert "it is not a folder. Set MINDSCAPE_HOME" in refusal(folder, MINDSCAPE_HOME=folder / "file")


def test_a_failed_download_offers_a_mirror_and_a_database_and_hides_the_password(folder, closed_port):
    line = refusal(folder, MINDSCAPE_CONDA_CHANNEL=f"http://me:hunter2@127.0.0.1:{closed_port}/conda-forge")
    assert "Cannot download Postgres 18" in line
    assert "MINDSCAPE_CONDA_CHANNEL" in line
    assert "MINDSCAPE_DATABASE_URL" in line
    assert "hunter2" not in line


def test_an_unreachable_database_is_refused_without_its_password(folder, closed_port):
    line = refusal(folder, MINDSCAPE_DATABASE_URL=f"postgresql://me:hunter2@127.0.0.1:{closed_port}/mind")
    assert str(closed_port) in line
    assert "MINDSCAPE_DATABASE_URL" in line
    assert "hunter2" not in line


def test_a_database_without_pgvector_is_refused(conda_forge, folder):
    with EmbeddedPostgres(folder / "plain", ROUTE.channel) as url:
        next((folder / "plain").rglob("vector.control")).unlink()
        line = refusal(folder / "home", MINDSCAPE_DATABASE_URL=url)
    assert "pgvector" in line
    assert "install" in line.lower()


def test_a_second_serve_on_one_home_is_told_of_the_first_and_does_it_no_harm(home):
    with Server(home) as first:
        line = refusal(home, "--port", first.port)
        assert f"already running on {home} (process {first.process.pid}, serving {first.url})" in line
        assert "MINDSCAPE_HOME" in line
        assert first.cli("status").returncode == 0
