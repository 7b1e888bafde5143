"""What each release offered and stored still works. Never edit its folder to make these pass."""

import json
from importlib.metadata import version

import pytest
from graphql import build_schema, find_breaking_changes

from mindscape.application.access import Credentials
from mindscape.domain.topics import decode_payload
from mindscape.graphql.schema import schema
from mindscape.infrastructure.backups.exported import ExportReader
from mindscape.infrastructure.backups.importing import import_log
from tests.released.freezing import HERE, answer, made_up_token
from tests.released.surface import surface
from tests.support.backups import findings, restored
from tests.support.installation import CAUSE

RELEASES = sorted(path.parent for path in HERE.glob("*/surface.txt"))

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def breaks(release, offered):
    promised = build_schema((release / "schema.graphql").read_text(), assume_valid=True)
    return [change.description for change in find_breaking_changes(promised, offered)]


def check(installation, workspace, frozen):
    assert findings(installation, workspace) == []
    stored = "SELECT topic, topic_version, payload FROM mindscape.events WHERE workspace = %s"
    assert len([decode_payload(*row) for row in installation.sql(stored, workspace.name)]) >= frozen["head"]
    for asked in frozen["answers"]:
        assert answer(installation, workspace, frozen["questions"], asked["variables"]) == asked["data"]


def test_this_version_is_frozen():
    assert HERE / version("mindscape") in RELEASES, "Run `python -m scripts.freeze`."


@each_release
def test_the_schema_breaks_no_query_of_a_release(release):
    assert breaks(release, schema._schema) == []


def test_a_breaking_change_would_be_noticed():
    text = (RELEASES[0] / "schema.graphql").read_text()
    for old, new in [
        ("  recordedAt: DateTime!\n  actor:", "  actor:"),
        ("  head: BigInt!\n  projected:", "  head: BigInt\n  projected:"),
        ("input SkipEventInput {", "input SkipEventInput {\n  why: String!"),
        ("  VIEWER\n", ""),
    ]:
        assert old in text
        text = text.replace(old, new, 1)
    found = breaks(RELEASES[0], build_schema(text, assume_valid=True))
    assert [sum(name in it for it in found) for name in ("recordedAt", "head", "why", "VIEWER")] == [1] * 4


@each_release
def test_no_name_of_a_release_has_gone(release):
    assert set((release / "surface.txt").read_text().splitlines()) - surface() == set()


@each_release
def test_its_backup_restores_and_answers_as_it_did(release, postgres_url, tmp_path):
    frozen = json.loads((release / "answers.json").read_text())
    name = frozen["workspace"]
    with restored(postgres_url, tmp_path, release / "database.backup") as (installation, report):
        assert (report.faults, report.events[name]) == ([], frozen["head"])
        check(installation, installation.storage.workspaces.get(name), frozen)
        identifying = installation.services().authenticator.identify(Credentials(made_up_token(name), None))
        assert installation.loop.run_until_complete(identifying).actor == "token:reader"


@each_release
def test_its_export_imports_and_answers_as_it_did(release, installation):
    frozen, empty = json.loads((release / "answers.json").read_text()), installation.workspace()
    with (release / "log.jsonl.gz").open("rb") as file:
        done = import_log(installation.storage.views, empty, ExportReader(file, 1 << 20), CAUSE)
    assert done.added == frozen["head"]
    installation.storage.workspaces.forget(empty.name)
    workspace = installation.storage.workspaces.get(empty.name)
    installation.project(workspace)
    check(installation, workspace, frozen)
