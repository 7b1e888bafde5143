"""From sending an override to its handler in the Python client: `python -m benchmarks.overrides`."""

import queue
import statistics
import time

from mindscape_client import Client, Organism
from tests.support.scratch import scratch_folder
from tests.support.server import Server

ROUNDS = 200
SEND = 'mutation { sendOverride(input: {organism: "organism 0", kind: SKIP}) { errors { message } } }'


def measure(client: Client, handled: queue.SimpleQueue[float], listeners: int) -> None:
    times = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        assert client.query(SEND) == {"sendOverride": {"errors": []}}
        times.append(1000 * (handled.get(timeout=30) - began))
        time.sleep(0.05)  # Its answer would otherwise be counted against the next one.
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"{listeners:3} listening   median {statistics.median(times):6.1f} ms   p95 {p95:6.1f} ms")


def main() -> None:
    handled: queue.SimpleQueue[float] = queue.SimpleQueue()
    with scratch_folder() as home, Server(home) as server, Client(server.url, server.token) as client:
        for listeners in (1, 50):
            for number in range(listeners):
                organism = Organism(f"organism {number}", client=client)
                organism.on("skip")(lambda _: handled.put(time.perf_counter()))
                organism.pause_point()
            client.flush()
            measure(client, handled, listeners)


if __name__ == "__main__":
    main()
