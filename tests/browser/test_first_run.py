"""The README's first screen, step by step."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.postgres import OWN_DATABASE_URL, scratch_database
from tests.support.processes import descendants, running
from tests.support.repository import committed_checkout, run
from tests.support.scratch import installer_environment, scratch_folder


@pytest.fixture
def default_port():
    try:
        socket.create_server(("127.0.0.1", 4318)).close()
    except OSError:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Port 4318 is taken, so the first run is untested."
        )


@contextmanager
def make_run(clone, environment, *arguments):
    log = clone.parent / "stderr"
    with log.open("w") as stderr:
        make = subprocess.Popen(
            ["make", "run", f"PYTHON={Path(sys.executable).resolve()}", *arguments],
            cwd=clone,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            start_new_session=True,
        )
    try:
        link = next((found[0] for line in make.stdout if (found := re.search(r".*#token=.*", line))), None)
        assert link, log.read_text()
        family = descendants(make.pid)
        yield link
    finally:
        if make.poll() is None:
            os.killpg(make.pid, signal.SIGINT)
        make.communicate(timeout=60)
    assert running(family) == []


@pytest.mark.installs
@pytest.mark.timeout(900)
def test_from_a_fresh_clone_to_a_live_trace_and_back_to_before_it_began(default_port, screen):
    database = scratch_database(OWN_DATABASE_URL) if OWN_DATABASE_URL else nullcontext()
    with scratch_folder() as folder, database as url:
        clone = folder / "my clone"
        run("git", "clone", committed_checkout(folder), clone, cwd=folder)
        environment = installer_environment(folder / "home", MINDSCAPE_DATABASE_URL=url, HOST="a shell's own")

        with make_run(clone, environment) as line:
            screen.open(line.split()[-1])
            expect(screen.sample).to_contain_text("Sample data")
            expect(screen.reef).to_contain_text("Mail Agent")
            loads = []
            screen.page.on("load", lambda page: loads.append(page.url))

            run(sys.executable, clone / "examples/first_trace.py", cwd=folder)

            expect(screen.sample).to_contain_text("Your own agent's data has arrived.")
            screen.press("Open my workspace")
            expect(screen.organisms).to_contain_text(["forecaster"])
            screen.view("Traces")
            expect(screen.traces).to_contain_text(["answer a question"])
            expect(screen.spans).to_contain_text(["answer a question", "weather", "Call to claude-sonnet"])
            expect(screen.usage).to_contain_text("$0.0048")
            screen.scrubber.press("Home")
            for part in (screen.traces, screen.spans):
                expect(part).to_have_count(0)
            assert loads == []

        with make_run(clone, environment, "PORT=0", "ARGS=--json") as line:
            banner = json.loads(line)
            screen.open(banner["link"])
            screen.view("Traces")
            expect(screen.traces).to_contain_text(["answer a question"])
        assert f"{clone}/.venv/bin/mindscape" in banner["cli"]
        assert (folder / "stderr").read_text() == "", "The second run set something up again."
        assert not (clone / ".venv/bin/pytest").exists()
        assert run("git", "-C", clone, "status", "--porcelain", cwd=folder) == ""
