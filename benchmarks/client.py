"""What each kind of call of mindscape-client costs the agent, with a real server and with none.

The cost is the CPU time of the agent's whole process, from its first call until the server has answered the
last, divided by the calls. So it holds all that the background thread does, as if every bit of that took the
GIL from the agent. The time until a call returns is given beside it. Calls come in bursts that the server
can keep up with, so that none is made cheap by being dropped. With the server away, the buffer is full.
"""

import argparse
import logging
import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext

from mindscape_client import Client, Organism

TARGET_MICROS = 50
PAUSE = 0.25
PROMPT = "Which of these notes has nobody read since March, and why?\n" * 34


def calls_of(organism: Organism) -> dict[str, Callable[[], object]]:
    """A block or a decorated call counts as one, though it reports a start and an end."""

    def milestone() -> None:
        with organism.milestone("Prune old notes", reason="It is three in the morning") as step:
            step.output = "14 pruned"

    def waiting() -> None:
        with organism.waiting("the owner's approval"):
            pass

    def llm() -> None:
        with organism.llm("claude-sonnet-4-5", provider="anthropic", input=PROMPT) as call:
            call.output = PROMPT[:400]
            call.tokens(input=1200, output=80)

    def run() -> None:
        with organism.run("night-47"):
            pass

    @organism.step
    def weigh() -> None:
        pass

    @organism.tool
    def search(words: str, limit: int) -> list[str]:
        return ["roses", "compost"]

    return {
        "state": lambda: organism.state("active", metric="14 notes", progress=0.4, reasoning="They are old"),
        "thought": lambda: organism.thought("Nothing here was read since March"),
        "thought with detail": lambda: organism.thought("A match", detail={"entity": 247, "score": 0.91}),
        "decision": lambda: organism.decision(
            "How to search", chosen="hybrid", rejected={"scan": "too slow", "vectors": "misses keywords"}
        ),
        "withheld": lambda: organism.withheld("Wake the owner", reason="It can wait"),
        "change": lambda: organism.change("Notes kept", before=54, after=40),
        "run block": run,
        "waiting block": waiting,
        "milestone block": milestone,
        "decorated step": weigh,
        "decorated tool": lambda: search("garden", 5),
        "model call, 2.4 KB": llm,
    }


def measure(client: Client, call: Callable[[], object], count: int, burst: int) -> tuple[float, list[float]]:
    """Microseconds of CPU for each call, and those until each returned."""
    client.flush()
    clock, waits, began = time.perf_counter, [], time.process_time()
    while len(waits) < count:
        for _ in range(burst):
            before = clock()
            call()
            waits.append(clock() - before)
        time.sleep(PAUSE)
    client.flush(60)
    return (time.process_time() - began) / len(waits) * 1e6, [wait * 1e6 for wait in waits]


def table(client: Client, count: int, burst: int, away: bool, traced: bool) -> float:
    """Prints a row for each kind of call, and returns the highest cost."""
    organism = Organism("gardener", client=client)
    while away and not client.dropped:
        organism.thought("This fills the buffer")
    around = nullcontext()
    if traced:
        from opentelemetry.sdk.trace import TracerProvider

        around = TracerProvider().get_tracer("benchmark").start_as_current_span("agent")
    print(f"{'µs':22}{'cost':>7}{'returns: median':>18}{'p99':>7}")
    costs = []
    with around:
        for name, call in calls_of(organism).items():
            cost, waits = measure(client, call, count, burst)
            costs.append(cost)
            percentiles = statistics.quantiles(waits, n=100)
            print(f"{name:22}{cost:7.1f}{percentiles[49]:18.1f}{percentiles[98]:7.1f}", flush=True)
    if not away and (client.dropped or not client.flush()):
        raise SystemExit("Not every report arrived, so the figures are too low.")
    return max(costs)


def fixed_costs(client: Client) -> None:
    """What a call cannot share with others when it is alone in its batch, and what doing nothing costs."""
    organism, began = Organism("gardener", client=client), time.process_time()
    for _ in range(100):
        organism.thought("Alone in its batch")
        client.flush()
    print(f"A batch of one: {(time.process_time() - began) / 100 * 1e6:.0f} µs, at most four times a second.")
    waits = measure(client, lambda: organism.thought("After a pause"), 20, 1)[1]
    print(f"A lone call after a pause, on cold caches, returns in {statistics.median(waits):.0f} µs.")
    began = time.process_time()
    time.sleep(3)
    print(f"Idle: {(time.process_time() - began) / 3 * 1e6:.0f} µs a second.")


def agent(options: argparse.Namespace) -> None:
    logging.getLogger("mindscape_client").setLevel(logging.ERROR)
    with Client() as client:
        highest = table(
            client, options.calls, options.burst, options.case == "away", options.case == "traced"
        )
        if options.case == "running":
            fixed_costs(client)
    verdict = "met" if highest < TARGET_MICROS else "missed"
    print(f"The costliest takes {highest:.1f} µs. The target of {TARGET_MICROS} µs is {verdict}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=2000, help="of each kind")
    parser.add_argument("--burst", type=int, default=500, help=f"calls between pauses of {PAUSE} s")
    parser.add_argument("--case", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.calls < 2 or options.burst < 1:
        parser.error("Give at least two calls, and one to a burst.")
    if options.case:
        agent(options)
        return

    # Imported late: the agent is a process of its own, which holds none of the server's code.
    from tests.support.scratch import clean_environment, scratch_folder
    from tests.support.server import Server

    print(f"{options.calls:,} calls of each kind, {options.burst} at a time and {PAUSE} s apart")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with scratch_folder() as home:

        def run(case: str, title: str, **variables: str) -> None:
            print(f"\n{title}", flush=True)
            command = [sys.executable, __file__, "--case", case, *sys.argv[1:]]
            subprocess.run(command, env=clean_environment(home, **variables), check=True)

        with Server(home) as server:
            run("running", "With the server running")
            run("traced", "The same, within an OpenTelemetry span")
        run("away", "With the server stopped", MINDSCAPE_URL=server.url)


if __name__ == "__main__":
    main()
