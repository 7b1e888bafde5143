import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from mindscape.domain.errors import Refused
from mindscape.infrastructure.conda.condarc import find_route
from tests.support.channel import ARCHIVE, Channel
from tests.support.processes import descendants, eventually, running
from tests.support.scratch import clean_environment

INSTALL = """
import os, sys
from pathlib import Path
from mindscape.infrastructure.conda import ensure_prefix

ensure_prefix(Path.home() / "prefix", ["greeting"], "a greeting", os.environ.get("MINDSCAPE_CONDA_CHANNEL"))
print("rattler" in sys.modules)
"""
ROUTING = (
    *("MINDSCAPE_CONDA_CHANNEL", "CONDA_CHANNEL_ALIAS", "CONDARC", "MAMBARC", "PIXI_HOME"),
    *("RATTLER_CACHE_DIR", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "all_proxy", "no_proxy"),
)


@pytest.fixture
def channel():
    with Channel() as channel:
        yield channel


def launch(folder, stderr=subprocess.PIPE, umask=-1, **variables):
    environment = clean_environment(folder, **dict.fromkeys(ROUTING) | variables)
    command = [sys.executable, "-c", INSTALL]
    return subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=stderr, text=True, umask=umask
    )


def install(folder, **options):
    process = launch(folder, **options)
    stdout, stderr = process.communicate()
    assert process.returncode == 0, stderr
    assert (folder / "prefix/hello.txt").read_text() == "hello"
    return stdout, stderr


def test_a_log_gets_one_plain_line_and_a_warm_start_needs_neither_network_nor_rattler(folder, channel):
    _, first = install(folder, MINDSCAPE_CONDA_CHANNEL=channel.url)
    assert first == "Installing a greeting from conda-forge (0 MB, once).\n"
    channel.requests.clear()
    assert install(folder, MINDSCAPE_CONDA_CHANNEL=channel.url) == ("False\n", "")
    assert channel.requests == []


def test_a_terminal_gets_a_progress_bar(folder, channel):
    screen, terminal = pty.openpty()
    process = launch(folder, stderr=terminal, MINDSCAPE_CONDA_CHANNEL=channel.url, TERM="xterm")
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # Linux's way to say that the other end has closed.
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    process.communicate()
    assert process.returncode == 0
    assert "Fetching a greeting" in shown.decode()
    assert "━" in shown.decode()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_download_is_done_again(folder, channel, number):
    channel.stall_at = ARCHIVE
    process = launch(folder, MINDSCAPE_CONDA_CHANNEL=channel.url)
    eventually(lambda: channel.stalled)
    download = descendants(process.pid)
    process.send_signal(number)
    process.communicate()
    channel.released.set()
    _, said = install(folder, MINDSCAPE_CONDA_CHANNEL=channel.url)
    assert "Installing a greeting" in said
    assert running(download) == []


def test_the_mirror_in_condarc_is_used(folder, channel):
    (folder / ".condarc").write_text(f"channel_alias: {channel.base}\n")
    install(folder)


def test_the_mirror_in_pixis_configuration_is_used(folder, channel, closed_port):
    origin = f"http://127.0.0.1:{closed_port}/conda-forge"
    (folder / ".pixi").mkdir()
    (folder / ".pixi/config.toml").write_text(f'[mirrors]\n"{origin}" = ["{channel.url}"]\n')
    install(folder, MINDSCAPE_CONDA_CHANNEL=origin)


def test_a_proxy_is_used(folder, channel, closed_port):
    origin = f"http://127.0.0.1:{closed_port}/conda-forge"
    install(folder, MINDSCAPE_CONDA_CHANNEL=origin, HTTP_PROXY=channel.base)
    assert f"{origin}/noarch/{ARCHIVE}" in channel.requests


def test_a_user_with_no_place_for_a_cache_can_install(folder, channel):
    (folder / ".cache").write_text("not a folder")
    install(folder, MINDSCAPE_CONDA_CHANNEL=channel.url, RATTLER_CACHE_DIR=folder / ".cache/rattler")


def test_programs_are_open_to_postgress_user_under_a_strict_umask(folder, channel):
    install(folder, umask=0o077, MINDSCAPE_CONDA_CHANNEL=channel.url)
    assert (folder / "prefix").stat().st_mode & 0o005 == 0o005
    assert (folder / "prefix/hello.txt").stat().st_mode & 0o004


@pytest.mark.parametrize(
    "condarc",
    [
        "channel_alias: https://mirror.example/",
        "custom_channels: {conda-forge: 'https://mirror.example'}",
        "custom_multichannels: {conda-forge: ['https://mirror.example/conda-forge']}",
        "mirrored_channels: {conda-forge: ['https://mirror.example/conda-forge']}",
        "channels: [defaults, 'https://mirror.example/main', 'https://mirror.example/conda-forge']",
    ],
)
def test_each_of_condas_ways_to_name_a_mirror_is_understood(folder, condarc):
    (folder / ".condarc").write_text(condarc)
    assert find_route(None, {"HOME": str(folder)}).channel == "https://mirror.example/conda-forge"


def test_our_setting_beats_condas_variable_which_beats_its_file(folder):
    (folder / ".condarc").write_text("channel_alias: https://file.example")
    environment = {"HOME": str(folder), "CONDA_CHANNEL_ALIAS": "https://variable.example"}
    assert find_route(None, environment).channel == "https://variable.example/conda-forge"
    assert find_route("https://ours.example/forge", environment).channel == "https://ours.example/forge"


def test_condarcs_proxies_and_certificates_apply_unless_the_environment_has_its_own(folder):
    (folder / "ca.pem").touch()
    (folder / ".condarc").write_text(
        f"proxy_servers: {{http: 'http://file.example', https: 'http://file.example'}}\n"
        f"ssl_verify: {folder}/ca.pem"
    )
    environment = find_route(None, {"HOME": str(folder), "HTTP_PROXY": "http://own.example"}).environment
    assert environment["HTTP_PROXY"] == "http://own.example"
    assert environment["HTTPS_PROXY"] == "http://file.example"
    assert environment["SSL_CERT_FILE"] == f"{folder}/ca.pem"


def test_a_broken_condarc_is_named_and_not_bypassed(folder):
    (folder / ".condarc").write_text("channel_alias: [")
    with pytest.raises(Refused, match=r"\.condarc is not a YAML mapping"):
        find_route(None, {"HOME": str(folder)})
