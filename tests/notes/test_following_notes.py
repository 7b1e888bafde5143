import os
import shutil

from mindscape.domain.access import Principal, Role
from tests.support.memory import said, tables_holding
from tests.support.vaults import Vault, write

GARDEN = (
    "# Garden\n## Figs\nPrune the fig in March. See [[Shed]]. #outside\n## People\nInes lives in Porto.\n"
)
FACTS = "facts { nodes { subject { name } relation object { name } current } }"


def facts(vault, name, **when):
    entity = vault.memory.mind(f'entity(name: "{name}" kinds: [NOTE, TAG, PERSON]) {{ {FACTS} }}', **when)[
        "entity"
    ]
    nodes = entity["facts"]["nodes"] if entity else []
    return sorted(
        f"{f['subject']['name']} {f['relation']} {f['object']['name']}" for f in nodes if f["current"]
    )


def test_notes_are_recalled_beside_conversations_and_their_links_and_tags_are_facts(vault):
    vault.memory.remember(said("The fig is ripe.", "m1", "Ana"))
    shed = "---\naliases: [Hut]\n---\nThe key is sk-ant-api03-" + "a1B2" * 24
    vault.take({"plans/Garden.md": GARDEN, "Shed.md": "---\naliases: [Hut]\n---\nTools.", "Keys.md": shed})

    found = vault.memory.mind(
        'recall(query: "fig" first: 2) { episode { speaker note { vault path heading } } }'
    )
    place = {"vault": "home", "path": "plans/Garden.md", "heading": "Figs"}
    assert {"speaker": None, "note": place} in [each["episode"] for each in found["recall"]]
    assert {"speaker": "Ana", "note": None} in [each["episode"] for each in found["recall"]]
    assert facts(vault, "Garden") == ["Garden links_to Shed", "Garden tagged #outside"]
    assert vault.memory.mind('entity(name: "Shed" kinds: [TOPIC]) { name }')["entity"] is None
    assert facts(vault, "hut") == ["Garden links_to Shed"]
    assert facts(vault, "Ines") == ["Ines lives_in Porto"]
    edges = vault.memory.mind("memoryGraph(kinds: [NOTE, TAG]) { edges { relations } }")["memoryGraph"][
        "edges"
    ]
    assert sorted(relation for edge in edges for relation in edge["relations"]) == ["links_to", "tagged"]
    assert tables_holding(vault.memory.installation, "a1B2a1B2") == []


def test_an_edit_replaces_only_its_passage_and_the_past_keeps_the_old_one(vault):
    before = vault.take({"Garden.md": GARDEN})
    then, head = vault.now.isoformat(), vault.memory.workspace.store.max_notification_id()
    assert (before.passages, vault.take().position) == (2, head)

    assert vault.take({"Garden.md": GARDEN.replace("March. See [[Shed]]", "June")}).passages == 1
    assert "March" not in "".join(vault.recalled("prune in March"))
    assert "June" in vault.recalled("prune")[0]
    assert facts(vault, "Garden") == ["Garden tagged #outside"]
    for past in ({"at": then}, {"position": head}):
        assert "March" in vault.recalled("prune", **past)[0]
        assert "June" not in "".join(vault.texts(**past))
        assert vault.walk("Garden", **past) == {"Shed?": 1}

    vault.take({"Garden.md": GARDEN + "She has a cat."})
    assert "March" in vault.recalled("prune")[0]
    assert (len(vault.texts()), facts(vault, "Ines")[0]) == (2, "Ines lives_in Porto")


def test_links_follow_a_note_that_appears_moves_goes_and_is_restored(vault):
    vault.take({"Garden.md": "See [[shed]] and ![[plan.png]]."})
    assert vault.walk("Garden") == {"shed?": 1}
    vault.take({"yard/Shed.md": "It holds the [[Ladder]]."})
    assert vault.walk("Garden", "depth: 2") == {"yard/Shed.md": 1, "Ladder?": 2}

    (vault.folder / "yard").rename(vault.folder / "field")
    assert vault.take().removed == 1
    assert vault.walk("Ladder", "depth: 2 direction: BACKWARD") == {"field/Shed.md": 1, "Garden.md": 2}

    then = vault.now.isoformat()
    shutil.rmtree(vault.folder / "field")
    vault.take()
    assert (vault.walk("Garden", "depth: 2"), vault.walk("Ladder")) == ({"shed?": 1}, None)
    assert "Ladder" not in "".join(vault.recalled("ladder"))
    assert vault.walk("Garden", at=then) == {"field/Shed.md": 1}
    vault.take({"field/Shed.md": "It holds the [[Ladder]]."})
    assert vault.walk("Garden", "depth: 2") == {"field/Shed.md": 1, "Ladder?": 2}


def test_a_walk_meets_each_note_once_and_is_bounded(vault):
    vault.take({"A.md": "[[B]] [[A]]", "B.md": "[[C]]", "C.md": "[[A]] #ring", "x/D.md": "[[C]]"})
    assert vault.walk("A", "depth: 10") == {"B.md": 1, "C.md": 2}
    assert vault.walk("x/d.md", "depth: 2 direction: BOTH") == {"C.md": 1, "A.md": 2, "B.md": 2}
    assert vault.walk("#Ring", "depth: 2") == {"C.md": 1, "A.md": 2}
    cut = vault.memory.mind('linkedNotes(note: "A" depth: 3 first: 1) { truncated notes { path } }')
    assert cut["linkedNotes"] == {"truncated": True, "notes": [{"path": "B.md"}]}
    deep = '{ mind { linkedNotes(note: "A" depth: 11) { truncated } } }'
    assert "from 1 to 10" in vault.memory.installation.execute(vault.memory.workspace, deep).errors[0].message


def test_what_was_erased_stays_out_through_edits_and_moves_with_its_earlier_versions(vault):
    vault.take({"Plan.md": "Buy a quokka.", "Other.md": "Rain."})
    vault.take({"Plan.md": "Buy a quokka. Soon."})
    assert not vault.memory.command("erase", conversation="home/Other.md")["errors"]
    [found] = vault.memory.mind('recall(query: "quokka" first: 1) { key }')["recall"]
    assert not vault.memory.command("erase", keys=[found["key"]])["errors"]
    assert vault.take().read == 0

    outcome = vault.take({"Plan.md": "Buy a quokka. Soon.\nSell the boat."})
    assert (vault.texts(), outcome.remarks[0][1]) == (
        ["Plan\n\nSell the boat."],
        "What was erased from it stays out.",
    )
    moved = Vault(vault.memory, shutil.copytree(vault.folder, vault.folder.with_name("moved")))
    moved.take()
    assert vault.texts() == ["Plan\n\nSell the boat."] * 2
    assert tables_holding(vault.memory.installation, "quokka") == []


def test_the_owners_word_on_sensitivity_outlasts_an_edit(vault):
    vault.take({"Plan.md": "Sell the boat."})
    [found] = vault.memory.mind('recall(query: "boat") { key }')["recall"]
    vault.memory.command("reclassify", key=found["key"], sensitivity="SENSITIVE")
    vault.take({"Plan.md": "Sell the boat. And the oars."})
    found = vault.memory.mind('recall(query: "boat") { episode { sensitivity } }')["recall"]
    assert found == [{"episode": {"sensitivity": "SENSITIVE"}}]


def test_no_import_deletes_notes_that_it_did_not_look_for(vault, tmp_path):
    write(vault.folder, {"Top.md": "Top.", "a/One.md": "[[Top]]", "a/Two.md": "Two.", "b/Three.md": "Three."})
    vault.take(part="a")
    vault.take()
    Vault(vault.memory, tmp_path / "work").take({"Top.md": "Another top."})
    (vault.folder / "a/Two.md").unlink()
    (vault.folder / "b/Three.md").unlink()
    assert (vault.take(part="a/One.md").removed, vault.take(part="a").removed) == (0, 1)
    assert vault.walk("One") == {"Top.md": 1}
    standing = ["One\n\n[[Top]]", "Three\n\nThree.", "Top\n\nAnother top.", "Top\n\nTop."]
    assert vault.texts() == standing

    agent = Principal("token:helper", Role.AGENT, vault.memory.workspace.name)
    shutil.rmtree(vault.folder)
    vault.take()
    vault.folder.mkdir()
    vault.take()
    assert vault.take({".obsidian/app.json": "{}"}, sender=agent).removed == 0
    assert vault.texts() == standing
    assert vault.take().removed == 3


def test_a_file_that_cannot_be_read_costs_only_itself_and_keeps_what_was_known(vault, tmp_path, monkeypatch):
    vault.take({"Latin.md": "Cafe.", "locked/Kept.md": "Kept."})
    (vault.folder / "Out.md").symlink_to(write(tmp_path, {"secret.md": "Outside."}) / "secret.md")
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    outcome = vault.take(
        {
            "Latin.md": "Café.".encode("latin-1"),
            "Wide.md": "---\r\ntags: [x]\r\n---\r\nWide.".encode("utf-16"),
            "Binary.md": b"\0\1\2",
            "Huge.md": "word " * 30_000,
            "Empty.md": "\n",
            "Bad.md": "---\ntags: [a\n---\nStill read.",
            "Run.md": "\ufeff---\r\nmindscape: run\r\n---\r\nExported.",
            ".trash/Old.md": "Trash.",
        }
    )
    assert [text.split("\n")[0] for text in vault.texts()] == ["Bad", "Kept", "Latin", "Wide"]
    assert {path.name for path, _ in outcome.problems} == {"locked", "Latin.md", "Binary.md", "Huge.md"}
    assert {path.name: remark[:33] for path, remark in outcome.remarks} == {
        "Bad.md": "Its frontmatter is not valid YAML",
        "Out.md": "Passed over: it links to outside ",
    }
    assert outcome.skipped == {"empty notes": 1, "notes that Mindscape exported": 1}


def test_markdown_beside_transcripts_is_no_vault(vault):
    run = "7acd37a8-2745-4b58-a8a9-46164b22ad9e.jsonl"
    assert vault.take({run: "{}", "memory/a.md": "A.", "memory/b.md": "B."}).notes == 0
