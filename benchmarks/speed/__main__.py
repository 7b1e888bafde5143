import argparse
import fcntl
import os
import platform
import shutil
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import speed
from benchmarks.speed import beside, history, large
from benchmarks.speed.beside import Figures
from benchmarks.speed.subscribers import measure_subscribers
from benchmarks.speed.tracers import Mindscape, Phoenix, installed_phoenix
from mindscape.infrastructure.postgres.embedded import EmbeddedPostgres
from tests.support.scratch import ROUTE, scratch_folder

PARTS = ("start", "ingest", "latency", "subscribers", "large")
_SET_FLAGS, _UP = 0x8914, 1


def _peer(program: Path) -> Figures:
    """Phoenix takes gRPC on every interface, whatever it is told. So it gets a network of only loopback."""
    if not shutil.which("unshare"):
        raise SystemExit("Phoenix is run only in a network namespace, which needs Linux and `unshare`.")
    as_user = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    with scratch_folder() as home, EmbeddedPostgres(home, ROUTE.channel) as url:
        inner = [sys.executable, "-m", "benchmarks.speed", "--phoenix", program, "--apart", home, url]
        subprocess.run(["unshare", "--net", *as_user, *inner], check=True)
        return Figures(*map(float, (home / "figures").read_text().split()))


def _measure_apart(program: Path, home: Path, url: str) -> None:
    with socket.socket() as control:
        fcntl.ioctl(control, _SET_FLAGS, struct.pack("16sH14x", b"lo", _UP))
    figures = beside.measure_phoenix(Phoenix(home, program, url))
    (home / "figures").write_text(" ".join(map(str, vars(figures).values())))


def _measure_large(home: Path, sizes: list[int], peer: Figures) -> None:
    opening = None
    for size in sizes:
        (own := home / str(size)).mkdir(mode=0o711, parents=True, exist_ok=True)
        ours = Mindscape(own)
        with ours.running():
            traces = history.fill(ours, size)
            time.sleep(10)  # Reactors hold back during a flood, and catch up after it.
            large.measure_reads(ours, traces, peer)
            large.measure_search(ours, traces)
            opening = large.measure_opening(ours, traces, opening)
            if size == sizes[0]:
                large.measure_rebuild(ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=speed.__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--phoenix", type=Path, help="its program; by default it is installed into a cache")
    parser.add_argument("--spans", type=int, default=100_000, help="for each round of ingest")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=60, help="of spans for the subscribers")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10**6, 10**7], help="spans in each long log")
    parser.add_argument("--home", type=Path, help="keeps the long logs, 2.4 GB for each million")
    parser.add_argument("--apart", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    program = options.phoenix or installed_phoenix()
    if options.apart:
        return _measure_apart(program, Path(options.apart[0]), options.apart[1])

    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}", flush=True)
    peer = _peer(program)
    measures = {
        "start": lambda home: beside.measure_start(home, peer),
        "ingest": lambda home: beside.measure_ingest(home, peer, options.spans, options.rounds),
        "latency": lambda home: beside.measure_latency(home, peer),
        "subscribers": lambda home: measure_subscribers(home, options.seconds),
        "large": lambda home: _measure_large(options.home or home, options.sizes, peer),
    }
    for part in options.only:
        with scratch_folder() as home:
            measures[part](home)
    return None


main()
