import json
from concurrent.futures import ThreadPoolExecutor

from mindscape.application.clock import now
from mindscape.application.control.actions import decide_action, load_action, request_action
from mindscape.application.talk.tools.errands import Errands
from mindscape.application.talk.tools.work import assistant_in
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed
from tests.support.acting import Pair, refusal
from tests.support.chat import Says, results
from tests.support.hearing import Ear, read, transcript
from tests.support.memory import Memory, drained
from tests.support.processes import eventually
from tests.support.talk import say

ASSISTANT = "mindscape.assistant"
OUTCOME = "outcome { favourable reason }"


def use(tenant, chat, *calls, token=None, text="Please do it", **input):
    """One step of the model with these calls. Gives how each went."""
    chat.plays(Says(calls=list(calls)))
    return say(tenant, text, token, **input)["reply"]["tools"]


def trusted(tenant, *classes, tier="T3"):
    for each in classes:
        tenant.command("setTier", agent=ASSISTANT, action=each, tier=tier)


def told(uses):
    return [(each["status"], each["summary"]) for each in uses]


def action(tenant, use, fields, token=None):
    return tenant.ask(f'{{ action(id: "{use["actionId"]}") {{ {fields} }} }}', token=token)["action"]


def card(tenant, number, fields="title column"):
    return tenant.mind(f"card(number: {number}) {{ {fields} }}", position=tenant.settle())["card"]


def test_a_card_waits_once_for_the_owner_and_the_worker_adds_it_as_edited(tenant, chat):
    adding = ("add_card", {"title": "Fix the kiln", "board": "shop"})
    [first, again] = use(tenant, chat, adding, adding)
    assert results(chat.requests[-1])[0] == (
        "THIS CALL HAS NOT RUN YET. It waits for the owner's approval to add the card “Fix the kiln”."
    )
    assert (first["status"], first, card(tenant, 1)) == ("WAITING", again, None)
    asked = action(tenant, first, "agent action arguments traceId")
    turn = tenant.mind("threads { turns { id } }")["threads"][0]["turns"][0]["id"]
    assert asked == {"agent": ASSISTANT, "action": "card.add", "arguments": adding[1], "traceId": turn}
    guarded = tenant.token("VIEWER", ceiling="SENSITIVE")
    drained(tenant)
    assert action(tenant, first, "arguments", guarded) == {"arguments": None}

    edit = {"title": "Mend the kiln", "body": "It cracked.", "board": "shop"}
    tenant.command("decideAction", id=first["actionId"], approve=True, arguments=edit)
    outcome = eventually(lambda: action(tenant, first, OUTCOME)["outcome"])
    assert outcome == {"favourable": True, "reason": "Added card #1."}
    assert card(tenant, 1, "title description board addedBy") == {
        "title": "Mend the kiln",
        "description": "It cracked.",
        "board": "shop",
        "addedBy": ASSISTANT,
    }
    assert action(tenant, first, "arguments", guarded) == {"arguments": None}
    assert use(tenant, chat, adding)[0]["actionId"] != first["actionId"]


def test_once_trusted_it_does_each_of_the_five_at_once(tenant, chat):
    trusted(tenant, "card.add", "card.move", "note.write", "entity.alias", "message.reprocess")
    said = {"text": "I met my sister Ines Duarte in Lisbon.", "speaker": "Ana"}
    message = tenant.command("remember", messages=[said])["position"]
    drained(tenant)
    entity = tenant.mind('entity(name: "Ines Duarte") { id }')["entity"]["id"]
    uses = use(
        tenant,
        chat,
        ("add_card", {"title": "Fix the kiln"}),
        ("move_card", {"number": 1, "column": "review"}),
        ("move_card", {"number": 1, "column": "review"}),
        ("write_note", {"text": "The glaze needs a slower firing."}),
        ("add_alias", {"entity": "Ines Duarte", "alias": "Nessa"}),
        ("add_alias", {"entity": f"entity:default:{entity}", "alias": "Nessa"}),
        ("reprocess", {"about": f"entity:default:{entity}"}),
        ("reprocess", {"about": f"event:{message}"}),
    )
    assert told(uses) == [
        ("DONE", "Added card #1."),
        ("DONE", "Moved card #1 to review."),
        ("DONE", "Card #1 is in review already."),
        ("DONE", "Wrote the note into the journal."),
        ("DONE", "Added the alias."),
        ("DONE", "It goes by that name already."),
        *[("DONE", "Queued 1 message to be read again.")] * 2,
    ]
    assert [place for place, each in enumerate(uses) if not each["actionId"]] == [2, 5]
    assert action(tenant, uses[0], f"told {OUTCOME}")["outcome"]["favourable"]
    found = tenant.mind(
        """entity(name: "Nessa") { id } episodes(conversation: "journal") { nodes { text speaker author } }
        events(topics: ["message.reprocess_requested"]) { nodes { actor payload } }""",
        position=drained(tenant),
    )
    assert card(tenant, 1) == {"title": "Fix the kiln", "column": "REVIEW"}
    assert found["entity"] == {"id": entity}
    assert found["episodes"]["nodes"] == [
        {"text": "The glaze needs a slower firing.", "speaker": "assistant", "author": "AGENT"}
    ]
    assert found["events"]["nodes"] == [{"actor": ASSISTANT, "payload": {"messages": [message]}}] * 2


def test_what_may_not_or_cannot_be_done_does_not_run_and_says_why(tenant, chat):
    viewer = tenant.token("VIEWER")
    assert told(use(tenant, chat, ("add_card", {"title": "Mine"}), token=viewer)) == [
        ("NOT_RUN", "This viewer token may not change the board.")
    ]
    tenant.command("addCard", title="Held")
    tenant.command("claimCard", number=1, agent="ada")
    unasked = use(
        tenant,
        chat,
        ("add_card", {"title": " "}),
        ("move_card", {"number": 7, "column": "done"}),
        ("move_card", {"number": 1, "column": "done"}),
        ("move_card", {"number": 1, "column": "sideways"}),
        ("write_note", {"text": ""}),
        ("add_alias", {"entity": "Nobody", "alias": "No one"}),
        ("reprocess", {"about": "run:none"}),
        ("reprocess", {"about": "everything"}),
    )
    reasons = "needs a title", "does not exist", "held by ada", "do not fit", "needs text", "No such entity"
    for each, reason in zip(unasked, (*reasons, "No remembered message", "Give a key"), strict=True):
        assert (each["status"], each["actionId"], reason in each["summary"]) == ("NOT_RUN", None, True), each

    gate = {"id": "no-notes", "description": "Keep out of the journal.", "action": "note.write"}
    tenant.command("applyPolicy", text=json.dumps({"name": "house", "gates": {"hard": [gate]}}))
    trusted(tenant, "card.add", tier="T0")
    denied, withheld = use(tenant, chat, ("write_note", {"text": "Hm."}), ("add_card", {"title": "Hm"}))
    assert (denied["status"], withheld["status"]) == ("NOT_RUN", "NOT_RUN")
    assert denied["summary"].startswith("It was denied.")
    assert "Keep out of the journal." in denied["summary"]
    assert withheld["summary"].startswith("It was withheld. mindscape.assistant is at T0")
    trusted(tenant, "card.add", tier="T1")
    assert use(tenant, chat, ("add_card", {"title": "Hm"}))[0]["status"] == "WAITING"
    assert card(tenant, 2) is None


def test_a_request_is_erased_with_what_the_model_read_for_it(tenant, chat):
    tenant.command("remember", messages=[{"text": "The kiln cracked.", "key": "kiln"}])
    drained(tenant)
    reading = ("run_query", {"query": "{ mind { episodes(last: 1) { nodes { text } } } }"})
    _, waiting = use(tenant, chat, reading, ("add_card", {"title": "The kiln cracked"}))
    tenant.command("erase", keys=["kiln"])
    assert action(tenant, waiting, "arguments reason") == {"arguments": None, "reason": None}


def test_no_token_may_ask_under_the_assistant_s_name(tenant):
    for token in (tenant.token("AGENT"), None):
        asked = Pair(tenant, ASSISTANT, "card.add", token).request(arguments={"title": "Mine"})
        assert refusal(asked) == "That name is reserved for Mindscape's own organisms."


def test_what_was_approved_while_no_worker_ran_is_done_exactly_once_by_any_number_of_them(installation):
    workspace = installation.workspace()
    owner, assistant = Principal("owner", Role.OWNER, workspace.name), assistant_in(workspace)

    def approved(title, edits=None, sender=assistant):
        request = Request(Deed(ASSISTANT, "card.add", {"title": title}))
        id = request_action(workspace, request, sender, now())[0].action.request.id
        decide_action(workspace, id, True, edits, None, owner, now())
        return id

    misfit, good = approved("One", {"heading": "One"}), approved("Two")
    foreign = approved("Three", sender=Principal("mindscape", Role.AGENT, workspace.name))
    installation.project(workspace)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: Errands(installation.storage.views, 1000).turn(workspace), range(3)))
    installation.project(workspace)
    Errands(installation.storage.views, 1000).turn(workspace)

    board = installation.ask(workspace, "{ mind { board { columns { cards { nodes { title } } } } } }")
    columns = board["mind"]["board"]["columns"]
    assert [card["title"] for column in columns for card in column["cards"]["nodes"]] == ["Two"]
    ended = [load_action(workspace, id, owner) for id in (misfit, good, foreign)]
    assert [each.action.succeeded for each in ended] == [False, True, None]
    assert ended[0].events[-1].label.startswith("The edited arguments do not fit")
    assert [event.payload.topic for event in ended[1].events[2:]] == ["action.begun", "action.ended"]


def test_the_worker_adds_an_alias_and_has_the_messages_of_a_run_or_a_span_read_again(installation, tmp_path):
    memory = Memory(installation)
    workspace, ear = memory.workspace, Ear(memory)
    ear.testify(*read(tmp_path / "s1.jsonl", *transcript([("I met my sister Ines Duarte.", "Good.")])))
    memory.work()
    [(prompt, trace, span), (reply, *_)] = ear.messages(fields="p: position traceId spanId")
    entity = memory.mind('entity(scope: "/src/shop", name: "Ines Duarte") { id }')["entity"]["id"]
    for name, arguments in (
        ("entity.alias", {"entity": f"entity:/src/shop:{entity}", "alias": "Nessa"}),
        ("message.reprocess", {"about": f"span:{trace}:{span}"}),
        ("message.reprocess", {"about": "run:s1"}),
    ):
        request = Request(Deed(ASSISTANT, name, arguments))
        asked, _ = request_action(workspace, request, assistant_in(workspace), now())
        memory.command("decideAction", id=asked.action.request.id, approve=True)
    installation.project(workspace)
    assert Errands(installation.storage.views, 1000).turn(workspace)

    found = memory.mind(
        """entity(scope: "/src/shop", name: "Nessa") { id }
        events(topics: ["message.reprocess_requested"]) { nodes { payload } }"""
    )
    assert found["entity"] == {"id": entity}
    assert [it["payload"]["messages"] for it in found["events"]["nodes"]] == [[prompt], [prompt, reply]]
