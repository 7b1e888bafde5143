import pytest

from mindscape.application.ports import Record
from mindscape.application.rebuild import Rebuilder
from mindscape.application.verify import check_projections
from mindscape.domain.errors import Halted
from mindscape.domain.events import stream_id
from mindscape.projections.catalogue import PROJECTIONS
from tests.support.installation import CAUSE
from tests.support.otlp import export, span

STATUS = "{ status { head projected projections { name position haltedAt } } }"
SKIP = 'mutation { skipEvent(input: {projection: "prices"}) { position errors { message } } }'


@pytest.fixture
def halted(installation):
    """Event 4 is a rate that cannot be read, between spans."""
    workspace = installation.workspace()
    installation.record(workspace, export(span(1), span(2)))
    workspace.store.append_new([Record(stream_id("test", ""), 0, "rate.set", b"{", 1, CAUSE.at, "owner")])
    installation.record(workspace, export(span(3)))
    installation.project(workspace)
    return workspace


def test_an_event_that_cannot_be_folded_halts_only_its_projection_and_visibly(installation, halted):
    assert installation.ask(halted, STATUS)["status"] == {
        "head": 5,
        "projected": 3,
        "projections": [
            {"name": "prices", "position": 3, "haltedAt": 4},
            *({"name": each.name, "position": 5, "haltedAt": None} for each in PROJECTIONS[1:]),
        ],
    }
    assert installation.ask(halted, "{ mind { position traces { nodes { spanCount } } } }") == {
        "mind": {"position": 5, "traces": {"nodes": [{"spanCount": 3}]}}
    }
    [error] = installation.execute(halted, "{ mind { usage { costUsd } } }").errors
    assert "prices projection is halted at event 4" in error.message
    assert error.extensions == {"code": "PROJECTION_HALTED"}
    assert (
        installation.ask(halted, "{ mind(position: 3) { usage { spans } } }")["mind"]["usage"]["spans"] == 2
    )
    assert installation.ask(halted, "{ mind { events { nodes { payload } } } }")["mind"]["events"]["nodes"][
        3
    ] == {"payload": "{"}


def test_a_skip_lets_it_go_on_and_rebuilds_honour_it(installation, halted):
    storage, quiet = installation.storage, lambda *_: None
    rebuilder, running = Rebuilder(storage.views, storage.workspaces), installation.projector()
    assert running.step(halted.name)
    assert not running.step(halted.name)
    with pytest.raises(Halted, match="event 4"):
        rebuilder.copy_past("unfinished", PROJECTIONS, {halted.name: 5}, None, quiet)
    assert installation.sql("SELECT to_regnamespace('unfinished')") == [(None,)]

    assert installation.ask(halted, SKIP) == {"skipEvent": {"position": 6, "errors": []}}
    assert running.step(halted.name)

    assert installation.ask(halted, STATUS)["status"]["projected"] == 6
    assert installation.ask(halted, "{ mind { usage { spans } } }")["mind"]["usage"]["spans"] == 3
    assert list(check_projections(storage.views, storage.workspaces, [halted.name], PROJECTIONS, quiet)) == []
    assert "is not halted" in installation.ask(halted, SKIP)["skipEvent"]["errors"][0]["message"]
