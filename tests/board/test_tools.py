"""The board as a model, a Python agent and a terminal use it."""

import json
import re

import pytest

from mindscape_client import Board, Client, Held, Refused
from tests.client.arrivals import run_agent
from tests.support.scratch import CHECKOUT
from tests.support.tools import over_http


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.mark.anyio
async def test_one_model_files_a_card_and_another_takes_it_over_with_the_notes(tenant):
    bound = tenant.token("AGENT", agent="ada")
    async with (
        over_http(tenant, bound, "?project=/src/shop&scope=other&agent=boss") as ada,
        over_http(tenant, query="?project=/home/bo/shop&agent=bo") as bo,
        over_http(tenant, tenant.token("VIEWER")) as viewer,
    ):
        assert (await ada.call("claim_card"))["number"] is None
        filed = await ada.call("add_card", title="Mend the cart", description="It drops items.")
        assert filed == {"number": 1, "board": "shop", "column": "todo"}
        await ada.call("add_card", title="Audit", board="bank", column="backlog")
        claim = (await ada.call("claim_card", minutes=5))["claim"]
        for tool in ("claim_card", "close_card", "delete_card", "renew_claim"):
            assert "held by ada until" in await bo.refusal(tool, number=1)
        assert (await ada.call("renew_claim", number=1, claim=claim))["held_by"] == "ada"
        await ada.call("release_card", number=1, claim=claim, note="The test is written.")

        taken = await bo.call("claim_card")
        assert (taken["description"], taken["held_by"]) == ("It drops items.", "bo")
        assert [(note["by"], note["text"]) for note in taken["notes"]] == [("ada", "The test is written.")]
        await bo.call("edit_card", number=1, title="Mend the basket")
        await bo.call("move_card", number=1, column="review", claim=taken["claim"])
        await ada.call("note_card", number=1, note="Looks right.")
        assert await ada.call("list_cards", column="review") == {
            "board": "shop",
            "review": [{"number": 1, "title": "Mend the basket", "note_count": 2}],
            "other_boards": ["bank"],
        }
        assert (await ada.call("close_card", number=1))["column"] == "done"
        assert await ada.call("delete_card", number=2) == {"number": 2, "deleted": True}
        assert (await viewer.call("read_card", number=1))["added_by"] == "ada"
        assert "no card #2" in await viewer.refusal("read_card", number=2)
        assert "may not change the board" in await viewer.refusal("add_card", title="Mine")
        assert "Invalid enum value" in await ada.refusal("move_card", number=1, column="later")


def test_the_client_claims_pages_and_stops_when_its_claim_has_ended(tenant):
    with Client(tenant.server.url, tenant.token("AGENT")) as client:
        one, twin = (Board("shop", agent="coder", client=client) for _ in range(2))
        assert one.claim_next(wait=0.01) is None
        adds = (
            f'c{n}: addCard(input: {{board: "shop", title: "Card {n}"}}) {{ number }}' for n in range(1, 53)
        )
        tenant.ask(f"mutation {{ {' '.join(adds)} }}")
        card = one.claim_next(lease=60)
        assert (card.title, card.holder, card.column) == ("Card 1", "coder", "doing")
        assert [each.number for each in twin.cards()] == list(range(2, 53))
        card = one.renew(card, lease=600)
        assert card.until > one.claim(2, lease=60).until

        tenant.command("releaseCard", number=1)
        with pytest.raises(Refused, match="has ended"):
            one.close(card)
        theirs = twin.claim(1)
        with pytest.raises(Held) as held:
            one.close(card)
        assert (held.value.holder, held.value.until) == ("coder", theirs.until)
        closed = twin.close(twin.edit(theirs, title="First"), "All done.")
        assert (closed.column, closed.claim, closed.notes[0].text) == ("done", None, "All done.")
        assert one.move(one.reopen(closed), before=3).title == one.cards()[0].title == "First"
        one.delete(1)
        assert one.card(1) is None


def test_the_manuals_agent_works_a_card(tenant):
    [sample] = re.findall(r"(?s)```python\n(.*?)```", (CHECKOUT / "docs/reference/board.md").read_text())
    assert run_agent(tenant, "-c", sample).stderr == ""
    assert tenant.mind("card(number: 1) { column noteCount }")["card"] == {"column": "REVIEW", "noteCount": 1}


def test_the_command_works_the_folders_board_and_sends_no_escape_to_the_terminal(tenant, tmp_path):
    (project := tmp_path / "shop").mkdir()

    def board(*arguments):
        return tenant.cli("board", *arguments, cwd=project)

    assert (
        board("add", "Mend", "\x1b[2Jit", "-d", "One\n\x07two").stdout == "#1 Mend \\x1b[2Jit  (shop, todo)\n"
    )
    assert json.loads(board("claim", "--as", "ada", "--json").stdout)["card"]["claim"]["holder"] == "ada"
    refused = board("close", "1", "--as", "bo")
    assert (refused.returncode, refused.stderr[:29]) == (1, "Card #1 is held by ada until ")
    assert "DOING (1)\n  #1 Mend \\x1b[2Jit  (held by ada until " in board().stdout
    assert board("move", "1", "review", "-m", "Look.").stdout.endswith("(shop, review)\n")
    shown = board("card", "1").stdout
    assert "    One\n    \\x07two\n" in shown
    assert re.search(r"owner noted\n    Look\.\n.* owner moved to shop, review\n", shown)
