import subprocess
import sys

from mindscape.infrastructure.home import Home, ServerAddress

ADDRESS = ServerAddress("http://127.0.0.1:1", "secret", "postgresql:///mind")


def test_the_owner_token_is_made_once_and_kept_private(folder):
    token = Home(folder / "home").owner_token()
    assert Home(folder / "home").owner_token() == token
    assert Home(folder / "other").owner_token() != token
    assert (folder / "home/owner-token").stat().st_mode & 0o777 == 0o600


def test_a_preset_token_is_used_and_not_stored(folder):
    assert Home(folder).owner_token("preset") == "preset"
    assert Home(folder).owner_token() != "preset"


def test_a_server_is_found_only_while_it_announces_itself(folder):
    home = Home(folder)
    assert home.server() is None
    with home.announce(ADDRESS):
        assert Home(folder).server() == ADDRESS
        assert (folder / "server.json").stat().st_mode & 0o777 == 0o600
        left_by_a_kill = (folder / "server.json").read_text()
    assert home.server() is None
    (folder / "server.json").write_text(left_by_a_kill)
    with home.lock():
        assert home.server() is None


def test_a_child_does_not_keep_the_lock(folder):
    with Home(folder).lock():
        child = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE, close_fds=False)
    try:
        with Home(folder).lock():
            assert child.poll() is None
    finally:
        child.communicate(b"\n")
