import gzip
import io
import json

import pytest

from mindscape.application.backups.exporting import export_log
from mindscape.application.control.obeying import introduce
from mindscape.application.watches import watch_folder
from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.keeping import RETENTION, drop_bodies
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.vault.drafts import Terms
from mindscape.domain.vault.nightly import NIGHTLY_VAULT_ID, NightlyVault, nightly_after, set_nightly
from mindscape.domain.watches import Watch
from mindscape.infrastructure.backups.exported import ExportReader, is_export
from mindscape.infrastructure.backups.importing import import_log
from tests.projections.memories import memory_of
from tests.support.backups import answers, findings, lived
from tests.support.installation import CAUSE
from tests.support.memory import said
from tests.support.otlp import export, span


def exported(installation, workspace):
    return b"".join(export_log(installation.storage.views, workspace.name))


def imported(installation, workspace, content):
    reader = ExportReader(io.BufferedReader(io.BytesIO(content)), 1 << 20)
    done = import_log(installation.storage.views, workspace, reader, CAUSE)
    installation.storage.workspaces.forget(workspace.name)
    return done, installation.storage.workspaces.get(workspace.name)


def test_an_imported_log_gives_the_same_answers_and_passes_verify(installation):
    original, empty = lived(installation), installation.workspace()
    memory = memory_of(installation, original)
    memory.remember(said("A kumquat", "gone"))
    memory.command("erase", keys=["gone"])
    original.observe(
        [drop_bodies([installation.record(original, export(span(9, {"a": "b"}, trace=9)))], CAUSE)]
    )
    memory.remember(said("Not read yet \u2028 é"))
    installation.project(original)
    introduce(empty, RETENTION)
    installation.project(empty)
    head, content = original.store.max_notification_id(), exported(installation, original)
    assert b"kumquat" not in content
    assert [json.loads(line).get("position") for line in content.splitlines()] == [
        None,
        *range(1, head + 1),
        None,
    ]

    done, copy = imported(installation, empty, content)
    installation.project(copy)
    assert done.added == head
    assert answers(installation, copy, head) == answers(installation, original, head)
    assert findings(installation, copy) == []
    assert exported(installation, copy).splitlines()[1 : head + 1] == content.splitlines()[1:-1]
    assert imported(installation, copy, content)[0].added == 0
    with pytest.raises(Unavailable, match="imported into this workspace just now"):
        memory_of(installation, empty).remember(said("Under the old key"))


def test_the_tokens_folders_and_vault_of_a_log_grant_nothing_where_it_arrives(installation):
    source, target = (memory_of(installation, installation.workspace()) for _ in range(2))
    source.command("createToken", name="theirs", role="OWNER")
    watch_folder(source.workspace, Watch("/home/someone", None), CAUSE)
    vault = NightlyVault("/home/someone/vault", Terms(Sensitivity.OPEN, False))
    source.workspace.save(set_nightly(None, vault, CAUSE))
    target.command("createToken", name="ours", role="AGENT", scope="ana")
    _, copy = imported(installation, target.workspace, exported(installation, source.workspace))
    tokens = [(token.name, token.scope, bool(token.revoked_at)) for token in copy.keyring().tokens.values()]
    assert tokens == [("theirs", None, True), ("ours", "ana", False)]
    assert (copy.watches().folders, nightly_after(copy.last_event(NIGHTLY_VAULT_ID))) == ({}, None)


def test_a_damaged_file_changes_nothing_and_one_saved_otherwise_is_taken(installation, tmp_path):
    memory, empty = memory_of(installation, installation.workspace()), installation.workspace()
    memory.remember(said("Maren lives in Gent. Süß!", "1"), said("Two", "2"))
    whole, before = exported(installation, memory.workspace), exported(installation, empty)
    lines = whole.splitlines(keepends=True)
    for content, cause in (
        (b"".join(lines[:-1]), "cut short after line 4"),
        (whole[:-150], "line 4 cannot be read"),
        (gzip.compress(whole)[:-40], "cannot be unpacked"),
        (b"".join(lines[1:]), "does not begin with its header"),
        (b"".join(lines[:2] + lines[3:]), "line 3 holds event 3, where 2 belongs"),
        (whole + whole, "line 6 comes after its end"),
        (whole.replace(b"Gent", b"Rome"), "at event 2: The event's body does not match"),
        (whole.replace(b"Gent", b"\\u0000"), "cannot hold NUL"),
        (whole.replace(b'"actor":"owner"', b'"actor":"other"'), "at event 1: The event does not match"),
        (whole.replace(b'"stage":0', b'"stage":1'), "do not match the checksum"),
        (whole.replace(b'"version":1', b'"version":2'), "later release"),
        (whole.replace(b"message.remembered", b"message.dreamt"), "later release"),
    ):
        with pytest.raises(Refused, match=cause):
            imported(installation, empty, content)
    assert exported(installation, empty) == before
    with pytest.raises(Refused, match="is not empty"):
        imported(installation, memory.workspace, before)

    (file := tmp_path / "log").write_bytes(b"".join(lines[1:]))
    assert is_export(file)
    file.write_text("".join(f"{json.dumps(json.loads(line))}\r\n" for line in lines), "utf-16")
    assert is_export(file)
    assert imported(installation, empty, file.read_bytes())[0].added == 3
