"""Ruling under 200 gates, and replaying them over a large log: `python -m benchmarks.policy [CALLS]`."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import closing

from mindscape.application.clock import now
from mindscape.application.control.policy import apply_policy, ruling_for
from mindscape.bootstrap import open_storage, prepare_database
from mindscape.domain.control.rulings import Deed
from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres
from tests.support import otlp
from tests.support.installation import CAUSE, Installation
from tests.support.postgres import scratch_database
from tests.support.scratch import ROUTE, scratch_folder

ROUNDS = 500
BUDGETS = [
    {"id": "day", "usd": 10**6, "per": "day"},
    {"id": "run", "usd": 10**6, "per": "run", "agent": "claude-code"},
]
REPLAY = "query($input: TestPolicyInput!) { testPolicy(input: $input) { toolCalls next caught { id } } }"


def on_bash(test: dict[str, str]) -> dict[str, object]:
    return {"tool": "Bash", "arguments": {"command": test}}


def policy(**more: object) -> str:
    """Every gate is about Bash, so none is passed over by its tool."""
    tests = [{"runs": "git do{} --force"}, {"pattern": r"\bdrop\s+table{}\b"}, {"glob": "*secret{}*"}]
    numbered = [{key: text.format(n) for key, text in tests[n % 3].items()} for n in range(200)]
    gates = [{"id": f"gate-{n}", **on_bash(test)} for n, test in enumerate(numbered)]
    classes = {f"class-{n}": on_bash({"runs": f"make target{n}"}) for n in range(20)}
    return json.dumps({"gates": {"hard": gates}, "classes": classes, **more})


def arguments(number: int) -> dict[str, str]:
    return {"command": f"cd src/part{number} && git commit -m 'Mend the cart' && pytest -q 2>&1 | tail -5"}


def exchange(number: int, start: float) -> list[dict[str, object]]:
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "Bash"}
    tool["gen_ai.tool.call.arguments"] = json.dumps(arguments(number))
    call = otlp.chat(1000, 100) | otlp.conversation(f"run {number // 100}")
    return [otlp.span(n, said, trace=number + 1, start=start) for n, said in ((1, call), (2, tool))]


def measure(title: str, work: Callable[[int], object], before: Callable[[int], object]) -> None:
    times, working = [], 0.0
    for number in range(ROUNDS):
        before(number)
        began, worked = time.perf_counter(), time.thread_time()
        work(number)
        working += 1000 * (time.thread_time() - worked) / ROUNDS
        times.append(1000 * (time.perf_counter() - began))
    p95 = statistics.quantiles(times, n=20)[-1]
    print(
        f"{title:28} median {statistics.median(times):5.2f} ms   p95 {p95:5.2f} ms   first {times[0]:6.1f} ms"
        f"   mean on the processor {working:5.2f} ms"
    )


def run(installation: Installation, size: int) -> None:
    workspace, start = installation.workspace(), otlp.seconds_to(now())
    for first in range(0, size, 500):
        spans = [span for n in range(first, first + 500) for span in exchange(n, start - n / 100)]
        installation.record(workspace, otlp.export(*spans))
    installation.project(workspace)

    def rule(number: int) -> object:
        return ruling_for(
            workspace, Deed("claude-code", "tool.Bash", arguments(number), None, "r", "Bash"), now()
        )

    def spend(number: int) -> None:
        installation.record(workspace, otlp.export(*exchange(size + number, start)))

    apply_policy(workspace, policy(), None, CAUSE)
    measure(
        "class_of", lambda n: workspace.policies().rulebook.class_of("claude-code", "Bash", arguments(n)), int
    )
    measure("ruling_for", rule, int)
    apply_policy(workspace, policy(budgets=BUDGETS), None, CAUSE)
    measure("ruling_for, two budgets", rule, spend)

    asked, calls, began = {"text": policy(), "after": None}, 0, time.perf_counter()
    while True:
        page = installation.ask(workspace, REPLAY, {"input": asked})["testPolicy"]
        calls, asked["after"] = calls + page["toolCalls"], page["next"]
        if page["next"] is None:
            break
    print(f"replay of {calls:,} tool calls: {calls / (time.perf_counter() - began):,.0f} a second")


def main() -> None:
    with (
        scratch_folder() as home,
        EmbeddedPostgres(home, ROUTE.channel) as server,
        scratch_database(server) as url,
    ):
        prepare_database(url)
        with open_storage(url) as storage, closing(Installation(url, storage)) as installation:
            run(installation, int(sys.argv[1]) if sys.argv[1:] else 50_000)


if __name__ == "__main__":
    main()
