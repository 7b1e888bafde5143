import re

from playwright.sync_api import expect

from tests.browser.workspace import Span, after

MARKUP = "<img src=x onerror=alert(1)>"
TRACE = "ab" * 16
REGISTER = (
    "mutation ($input: RegisterOrganismInput!) { registerOrganism(input: $input) { errors { message } } }"
)
REPORT = "mutation ($input: ReportInput!) { report(input: $input) { errors { message } } }"


def tell(workspace, mutation, **given):
    answer = workspace.server.graphql(mutation, {"input": given}, workspace=workspace.name)
    assert [receipt["errors"] for receipt in answer["data"].values()] == [[]]


def figure(within, name):
    return within.get_by_role("term").filter(has_text=re.compile(f"^{name}$")).locator("+ dd")


def test_an_organism_explains_itself_live_and_its_events_lead_back_to_their_origin(page, screen, workspace):
    tell(workspace, REGISTER, name="mail", label="Mail", creature="centaur", overrides=["skip"])
    within = {"traceId": TRACE, "parentId": "01" * 8}
    steps = [
        {"kind": "MILESTONE", "name": "Sort the inbox", "traceId": TRACE, "id": "01" * 8},
        {"kind": "WITHHELD", "name": MARKUP, "reason": "It is three in the morning.", **within},
        {"kind": "DECISION", "name": "How to answer", "chosen": "draft", **within}
        | {"rejected": [{"option": "send", "why": "It cannot be undone."}]},
    ]
    tell(workspace, REPORT, organism="mail", steps=steps)
    page.goto(workspace.link(select="organism:mail"))
    cards = screen.cards
    mail = screen.card("Mail")
    expect(mail).to_contain_text("Centaur")
    expect(mail.get_by_role("button", name="Skip")).to_be_visible()
    expect(mail.get_by_role("list", name="Options").get_by_role("listitem")).to_have_text(
        ["Chose draft", "Rejected send It cannot be undone."]
    )

    state = {"state": "WAITING", "reasoning": "The draft names a price.", "waitingFor": "An approval"}
    steps = [{"kind": "THOUGHT", "name": "Better to ask"}]
    tell(workspace, REPORT, organism="mail", states=[state], steps=steps, dropped=2)
    expect(mail).to_contain_text(re.compile("Waiting since.*drop 2 items.*names a price.*An approval"))
    expect(mail.get_by_role("list", name="Recent events")).to_contain_text("Better to ask")

    mail.get_by_role("list", name="Withheld").get_by_role("button", name=MARKUP).press("Enter")
    expect(screen.card(MARKUP)).to_contain_text(re.compile("Not done.*It is three in the morning."))
    expect(cards).to_be_focused()
    expect(cards.locator("img")).to_have_count(0)

    cards.get_by_role("list", name="Causes").get_by_role("button", name="Origin").click()
    expect(screen.card("Sort the inbox")).to_contain_text("It began here")
    cards.get_by_role("button", name="Mail", exact=True).click(modifiers=["Shift"])
    expect(cards.get_by_role("article")).to_have_count(2)
    cards.get_by_role("button", name="Close Sort the inbox").click()
    expect(cards.get_by_role("heading", level=2)).to_have_text(["Mail"])

    page.keyboard.press("Escape")
    expect(cards).to_have_count(0)
    page.go_back()
    expect(mail).to_be_visible()


def test_cards_count_what_had_happened_by_the_instant_viewed(page, screen, workspace):
    model = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "own-model"}
    model |= {"gen_ai.usage.input_tokens": 1200, "gen_ai.usage.output_tokens": 34}
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "mcp__atlas__find"}
    agent = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "scout"}
    work = [Span("chat", 2, 4, model), Span("find", 5, 6, tool, failed=True)]
    workspace.send("courier", Span("deliver", 0, 10, children=[Span("scout", 1, 9, agent, work)]))
    bounds = ":".join(str(int(after(seconds).timestamp()) * 10**6) for seconds in (0, 60))
    selection = ["current:courier:scout", "portal:mcp%3Aatlas", f"period:{bounds}", "organism:courier"]
    page.goto(workspace.link(select=selection, at=after(3).isoformat()))
    cards = screen.cards
    period, current = screen.card("17:30:00 to 17:31:00"), screen.card("courier to scout")
    expect(current).to_contain_text("Flowing")
    expect(screen.card("atlas")).to_contain_text("This portal did not exist at")
    expect(figure(period, "Spans")).to_have_text("3")

    period.get_by_role("button", name="Go to its end").click()
    expect(figure(period, "Errors")).to_have_text("1")
    expect(figure(screen.card("atlas"), "Failed")).to_have_text("1")
    expect(current).to_contain_text("Still")

    cards.get_by_text("Recent events").click()
    cards.get_by_role("button", name="Model call").click()
    expect(cards.get_by_role("article")).to_contain_text(["own-model"])
    expect(cards.get_by_role("definition")).to_have_text(["1,234", "unpriced", "2 s"])
    cards.get_by_role("button", name="Go to instant").click()
    expect(cards).to_contain_text(re.compile("As it was at .* 17:30:04"))
    cards.get_by_role("button", name="Open waterfall").click()
    expect(page).to_have_url(re.compile("trace=[0-9a-f]{32}"))
