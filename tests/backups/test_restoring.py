import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import psycopg
import pytest

from mindscape.application.backups.bookkeeper import Bookkeeper
from mindscape.application.backups.making import back_up
from mindscape.application.clock import now
from mindscape.bootstrap import make_shelf, prepare_database
from mindscape.domain.access import token_digest
from mindscape.domain.errors import Refused
from mindscape.entrypoints import restoring
from mindscape.infrastructure.home import Home
from mindscape.settings import Settings
from tests.projections.memories import memory_of
from tests.support.backups import answers, backed_up, findings, lived, restore_into, restored
from tests.support.hearing import Ear, hooked, read, transcript
from tests.support.memory import said, tables_holding
from tests.support.postgres import scratch_database
from tests.support.vaults import Vault


def test_a_restore_gives_the_same_answers_and_passes_verify_though_writers_went_on(
    installation, postgres_url, tmp_path
):
    workspace, busy = lived(installation), memory_of(installation, installation.workspace())
    home = Home(tmp_path / "home")
    token = home.owner_token()
    home.put_back("connections/claude-code-1/hook.sh", True, b"#!/bin/sh\n")
    busy.remember(said("Not read yet"))
    shelf = make_shelf(installation.storage, Settings(home=home.path, backup_dir=tmp_path / "safe"))
    with ThreadPoolExecutor(1) as writer, patch("mindscape.infrastructure.backups.dumping.CHUNK", 50_000):

        def write():
            writer.submit(busy.remember, said(os.urandom(8).hex())).result()

        backup, _ = back_up(shelf, installation.storage.workspaces, now(), meanwhile=write)
    assert busy.workspace.store.max_notification_id() > backup.heads[busy.workspace.name] == 2
    head = backup.heads[workspace.name]
    home.path.rename(tmp_path / "lost")

    with restored(postgres_url, home.path, tmp_path / "safe") as (copy, report):
        again = copy.storage.workspaces.get(workspace.name)
        assert copy.storage.workspaces.heads() == backup.heads == report.events
        assert answers(copy, again, head) == answers(installation, workspace, head)
        assert findings(copy, again) == report.faults == []
        indexes = "SELECT indexdef FROM pg_indexes WHERE schemaname = 'mindscape' ORDER BY 1"
        assert copy.sql(indexes) == installation.sql(indexes)
    assert [note.partition(" left")[0] for note in report.notes if busy.workspace.name in note] == [
        f"{busy.workspace.name}: the worker has 1 event"
    ]
    assert home.owner_token() == token
    assert (home.connections / "claude-code-1/hook.sh").stat().st_mode & 0o777 == 0o700


def test_what_was_erased_or_revoked_after_the_backup_stays_so_when_its_source_comes_again(
    installation, postgres_url, tmp_path
):
    memory = memory_of(installation, installation.workspace())
    ear, settings = Ear(memory), Settings(home=tmp_path / "home")
    early = [
        said("I met Zebedee Quill in Porto.", "entity"),
        said("A kumquat", "key"),
        said("Stays", "stays"),
    ]
    late, turns = said("A pomelo", "late"), [("Go", "The code is tamarillo, and that is all.")]
    memory.remember(*early)
    memory.remember(said("A lychee"), scope="ana")
    Vault(memory, tmp_path / "vault").take({"Old.md": "We planted a medlar by the gate."})
    token = memory.command("createToken", "token", name="t", role="AGENT", scope="rambutan")["token"]
    backup = backed_up(installation, settings)

    memory.remember(late)
    ear.testify(*hooked(turns))
    Vault(memory, tmp_path / "vault").take({"New.md": "# A\nWe picked a quince.\n# B\nThe shed is red."})
    memory.command("revokeToken", name="t")
    entities = memory.mind("entities { nodes { id name } }")["entities"]["nodes"]
    entity = next(each["id"] for each in entities if "Zebedee" in each["name"])
    choices = [{"entity": entity}, {"keys": ["key", "late"]}, {"scope": "ana"}]
    for choice in (*choices, *({"text": word} for word in ("tamarillo", "rambutan", "medlar", "quince"))):
        assert memory.command("erase", **choice)["errors"] == []
    Bookkeeper(make_shelf(installation.storage, settings)).turn(memory.workspace)
    words = ("Zebedee", "kumquat", "pomelo", "lychee", "tamarillo", "rambutan", "medlar", "quince")
    ledger = backup.with_name("erasures.jsonl").read_text()
    assert not any(word in ledger for word in words)

    with restored(postgres_url, tmp_path / "new", backup) as (copy, report):
        again = memory_of(copy, copy.storage.workspaces.get(memory.workspace.name))
        assert (report.erased > 3, report.reserved > 1, report.revoked) == (True, True, 1)
        assert again.workspace.keyring().tokens[token_digest(token)].revoked_at
        assert again.remember(*early, late).added == 0
        # The hooks again, and a witness that had never been heard.
        Ear(again).testify(*hooked(turns), *read(tmp_path / "s1.jsonl", *transcript(turns)))
        again.remember(*(said(f"Ines knows Orla {n}.", f"new {n}") for n in range(20)))
        Vault(again, tmp_path / "vault").take({"Old.md": "We planted a medlar by the gate. It grows."})
        assert tables_holding(copy, "The shed is red")
        assert [word for word in words if tables_holding(copy, word)] == []
        unread = "SELECT position FROM mindscape.levels WHERE workspace = %s AND level IS NULL"
        assert copy.sql(unread, again.workspace.name) == []
        assert findings(copy, again.workspace) == []

        # Its positions now mean other events, which the same ledger must leave alone.
        kept = "SELECT position FROM mindscape.content ORDER BY 1"
        second = backed_up(copy, Settings(home=tmp_path / "new", backup_dir=backup.parent))
        with restored(postgres_url, tmp_path / "newer", second) as (third, report):
            assert (report.erased, report.reserved, third.sql(kept)) == (0, 0, copy.sql(kept))


def rewritten(backup, **changes):
    path = backup.with_name("rewritten")
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            stored = old.read(name)
            new.writestr(
                name, json.dumps(json.loads(stored) | changes) if name == "manifest.json" else stored
            )
    return path.read_bytes()


def test_a_backup_that_is_damaged_or_too_new_is_refused_before_anything_is_touched(installation, tmp_path):
    backup = backed_up(installation, Settings(home=tmp_path / "home"))
    whole, bad = backup.read_bytes(), backup.with_name("bad")
    inside = zipfile.ZipFile(backup).getinfo("tables/events.copy.zst").header_offset + 120
    for content, cause in (
        (b"", "cut short"),
        (whole[: len(whole) // 2], "cut short"),
        (
            whole[:inside] + bytes([whole[inside] ^ 1]) + whole[inside + 1 :],
            "events.copy.zst in it is not as",
        ),
        (rewritten(backup, version=2, tables="of another shape"), "later release"),
        (rewritten(backup, schema="9999"), "later release"),
    ):
        bad.write_bytes(content)
        with pytest.raises(Refused, match=cause):
            restore_into(installation.url, tmp_path / "new", bad)
    with backup.with_name("erasures.jsonl").open("a") as ledger:
        ledger.write("{}\n")
    with pytest.raises(Refused, match=r"Line \d+ of the ledger"):
        restore_into(installation.url, tmp_path / "new", backup)
    assert not (tmp_path / "new").exists()


def test_a_restore_replaces_nothing_but_its_own_unfinished_work(installation, postgres_url, tmp_path):
    Home(tmp_path / "home").owner_token()
    backup = backed_up(installation, Settings(home=tmp_path / "home"))
    backup.with_name("erasures.jsonl").unlink()
    own = Home(tmp_path / "new").owner_token()
    with scratch_database(postgres_url) as url:
        with (
            patch.object(restoring, "replay", side_effect=KeyboardInterrupt),
            pytest.raises(KeyboardInterrupt),
        ):
            restore_into(url, tmp_path / "new", backup)
        with pytest.raises(Refused, match="A restore into this database has not ended"):
            prepare_database(url)
        notes = restore_into(url, tmp_path / "new", backup).notes
        assert "whatever was erased after it is back" in notes[0]
        assert "its own owner-token" in notes[1]
        with pytest.raises(Refused, match="An installation is here already"):
            restore_into(url, tmp_path / "new", backup)
        with psycopg.connect(url) as database:
            assert database.execute("SELECT restoring FROM mindscape.installation").fetchall() == [(False,)]
    assert Home(tmp_path / "new").owner_token() == own
