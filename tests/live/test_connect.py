import asyncio
import itertools
import json
import os
import plistlib
import pty
import shlex
import shutil
import socket
import subprocess
from contextlib import suppress
from datetime import datetime

import pytest
from mcp import StdioServerParameters

from mindscape.entrypoints.cli.connect.hooks import EVENTS
from mindscape.infrastructure.home import Home, ServerAddress
from tests.support.person import Person, followed
from tests.support.processes import eventually
from tests.support.scratch import scratch_folder
from tests.support.server import MINDSCAPE, Server
from tests.support.tenant import Tenant
from tests.support.tools import hooked_turn, over_stdio, recalls
from tests.support.transcripts import assistant, user, write

OWN = """{
    "model": "opus", "env": {"NOTE": "café"},
    "hooks": {
        "PreToolUse": [
            {"matcher": "Bash", "hooks": [{"type": "command", "command": "guard"}]}
        ],
        "Notification": []
    },
    "cleanupPeriodDays": 1e1
}"""


def valid_tokens(tenant):
    return [
        each["role"]
        for each in tenant.ask("{ tokens { role revokedAt } }")["tokens"]
        if not each["revokedAt"]
    ]


def test_hooks_are_added_on_consent_only_work_and_are_removed_to_the_byte(person, tenant, tmp_path):
    (real := tmp_path / "dotfile.json").write_text(OWN)
    real.chmod(0o640)
    person.settings.symlink_to(real)
    shown = person.connect("claude-code", status=1)
    assert (shown["applied"], real.read_text(), followed(tenant), valid_tokens(tenant)) == (
        False,
        OWN,
        {},
        [],
    )
    assert "mindscape-hook.sh" in shown["diff"]
    assert "deletes transcripts after 10" in shown["notes"][0]

    person.connect("claude-code", "--yes")
    hooks = json.loads(real.read_text())["hooks"]
    assert (hooks.keys(), hooks["PreToolUse"][0]["matcher"]) == ({*EVENTS, "Notification"}, "Bash")
    assert (person.settings.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert "mst_" not in real.read_text()
    assert [each.stat().st_mode & 0o777 for each in tenant.server.home.glob("connections/*/headers")] == [
        0o600
    ]
    assert (list(followed(tenant)), valid_tokens(tenant)) == (
        [str(person.home / ".claude/projects")],
        ["AGENT"],
    )
    assert person.connect("claude-code")["steps"] == []

    words = "Print $HOME, `date`, 100% of \\n and " + "é" * 100_000
    assert [person.hook("SessionStart"), person.hook("UserPromptSubmit", prompt=words)] == [None, None]
    tenant.settle()
    [trace] = tenant.mind("traces(first: 2) { nodes { spans { nodes { input } } } }")["traces"]["nodes"]
    assert trace["spans"]["nodes"] == [{"input": words}]

    person.connect("claude-code", "--remove", "--yes")
    assert (real.read_text(), followed(tenant), valid_tokens(tenant)) == (OWN, {}, [])
    assert person.connect("claude-code", "--remove")["steps"] == []


@pytest.mark.parametrize(
    "text", ['{"a": 1,}', "[]", '{"hooks": []}', '{"hooks": {"Stop": {}}}', "\udcff"], ids=range(5)
)
def test_settings_that_cannot_be_read_are_refused_untouched(person, tenant, text):
    person.settings.write_bytes(content := os.fsencode(text))
    assert "Mend it" in person.connect("claude-code", "--yes", status=1)
    assert (person.settings.read_bytes(), followed(tenant), valid_tokens(tenant)) == (content, {}, [])


def test_a_project_has_its_own_settings_and_folder_and_history_comes_only_when_asked(
    person, tenant, tmp_path
):
    (project := tmp_path / "my_shop.v2").mkdir()
    person.environment["CLAUDE_CONFIG_DIR"] = str(tmp_path / "config")
    folder = tmp_path / "config/projects" / "".join(c if c.isalnum() else "-" for c in str(project))
    os.utime(write(folder / "s1.jsonl", user(0, "Hi"), assistant(1, "m1", "Ho")), (0, 0))
    answer = person.connect("claude-code", "--project", project, "--yes")
    assert answer["settings"] == str(project / ".claude/settings.local.json")
    assert datetime.fromisoformat(followed(tenant)[str(folder)])
    assert any("--history" in note for note in answer["notes"])

    person.connect("claude-code", "--project", project, "--history", "--yes")
    eventually(lambda: tenant.usage()["outputTokens"] == 5)
    person.connect("claude-code", "--project", project, "--remove", "--yes")
    assert (list((project / ".claude").iterdir()), person.settings.exists()) == ([], False)


def test_at_a_terminal_it_asks_about_history_login_and_consent(person, tenant):
    person.fake("systemctl")
    write(person.home / ".codex/sessions/2026/rollout-1.jsonl")
    ours, theirs = pty.openpty()
    os.write(ours, b"y\nn\ny\n")
    command = [*MINDSCAPE, "connect", "codex"]
    done = subprocess.run(command, stdin=theirs, env=person.environment, capture_output=True, text=True)
    os.close(ours), os.close(theirs)
    assert all(question in done.stdout for question in ("history too (1 file(s))?", "at login", "Go ahead?"))
    assert followed(tenant) == {
        str(person.home / ".codex" / name): None for name in ("sessions", "archived_sessions")
    }
    assert list(person.home.rglob("*.service")) == []
    person.connect("codex", "--remove", "--yes")
    assert followed(tenant) == {}


def test_a_server_elsewhere_gets_hooks_and_a_revoked_token_is_told_of_and_replaced(person, tenant, tmp_path):
    person.environment |= {"MINDSCAPE_HOME": str(tmp_path / "new"), "MINDSCAPE_URL": tenant.server.url}
    person.environment["MINDSCAPE_TOKEN"] = tenant.server.token
    answer = person.connect("claude-code", "--yes")
    assert (followed(tenant), any("import --watch" in note for note in answer["notes"])) == ({}, True)
    tenant.command("revokeToken", name=tenant.ask("{ tokens { name } }")["tokens"][0]["name"])
    assert "refuses the token" in person.hook("SessionStart")

    person.connect("claude-code", "--yes")
    assert person.hook("UserPromptSubmit", "s2", prompt="Hi") is None
    eventually(lambda: tenant.usage()["prompts"] == 1)

    url = person.environment.pop("MINDSCAPE_URL")
    assert (
        "Cannot end the token" in person.connect("claude-code", "--remove", "--yes", status=1)["problems"][0]
    )
    assert (person.settings.exists(), valid_tokens(tenant)) == (False, ["AGENT"])
    person.environment["MINDSCAPE_URL"] = url
    person.connect("claude-code", "--remove", "--yes")
    assert valid_tokens(tenant) == []


def test_a_server_that_is_away_is_told_of_once_and_found_again_on_another_port(person, tenant, tmp_path):
    home = Home(tmp_path / "a 'home'")
    person.environment["MINDSCAPE_HOME"] = str(home.path)

    def announced(url):
        return home.announce(ServerAddress(url, tenant.server.token, ""))

    with home.lock():
        with announced(tenant.server.url):
            person.connect("claude-code", "--yes")
        assert person.hook("SessionEnd") is None
        assert "is down" in person.hook("SessionStart")
        assert [person.hook(event, prompt="x" * 200_000) for event in EVENTS] == [None] * len(EVENTS)

        with (
            socket.create_server(("127.0.0.1", 0)) as hung,
            announced(f"http://127.0.0.1:{hung.getsockname()[1]}"),
        ):
            assert "is down" in person.hook("PostToolUse", "s2")
            hung.accept()[0].close()
            # Now a hook returns while its request is still open.
            assert person.hook("PostToolUse", "s2") is None
            with hung.accept()[0] as request, suppress(BlockingIOError):
                request.recv(1)
                request.setblocking(False)
                while True:
                    assert request.recv(1 << 16)

        with announced(tenant.server.url):
            assert person.hook("UserPromptSubmit", prompt="Back") is None
            eventually(lambda: not next(home.connections.glob("*/told")).read_text())
        tenant.settle()
        assert tenant.usage()["prompts"] == 1
        assert "is down" in person.hook("Stop")
    shutil.rmtree(home.path)
    assert person.hook("PreToolUse") is None


@pytest.fixture
def unforked(tenant):
    """The same workspace, on a server whose variables and arguments other processes can see."""
    with scratch_folder() as home:
        server = Server(home, command=MINDSCAPE, MINDSCAPE_DATABASE_URL=tenant.server.database_url)
        server.database_url = tenant.server.database_url
        try:
            yield Tenant(server.start(arguments=["--no-worker"]), tenant.name)
        finally:
            server.stop()


def test_a_systemd_unit_carries_the_running_servers_settings_and_goes_with_the_last_connection(
    unforked, tmp_path
):
    tenant, person = unforked, Person(unforked, tmp_path)
    calls = person.fake("systemctl")
    person.connect("claude-code", "--yes")
    answer = person.connect("codex", "--at-login", "--yes")
    [unit] = person.home.glob(".config/systemd/user/*.service")
    lines = [
        line.partition("=")[2] for line in unit.read_text().splitlines() if line.startswith("Environment=")
    ]
    carried = dict(shlex.split(line)[0].replace("%%", "%").split("=", 1) for line in lines)
    assert (
        carried.items()
        >= {"MINDSCAPE_DATABASE_URL": tenant.server.database_url, "MINDSCAPE_PORT": "0"}.items()
    )
    assert (answer["service"], unit.stat().st_mode & 0o777) == (str(unit), 0o600)
    assert calls() == ["--user daemon-reload", f"--user enable {unit.name}"]

    person.connect("codex", "--remove", "--yes")
    assert unit.exists()
    person.connect("claude-code", "--remove", "--yes")
    assert (unit.exists(), calls()[2:]) == (False, [f"--user disable {unit.name}"])


def test_odd_settings_are_quoted_for_each_service_manager_and_a_failure_leaves_nothing(person, tmp_path):
    person.environment["MINDSCAPE_HOME"] = home = f'{tmp_path}/50% "of" <a>\\$b\nc'
    assert "neither systemctl nor launchctl" in person.connect("login", "--yes", status=1)["problems"][0]
    person.fake("systemctl", status=1)
    assert "no bus" in person.connect("login", "--yes", status=1)["problems"][0]
    assert list(person.home.rglob("*.service")) == []
    person.fake("systemctl")
    person.connect("login", "--yes")
    expected = f'Environment="MINDSCAPE_HOME={tmp_path}/50%% \\"of\\" <a>\\\\$b\\x0ac"'
    assert expected in next(person.home.rglob("*.service")).read_text().splitlines()

    calls = person.fake("launchctl")
    person.connect("login", "--yes")
    [path] = person.home.glob("Library/LaunchAgents/*.plist")
    agent = plistlib.loads(path.read_bytes())
    assert (agent["EnvironmentVariables"]["MINDSCAPE_HOME"], agent["ProgramArguments"][-1]) == (home, "serve")
    person.connect("login", "--remove", "--yes")
    assert (path.exists(), [call.split()[0] for call in calls()]) == (False, ["enable", "disable"])


STATE = """{
  "mcpServers": {
    "other": {"command": "other", "env": {"KEY": "hunter2"}}
  },
  "projects": {}
}"""


def test_the_mcp_server_is_shown_registered_with_the_agents_token_and_removed_to_the_byte(person, tenant):
    (state := person.home / ".claude.json").write_text(STATE)
    shown = person.connect("claude-code", status=1)["diff"]
    assert ('+"mindscape": {' in shown, "hunter2" in shown, state.read_text()) == (True, False, STATE)
    person.connect("claude-code", "--yes")
    assert "mst_" not in state.read_text()
    entry = json.loads(state.read_text())["mcpServers"]["mindscape"]
    # Whatever else the environment names, the connection's own server and workspace are used.
    environment = person.environment | {"MINDSCAPE_WORKSPACE": "other", "CLAUDE_PROJECT_DIR": "/work/shop"}

    async def use():
        parameters = StdioServerParameters(command=entry["command"], args=entry["args"], env=environment)
        async with over_stdio(parameters) as tools:
            await tools.call("remember", text="The kiln cracked.")
            assert len(await tools.texts("kiln")) == 1
            person.connect("claude-code", "--remove", "--yes")
            assert "connect claude-code" in await tools.refusal("recall", query="kiln")

    asyncio.run(use())
    [event] = tenant.mind('events(topics: ["message.remembered"]) { nodes { actor label } }')["events"][
        "nodes"
    ]
    assert (event["actor"].startswith("token:claude-code@"), event["label"]["scope"]) == (True, "/work/shop")
    assert ([each["service"] for each in recalls(tenant)], state.read_text()) == (["claude-code"], STATE)


def test_a_projects_mcp_server_stays_out_of_its_files_and_choices_are_kept(person, tmp_path):
    (project := tmp_path / "repository/shop").mkdir(parents=True)
    (project.parent / ".git").mkdir()
    person.environment["CLAUDE_CONFIG_DIR"] = str(tmp_path / "config")
    state, connect = tmp_path / "config/.claude.json", ("claude-code", "--project", project, "--yes")
    person.connect(*connect)
    assert list(json.loads(state.read_text())["projects"][str(project.parent)]["mcpServers"]) == ["mindscape"]
    assert [path.name for path in project.rglob("*.json")] == ["settings.local.json"]
    person.connect(*connect, "--no-mcp", "--brief")
    assert (person.connect(*connect)["steps"], state.exists()) == ([], False)


def test_a_server_of_the_same_name_is_left_and_a_broken_state_is_refused(person):
    (state := person.home / ".claude.json").write_text('{"mcpServers": []}')
    assert "Mend it" in person.connect("claude-code", "--yes", status=1)
    state.write_text(own := '{"mcpServers": {"mindscape": {"url": "http://localhost/mcp"}}}')
    assert any("already" in note for note in person.connect("claude-code", "--yes")["notes"])
    person.connect("claude-code", "--remove", "--yes")
    assert state.read_text() == own


@pytest.mark.remembers_runs
def test_with_brief_the_hook_prints_a_brief(person, tenant):
    hooked_turn(tenant, "old", "Why does the invoice test flake?", "It raced with the clock.")
    person.connect("claude-code", "--brief", "--yes")
    runs = map(str, itertools.count())

    def briefed():
        """On a busy machine the server may give one up."""
        answer = person.answer(
            "UserPromptSubmit", next(runs), prompt="The invoice test flakes", cwd="/work/shop"
        )
        return "<mindscape-recall>" in answer.get("hookSpecificOutput", {}).get("additionalContext", "")

    eventually(briefed)
