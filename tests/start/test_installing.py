"""The ways from a clone to a running server. These tests download packages, as a user's install does."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import distributions, metadata
from pathlib import Path

import httpx
import pytest
from packaging.specifiers import SpecifierSet

from tests.support.postgres import OWN_DATABASE_URL, scratch_database
from tests.support.repository import committed_checkout, run
from tests.support.scratch import CHECKOUT, installer_environment, scratch_folder
from tests.support.server import Server

pytestmark = pytest.mark.timeout(900)


def test_what_is_pinned_installs_on_the_oldest_python_that_is_promised():
    oldest = metadata("mindscape")["Requires-Python"].removeprefix(">=")
    pins = set((CHECKOUT / "constraints.txt").read_text().split())
    needs = {
        it.name: SpecifierSet(it.metadata.get("Requires-Python", ""))
        for it in distributions()
        if f"{it.name}=={it.version}" in pins
    }
    assert "psycopg" in needs
    assert [name for name, need in needs.items() if oldest not in need] == []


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
    return committed_checkout(scratch)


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


@pytest.mark.installs
def test_a_wheel_built_from_the_sdist_serves_outside_the_checkout(
    scratch, repository, venv, folder, database
):
    run(sys.executable, "-m", "build", "--outdir", folder, repository, cwd=scratch)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"mindscape"}
    assert {"mindscape/static/index.html", "mindscape/migrations/env.py"} <= set(names)
    assert {f"mindscape/application/talk/{it}.npz" for it in ("emotion", "crisis")} <= set(names)

    pip_install(venv, wheel)
    url = database if OWN_DATABASE_URL else None  # The private Postgres needs imports of its own.
    with Server(folder / "home", command=[venv / "bin/mindscape"], MINDSCAPE_DATABASE_URL=url) as server:
        assert_serves_its_page_and_api(server.url, server.token)


@pytest.mark.installs
def test_a_git_url_installs_without_node_and_serves(repository, venv, path_without_node, folder, database):
    pip_install(venv, f"git+{repository.as_uri()}", PATH=path_without_node)
    with Server(folder, command=[venv / "bin/mindscape"], MINDSCAPE_DATABASE_URL=database) as server:
        assert_serves_its_page_and_api(server.url, server.token)


def test_make_names_the_python_that_it_needs(folder):
    old = folder / "python3"
    old.write_text("#!/bin/sh\nexit 1\n")  # What the Makefile's question gets from Python 3.10.
    old.chmod(0o755)
    make = [shutil.which("make"), "--file", CHECKOUT / "Makefile", "run"]
    environment = installer_environment(folder, PATH=folder)
    result = subprocess.run(make, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode != 0
    assert result.stderr.startswith("Mindscape needs Python 3.11 or later.")
