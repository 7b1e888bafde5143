"""The graph shows only what messages back: not erased ones, and not those beyond the token."""

import json

import pytest

from mindscape.application.memory.erasing import erase_content
from mindscape.application.verify import check_projections
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.memory.readings import EntityKind
from mindscape.projections.memory.graph import erasing
from mindscape.projections.memory.graph.evidence import evidence_for, mentioning
from mindscape.projections.memory.graph.fold import GRAPH
from tests.memory.graphs import entity, holding, id_of, names, tell
from tests.support.installation import CAUSE
from tests.support.memory import drained, said, tables_holding

TEXTS = {
    "a": "Ottilie lives in Porto.",
    "b": "Ottilie Quillfeather lives in Marrowgate.",
    "c": "Tomas called me.",
}


@pytest.fixture
def told(memory):
    tell(memory, *(said(text, key, minutes=n) for n, (key, text) in enumerate(TEXTS.items())))
    return memory


def asked(memory, read):
    """Runs `read` with a snapshot of the present and the default scope's id."""
    installation = memory.installation
    installation.project(memory.workspace)

    async def run():
        snapshot = await installation.services().reader.snapshot(memory.owner, None, None)
        return await read(snapshot, scope_id(memory.workspace.store.key, "default"))

    return installation.loop.run_until_complete(run())


def test_erasing_a_message_takes_what_only_it_supported_live_and_in_a_rebuild(told, installation):
    before = told.mind("position")["position"]
    assert holding(told, "Ottilie") == ["Ottilie Quillfeather lives_in Marrowgate"]
    erase_content(told.workspace, [told.position("b")], CAUSE)
    for when in ({}, {"position": before}):
        assert holding(told, "Ottilie", **when) == ["Ottilie lives_in Porto"]
        assert entity(told, "Ottilie Quillfeather", **when) is None
        assert names(told, **when) == ["Ottilie", "Porto", "Tomas"]
    assert tables_holding(installation, "Quillfeather") == tables_holding(installation, "Marrowgate") == []
    storage, workspaces = installation.storage, [told.workspace.name]
    assert (
        list(check_projections(storage.views, storage.workspaces, workspaces, [GRAPH], lambda *_: None)) == []
    )
    tell(told, said(TEXTS["b"], "again", minutes=9))
    assert holding(told, "Ottilie") == ["Ottilie Quillfeather lives_in Marrowgate"]


def test_an_entity_is_erased_with_its_echoes_and_all_that_the_owner_typed(told, installation):
    tell(told, said(TEXTS["c"], "echo", minutes=9))
    tomas, ottilie = id_of(told, "Tomas"), id_of(told, "Ottilie")
    renamed = told.command("renameEntity", id=tomas, name="Thistlewick")["position"]
    pinned = told.command("pinEntity", id=ottilie)["position"]
    traces = asked(told, lambda snapshot, scope: erasing.traces_of_entity(snapshot, scope, tomas))
    assert traces == erasing.Traces([told.position("c"), told.position("echo")], [renamed])
    assert asked(told, erasing.corrections_of_scope) == [renamed, pinned]
    some = [*traces.messages, told.position("a")]
    assert asked(told, lambda snapshot, scope: erasing.corrections_orphaned(snapshot, scope, some)) == [
        renamed
    ]
    erase_content(told.workspace, [*traces.messages, *traces.corrections], CAUSE)
    assert tables_holding(installation, "Thistlewick") == []
    tell(told, said("Tomas called me back.", minutes=20))
    assert entity(told, "Tomas", "name mentionCount") == {"name": "Tomas", "mentionCount": 1}


def test_recall_is_given_the_messages_of_the_entities_that_a_question_names(told):
    key, a, b = told.workspace.store.key, told.position("a"), told.position("b")

    def evidence(question, **options):
        found = asked(told, lambda snapshot, scope: evidence_for(snapshot, key, scope, question, **options))
        return [(each.words, each.messages) for each in found]

    assert evidence("Is ottilie's home in Porto?") == [("ottilie's", [a, b]), ("Porto", [a])]
    assert evidence("Is Ottilie in Porto?", most=1) == [("Porto", [a])]
    assert evidence("?") == []

    assert sorted(asked(told, lambda snapshot, scope: mentioning(snapshot, scope, EntityKind.PLACE))) == [
        a,
        b,
    ]


def test_a_token_sees_the_graph_only_through_messages_that_it_may_read(tenant):
    tenant.command("remember", messages=[{"text": text, "key": key} for key, text in TEXTS.items()])
    drained(tenant)
    for key in TEXTS:
        tenant.command("reclassify", key=key, sensitivity="SENSITIVE" if key == "b" else "OPEN")
    query = """{ mind {
        entity(name: "Ottilie") {
            name aliases mentionCount confidence { corroboration } merges { name } history { text }
            facts { nodes { current object { name } } } related { entity { name } }
            mentions { nodes { quotation episode { entities { name } } } }
        }
        hidden: entity(name: "Ottilie Quillfeather") { id }
        entities(search: "quill") { totalCount }
        memoryGraph { nodes { name } edges { relations } }
        strata { episodes counts { kind count } entities { name } }
    } }"""
    assert "Marrowgate" in json.dumps(tenant.ask(query))
    seen = tenant.ask(query, token=tenant.token("AGENT", ceiling="PRIVATE"))["mind"]
    assert "Marrowgate" not in json.dumps(seen)
    assert "Quillfeather" not in json.dumps(seen)
    assert (seen["entity"]["mentionCount"], seen["entity"]["confidence"]) == (1, {"corroboration": 0})
    assert seen["entity"]["facts"]["nodes"] == [{"current": True, "object": {"name": "Porto"}}]
    assert (seen["hidden"], seen["entities"], seen["strata"]["episodes"]) == (None, {"totalCount": 0}, 2)
    assert seen["strata"]["counts"] == [{"kind": "PERSON", "count": 2}, {"kind": "PLACE", "count": 1}]
    bound = tenant.token("AGENT", "bound", scope="mine")
    assert (
        tenant.ask("{ mind { entities { totalCount } } }", token=bound)["mind"]["entities"]["totalCount"] == 0
    )


def test_an_entity_is_in_l1_only_on_evidence_that_is_seen(tenant):
    texts = ["Tomas called me.", "Tomas wrote again.", "Tomas asked twice.", "Tomas phoned at noon."]
    tenant.command("remember", messages=[{"text": text, "key": text} for text in texts])
    drained(tenant)
    query = '{ mind { entity(name: "Tomas") { tier history { kind } } } }'
    assert tenant.ask(query)["mind"]["entity"]["tier"] == "L1"
    for key in texts[:-1]:
        tenant.command("reclassify", key=key, sensitivity="PRIVATE")
    alone = {"mind": {"entity": {"tier": "L0", "history": [{"kind": "FIRST_SEEN"}]}}}
    assert tenant.ask(query, token=tenant.token("AGENT", ceiling="OPEN")) == alone
    tenant.command("erase", keys=texts[:-1])
    tenant.settle()
    assert tenant.ask(query) == alone
