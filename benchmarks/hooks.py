"""What a hook that only records costs Claude Code: `python -m benchmarks.hooks`."""

import json
import signal
import statistics
import subprocess
import time

from tests.support.scratch import scratch_folder
from tests.support.server import Server

ROUNDS = 200


def measure(title: str, command: str, environment: dict[str, str], session: str) -> None:
    times = []
    for number in range(ROUNDS):
        event = {
            "session_id": session,
            "hook_event_name": "PostToolUse",
            "tool_name": "Bash",
            "tool_use_id": f"{session}-{number}",
            "tool_input": {"command": "make test"},
            "tool_response": {"stdout": "ok\n" * 1000} if number % 2 else None,
        }
        began = time.perf_counter()
        subprocess.run(
            command, shell=True, input=json.dumps(event).encode(), env=environment, capture_output=True
        )
        times.append(1000 * (time.perf_counter() - began))
    p95 = statistics.quantiles(times, n=20)[-1]
    print(
        f"{title:16} median {statistics.median(times):6.1f} ms   p95 {p95:6.1f} ms   first {times[0]:7.1f} ms"
    )


def main() -> None:
    with scratch_folder() as home, Server(home, MINDSCAPE_REMEMBER_RUNS="on") as server:
        server.cli("connect", "claude-code", "--yes", "--no-at-login", check=True)
        hooks = json.loads((home / ".claude/settings.json").read_text())["hooks"]
        command, environment = hooks["PostToolUse"][0]["hooks"][0]["command"], server.environment
        measure("An empty command", "true", environment, "none")
        measure("Running", command, environment, "running")
        server.process.send_signal(signal.SIGSTOP)
        try:
            measure("Frozen", command, environment, "frozen")
        finally:
            server.process.send_signal(signal.SIGCONT)
        server.stop()
        measure("Stopped", command, environment, "stopped")


if __name__ == "__main__":
    main()
