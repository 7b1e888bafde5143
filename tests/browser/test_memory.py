"""The strata and the Memory Explorer, on what the real lane makes of a few sentences."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.workspace import Workspace, after

TALK = [
    ("Noor", "I live in Lisbon.", after(0)),
    ("Noor", "Yesterday Ilya lent me a kayak.", after(60)),
    ("Ilya", "I promise to mend the paddle by Friday.", after(120)),
    ("Noor", "I moved to Bergen.", after(180)),
    ("Ilya", "I swim every morning.", after(240)),
]
MARKUP = '<img src=x onerror="document.title=1"><b>Noor</b>'
TOKEN = "mutation ($input: CreateTokenInput!) { createToken(input: $input) { token } }"
RECALL = '{ mind { recall(query: "kayak", agent: "planner") { key } } }'


@pytest.fixture(scope="module")
def shared(server):
    """For the tests that correct nothing."""
    workspace = Workspace.create(server, "remembering")
    workspace.remember(TALK)
    workspace.remember([("Edda", "I live in Turku.", after(0))], scope="north")
    return workspace


@pytest.fixture
def explorer(screen, workspace):
    workspace.remember(TALK)
    screen.open(workspace.link(view="memory"))
    return screen


def panel(screen):
    return screen.page.get_by_role("complementary", name="Entity")


def rows(screen):
    return screen.region("Entities").get_by_role("listitem")


def open_entity(screen, name):
    rows(screen).filter(has_text=re.compile(f"^{name}")).click()
    expect(panel(screen).get_by_role("heading", level=2)).to_have_text(name)


def confirm(screen, verb):
    dialog = screen.page.get_by_role("dialog")
    dialog.get_by_role("button", name=verb).click()
    expect(dialog).to_have_count(0)


def test_the_strata_follow_time_and_the_scope_and_lead_to_the_explorer(screen, shared):
    page = screen.page
    screen.open(shared.link())
    page.keyboard.press("m")
    ilya = screen.buttons("Entities").filter(has_text="Ilya")
    expect(ilya).to_have_text("Ilya, person, L1")
    promoted = ilya.bounding_box()

    screen.travel_to(after(150))
    expect(ilya).to_have_text(re.compile("L0"))
    assert ilya.bounding_box()["y"] < promoted["y"]
    expect(page.get_by_role("list", name="Tiers")).to_contain_text("L1 · consolidated (0)")
    screen.travel_to(after(30))
    expect(ilya).to_have_count(0)

    page.get_by_role("combobox", name="Scope").select_option("north")
    screen.buttons("Entities").filter(has_text="Edda").click()
    expect(screen.card("Edda")).to_contain_text("Edda lives in Turku")
    page.keyboard.press("m")
    expect(panel(screen)).to_contain_text("I live in Turku")
    page.keyboard.press("m")
    expect(page.get_by_role("button", name="Memory layer")).to_have_attribute("aria-pressed", "false")


def test_a_search_finds_names_and_messages_and_the_address_holds_it(screen, shared):
    page = screen.page
    screen.open(shared.link(view="memory"))
    page.get_by_role("searchbox").fill("Who lent the kayak?")
    best = screen.region("Recalled").get_by_role("listitem").first
    expect(best).to_contain_text(re.compile("Noor.*lent me a kayak.*words of the question"))
    page.get_by_role("searchbox").fill("noo")
    expect(rows(screen)).to_have_count(1)
    open_entity(screen, "Noor")

    page.reload()
    expect(page.get_by_role("searchbox")).to_have_value("noo")
    expect(screen.region("Facts")).to_contain_text("Noor lives in Bergen")
    expect(screen.region("Ended facts")).to_contain_text(re.compile("Lisbon.*Ended by.*moved to Bergen"))
    expect(screen.region("Confidence").get_by_role("progressbar")).to_have_count(5)
    assert screen.serious_faults() == []

    screen.travel_to(after(30))
    expect(screen.region("Facts")).to_contain_text("Noor lives in Lisbon")
    expect(panel(screen).get_by_role("button", name="Rename")).to_have_count(0)


def test_a_viewer_filters_and_walks_the_graph_on_a_phone_but_corrects_nothing(screen, shared):
    page, nodes = screen.page, screen.buttons("Nodes")
    token = shared.ask(TOKEN, input={"name": "guest", "role": "VIEWER"})["createToken"]["token"]
    page.set_viewport_size({"width": 390, "height": 844})
    screen.open(shared.link(view="memory", token=token))
    page.get_by_role("group", name="Kinds").get_by_role("button", name="Person").click()
    expect(nodes).to_have_count(2)
    expect(rows(screen)).to_have_count(2)
    assert screen.serious_faults() == []

    left, right = sorted(nodes.all(), key=lambda node: node.bounding_box()["x"])
    name = right.inner_text()
    left.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(panel(screen).get_by_role("heading", level=2)).to_have_text(name)
    expect(screen.region("Sources")).to_be_attached()
    expect(screen.tense).to_have_text("Live")
    expect(page.get_by_role("button", name=re.compile("Rename|Erase|Edit|Reprocess"))).to_have_count(0)
    expect(page.get_by_role("combobox", name="Sensitivity")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_owner_corrects_and_undoes_and_markup_stays_text(explorer):
    page, title = explorer.page, panel(explorer).get_by_role("heading", level=2)
    open_entity(explorer, "Ilya")
    explorer.press("Merge")
    page.get_by_role("radio", name="Noor").check()
    confirm(explorer, "Merge")
    expect(title).to_have_text("Noor")
    expect(panel(explorer)).to_contain_text("Also called Ilya")
    explorer.region("History").get_by_role("button", name="Undo").click()
    expect(rows(explorer).filter(has_text="Ilya")).to_have_count(1)

    explorer.region("Facts").get_by_role("listitem").filter(has_text="lives in").get_by_text("Edit").click()
    page.get_by_role("textbox", name="Relation").fill("dreams of")
    confirm(explorer, "Replace")
    expect(explorer.region("Facts")).to_contain_text("Noor dreams of Bergen")

    level = explorer.region("Sources").get_by_role("combobox", name="Sensitivity").first
    level.select_option("SENSITIVE")
    expect(level).to_have_attribute("title", re.compile("as the owner set it"))

    explorer.press("Rename")
    page.get_by_role("textbox", name="Name").fill(MARKUP)
    confirm(explorer, "Rename")
    expect(title).to_have_text(MARKUP)
    expect(explorer.buttons("Nodes").filter(has_text=MARKUP)).to_have_count(1)
    expect(page.locator("main img")).to_have_count(0)
    explorer.view("Reef")
    expect(explorer.card(MARKUP)).to_be_visible()
    expect(page.locator("main img")).to_have_count(0)


def test_the_owner_aliases_pins_retypes_reprocesses_and_splits(explorer):
    page, shown = explorer.page, panel(explorer)
    open_entity(explorer, "Bergen")
    explorer.press("Add alias")
    page.get_by_role("textbox", name="Alias").fill("Bjørgvin")
    confirm(explorer, "Add alias")
    explorer.press("Pin")
    explorer.press("Change kind")
    page.get_by_role("radio", name="Topic").check()
    confirm(explorer, "Correct")
    expect(shown).to_contain_text(re.compile("Topic · L1 · consolidated · pinned.*Also called Bjørgvin"))
    explorer.press("Reprocess")
    confirm(explorer, "Reprocess")

    open_entity(explorer, "Noor")
    explorer.press("Split")
    page.get_by_role("checkbox", name="I live in Lisbon").check()
    page.get_by_role("textbox", name="A name").fill("Noor the elder")
    confirm(explorer, "Split off 1 mention")
    expect(shown.get_by_role("heading", level=2)).to_have_text("Noor the elder")
    expect(explorer.region("Facts")).to_contain_text("Noor the elder lives in Lisbon")


def test_erasing_shows_what_would_go_and_an_empty_memory_says_how_to_fill_it(explorer, workspace):
    page, preview = explorer.page, explorer.region("What would go")
    open_entity(explorer, "Lisbon")
    panel(explorer).get_by_role("group", name="Corrections").get_by_text("Erase").click()
    expect(preview).to_contain_text(re.compile("Messages1.*I live in Lisbon"))
    assert explorer.serious_faults() == []
    confirm(explorer, "Erase for good")
    expect(page.get_by_text("Lisbon")).to_have_count(0)
    assert workspace.ask('{ mind { recall(query: "Lisbon") { key } } }')["mind"]["recall"] == []

    explorer.press("Erase")
    page.get_by_role("textbox", name="Text to erase").fill("paddle")
    expect(preview).to_contain_text("mend the paddle")
    page.keyboard.press("Enter")
    page.get_by_role("radio", name="This whole scope").check()
    expect(preview).to_contain_text("Messages4")
    expect(page.get_by_role("button", name="Erase for good")).to_be_disabled()
    page.get_by_role("textbox", name="to confirm").fill("default")
    confirm(explorer, "Erase for good")
    expect(explorer.region("Fill this memory")).to_contain_text("mindscape remember")


def test_a_blocked_embedder_names_its_remedy_and_a_recall_what_it_gave(screen, shared):
    shared.ask(RECALL)
    screen.open(shared.link())
    screen.organisms.filter(has_text="Embedding Generator, blocked").click()
    expect(screen.card("Embedding Generator")).to_contain_text("MINDSCAPE_EMBEDDER")

    screen.page.keyboard.press("Escape")
    screen.view("Traces")
    expect(screen.traces).to_have_count(1)
    screen.spans.first.click()
    expect(screen.region("Reminded of")).to_contain_text("Ilya lent me a kayak")
    screen.page.get_by_role("combobox", name="Organism").select_option(label="Mindscape's own")
    expect(screen.traces.first).to_contain_text("Work through")
