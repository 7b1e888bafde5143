"""The board over the real server."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from mindscape.application.board import changing
from mindscape.application.clock import now
from mindscape.domain.access import Principal, Role
from mindscape.domain.board.cards import Column
from mindscape.domain.board.hand import Hand
from mindscape.domain.events import Cause
from tests.support import glimpses

RECEIPT = "position number claim { id holder until } errors { code field message }"
BOARD = "name openCards columns { column cards { nodes { number title claim { holder } } } }"


def do(tenant, verb, token=None, fields="", **input):
    query = f"""mutation($input: {verb[0].upper()}{verb[1:]}CardInput!) {{
        receipt: {verb}Card(input: $input) {{ {RECEIPT} {fields} }} }}"""
    return tenant.ask(query, token=token, input=input)["receipt"]


def filled(board):
    columns = {each["column"]: each["cards"]["nodes"] for each in board["columns"]}
    return {name: [card["title"] for card in cards] for name, cards in columns.items() if cards}


def at_once(count, act):
    start = Barrier(count)

    def when_all_are_ready(number):
        start.wait()
        return act(number)

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(when_all_are_ready, range(count)))


def test_of_twenty_agents_racing_for_a_card_one_wins_and_the_others_are_told_who(tenant):
    tokens = [tenant.token("AGENT", f"t{n}", agent=f"agent-{n}") for n in range(20)]
    do(tenant, "add", title="The prize")
    receipts = at_once(20, lambda n: do(tenant, "claim", tokens[n], number=1))

    [winner] = [f"agent-{n}" for n, receipt in enumerate(receipts) if not receipt["errors"]]
    refusals = [error for receipt in receipts for error in receipt["errors"]]
    assert [error["code"] for error in refusals] == ["HELD"] * 19
    assert all(f"held by {winner} until" in error["message"] for error in refusals)
    assert {receipt["claim"]["holder"] for receipt in receipts} == {winner}
    tenant.settle()
    assert tenant.mind(
        'card(number: 1) { claim { holder } } events(topics: ["card.claimed"]) { totalCount }'
    ) == {
        "card": {"claim": {"holder": winner}},
        "events": {"totalCount": 1},
    }

    for _ in range(5):
        do(tenant, "add", title="More")
    receipts = at_once(20, lambda n: do(tenant, "claimNext", tokens[n]))
    assert sorted(filter(None, (receipt["number"] for receipt in receipts))) == [2, 3, 4, 5, 6]
    assert not any(receipt["errors"] for receipt in receipts)


def test_a_claim_that_another_process_overtakes_is_decided_again_without_any_projection(installation):
    workspace = installation.workspace()
    ada = Principal("token:ada", Role.AGENT, workspace.name, "ada")
    for _ in range(2):
        changing.change_cards(workspace, ada, lambda hand: hand.add("b", Column.TODO, "Work", ""))

    def overtaken(hand):
        changes = hand.claim_next("b", Column.TODO, 60)
        if hand.deck.version == 2:
            theirs = Hand(hand.deck, "bo", hand.now_us).claim(1, 60)
            workspace.save(*hand.deck.events(theirs, Cause("token:bo", now())))
        return changes

    assert changing.change_cards(workspace, ada, overtaken).number == 2
    assert [card.claim.holder for card in changing.deck_of(workspace).cards.values()] == ["bo", "ada"]


def test_an_agent_reads_and_works_the_board_as_itself_and_each_stage_stays_in_the_past(tenant):
    ada = tenant.token("AGENT", agent="ada", scope="own", ceiling="OPEN")
    tenant.testify(glimpses.glimpse(1, "prompt", project="/src/garden"))
    added = do(tenant, "add", board="/src/Shop", title="Mend\nthe cart", description="It drops items.")
    refused = do(tenant, "claimNext", ada, board="shop", agent="bo")
    assert refused["errors"][0]["message"] == "This token may speak only for 'ada'."
    claimed = do(tenant, "claimNext", ada, "card { title description board }", board="shop")
    assert claimed["card"] == {"title": "Mend the cart", "description": "It drops items.", "board": "Shop"}
    do(tenant, "move", ada, number=1, board="bank", column="REVIEW", note="Key sk-Abcdefghijklmnopqrstuvwx")
    closed = do(tenant, "close", number=1)
    deleted = do(tenant, "delete", ada, "card { number }", number=1)
    assert (deleted["errors"], deleted["card"]) == ([], None)

    def seen(selection, receipt):
        query = f"query($p: BigInt) {{ mind(position: $p) {{ {selection} }} }}"
        return tenant.ask(query, token=ada, p=receipt["position"])["mind"]

    stages = [seen(f"boards {{ {BOARD} }}", each)["boards"] for each in (added, claimed, closed, deleted)]
    assert [{board["name"]: filled(board) for board in boards} for boards in stages] == [
        {"Shop": {"TODO": ["Mend the cart"]}},
        {"Shop": {"DOING": ["Mend the cart"]}},
        {"bank": {"DONE": ["Mend the cart"]}},
        {},
    ]
    history = seen("card(number: 1) { history { nodes { kind by text at } } }", closed)["card"]["history"]
    assert [(each["kind"], each["by"], each["text"]) for each in history["nodes"]] == [
        ("ADDED", "owner", "Mend the cart"),
        ("DESCRIBED", "owner", "It drops items."),
        ("CLAIMED", "ada", None),
        ("NOTED", "ada", "Key [masked]"),
        ("MOVED", "ada", None),
        ("CLOSED", "owner", None),
    ]
    then = tenant.mind("card(number: 1) { claim { holder } }", at=history["nodes"][2]["at"])
    assert then == {"card": {"claim": {"holder": "ada"}}}
    assert tenant.mind("boards(withProjects: true) { name }")["boards"] == [{"name": "garden"}]
    assert (
        "may not read"
        in tenant.error("{ mind { boards(withProjects: true) { name } } }", token=ada)["message"]
    )


def test_an_agent_follows_a_board_live_and_sees_a_claim_lapse_with_no_event(tenant):
    def holders(board):
        return [card["claim"] for each in board["columns"] for card in each["cards"]["nodes"]]

    with tenant.socket(tenant.token("AGENT")) as socket:
        assert filled(socket.subscribe(f'subscription {{ board(name: "shop") {{ {BOARD} }} }}').next()) == {}
        tenant.testify(glimpses.glimpse(1, "prompt"))
        do(tenant, "add", board="shop", title="Pay")
        assert filled(socket.next()) == {"TODO": ["Pay"]}
        do(tenant, "claim", number=1, agent="bo")
        assert holders(socket.next()) == [{"holder": "bo"}]
        do(tenant, "renew", number=1, agent="bo", leaseSeconds=1)
        socket.until(lambda board: holders(board) == [None])
    assert tenant.mind("card(number: 1) { lapsedClaim { holder } }")["card"]["lapsedClaim"] == {
        "holder": "bo"
    }


def test_bad_input_is_refused_by_field_and_records_nothing(tenant):
    head = do(tenant, "add", title="Pay")["position"]
    for verb, input, field in [
        ("add", {"title": " \n"}, "title"),
        ("add", {"title": "x" * 201, "board": "new"}, "title"),
        ("add", {"title": "x", "description": "x" * 20_001}, "description"),
        ("add", {"title": "x", "board": ""}, "board"),
        ("add", {"title": "x", "board": "erased-" + "0" * 16}, "board"),
        ("add", {"title": "x", "agent": "\x1b[2J"}, "agent"),
        ("edit", {"number": 1}, "title"),
        ("note", {"number": 1, "note": " "}, "note"),
        ("move", {"number": 1, "before": 9, "note": "Here."}, "before"),
        ("move", {"number": 1, "before": 1, "after": 1}, "after"),
        ("claim", {"number": -1}, "number"),
        ("claim", {"number": 1, "leaseSeconds": 0}, "leaseSeconds"),
        ("claimNext", {"board": "empty", "leaseSeconds": 10**9}, "leaseSeconds"),
        ("claimNext", {"column": "DONE"}, "column"),
        ("renew", {"number": 1}, "number"),
    ]:
        assert [error["field"] for error in do(tenant, verb, **input)["errors"]] == [field], (verb, input)
    assert tenant.mind(
        'events(last: 1, topics: ["card.added", "card.noted", "board.named"]) { nodes { position } }'
    )["events"]["nodes"] == [{"position": head}]


def test_erasing_by_text_takes_a_cards_words_at_every_instant_and_the_board_works_on(tenant):
    do(tenant, "add", board="Quillfeather", title="Call Quillfeather", description="By noon.")
    do(tenant, "add", board="shop", title="Pay", description='{"quillfeather": 1}')
    before = do(tenant, "note", number=2, note="Ask QUILLFEATHER.")["position"]
    preview = tenant.ask('{ erasurePreview(input: {text: "quillfeather"}) { others samples { text } } }')
    assert preview["erasurePreview"]["others"] == 4
    assert {"text": "Call Quillfeather"} in preview["erasurePreview"]["samples"]
    with tenant.socket() as socket:
        socket.subscribe(f'subscription {{ board(name: "quillfeather") {{ {BOARD} }} }}').next()
        assert tenant.command("erase", text="quillfeather")["errors"] == []
        assert filled(socket.next()) == {"TODO": ["(erased)"]}

    cards = "nodes { title description notes { nodes { text } } }"
    past = tenant.mind(f"boards {{ name columns {{ cards(first: 5) {{ {cards} }} }} }}", position=before)
    assert (
        "quillfeather"
        not in json.dumps([past, tenant.mind("events { nodes { payload label body } }")]).lower()
    )
    nameless, _ = past["boards"]
    assert [board["columns"][1]["cards"]["nodes"] for board in past["boards"]] == [
        [{"title": "(erased)", "description": "By noon.", "notes": {"nodes": []}}],
        [{"title": "Pay", "description": "(erased)", "notes": {"nodes": [{"text": "(erased)"}]}}],
    ]
    assert do(tenant, "claimNext", board=nameless["name"])["number"] == 1
    edited = do(tenant, "edit", None, "card { title board }", number=1, title="Call back")
    assert edited["card"] == {"title": "Call back", "board": nameless["name"]}
    named_again = do(tenant, "add", None, "card { board }", board="Quillfeather", title="New")
    assert named_again["card"] == {"board": "Quillfeather"}
