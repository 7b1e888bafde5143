import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.exported_vaults import holding, read_vault
from tests.support.hearing import read, transcript
from tests.support.memory import drained
from tests.support.processes import eventually
from tests.support.scratch import CHECKOUT


def test_the_command_exports_with_its_token_and_keeps_a_nightly_choice(tenant, tmp_path):
    tenant.testify(*read(tmp_path / "run.jsonl", *transcript([("fix it", "ok")])))
    messages = [{"text": "Ines lives in Porto.", "key": "m1"}, {"text": "Maren lives in Ghent with my wife."}]
    tenant.command("remember", messages=messages)
    drained(tenant)
    vault = tmp_path / "vault"
    done = tenant.cli("vault", "export", vault, "--ceiling", "open", "--nightly", "--json")
    assert json.loads(done.stdout)["written"] == len(read_vault(vault))
    assert holding(vault, "a tool's output")
    assert not holding(vault, "Maren")
    chosen = {"path": str(vault), "ceiling": "OPEN", "classifiedOnly": False}
    tenant.command("erase", text=tmp_path.name)
    assert json.loads(tenant.cli("vault", "nightly", "--json").stdout) == chosen

    ines = vault / "Entities/default/Ines.md"
    ines.write_text(ines.read_text().replace("# Ines", "# My Ines"))
    tenant.command("erase", keys=["m1"])
    done = tenant.cli("vault", "export", vault)
    assert "1 edited by you and left alone. The ceiling is open." in done.stdout
    assert "MAY STILL HOLD ERASED" in done.stderr
    assert f"  {holding(vault, 'Porto')[0]}\n" in done.stderr
    assert tenant.cli("vault", "nightly", "--off").stdout == "No vault is exported at night.\n"

    remote = {"MINDSCAPE_URL": tenant.server.url, "MINDSCAPE_TOKEN": tenant.token("VIEWER", ceiling="OPEN")}
    tenant.cli(
        "vault", "export", tmp_path / "seen", "--ceiling", "forbidden", env=tenant.server.environment | remote
    )
    assert any(note.properties["type"] == "run" for note in read_vault(tmp_path / "seen").values())
    assert holding(tmp_path / "seen", "a tool's output") == holding(tmp_path / "seen", "Maren") == []


def test_the_routes_refuse_an_agent_and_a_bad_body(tenant):
    agent = {"Authorization": f"Bearer {tenant.token('AGENT')}"}
    for route in ("/v1/vault/changes", "/v1/vault/drafts"):
        assert tenant.http.post(route, json={}).status_code == 401
        assert tenant.http.post(route, json={}, headers=agent).status_code == 403
        assert tenant.http.post(route, json={}, headers=tenant.headers).status_code == 400


def test_the_manuals_hook_exports_in_silence_and_never_fails_a_commit(tenant, tmp_path):
    [recipe] = re.findall(
        r"(?s)```sh\n(#!/bin/sh.*?)```", (CHECKOUT / "docs/reference/obsidian.md").read_text()
    )
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    own = {"HOME": str(tmp_path), "PATH": path, "MINDSCAPE_URL": tenant.server.url}

    def git(*arguments, **environment):
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=own | environment, capture_output=True, check=True)

    git("init", "-q")
    (hook := tmp_path / ".git/hooks/post-commit").write_text(recipe)
    hook.chmod(0o755)
    log, commit = tmp_path / ".git/mindscape-vault.log", ("commit", "-q", "--allow-empty", "-m", "A change")
    assert git(*commit, MINDSCAPE_TOKEN="mst_wrong").stderr == b""
    eventually(lambda: log.exists() and "token" in log.read_text())
    assert git(*commit, MINDSCAPE_TOKEN=tenant.token("VIEWER")).stderr == b""
    eventually((tmp_path / "Notes/Mindscape/.mindscape/ledger.json").exists)
    assert "Mindscape.md" in read_vault(tmp_path / "Notes/Mindscape")
    assert log.read_text() == ""
