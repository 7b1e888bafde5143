"""How long Claude Code waits for a verdict on a tool call, at the route and through the hook's script."""

import argparse
import json
import statistics
import subprocess
import time
import uuid
from collections.abc import Callable
from http.client import HTTPConnection
from typing import Any

import psutil

from benchmarks import workload
from benchmarks.ingest import time_ingest
from tests.support.enforcing import ROUTE, decision
from tests.support.scratch import scratch_folder
from tests.support.server import Server
from tests.support.tenant import Tenant

TARGET_MS = 25
WARM_UP = 5

Send = Callable[[str, bytes], bytes]
"""From an event and its JSON to the answer."""

COMMANDS = {
    None: "grep -rn 'def invoice_{}' src | head -20",
    "deny": "cd build && git push --force origin release-{}",
    "allow": "pytest -x tests/test_invoice_{}.py",
}
_CLASSES = {
    "tests.run": "pytest",
    "git.commit": "git commit",
    "git.push": "git push",
    "pr.open": "gh pr create",
    "packages.add": "npm install",
    "image.build": "docker build",
    "db.migrate": "alembic upgrade",
}
_FORBIDDEN = ("git push --force", "git reset --hard", "rm -rf", "terraform destroy", "npm publish", "mkfs")
_DOUBTFUL = (r"curl .*\| *(ba)?sh", r"(?i)drop +table", r"chmod +777", r"kubectl +delete", "--no-verify")
_GUARDED = ("**/.env*", "**/.ssh/**", "**/.claude/**", "**/.control/**", "**/secrets/**", "**/*.pem")


def policy() -> str:
    def bash(**test: str) -> dict[str, Any]:
        return {"tool": "Bash", "arguments": {"command": test}}

    files = ["Read", "Edit", "Write"]
    gates = [
        *({"type": "hard", **bash(runs=command)} for command in _FORBIDDEN),
        *({"type": kind, **bash(pattern=pattern)} for pattern in _DOUBTFUL for kind in ("ask", "soft")),
        *({"type": "hard", "tool": files, "arguments": {"file_path": {"glob": glob}}} for glob in _GUARDED),
        *({"type": "ask", "tool": tool} for tool in ("WebFetch", "mcp__mail__*", "mcp__payments__*")),
    ]
    document = {
        "classes": {action: bash(runs=command) for action, command in _CLASSES.items()},
        "gates": [{"id": f"gate-{number}", **gate} for number, gate in enumerate(gates)],
        "tiers": [{"action": "git.push", "ceiling": "T3"}, {"action": "db.*", "start": "T1"}],
        "budgets": [
            {"id": "daily", "usd": 100_000, "per": "day"},
            {"id": "run", "usd": 50, "per": "run", "agent": "claude-code"},
        ],
    }
    return json.dumps(document, indent=1)


def at_the_route(server: Server) -> Send:
    [headers] = server.home.rglob("connections/*/headers")
    token = headers.read_text().splitlines()[0].partition(": ")[2]

    def send(_: str, body: bytes) -> bytes:
        connection = HTTPConnection("127.0.0.1", server.port)
        try:
            connection.request("POST", ROUTE, body, {"Authorization": token})
            return connection.getresponse().read()
        finally:
            connection.close()

    return send


def through_the_script(server: Server) -> Send:
    hooks = json.loads((server.home / ".claude/settings.json").read_text())["hooks"]

    def send(event: str, body: bytes) -> bytes:
        command = hooks[event][0]["hooks"][0]["command"]
        done = subprocess.run(command, shell=True, input=body, env=server.environment, capture_output=True)
        return done.stdout

    return send


def time_verdicts(send: Send, expected: str | None, calls: int, pause: float) -> list[float]:
    """In milliseconds. A call that is not denied then ends, as in a real session."""
    session, times = str(uuid.uuid4()), []
    for number in range(WARM_UP + calls):
        hook = {
            "session_id": session,
            "cwd": "/src/shop",
            "tool_name": "Bash",
            "tool_use_id": f"toolu_{uuid.uuid4().hex}",
            "tool_input": {"command": COMMANDS[expected].format(number), "description": "Check the invoices"},
        }
        body = json.dumps(hook | {"hook_event_name": "PreToolUse"}).encode()
        began = time.perf_counter()
        answer = send("PreToolUse", body)
        times.append(1000 * (time.perf_counter() - began))
        if decision(json.loads(answer))[0] != expected or (expected is None and answer != b"{}"):
            raise SystemExit(f"Expected {expected or '{}'}, and got {answer.decode()}")
        if expected != "deny":
            end = {"hook_event_name": "PostToolUse", "tool_response": {"stdout": "ok\n" * 1000}}
            send("PostToolUse", json.dumps(hook | end).encode())
        time.sleep(pause)
    return times[WARM_UP:]


def prepare(server: Server, spans: int, actions: int) -> None:
    owner = Tenant(server, "default")
    owner.http.headers.update(owner.headers)
    time_ingest(owner.http, [workload.export(batch) for batch in workload.batches(spans, 512)], spans)
    server.cli("connect", "claude-code", "--yes", "--no-at-login", check=True)
    applied = owner.command("applyPolicy", text=policy())
    granted = owner.command("setTier", agent="claude-code", action="tests.run", tier="T4")
    if errors := applied["errors"] + granted["errors"]:
        raise SystemExit(str(errors))
    time_verdicts(at_the_route(server), "allow", actions, 0)
    owner.settle()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spans", type=int, default=100_000, help="in the log beforehand")
    parser.add_argument("--actions", type=int, default=1000, help="in the log beforehand")
    parser.add_argument("--calls", type=int, default=200, help="for each line of the result")
    parser.add_argument("--pauses", type=float, nargs="+", default=[0.2, 0], help="seconds between calls")
    options = parser.parse_args()

    with scratch_folder() as home, Server(home, MINDSCAPE_REMEMBER_RUNS="on") as server:
        prepare(server, options.spans, options.actions)
        api = psutil.Process(server.process.pid)
        print(
            f"Sent    Pause  Verdict   Median       p95  Under {TARGET_MS} ms  API's CPU a call, with its end"
        )
        for pause in options.pauses:
            for way, send in (("route", at_the_route(server)), ("script", through_the_script(server))):
                for expected in COMMANDS:
                    before = sum(api.cpu_times()[:2])
                    times = time_verdicts(send, expected, options.calls, pause)
                    cpu = 1000 * (sum(api.cpu_times()[:2]) - before) / (WARM_UP + options.calls)
                    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                    print(
                        f"{way:6} {pause:4.1f} s  {expected or '{}':7} {median:5.1f} ms  {p95:5.1f} ms  "
                        f"{'met' if p95 < TARGET_MS else 'missed':11}  {cpu:.1f} ms",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
