"""What Consolidation costs over one large scope and many small ones, and what reading costs after it."""

import argparse
import random
import resource
import threading
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context
from zoneinfo import ZoneInfo

from benchmarks.graph import QUERIES, Marked, Meter, message
from benchmarks.scratch import scratch_installation
from mindscape.application.memory.journal import Milestone
from mindscape.application.night.consolidation import Consolidation
from mindscape.application.night.night import Night
from mindscape.application.workspaces import Workspace
from mindscape.bootstrap import collect_garbage_rarely, open_storage
from mindscape.domain.memory.graph.building import Builder, Draft, Known
from mindscape.domain.memory.messages import offer_messages
from mindscape.projections.memory.episodes import as_kept, select_kept
from mindscape.projections.traces.turns import in_slices
from tests.support.installation import CAUSE, Installation

LATER = datetime(2030, 1, 1, 3, tzinfo=UTC)

READS = {name: QUERIES[name] for name in ("strata, 200 listed", "50 entities", "a usual entity, whole")} | {
    "20 communities": "communities(first: 20) { nodes { name size } }",
    "an entity's community": 'entity(name: "Topicc") { community { name size } }',
}


def tell(installation: Installation, workspace: Workspace, scope: str, numbers: Iterable[int]) -> None:
    """As the lane would, but with one builder that keeps all it knows in memory, which is quicker."""
    key, draw, builder = workspace.store.key, random.Random(f"{scope} {numbers}"), Builder(Known())
    for some in in_slices(numbers, 1000):
        messages = [message(number, draw) for number in some]
        offers = offer_messages(scope, "c", messages, CAUSE, key, bulk=True, most_bytes=999)
        last = workspace.observe(offer.event for offer in offers).position
        with installation.storage.views.connect() as connection:
            rows = connection.execute(select_kept(workspace.name, range(last - len(some) + 1, last + 1)))
            episodes = [as_kept(row).episode for row in rows]
        readings = zip(episodes, Marked().read(episodes, {}), strict=True)
        workspace.observe(builder.build(Draft(e, reading, 0, key)).event(e) for e, reading in readings)


def _night(url: str, workspace: str, name: str, at: datetime) -> None:
    collect_garbage_rarely()
    with open_storage(url) as storage, closing(Installation(url, storage)) as installation:
        meter, milestone, own = Meter(installation), Milestone(0), storage.workspaces.get(workspace)
        when = Night(
            own, storage.views, at.date(), ZoneInfo("UTC"), name, True, lambda: at, threading.Event()
        )
        with meter.lap():
            Consolidation().run(when, milestone)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        meter.report(f"{name} ({milestone.summary} At most {peak:.0f} MB.)")


def night(installation: Installation, workspace: Workspace, name: str, day: int) -> None:
    """In a process of its own, so that the peak of memory is the night's."""
    installation.project(workspace)
    installation.sql("ANALYZE")
    at = LATER + timedelta(days=day)
    process = get_context("forkserver").Process(
        target=_night, args=(installation.url, workspace.name, name, at)
    )
    process.start()
    process.join()
    assert process.exitcode == 0
    installation.project(workspace)


def read(installation: Installation, workspace: Workspace, when: str) -> None:
    installation.project(workspace)
    installation.sql("ANALYZE")
    for name, selection in READS.items():
        meter = Meter(installation)
        for _ in range(3):
            with meter.lap():
                installation.ask(workspace, f"{{ mind {{ {selection} }} }}")
        meter.report(f"{when}: {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--scopes", type=int, default=1000, help="of five messages each")
    options = parser.parse_args()
    collect_garbage_rarely()
    with scratch_installation() as installation:
        workspace = installation.workspace()
        tell(installation, workspace, "default", range(options.messages))
        read(installation, workspace, "Before")
        night(installation, workspace, "The first night", 0)
        read(installation, workspace, "After")
        tell(installation, workspace, "default", range(options.messages, options.messages + 200))
        night(installation, workspace, "After 200 more messages", 1)
        for scope in range(options.scopes):
            tell(installation, workspace, str(scope), range(5))
        night(installation, workspace, "After many new scopes", 2)
        night(installation, workspace, "A quiet night", 3)


if __name__ == "__main__":
    main()
