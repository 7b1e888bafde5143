"""`mind(at: T, position: P)` answers as projections rebuilt from only the events within T and P would."""

import os
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

import pytest
from graphql import TypeInfo, TypeInfoVisitor, Visitor, get_named_type, is_object_type, parse, visit
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from mindscape.application.reading import now_micros
from mindscape.application.rebuild import Rebuilder, fill
from mindscape.domain.instants import to_micros
from mindscape.graphql.schema import schema
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.projections.traces import rollups
from tests.projections.histories import filters, histories, moments
from tests.support.otlp import instant, trace_id

# Together they ask for every field under `mind`. Each takes the variables that it needs.
QUERIES = [path.read_text() for path in sorted(Path(__file__).with_name("law").glob("*.graphql"))]

EXAMPLES = int(os.environ.get("LAW_EXAMPLES", 6))


def small_blocks():
    """The live tables then answer from rollups and their edges, and the rebuilt ones from plain rows."""
    return patch.multiple(rollups, BLOCK=4, FANOUT=2)


@pytest.mark.timeout(60 * EXAMPLES)
def test_the_past_answers_as_a_real_rebuild_does(installation):
    rebuilder = Rebuilder(installation.storage.views, installation.storage.workspaces)

    def answers(workspace, variables, **options):
        return [installation.ask(workspace, query, variables, **options) for query in QUERIES]

    @seed(20261225)
    @settings(max_examples=EXAMPLES, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(histories(), st.data())
    def law(history, data):
        workspace = installation.workspace()
        projector = installation.projector(batch=data.draw(st.integers(1, 9)))
        for step in history:
            step.run(installation, workspace)
        head = workspace.store.max_notification_id()
        with small_blocks():
            # The second projector knows nothing of the first, as after a restart.
            fill(projector, {workspace.name: data.draw(st.integers(0, head))})
            installation.project(workspace, batch=data.draw(st.integers(1, 30)))

        for _ in range(2):
            at = data.draw(st.one_of(moments.map(instant), st.none()))
            position = head - data.draw(st.integers(0, head))
            variables = {
                "at": at,
                "position": position,
                "since": instant(data.draw(moments)),
                "until": instant(data.draw(moments)),
                "trace": trace_id(1),
                "filter": data.draw(filters),
            }
            now = now_micros()
            with small_blocks():
                live = answers(workspace, variables, clock=lambda now=now: now)
            cut = at and to_micros(datetime.fromisoformat(at))
            rebuilder.copy_past("past", PROJECTIONS, {workspace.name: position}, cut, lambda *_: None)
            try:
                rebuilt = answers(workspace, variables, tables="past", clock=lambda now=now: now)
            finally:
                installation.sql("DROP SCHEMA past CASCADE")
            assert live == rebuilt

    law()

    for projection in PROJECTIONS:
        for table in projection.metadata.sorted_tables:
            assert installation.sql(f"SELECT 1 FROM {table} LIMIT 1"), f"No history fills {table}."
        logged = {topic for (topic,) in installation.sql("SELECT DISTINCT topic FROM mindscape.events")}
        assert projection.topics <= logged, f"No history has every event that {projection.name} folds."


def test_the_law_asks_for_every_field_under_mind():
    asked, types = set(), TypeInfo(schema._schema)

    class Fields(Visitor):
        def enter_field(self, node, *_):
            asked.add((types.get_parent_type().name, node.name.value))

    for query in QUERIES:
        visit(parse(query), TypeInfoVisitor(types, Fields()))
    reachable, offered = [schema._schema.get_type("Mind")], set()
    for kind in reachable:
        for name, field in kind.fields.items():
            offered.add((kind.name, name))
            if is_object_type(inner := get_named_type(field.type)) and inner not in reachable:
                reachable.append(inner)
    assert offered - asked == set()
