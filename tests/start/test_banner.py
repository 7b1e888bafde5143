import json
import os
import shutil
import subprocess

import httpx
import pytest

from tests.support.scratch import clean_environment
from tests.support.server import Server

TOKEN = "a'b\"c$d&e#f"


def paste(line, folder):
    """Into a shell that knows nothing of this virtual environment or this home."""
    environment = clean_environment(folder, MINDSCAPE_HOME=None, PATH=os.defpath)
    return subprocess.run(
        ["/bin/sh", "-c", line], env=environment, cwd=folder, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def banner(home):
    server = Server(home, MINDSCAPE_OWNER_TOKEN=TOKEN)
    server.launch("--port", "0")
    try:
        lines = {}
        while "GraphQL" not in lines:
            line = server.process.stdout.readline()
            assert line, server.stderr
            label, _, text = line.strip().partition("  ")
            lines[label] = text.strip()
        yield lines
    finally:
        server.stop()


def test_the_link_holds_the_token_and_leads_to_a_healthy_server(banner):
    url, _, token = banner["Sign in"].partition("/#token=")
    assert token == "a%27b%22c%24d%26e%23f"
    assert httpx.get(f"{url}/health", trust_env=False).status_code == 200


def test_the_cli_line_works_in_another_shell(banner, folder):
    result = paste(banner["CLI"], folder)
    assert result.returncode == 0, result.stderr
    assert result.stdout


@pytest.mark.skipif(not shutil.which("curl", path=os.defpath), reason="curl is not installed")
def test_the_curl_line_works_in_another_shell(banner, folder):
    answer = json.loads(paste(banner["GraphQL"], folder).stdout)
    assert answer.keys() == {"data"}
    assert answer["data"]["mind"]["usage"]["spans"] == 0


def test_the_traces_address_takes_otlp_without_a_token(banner):
    assert "needs no token" in banner["Traces"]
    answer = httpx.post(banner["Traces"].split()[0], json={"resourceSpans": []}, trust_env=False)
    assert answer.status_code == 200
