"""What Temporal Decay costs over one large scope of old messages, and how long its archive takes to read."""

import argparse
import threading
import tracemalloc
from datetime import UTC, datetime, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

from benchmarks.graph import Meter, build
from benchmarks.scratch import scratch_installation
from mindscape.application.memory.journal import Milestone
from mindscape.application.night.decay import TemporalDecay
from mindscape.application.night.night import Night
from mindscape.application.workspaces import Workspace
from mindscape.bootstrap import collect_garbage_rarely
from mindscape.domain.events import Cause
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.night.salience import renewals
from tests.support.installation import Installation

LATER = datetime(2030, 1, 1, 3, tzinfo=UTC)

QUERIES = {
    "the archive's counts": "archive { messages entities }",
    "20 archived messages": "episodes(archived: true, first: 20) { nodes { text salience } }",
    "50 entities": "entities { nodes { name } }",
    "50 entities, with salience": "entities { nodes { name salience } }",
}


def night(installation: Installation, workspace: Workspace, name: str, at: datetime) -> None:
    views, meter, milestone = installation.storage.views, Meter(installation), Milestone(0)
    when = Night(workspace, views, at.date(), ZoneInfo("UTC"), "0" * 32, True, lambda: at, threading.Event())
    tracemalloc.start()
    with meter.lap():
        TemporalDecay().run(when, milestone)
        installation.project(workspace)
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    meter.report(f"{name}, and folding it ({milestone.summary} At most {peak:.0f} MB more.)")


def renew(installation: Installation, workspace: Workspace, at: datetime) -> None:
    """Every fifth message."""
    chosen = "SELECT position FROM mindscape_views.episodes ORDER BY position"
    used, scope = [row[0] for row in installation.sql(chosen)[::5]], scope_id(workspace.store.key, "default")
    workspace.observe(renewals(scope, used, Cause("owner", at), uuid4()))
    installation.project(workspace)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    options = parser.parse_args()
    collect_garbage_rarely()
    with scratch_installation() as installation:
        workspace = installation.workspace()
        build(installation, workspace, options.messages)
        night(installation, workspace, "The first night", LATER)
        renew(installation, workspace, LATER + timedelta(hours=9))
        night(installation, workspace, "A quiet night", LATER + timedelta(days=1))
        for name, selection in QUERIES.items():
            meter = Meter(installation)
            for _ in range(3):
                with meter.lap():
                    installation.ask(workspace, f"{{ mind {{ {selection} }} }}")
            meter.report(name)


if __name__ == "__main__":
    main()
