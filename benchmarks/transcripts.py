"""How fast `mindscape import` makes transcripts queryable, and in how much memory.

It reads copies of the transcripts and rollouts in MINDSCAPE_SAMPLES, each with ids and dates of its own.
"""

import argparse
import json
import os
import platform
import re
import subprocess
import time
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from pathlib import Path

import psutil

from tests.support.scratch import scratch_folder
from tests.support.server import MINDSCAPE, Server

MB = 10**6
TARGET_RATE, TARGET_MEMORY = 10 * MB, 400 * MB

# The start of a UUID stays, since Codex tells a fork's own history by the time in it.
_ID = re.compile(rb"((?:-[0-9a-f]{4}){3}-[0-9a-f]{8}|(?:msg|req|toolu)_\w{12})\w{4}")
_DAY = re.compile(rb'(?<="timestamp":")(\d{4}-\d\d-\d\d)')
_TOTALS = "{ mind { usage { prompts llmCalls toolCalls outputTokens } } }"


@cache
def _pieces(path: Path) -> list[bytes]:
    """Text and days in turn, with NUL for the end of each id."""
    return _DAY.split(_ID.sub(b"\\1\0", path.read_bytes()))


def write_copy(samples: Path, folder: Path, number: int) -> int:
    size, stamp = 0, f"{number:04x}".encode()
    for path in (path for name in ("claude-code", "codex") for path in (samples / name).rglob("*.json*")):
        target = folder / str(number) / _ID.sub(rb"\g<1>" + stamp, bytes(path.relative_to(samples))).decode()
        target.parent.mkdir(parents=True, exist_ok=True)
        pieces = list(_pieces(path))
        days = (date.fromisoformat(day.decode()) - timedelta(days=number) for day in pieces[1::2])
        pieces[1::2] = [str(day).encode() for day in days]
        size += target.write_bytes(b"".join(pieces).replace(b"\0", stamp))
    return size


def time_import(server: Server, folder: Path) -> tuple[float, dict[str, int], int]:
    """Until every projection has it all; the peak memory of each of our processes; the events added."""
    api = psutil.Process(server.process.pid)
    [worker] = (child for child in api.children() if "worker" in child.cmdline())
    began = time.perf_counter()
    command = [*MINDSCAPE, "import", "--json", str(folder)]
    summary = folder.with_suffix(".json")
    with summary.open("w") as output, subprocess.Popen(command, env=server.environment, stdout=output) as cli:
        watched = {"import": psutil.Process(cli.pid), "API": api, "worker": worker}
        peaks = dict.fromkeys(watched, 0)
        while cli.poll() is None or _lag(server):
            for name, process in watched.items():
                with suppress(psutil.NoSuchProcess):
                    peaks[name] = max(peaks[name], process.memory_info().rss)
            time.sleep(0.1)
    if cli.returncode:
        raise SystemExit("The import failed.")
    return time.perf_counter() - began, peaks, json.loads(summary.read_text())["added"]


def _lag(server: Server) -> int:
    status = server.graphql("{ status { head projected } }")["data"]["status"]
    return status["head"] - status["projected"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    options = parser.parse_args()
    if not (samples := os.environ.get("MINDSCAPE_SAMPLES")):
        print("Skipped: MINDSCAPE_SAMPLES does not name a folder of sample transcripts.")
        return

    with (
        scratch_folder() as work,
        scratch_folder() as home,
        Server(home, MINDSCAPE_REMEMBER_RUNS="on") as server,
    ):
        size = copies = 0
        while size < options.megabytes * MB:
            copies += 1
            size += write_copy(Path(samples), work / "rest", copies)
        seconds, peaks, events = time_import(server, work / "rest")
        totals = server.graphql(_TOTALS)["data"]["mind"]["usage"]
        # Afterwards, since the server goes on to remember what it has imported, and loads a model for that.
        write_copy(Path(samples), work / "one more", 0)
        time_import(server, work / "one more")
        more = server.graphql(_TOTALS)["data"]["mind"]["usage"]
        if totals != {key: (more[key] - n) * copies for key, n in totals.items()}:
            raise SystemExit("The totals are not those of distinct copies.")

    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(f"{size / MB:,.0f} MB, {events:,} events, in {seconds:.0f} s: {size / seconds / MB:.1f} MB/s")
    each = ", ".join(f"{name} {peak / MB:.0f} MB" for name, peak in peaks.items())
    print(f"Peak memory: {each}; together {sum(peaks.values()) / MB:.0f} MB, without Postgres")
    for target, met in (
        ("10 MB/s", size / seconds >= TARGET_RATE),
        ("400 MB for the import", peaks["import"] < TARGET_MEMORY),
        ("400 MB for the three together", sum(peaks.values()) < TARGET_MEMORY),
    ):
        print(f"The target of {target} is {'met' if met else 'missed'}.")


if __name__ == "__main__":
    main()
