"""A first meditation on a made-up coding agent's month, and a quiet one: time, and the worker's memory."""

import argparse
import time
from contextlib import nullcontext
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.conversations import drain
from benchmarks.watching import watched
from tests.support.meditation import DAY, Work, bash, call, tool
from tests.support.otlp import nanos
from tests.support.scratch import scratch_folder
from tests.support.server import MINDSCAPE, Server
from tests.support.tenant import Tenant

_MB = 1024 * 1024
_TURNS, _CALLS, _BATCH = 5, 10, 2000
_SYLLABLES = ["ba", "do", "fe", "gu", "ki", "lo", "mu", "na", "po", "ri", "su", "ta", "vo", "zu"]
_STEPS = "nodes { depth name durationMs }"


def _words(random: Random, count: int) -> str:
    return " ".join("".join(random.choices(_SYLLABLES, k=3)) for _ in range(count))


def _tool_call(random: Random) -> Any:
    """Hardly two are the same, so that no cache flatters the figure."""
    path, result = f"src/{_words(random, 2).replace(' ', '/')}.py", _words(random, 60)
    fails = random.random() < 0.06
    match random.randrange(5):
        case 0:
            return tool("Read", path, result, error="File does not exist." if fails else None)
        case 1:
            return tool("Edit", path, result, changes=True)
        case 2:
            return bash(f"cd app && grep -rn {_words(random, 1)} {path} | head -20", result=result)
        case 3:
            return bash(f"pytest -q {path}", result=result, seconds=8, error="1 failed" if fails else None)
    error = f"Error: cannot load {_words(random, 1)}" if fails else None
    return bash(f"python {path} --limit {random.randrange(99)}", result=result, error=error)


def _turn(random: Random, number: int) -> list[Any]:
    objects = number and random.random() < 0.1
    turn: list[Any] = [f"No, don't touch {_words(random, 3)}" if objects else f"Fix {_words(random, 8)}"]
    for place in range(_CALLS):
        known = 20_000 + 1500 * (number * _CALLS + place)
        turn += [call(input=10, output=300, cache_read=known, cache_write=1500), _tool_call(random)]
    if random.random() < 0.03:
        commit = f"-m '{_words(random, 4)}'"
        turn += [bash(f"git commit {commit}", error="Pre-commit validation failed")] * 4
        turn += [bash(f"git commit --no-verify {commit}")]
    return turn


def fill(tenant: Tenant, spans: int) -> int:
    work, random, sessions = Work(), Random(9), max(1, spans // (_TURNS * (2 * _CALLS + 1)))
    first = (time.time_ns() - nanos(0)) / 10**9 / DAY - 30
    for session in range(sessions):
        turns = (_turn(random, number) for number in range(_TURNS))
        work.session(first + 29 * session / sessions, *turns, project=f"/src/project-{session % 2}")
    for start in range(0, len(work.glimpses), _BATCH):
        tenant.testify(*work.glimpses[start : start + _BATCH])
    return len(work.glimpses)


def meditate(server: Server, tenant: Tenant, name: str) -> None:
    report, seconds, peaks = watched(server, "meditate")
    id, summary = report["id"], report["summary"]
    found = tenant.mind(
        f'meditation(id: "{id}") {{ seconds }} trace(id: "{id}") {{ spans(first: 500) {{ {_STEPS} }} }}'
    )
    print(
        f"{name}: {found['meditation']['seconds']:.2f} s, and {seconds:.1f} s for `mindscape meditate`. "
        f"The worker held at most {peaks['the worker'] / _MB:,.0f} MB.\n  {summary}"
    )
    for step in found["trace"]["spans"]["nodes"] if found["trace"] else ():
        if step["depth"] == 1:
            print(f"  {step['durationMs'] / 1000:6.1f} s  {step['name']}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spans", type=int, default=50_000)
    parser.add_argument("--home", type=Path, help="an empty one, to keep")
    options = parser.parse_args()
    kept = nullcontext(options.home.absolute()) if options.home else scratch_folder()
    with kept as home, Server(home, command=MINDSCAPE) as server:
        tenant = Tenant(server, "default")
        print(f"{fill(tenant, options.spans):,} spans", flush=True)
        drain(tenant)
        meditate(server, tenant, "The first meditation")
        meditate(server, tenant, "A quiet one")


if __name__ == "__main__":
    main()
