"""How long a backup, a restore, an export and an import take, and whether recall is the same after them."""

import argparse
import random
import subprocess
import time
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.conversations import RECALL, conversations, drain
from benchmarks.recall import PAST, fill, sessions
from tests.support.scratch import scratch_folder
from tests.support.server import Server
from tests.support.tenant import Tenant


def timed(server: Server, *arguments: object) -> None:
    began, peak = time.perf_counter(), 0
    command = [*server.command, *map(str, arguments)]
    with psutil.Popen(command, env=server.environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    assert process.returncode == 0
    print(f"{arguments[0]}: {time.perf_counter() - began:.1f} s, {peak / 1e6:.0f} MB at most", flush=True)


def recalled(tenant: Tenant, questions: list[str]) -> dict[str, list[Any]]:
    """A recall in the past compares every vector, and so shows what is not due to the index."""
    return {
        way: [tenant.ask(RECALL, question=each, scope="large", at=at)["mind"]["recall"] for each in asked]
        for way, at, asked in (("By the index", None, questions), ("Exactly", PAST, questions[:40]))
    }


def compare(name: str, before: dict[str, list[Any]], after: dict[str, list[Any]]) -> None:
    for way in before:
        pairs = list(zip(before[way], after[way], strict=True))
        keys = [[[result["key"] for result in results] for results in pair] for pair in pairs]
        print(
            f"{way}, after {name}: of {len(pairs)} questions, {sum(a == b for a, b in keys)} got the same "
            f"results in the same order, and {sum(a == b for a, b in pairs)} the same scores too.",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--questions", type=int, default=200)
    parser.add_argument("--home", type=Path, help="one that the benchmark of recall has filled")
    options = parser.parse_args()
    talks = conversations()
    questions = random.Random(2).sample([q.text for talk in talks for q in talk.questions], options.questions)
    kept = nullcontext(options.home.absolute()) if options.home else scratch_folder()
    with kept as home, scratch_folder() as files, scratch_folder() as other:
        with Server(home) as server:
            tenant = Tenant(server, "default")
            fill(tenant, "large", sessions(talks, options.messages))
            drain(tenant)
            before = recalled(tenant, questions)
            timed(server, "backup", "--to", files)
            timed(server, "export", files / "log.jsonl")
        print(", ".join(f"{file.name}: {file.stat().st_size / 1e6:.0f} MB" for file in files.iterdir()))
        timed(restored := Server(other), "restore", files)
        with restored:
            compare("the restore", before, recalled(Tenant(restored, "default"), questions))
        with scratch_folder() as third, Server(third) as fresh:
            timed(fresh, "import", files / "log.jsonl")
            compare("the import", before, recalled(Tenant(fresh, "default"), questions))


if __name__ == "__main__":
    main()
