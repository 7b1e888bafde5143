"""A first night over one large scope, and a quiet one after it: their time, and the worker's memory."""

import argparse
from contextlib import nullcontext
from pathlib import Path

from benchmarks.conversations import conversations, drain
from benchmarks.recall import fill, sessions
from benchmarks.watching import watched
from tests.support.scratch import scratch_folder
from tests.support.server import MINDSCAPE, Server
from tests.support.tenant import Tenant

_MB = 1024 * 1024


def dream(server: Server, tenant: Tenant, name: str) -> None:
    entry, seconds, peaks = watched(server, "dream")
    trace = tenant.mind(
        f'trace(id: "{entry["rounds"][-1]["traceId"]}") {{ spans(first: 500) {{ {_STEPS} }} }}'
    )
    memory = ", ".join(f"{who} {size / _MB:,.0f} MB" for who, size in peaks.items())
    print(f"{name}: {seconds:.1f} s for `mindscape dream`. At most: {memory}\n  {entry['summary']}")
    for step in trace["trace"]["spans"]["nodes"]:
        if step["depth"] == 1:
            print(f"  {step['durationMs'] / 1000:6.1f} s  {step['agent']}: {step['reason']}", flush=True)


_STEPS = "nodes { depth agent durationMs reason }"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--home", type=Path, help="one that has had no night, such as `recall` has filled")
    options = parser.parse_args()
    kept = nullcontext(options.home.absolute()) if options.home else scratch_folder()
    with kept as home, Server(home, command=MINDSCAPE) as server:
        tenant = Tenant(server, "default")
        fill(tenant, "large", sessions(conversations(), options.messages))
        drain(tenant)
        dream(server, tenant, "The first night")
        dream(server, tenant, "A second round")


if __name__ == "__main__":
    main()
