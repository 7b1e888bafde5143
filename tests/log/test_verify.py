import pytest

from mindscape.application.verify import check_chains, check_projections
from mindscape.projections.catalogue import PROJECTIONS
from tests.support.otlp import chat, export, span

UNGUARDED = "SET session_replication_role = replica; "


def verify(installation, workspace):
    storage, quiet = installation.storage, lambda *_: None
    found = [
        *check_chains(storage.views, {workspace.name: 0}, quiet),
        *check_projections(storage.views, storage.workspaces, [workspace.name], PROJECTIONS, quiet),
    ]
    return [(each.subject, each.position, each.problem) for each in found]


def filled(installation):
    workspace = installation.workspace()
    spans = [span(number, chat(10, 5, model="own"), start=number) for number in range(1, 9)]
    installation.record(workspace, export(*spans))
    installation.project(workspace, batch=3)
    return workspace


def test_an_untouched_log_verifies(installation):
    assert verify(installation, filled(installation)) == []


@pytest.mark.parametrize(
    ("change", "position", "problem"),
    [
        ("UPDATE mindscape.events SET actor = 'someone'", 7, "does not match its hash"),
        ("UPDATE mindscape.events SET occurred_at = now()", 7, "does not match its hash"),
        ("UPDATE mindscape.events SET payload = payload || ' '", 7, "does not match its hash"),
        ("UPDATE mindscape.events SET sources = '{1}'", 7, "does not match its hash"),
        ("DELETE FROM mindscape.events", 7, "missing"),
        ("DELETE FROM mindscape.events", 9, "does not end in its head"),
        ('UPDATE mindscape.content SET body = \'{"name": "x"}\'', 7, "body does not match"),
        ("DELETE FROM mindscape.content", 7, "label is missing"),
        ("UPDATE mindscape_views.usage_shares SET output = 6", 7, "usage_shares differ"),
        ("DELETE FROM mindscape_views.organism_activity", 7, "organism_activity differ"),
    ],
)
def test_a_change_is_found_in_its_own_workspace_only(installation, change, position, problem):
    changed, neighbour = filled(installation), filled(installation)
    installation.sql(f"{UNGUARDED}{change} WHERE workspace = '{changed.name}' AND position = {position}")
    _, found_at, found = verify(installation, changed)[0]
    assert problem in found
    assert found_at == (8 if position == 9 else position)
    assert verify(installation, neighbour) == []
