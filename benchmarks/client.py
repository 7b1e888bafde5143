"""What each kind of call of mindscape-client costs the agent, with a real server and with none.

The cost is the CPU time of the agent's whole process, from the first call of a burst until the server has
answered the last, divided by the calls. So it holds all that the background thread does, as if every bit of
that took the GIL from the agent. The kinds take turns, and the median of the rounds is judged. The time until
a call returns is given beside it. With the server running, each burst waits until the one before has been
projected, and no report may be dropped. With it stopped, the buffer is full from the start.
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
from contextlib import AbstractContextManager, nullcontext

from mindscape_client import Client, Organism

TARGET_MICROS = 50
YARDSTICK = "(an SDK span)"
"""One of OpenTelemetry's, empty and never exported, to show how fast the machine is."""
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


def burst(client: Client, call: Callable[[], object], size: int, waits: list[float]) -> float:
    """Microseconds of CPU for each call. Those until each returned are added to `waits`."""
    clock, began = time.perf_counter, time.process_time()
    for _ in range(size):
        before = clock()
        call()
        waits.append((clock() - before) * 1e6)
    client.flush(60)
    return (time.process_time() - began) / size * 1e6


def table(client: Client, options: argparse.Namespace) -> float:
    """Prints a row for each kind of call, and returns the highest cost."""
    organism, away = Organism("gardener", client=client), options.case == "away"
    while away and not client.dropped:
        organism.thought("This fills the buffer")
    client.flush()
    calls, new_span = calls_of(organism), span_maker() if options.case == "traced" else nullcontext

    def bare_span() -> None:
        with new_span():
            pass

    if options.case == "traced":
        calls[YARDSTICK] = bare_span
    costs, waits = {name: [] for name in calls}, {name: [] for name in calls}
    with new_span():
        for _ in range(options.rounds):
            for name, call in calls.items():
                while not away and lags(client):
                    time.sleep(0.05)
                costs[name].append(burst(client, call, options.burst, waits[name]))
    if not away and (client.dropped or not client.flush()):
        raise SystemExit("Not every report arrived, so the figures would be too low.")
    print(f"{'µs':20}{'cost: median':>13}{'least':>7}{'most':>7}{'returns: median':>18}{'p99':>7}")
    for name, own in costs.items():
        percentiles = statistics.quantiles(waits[name], n=100)
        spread = f"{statistics.median(own):13.1f}{min(own):7.1f}{max(own):7.1f}"
        print(f"{name:20}{spread}{percentiles[49]:18.1f}{percentiles[98]:7.0f}")
    return max(statistics.median(own) for name, own in costs.items() if name != YARDSTICK)


def lags(client: Client) -> bool:
    status = client.query("{ status { head projected } }")["status"]
    return status["projected"] < status["head"]


def span_maker() -> Callable[[], AbstractContextManager[object]]:
    from opentelemetry.sdk.trace import TracerProvider

    tracer = TracerProvider().get_tracer("benchmark")
    return lambda: tracer.start_as_current_span("agent")


def fixed_costs(client: Client) -> None:
    """What a call cannot share with others when it is alone in its batch, and what doing nothing costs."""
    organism, costs, waits = Organism("gardener", client=client), [], []
    for _ in range(20):
        time.sleep(0.1)
        costs.append(burst(client, lambda: organism.thought("Alone in its batch"), 1, waits))
    cost, wait = statistics.median(costs), statistics.median(waits)
    print(f"A lone call after a pause returns in {wait:.0f} µs, and its batch costs {cost:.0f} µs.")
    began = time.process_time()
    time.sleep(3)
    print(f"Idle: {(time.process_time() - began) / 3 * 1e6:.0f} µs a second.")


def agent(options: argparse.Namespace) -> None:
    logging.getLogger("mindscape_client").setLevel(logging.ERROR)
    with Client() as client:
        highest = table(client, options)
        if options.case == "running":
            fixed_costs(client)
    verdict = "met" if highest < TARGET_MICROS else "missed"
    print(f"The costliest takes {highest:.1f} µs. The target of {TARGET_MICROS} µs is {verdict}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--burst", type=int, default=500, help="calls of one kind in a row")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--case", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.burst < 2 or options.rounds < 1:
        parser.error("Give at least two calls to a burst, and one round.")
    if options.case:
        agent(options)
        return

    # Imported late: the agent is a process of its own, which holds none of the server's code.
    from tests.support.scratch import clean_environment, scratch_folder
    from tests.support.server import Server

    print(f"{options.rounds} rounds, each with {options.burst} calls of each kind")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(f"Load average: {os.getloadavg()[0]:.1f}")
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
