"""How fast a made-up vault is imported, imported again, read by the lane, and walked.

The real vault in MINDSCAPE_SAMPLES goes first, if there is one.
"""

import argparse
import os
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from tests.support.scratch import scratch_folder
from tests.support.server import Server
from tests.support.tenant import Tenant

_WORDS = """harbour lantern orchard ledger compass thistle meadow furnace gravel timber violet anchor barley
    carries mends follows shelters measures borders quiet narrow early northern wooden distant""".split()


def write_vault(folder: Path, count: int) -> None:
    """Each note has a tag, and two sections with two links each."""
    draw = random.Random(7)

    def section(name: str) -> str:
        prose = " ".join(f"The {' '.join(draw.choices(_WORDS, k=9))}." for _ in range(5))
        return (
            f"## {name}\n{prose} See [[Note {draw.randrange(count)}]] and [[Note {draw.randrange(count)}]].\n"
        )

    for number in range(count):
        path = folder / f"folder {number % 50}" / f"Note {number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"---\ntags: [topic/{number % 200}]\n---\n{section('First')}\n{section('Second')}")


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def measure(tenant: Tenant, folder: Path, start: str, *, lane: bool) -> None:
    def take() -> None:
        tenant.cli("import", str(folder), timeout=3600)

    def drain() -> None:
        while tenant.ask("{ status { backlog } }")["status"]["backlog"]:
            time.sleep(0.5)

    print(f"{folder.name}: {len(list(folder.rglob('*.md'))):,} notes")
    print(f"  first import     {timed(take):7.1f} s", flush=True)
    if lane:
        print(f"  then the lane    {timed(drain):7.1f} s", flush=True)
    print(f"  unchanged import {timed(take):7.1f} s", flush=True)
    if lane:
        walk = (
            f'{{ mind {{ linkedNotes(note: "{start}", depth: 3, direction: BOTH) {{ notes {{ path }} }} }} }}'
        )
        times = [timed(lambda: tenant.ask(walk)) for _ in range(9)]
        print(f"  walk of depth 3  {statistics.median(times) * 1000:7.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=5000)
    parser.add_argument("--no-lane", action="store_true", help="Do not wait for it on the made-up vault.")
    options = parser.parse_args()
    with scratch_folder() as scratch, scratch_folder() as home, Server(home) as server:
        if samples := os.environ.get("MINDSCAPE_SAMPLES"):
            measure(Tenant(server), Path(samples, "obsidian/vault"), "Movies", lane=True)
        write_vault(scratch / "made-up", options.notes)
        measure(Tenant(server), scratch / "made-up", "Note 1", lane=not options.no_lane)


if __name__ == "__main__":
    main()
