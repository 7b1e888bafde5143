"""The Board page."""

from playwright.sync_api import expect

from tests.support.processes import eventually

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def send(workspace, verb, **input):
    call = f"it: {verb}Card(input: $input) {{ errors {{ message }} }}"
    query = f"mutation($input: {verb.title()}CardInput!) {{ {call} }}"
    assert workspace.ask(query, input=input) == {"it": {"errors": []}}


def stored(workspace, column):
    cards = f"column(column: {column}) {{ cards {{ nodes {{ number }} }} }}"
    query = f'{{ mind {{ board(name: "shop") {{ {cards} }} }} }}'
    return [card["number"] for card in workspace.ask(query)["mind"]["board"]["column"]["cards"]["nodes"]]


def test_a_person_and_an_agent_share_a_board_and_its_past_cannot_be_changed(screen, workspace):
    page, opened = screen.page, screen.page.get_by_role("complementary", name="Open card")
    dialog = page.get_by_role("dialog")

    def cards(column):
        return screen.region(column).get_by_role("listitem").get_by_role("button")

    page.goto(workspace.link(view="board"))
    expect(screen.region("Board")).to_contain_text("No cards yet")
    screen.press("Add a card")
    dialog.get_by_label("Title").fill("x" * 201)
    dialog.get_by_label("Description").fill(MARKUP)
    dialog.get_by_label("Board").fill("shop")
    screen.press("Add")
    expect(dialog.get_by_role("alert")).to_contain_text("at most 200 characters")
    dialog.get_by_label("Title").fill(MARKUP)
    screen.press("Add")
    expect(cards("To do")).to_contain_text([MARKUP])
    send(workspace, "add", board="/src/shop", title="Pay", agent="ada")
    send(workspace, "add", board="shop", title="Ship", agent="ada")

    cards("To do").nth(2).drag_to(cards("To do").first, target_position={"x": 20, "y": 4})
    eventually(lambda: stored(workspace, "TODO") == [3, 1, 2])
    cards("To do").first.drag_to(screen.region("Backlog"))
    expect(cards("Backlog")).to_contain_text(["Ship"])
    cards("Backlog").first.focus()
    for key in ("ArrowRight", "ArrowDown", "Shift+ArrowUp", "Shift+ArrowRight", "Shift+ArrowRight"):
        page.keyboard.press(key)
    expect(cards("Review").first).to_be_focused()
    eventually(lambda: stored(workspace, "REVIEW") == [2])
    expect(screen.tense).to_have_text("Live")

    send(workspace, "claim", number=1, agent="ada")
    send(workspace, "note", number=1, agent="ada", note=MARKUP)
    expect(cards("Doing")).to_contain_text(["ada until"])
    cards("Doing").first.press("Enter")
    opened.get_by_role("textbox", name="Note").fill("Mind the tax.")
    screen.press("Leave a note")
    expect(opened.get_by_role("list", name="Notes").get_by_role("listitem")).to_contain_text(
        [MARKUP, "the tax"]
    )
    expect(page.locator("main img")).to_have_count(0)
    assert screen.serious_faults() == []
    screen.press("Release")
    expect(cards("To do")).to_have_count(1)
    opened.get_by_role("button", name="Delete").click()
    dialog.get_by_role("button", name="Delete").click()
    expect(opened).to_contain_text("no such card now")
    expect(cards("To do")).to_have_count(0)

    claims = workspace.ask('{ mind { events(topics: ["card.claimed"]) { nodes { occurredAt } } } }')
    page.goto(workspace.link(view="board", at=claims["mind"]["events"]["nodes"][0]["occurredAt"]))
    expect(cards("Doing")).to_contain_text(["ada until"])
    cards("Doing").first.click()
    expect(opened.get_by_role("list", name="History").get_by_role("listitem").last).to_contain_text(
        "ada claimed it"
    )
    expect(page.locator("main [draggable=true], main textarea")).to_have_count(0)
    expect(
        page.get_by_role("button", name="Add a card").or_(opened.get_by_role("button", name="Edit"))
    ).to_have_count(0)
