"""Workspaces with a past of every kind, and all that they answer."""

from contextlib import closing, contextmanager, nullcontext
from functools import cache

from hypothesis import HealthCheck, given, seed, settings

from mindscape.application.backups.making import back_up
from mindscape.application.clock import now
from mindscape.application.verify import check_chains, check_projections
from mindscape.bootstrap import make_shelf, open_storage, prepare_database
from mindscape.entrypoints.restoring import restore
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.settings import Settings
from tests.projections.histories import histories
from tests.projections.memories import TEXTS, memory_of
from tests.projections.test_time_travel_law import QUERIES
from tests.support.installation import Installation
from tests.support.memory import said
from tests.support.otlp import instant, nanos, trace_id
from tests.support.postgres import scratch_database

RECALL = """query($at: DateTime, $position: BigInt) { mind(at: $at, position: $position) {
    recall(query: "Who moved to Ghent?", scope: "rich") { key score signals { kind points } }
} }"""


@cache
def _history():
    drawn = []

    @seed(7)
    @settings(max_examples=4, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(histories())
    def draw(history):
        drawn.append(history)

    draw()
    return max(drawn, key=len)


def lived(installation):
    workspace = installation.workspace()
    for step in _history():
        step.run(installation, workspace)
    memory = memory_of(installation, workspace)
    memory.remember(*(said(text, str(n), "Maren") for n, text in enumerate(TEXTS)), scope="rich")
    memory.remember(said("Ines bakes bread. " * 200, "long"), scope="rich")
    memory.command("reclassify", scope="rich", key="2", sensitivity="SENSITIVE")
    memory.work()
    return workspace


def answers(installation, workspace, position):
    """To every field under `mind`, and to a question that only vectors can answer."""
    variables = {
        "position": position,
        "since": instant(-9000),
        "until": instant(99_000),
        "trace": trace_id(1),
    }
    found = [
        installation.ask(workspace, query, variables, clock=lambda: nanos(100_000) // 1000)
        for query in (*QUERIES, RECALL)
    ]
    assert "MEANING" in str(found[-1])
    return found


def findings(installation, workspace):
    views, workspaces, name = installation.storage.views, installation.storage.workspaces, workspace.name
    return [
        *check_chains(views, {name: 1}, lambda *_: None),
        *check_projections(views, workspaces, [name], PROJECTIONS, lambda *_: None),
    ]


def backed_up(installation, chosen, at=None):
    shelf = make_shelf(installation.storage, chosen)
    return back_up(shelf, installation.storage.workspaces, at or now())[0].path


def restore_into(url, home, source, *ledgers):
    return restore(
        Settings(home=home, database_url=url), source, ledgers, lambda _: nullcontext(lambda *_: None)
    )


@contextmanager
def restored(postgres_url, home, source):
    """Yields the new installation, and what the restore reported."""
    with scratch_database(postgres_url) as url:
        report = restore_into(url, home, source)
        prepare_database(url)
        with open_storage(url) as storage, closing(Installation(url, storage)) as installation:
            yield installation, report
