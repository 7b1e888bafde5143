import re

import pytest
from playwright.sync_api import expect

from tests.support.acting import Pair
from tests.support.tenant import Tenant

HUGE = 2**70 + 1


@pytest.fixture
def ada(server, workspace):
    return Pair(Tenant(server, workspace.name))


def stored(ada, action, fields="verdict"):
    return ada.tenant.ask(f"query($id: ID!) {{ action(id: $id) {{ {fields} }} }}", id=action["id"])["action"]


def press(screen, label, key):
    expect(screen.page.get_by_role("button", name=label, exact=True)).to_be_enabled()
    screen.page.keyboard.press(key)


def test_a_key_decides_only_the_action_in_view(screen, workspace, ada):
    page, sheet, rows = screen.page, screen.region("Action"), screen.buttons("Actions")
    keyboard, approve = page.keyboard, page.get_by_role("button", name="Approve", exact=True)
    raced, rejected = ada.ask(arguments={"to": "raced"}), ada.ask(arguments={"to": "rejected"})
    edited = ada.ask(arguments={"to": "<b>cy\u202e</b>", "id": HUGE})
    held = ada.ask(arguments={"to": "held"}, reason="The invoice\u200b is due.")

    screen.open(workspace.link())
    expect(page).to_have_title("(4) Mindscape")
    screen.organisms.filter(has_text="ada, waiting").get_by_role("button").click()
    expect(screen.cards).to_contain_text("email.send and 3 more to be approved")
    screen.buttons("Pending actions").last.click()
    for text in ("The invoiceU+200B is due.", "it asks first", "23 h 59 min left", "T2 ask · score 0.05"):
        expect(sheet).to_contain_text(text)

    newcomer = ada.ask(arguments={"to": "newcomer"})
    expect(rows).to_have_count(5)
    expect(approve).to_be_enabled()
    assert screen.serious_faults() == []
    keyboard.down("y")
    expect(sheet).to_contain_text(f'"to": "<b>cyU+202E</b>", "id": {HUGE}')
    expect(approve).to_be_enabled()
    keyboard.down("y")
    keyboard.up("y")
    assert [stored(ada, each)["verdict"] for each in (newcomer, held)] == ["PENDING", "ALLOWED"]

    press(screen, "Edit", "e")
    editor = sheet.get_by_role("textbox")
    expect(editor).to_have_value(re.compile(rf"cy\\u202E.*{HUGE}", re.DOTALL))
    editor.fill('{"id": 1,}')
    keyboard.press("Control+Enter")
    expect(screen.alerts).to_contain_text("That is not JSON.")
    editor.fill(f'{{"id": {HUGE + 2}}}')
    keyboard.press("Control+Enter")
    expect(sheet).to_contain_text('"rejected"')
    assert stored(ada, edited, "word arguments") == {"word": "EDITED", "arguments": {"id": HUGE + 2}}

    press(screen, "Reject", "n")
    keyboard.type("Not by mail")
    keyboard.press("Enter")
    expect(sheet).to_contain_text('"raced"')
    assert stored(ada, rejected, "decision { reason }") == {"decision": {"reason": "Not by mail"}}

    expect(approve).to_be_enabled()
    ada.decide(raced, False)
    expect(screen.alerts).to_contain_text("Too late. It was already rejected, by owner.")
    expect(rows).to_have_count(1)
    keyboard.press("y")
    expect(sheet).to_contain_text('"raced"')
    keyboard.press("k")
    expect(approve).to_be_enabled()
    expect(sheet).to_contain_text('"newcomer"')
    assert stored(ada, newcomer)["verdict"] == "PENDING"
    expect(page).to_have_title("(1) Mindscape")

    screen.press("Decided")
    expect(rows).to_contain_text(["Rejected", "Rejected", "Approved with edits", "Approved"])

    screen.open(workspace.link(view="inbox", token=ada.tenant.token("VIEWER")))
    expect(sheet).to_contain_text('"newcomer"')
    expect(approve).to_have_count(0)


def test_ghosts_are_endorsed_in_bulk_until_a_promotion_is_granted(screen, workspace, ada):
    page, sheet = screen.page, screen.region("Promotion")
    ada.set_tier("T0")
    ghosts = [ada.ask(arguments={"number": n}) for n in range(3)]

    screen.open(workspace.link())
    screen.buttons("Bubbles").filter(has_text="Withheld: email.send").first.click()
    expect(screen.cards).to_contain_text('"number": 2')
    screen.view("Inbox")
    screen.press("To review 3")
    page.get_by_role("checkbox", name="All").check()
    late = ada.ask()
    expect(screen.buttons("Actions")).to_have_count(4)
    screen.press("Endorse 3")
    expect(page).to_have_title("(1) Mindscape")
    assert [stored(ada, each, "word")["word"] for each in (*ghosts, late)] == [*["ENDORSED"] * 3, None]

    screen.press("Promotions 1")
    expect(sheet.get_by_role("list", name="Latest evidence").get_by_role("listitem")).to_have_count(3)
    press(screen, "Grant T1", "y")
    expect(sheet).to_contain_text("no longer proposed")
    expect(page).to_have_title("Mindscape")

    suggested = ada.ask(arguments={"idea": 1})
    screen.press("To review 2")
    expect(screen.region("Action")).to_contain_text("Suggested")
    press(screen, "Approve", "y")
    expect(page.get_by_role("status", name="Last answer")).to_have_text("Approved email.send for ada.")
    assert stored(ada, suggested)["verdict"] == "ALLOWED"
    screen.view("Reef")
    expect(screen.buttons("Expeditions").first).to_contain_text("Action: email.send, at T1")
