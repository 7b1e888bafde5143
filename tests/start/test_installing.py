"""The ways from a clone to a running server. These tests download packages, as a user's install does."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

from tests.support.postgres import OWN_DATABASE_URL, scratch_database
from tests.support.processes import descendants, running
from tests.support.scratch import CHECKOUT, installer_environment, scratch_folder
from tests.support.server import Server

pytestmark = pytest.mark.timeout(900)


def run(*command, cwd, **variables):
    environment = installer_environment(cwd, **variables)
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def assert_serves_its_page_and_api(url, token):
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        for page in ("/", "/playground"):
            script = re.search(r'<script[^>]* src="([^"]+)"', client.get(page).text)[1]
            assert "javascript" in client.get(script).headers["content-type"]
        query = {"query": "{ mind { usage { spans } } }"}
        answer = client.post("/graphql", json=query, headers={"Authorization": f"Bearer {token}"})
        assert answer.json() == {"data": {"mind": {"usage": {"spans": 0}}}}


@pytest.fixture(scope="module")
def scratch():
    with scratch_folder() as folder:
        yield folder


@pytest.fixture(scope="module")
def repository(scratch):
    """The checkout as it would be if all its changes were committed."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    repository = scratch / "repository"
    for name in subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0"):
        if (CHECKOUT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, repository / name)
    assert not (repository / "mindscape/static").exists()
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--message", "Everything"]):
        run(*git, *step, cwd=scratch)
    return repository


@pytest.fixture(scope="module")
def path_without_node(scratch):
    """All that PATH offers but Node. Without conda-forge, there is no other Node to be had."""
    if OWN_DATABASE_URL:
        return os.environ["PATH"]
    programs = scratch / "bin"
    programs.mkdir()
    (programs / "python3").symlink_to(Path(sys.executable).resolve())
    for program in (each for path in os.get_exec_path() for each in Path(path).glob("*")):
        if (
            program.name not in ("node", "nodejs", "npm", "npx")
            and not (programs / program.name).is_symlink()
        ):
            (programs / program.name).symlink_to(program.absolute())
    return programs


@pytest.fixture(scope="module")
def venv(scratch):
    run(sys.executable, "-m", "venv", "venv", cwd=scratch)
    return scratch / "venv"


@pytest.fixture
def database(postgres_url):
    with scratch_database(postgres_url) as url:
        yield url


def pip_install(venv, source, **variables):
    pip = [venv / "bin/python", "-m", "pip"]
    run(*pip, "uninstall", "--yes", "mindscape", cwd=venv.parent)
    constraints = ["--constraint", CHECKOUT / "constraints.txt"]
    run(*pip, "install", "--no-compile", *constraints, source, cwd=venv.parent, **variables)


def test_a_wheel_built_from_the_sdist_serves_outside_the_checkout(
    scratch, repository, venv, folder, database
):
    run(sys.executable, "-m", "build", "--outdir", folder, repository, cwd=scratch)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"mindscape"}
    assert {"mindscape/static/index.html", "mindscape/migrations/env.py"} <= set(names)

    pip_install(venv, wheel)
    url = database if OWN_DATABASE_URL else None  # The private Postgres needs imports of its own.
    with Server(folder / "home", command=[venv / "bin/mindscape"], MINDSCAPE_DATABASE_URL=url) as server:
        assert_serves_its_page_and_api(server.url, server.token)


def test_a_git_url_installs_without_node_and_serves(repository, venv, path_without_node, folder, database):
    pip_install(venv, f"git+{repository.as_uri()}", PATH=path_without_node)
    with Server(folder, command=[venv / "bin/mindscape"], MINDSCAPE_DATABASE_URL=database) as server:
        assert_serves_its_page_and_api(server.url, server.token)


def test_make_run_sets_a_fresh_clone_up_once_and_ctrl_c_stops_it(repository, folder, database):
    clone = folder / "my clone"
    run("git", "clone", repository, clone, cwd=folder)
    environment = installer_environment(folder, MINDSCAPE_DATABASE_URL=database, HOST="a shell's own")
    for attempt in ("first", "second"):
        with (folder / attempt).open("w") as log:
            make = subprocess.Popen(
                ["make", "run", "PORT=0", "ARGS=--json", f"PYTHON={Path(sys.executable).resolve()}"],
                cwd=clone,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )
        try:
            line = make.stdout.readline()
            assert line, (folder / attempt).read_text()
            banner, family = json.loads(line), descendants(make.pid)
            assert_serves_its_page_and_api(banner["url"], banner["token"])
        finally:
            if make.poll() is None:
                os.killpg(make.pid, signal.SIGINT)
            make.communicate(timeout=60)
        assert running(family) == []
    assert f"{clone}/.venv/bin/mindscape" in banner["cli"]
    assert (folder / "second").read_text() == ""
    assert not (clone / ".venv/bin/pytest").exists()
    assert run("git", "-C", clone, "status", "--porcelain", cwd=folder) == ""


def test_make_names_the_python_that_it_needs(folder):
    old = folder / "python3"
    old.write_text("#!/bin/sh\nexit 1\n")  # What the Makefile's question gets from Python 3.10.
    old.chmod(0o755)
    make = [shutil.which("make"), "--file", CHECKOUT / "Makefile", "run"]
    environment = installer_environment(folder, PATH=folder)
    result = subprocess.run(make, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode != 0
    assert result.stderr.startswith("Mindscape needs Python 3.11 or later.")
