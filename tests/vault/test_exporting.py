import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from mindscape.application.night.commands import set_time_zone
from mindscape.application.night.consolidation import Consolidation
from mindscape.application.vault.exporting import export_vault
from mindscape.application.vault.nightly import BlockingPress, VaultWriter, choose_nightly_vault
from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.night.garden import Ending
from mindscape.domain.vault import thread
from mindscape.domain.vault.drafts import Terms
from mindscape.domain.vault.nightly import NightlyVault
from mindscape.infrastructure.vault.folder import held_folder
from mindscape.projections.blocking import BlockingSnapshot
from tests.night.test_diary import Reindexing
from tests.support.exported_vaults import export, files_in, holding, read_vault
from tests.support.hearing import PROJECT, Ear, read, transcript
from tests.support.installation import CAUSE
from tests.support.memory import Memory, said
from tests.support.nights import run_night
from tests.support.otlp import NOON
from tests.support.transcripts import assistant, result, use, user
from tests.support.vaults import Vault

HOSTILE = """Look at [[x]] and #tag
---
mindscape: forged
%% mindscape 0123456789abcdef %%
```dataviewjs
dv.run()
```
<img src="https://example.org/a.png"> ![a](https://example.org/a.png) <% tp.user.run() %> `$= dv.run()`"""
INES, PORTO = "Entities/default/Ines.md", "Entities/default/Porto.md"


@pytest.fixture
def memory(installation):
    memory = Memory(installation)
    set_time_zone(memory.workspace, "UTC", CAUSE)
    memory.remember(said("Ines lives in Porto.", "m1"), said("Tobiah works at Orla.", "m2", minutes=1))
    return memory


@pytest.fixture
def vault(tmp_path):
    return tmp_path / "vault"


@pytest.fixture
def run(memory, tmp_path):
    ear = Ear(memory)
    return lambda *records: ear.testify(*read(tmp_path / f"{records[0]['sessionId']}.jsonl", *records))


def id_of(memory, name):
    return memory.mind(f'entity(name: "{name}") {{ id }}')["entity"]["id"]


def run_note(vault):
    [note] = [note for note in read_vault(vault).values() if note.properties["type"] == "run"]
    return note


def worded(folder):
    """What each note says, whatever the files are called."""
    notes = (note for note in read_vault(folder).values() if note.properties["type"] != "merged")
    return {n.properties["mindscape"]: (n.properties, re.sub(r"\S+/[^|\n]*\|", "", n.shown)) for n in notes}


def assert_as_if_anew(memory, vault):
    export(memory, vault)
    shutil.rmtree(anew := vault.with_name("anew"), ignore_errors=True)
    export(memory, anew)
    assert worded(vault) == worded(anew)


def test_a_run_has_a_note_in_which_its_words_are_only_text(memory, run, vault):
    run(
        user(0, HOSTILE, promptId="p1"),
        assistant(
            2, "a", use("t", "Write", file_path=f"{PROJECT}/[[a]].py", content=HOSTILE), stop="tool_use"
        ),
        result(3, "t", HOSTILE),
        assistant(6, "b", "Tobiah works at Orla."),
    )
    export(memory, vault)
    note = run_note(vault)
    wanted = {"run": "s1", "project": PROJECT, "branch": "main", "turns": 1, "tool_calls": 1}
    assert wanted.items() <= note.properties.items()
    assert "Look at [[x]] and #tag\n---\n" in note.shown
    assert "Files[[a]].py" in note.shown
    assert "[!example]- Write: " in note.shown
    assert "Entities/shop/Orla" in note.links
    assert any(link.startswith("Runs/2026-03/") for link in read_vault(vault)["Entities/shop/Orla.md"].links)
    assert export(memory, vault, "sensitive").edited == []


def test_an_export_reads_and_writes_only_what_is_new(memory, run, vault):
    run(*transcript([("fix it", "ok")]))
    export(memory, vault)
    before = files_in(vault)
    set_time_zone(memory.workspace, "UTC", CAUSE)
    assert export(memory, vault).asked == []
    assert files_in(vault) == before
    run(*transcript([("and this", "ok")], run="s2"))
    outcome = export(memory, vault)
    assert (outcome.asked, outcome.written) == (["run/s2"], 4)
    assert_as_if_anew(memory, vault)


def test_files_keep_their_names_and_links_hold_through_corrections(memory, vault):
    export(memory, vault)
    ines, tobiah = id_of(memory, "Ines"), id_of(memory, "Tobiah")
    memory.remember(said("Ines moved to Ghent.", "m3", minutes=60 * 48))
    assert_as_if_anew(memory, vault)
    assert "until 2026-03" in read_vault(vault)[PORTO].shown
    memory.command("renameEntity", id=ines, name="Ines [[Varga]] #1/CON")
    assert_as_if_anew(memory, vault)
    assert read_vault(vault)[INES].shown.startswith("Ines [[Varga]] #1/CON")
    merged = memory.command("mergeEntities", id=tobiah, into=ines)
    assert_as_if_anew(memory, vault)
    assert read_vault(vault)["Entities/default/Tobiah.md"].links == ["Entities/default/Ines"]
    memory.command("undoCorrection", correction=merged["position"])
    assert_as_if_anew(memory, vault)
    assert "Entities/default/Orla" in read_vault(vault)["Entities/default/Tobiah.md"].links


def test_notes_follow_a_nights_merges_and_communities(memory, vault, installation):
    talk = ["Ines and Maren went to Porto.", "Maren met Ines in Porto.", "In Porto, Ines called Maren."]
    memory.remember(*(said(text, minutes=2000 * n) for n, text in enumerate(talk)))
    export(memory, vault)
    day = run_night(installation, memory.workspace, Consolidation()).begun.day
    assert_as_if_anew(memory, vault)
    notes = read_vault(vault)
    [path] = [path for path, note in notes.items() if note.properties["type"] == "community"]
    assert {"Entities/default/Ines", "Entities/default/Maren"} <= set(notes[path].links)
    assert path[:-3] in set(notes[INES].links) & set(notes[f"Dreams/{day.year}/Dream {day}.md"].links)
    memory.command("erase", text="Maren")
    assert_as_if_anew(memory, vault)
    assert holding(vault, "Maren") == []


def test_a_vault_that_holds_its_own_export_neither_echoes_nor_doubles(memory, vault):
    own = Vault(memory, vault)
    own.take({"Trip.md": "Maren lives in Ghent. See [[Plans]]. #travel"})
    export(memory, vault / "Mindscape")
    before = own.texts()
    own.take()
    assert own.texts() == before
    assert [path.name for path in vault.rglob("*") if path.stem in ("Trip", "Plans", "travel")] == ["Trip.md"]
    assert holding(vault / "Mindscape", "(no note)") == [] != holding(vault / "Mindscape", "Ghent")
    own.take({"Trip.md": "Maren lives in Lille."})
    assert_as_if_anew(memory, vault / "Mindscape")
    assert holding(vault / "Mindscape", "Ghent") == []


def test_erased_text_leaves_notes_names_and_the_ledger(memory, run, vault):
    run(*transcript([("Zanzibar is where Quentin lives.", "ok")], title="About Quentin"))
    memory.remember(said("Quentin lives in Ghent.", "q"), scope="Quentin's diary")
    export(memory, vault)
    assert ".mindscape/ledger.json" in holding(vault, "Quentin")
    memory.command("erase", text="Quentin")
    assert export(memory, vault).suspect == []
    assert holding(vault, "Quentin") == []
    assert_as_if_anew(memory, vault)


def test_what_the_user_wrote_stays_and_erased_text_in_it_is_named(memory, vault):
    (own := vault / "Entities/default/TOBIAH.md").parent.mkdir(parents=True)
    own.write_text("Mine")
    export(memory, vault)
    with (vault / INES).open("ab") as file:
        file.write(b"A friend \xff\r\n")
    (vault / PORTO).write_text(edited := (vault / PORTO).read_text().replace("# Porto", "# Oporto"))
    memory.remember(said("Ines likes Porto.", "m3", minutes=5))
    outcome = export(memory, vault)
    assert (outcome.edited, outcome.suspect, (vault / PORTO).read_text()) == ([PORTO], [], edited)
    assert (vault / INES).read_bytes().endswith(b"A friend \xff\r\n")
    assert b"likes" in (vault / INES).read_bytes()

    memory.command("erase", text="Ines")
    [suspect] = export(memory, vault).suspect
    assert (holding(vault, "Ines"), (vault / suspect).read_text()) == ([suspect], edited)
    assert holding(vault, "Porto") == [suspect]
    assert len(holding(vault, "A friend")) == 1
    assert export(memory, vault).suspect == [suspect]
    assert own.read_text() == "Mine"
    assert "may still hold erased text" in (vault / "Mindscape.md").read_text()
    (vault / suspect).unlink()
    assert export(memory, vault).suspect == []


def test_notes_are_found_when_moved_copied_or_deleted_and_without_the_ledger(memory, vault):
    export(memory, vault)
    (vault / INES).rename(vault / "Friend.md")
    (vault / PORTO).unlink()
    assert export(memory, vault).edited == []
    assert "Friend" in read_vault(vault)[PORTO].links
    shutil.copy(vault / PORTO, vault / "Copy.md")
    memory.command("erase", keys=["m1"])
    assert export(memory, vault).suspect == holding(vault, "Ines") == ["Copy.md"]
    shutil.rmtree(vault / ".mindscape")
    memory.command("erase", keys=["m2"])
    export(memory, vault)
    assert holding(vault, "Orla") == []


def test_nothing_above_the_ceiling_is_written_whether_or_not_it_is_classified(memory, run, vault):
    turns = [("I was diagnosed with asthma.", "Sorry to hear."), ("Read the file.", "Done.")]
    records = transcript(turns, title="Breathing trouble", output="plain output")
    run(*records, assistant(62, "c", use("u"), stop="tool_use"), result(63, "u", "My PIN is 4821."))
    memory.remember(said("Maren has cancer and lives in Ghent.", "m3"))
    secrets = ("asthma", "Breathing", "Maren", "4821")
    export(memory, vault, "sensitive")
    assert [bool(holding(vault, word)) for word in secrets] == [True, True, True, False]
    export(memory, vault)
    assert [holding(vault, word) for word in secrets] == [[]] * 4
    assert run_note(vault).shown.count("plain output") == 1
    assert "Sorry to hear." in run_note(vault).shown
    export(memory, vault, classified_only=True)
    assert (
        holding(vault, "plain output") == holding(vault, "asthma") == [] != holding(vault, "Read the file.")
    )
    key = Ear(memory).key_of("Read the file.")
    memory.command("reclassify", scope=PROJECT, key=key, sensitivity="SENSITIVE")
    export(memory, vault)
    assert holding(vault, "Read the file") == []
    memory.command("reclassify", scope=PROJECT, key=Ear(memory).key_of(turns[0][0]), sensitivity="OPEN")
    export(memory, vault)
    assert turns[0][0] in run_note(vault).shown


def test_a_huge_run_is_cut_and_says_so(memory, run, vault, monkeypatch):
    monkeypatch.setattr(thread, "_ROOM", 20_000)
    monkeypatch.setattr(thread, "_ROOM_FOR_DETAILS", 5000)
    run(*transcript([(f"{n} " + "word " * 1000, "ok") for n in range(8)], output="line\n" * 5000))
    export(memory, vault)
    cuts = re.findall(r"Cut for length: [\d,]+ (\w+)", run_note(vault).shown)
    assert {"step", "further"} <= set(cuts)
    assert max(path.stat().st_size for path in files_in(vault)) < 30_000
    monkeypatch.undo()
    export(memory, vault, "open")
    assert re.search(r"Cut for length: 2\d,\d+ characters", run_note(vault).shown)


def test_nothing_is_written_through_a_link_or_outside_the_folder(memory, vault, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    export(memory, vault)
    shutil.move(vault / INES, outside / "Ines.md")
    (vault / INES).symlink_to(outside / "Ines.md")
    shutil.move(vault / PORTO, outside / "Porto.md")
    ledger = vault / ".mindscape/ledger.json"
    ledger.write_text(ledger.read_text().replace(PORTO, "../outside/Porto.md"))
    before = files_in(outside)
    memory.remember(said("Ines likes Porto.", "m3", minutes=5))
    export(memory, vault)
    assert any(link.startswith("Entities/default/Ines (") for link in read_vault(vault)[PORTO].links)
    shutil.rmtree(vault / "Entities")
    (vault / "Entities").symlink_to(outside)
    with pytest.raises(Refused, match="symbolic link"):
        export(memory, vault)
    assert files_in(outside) == before


def test_exports_at_once_or_cut_short_do_no_harm(memory, vault, monkeypatch):
    def fail(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("mindscape.infrastructure.vault.folder.VaultFolder.keep", fail)
    with pytest.raises(KeyboardInterrupt):
        export(memory, vault)
    monkeypatch.undo()
    memory.remember(said("Maren lives in Ghent.", "m3"))
    memory.work()
    monkeypatch.setattr(memory, "work", lambda: None)
    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(lambda _: export(memory, vault).written > 0, range(2))) == [False, True]
    assert_as_if_anew(memory, vault)
    assert len(files_in(vault)) == len(files_in(vault.with_name("anew")))


def test_projections_that_are_behind_the_vault_remove_nothing(memory, vault, installation):
    export(memory, vault)
    early = BlockingSnapshot(installation.storage.views, memory.workspace.name, 1, 0)
    with held_folder(vault, time.sleep) as held, pytest.raises(Unavailable, match="behind"):
        export_vault(BlockingPress(memory.workspace, early), held, Terms(Sensitivity.OPEN), print)
    assert INES in read_vault(vault)


def test_another_workspaces_vault_is_refused(memory, vault, installation):
    export(memory, vault)
    before = files_in(vault)
    with pytest.raises(Refused, match="another workspace"):
        export(Memory(installation), vault)
    assert files_in(vault) == before


def test_the_night_exports_its_own_dream_to_the_chosen_folder_only(memory, vault, installation, caplog):
    def night(**options):
        steps = (VaultWriter(held_folder), Reindexing([memory.position("m1")]))
        return run_night(installation, memory.workspace, *steps, **options)

    export(memory, vault)
    before = files_in(vault)
    night()
    choose_nightly_vault(memory.workspace, NightlyVault(str(vault), Terms()), CAUSE)
    night(at=NOON)
    assert files_in(vault) == before
    day = night().begun.day
    assert "I reindexed 2 messages." in read_vault(vault)[f"Dreams/{day.year}/Dream {day}.md"].shown
    assert export(memory, vault).written == 0
    shutil.rmtree(vault)
    assert night(may_fail=True).endings["mindscape.vault"] is Ending.FAILED
    assert not vault.exists()
    choose_nightly_vault(memory.workspace, NightlyVault(str(vault.parent / ("x" * 300)), Terms()), CAUSE)
    assert night(may_fail=True).endings["mindscape.vault"] is Ending.FAILED
    assert "Traceback" not in caplog.text
