import json

import pytest

from tests.support.memory import drained
from tests.support.processes import eventually
from tests.support.tools import over_http
from tests.support.vaults import write

NOTES = {"Garden.md": "## Figs\nPrune in March. [[Shed]]", "yard/Shed.md": "[[Ladder]]"}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.mark.anyio
async def test_the_command_line_and_the_tools_name_the_note_and_walk_its_links(tenant, tmp_path):
    folder = write(tmp_path / "home", NOTES | {"talk.jsonl": '{"speaker": "Ana", "text": "Hello."}\n'})
    assert "2 new or changed, in 2 new passages" in tenant.cli("import", str(folder)).stdout
    drained(tenant)
    assert "home/Garden.md \u203a Figs" in tenant.cli("recall", "prune").stdout
    walked = tenant.cli("notes", "links", "garden", "--depth", "2").stdout
    assert walked.splitlines() == ["Garden.md", "  → yard/Shed.md", "    → Ladder (unresolved)"]
    async with over_http(tenant) as tools:
        found = (await tools.call("recall", query="prune"))["results"][0]
        assert (found["note"], found["heading"]) == ("Garden.md", "Figs")
        walk = await tools.call("walk_links", note="Shed", direction="backward")
        assert walk["notes"] == [{"note": "Garden.md", "depth": 1, "links_to": "yard/Shed.md"}]
    assert json.loads(tenant.cli("notes", "forget", str(folder), "--json").stdout)["removed"] == 2
    tenant.settle()
    assert tenant.mind("episodes { nodes { text } }")["episodes"]["nodes"] == [{"text": "Hello."}]


def test_the_server_follows_a_watched_vault(tenant, tmp_path):
    def texts():
        return [
            n["text"] for n in tenant.mind('episodes(scope: "own") { nodes { text } }')["episodes"]["nodes"]
        ]

    folder = write(tmp_path / "home", NOTES)
    tenant.cli("notes", "watch", str(folder), "--scope", "own")
    eventually(lambda: len(texts()) == 2)
    (folder / "yard/Shed.md").unlink()
    write(folder, {"Garden.md": "Prune in June."})
    eventually(lambda: texts() == ["Garden\n\nPrune in June."])
    tenant.command("unwatchFolder", path=str(folder))
