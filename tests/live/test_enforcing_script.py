import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

from mindscape.infrastructure.home import Home, ServerAddress
from tests.support.enforcing import Owner, call, decision
from tests.support.processes import eventually


def asks(person, id, command, session="s1"):
    return person.answer("PreToolUse", session, **call(id, command=command))


def test_the_script_passes_verdicts_on_and_waits_for_the_owner(person, tenant):
    owner = Owner(tenant)
    person.connect("claude-code", "--yes")
    assert (asks(person, "t1", "make"), decision(asks(person, "t2", "rm x"))[0]) == ({}, "deny")
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(asks, person, "t3", "git push")
        owner.decide(arguments={"command": "git push '{100%}' \\n"})
        assert answer.result()["hookSpecificOutput"]["updatedInput"] == {"command": "git push '{100%}' \\n"}

    # Only the script is killed, and its curl is left behind.
    [script] = tenant.server.home.glob("connections/*/mindscape-hook.sh")
    said = {"session_id": "s1", "hook_event_name": "PreToolUse", **call("t4", command="git push")}
    with subprocess.Popen(["sh", script, "verdict"], stdin=subprocess.PIPE, env=person.environment) as hook:
        hook.stdin.write(json.dumps(said).encode())
        hook.stdin.close()
        owner.pending()
        hook.kill()
    eventually(lambda: owner.actions()[-1]["withdrawn"], patience=60)

    person.connect("claude-code", "--hold", 0, "--yes")
    assert (person.connect("claude-code")["steps"], person.handler("PreToolUse")["timeout"]) == ([], 20)
    assert (decision(asks(person, "t5", "git push"))[0], len(owner.actions())) == ("ask", 3)
    assert "could not read" in decision(asks(person, "t6", "make", session=""))[1]


class DiesWhileHolding(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        holds = "hold=120" in self.path
        self.send_response(200 if holds else 202)
        self.end_headers()
        self.wfile.write(b"  " if holds else b'{"hookSpecificOutput": {"permissionDecision": "ask"}}')


def test_while_the_server_is_away_calls_go_as_was_chosen_and_its_return_is_enforced(person, tenant, tmp_path):
    Owner(tenant)
    home = Home(tmp_path / "home")
    person.environment["MINDSCAPE_HOME"] = str(home.path)

    def serving(url=tenant.server.url):
        return home.announce(ServerAddress(url, tenant.server.token, ""))

    with home.lock():
        for choice in ("deny", "ask"):
            with serving():
                person.connect("claude-code", "--when-away", choice, "--yes")
            assert "each tool call" in person.hook("SessionStart", choice)
            permission, reason = decision(asks(person, "t1", "make", choice))
            assert (permission, "is down" in reason) == (choice, True)

        with serving():
            person.connect("claude-code", "--when-away", "proceed", "--yes")
        assert "no policy is enforced" in asks(person, "t2", "rm x")["systemMessage"]
        with (
            socket.create_server(("127.0.0.1", 0)) as hung,
            serving(f"http://127.0.0.1:{hung.getsockname()[1]}"),
        ):
            assert asks(person, "t3", "rm x") == {}
            with hung.accept()[0] as first, hung.accept()[0] as second:
                assert [b"?late " in each.recv(100) for each in (first, second)] == [False, True]
        with serving():
            # On a busy machine its short patience may run out. The late one then ends that.
            eventually(lambda: decision(asks(person, "t4", "rm x"))[0] == "deny", patience=30)

        with (
            HTTPServer(("127.0.0.1", 0), DiesWhileHolding) as dying,
            serving(f"http://127.0.0.1:{dying.server_port}"),
            ThreadPoolExecutor() as threads,
        ):
            answer, dying.timeout = threads.submit(asks, person, "t5", "git push"), 30
            dying.handle_request()
            dying.handle_request()
            assert decision(answer.result())[0] == "ask"
