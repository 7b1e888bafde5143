"""What a night's consolidation looks like in the Memory Explorer and the strata."""

from playwright.sync_api import expect

from tests.browser.workspace import after
from tests.support.processes import eventually

ROUTES = ("Lisbon and Madrid", "Madrid and Seville", "Seville and Lisbon")


def test_a_night_sinks_a_community_to_l2_and_its_members_lead_to_each_other(screen, workspace):
    page = screen.page
    workspace.remember([("Noor", f"Trains run between {route}.", after(n)) for n, route in enumerate(ROUTES)])
    screen.open(workspace.link())
    page.keyboard.press("m")
    madrid = screen.buttons("Entities").filter(has_text="Madrid")
    expect(madrid).to_have_text("Madrid, place, L0")
    before = madrid.bounding_box()

    workspace.ask("mutation { dream { position } }")
    eventually(lambda: workspace.ask("{ mind { dreams { day } } }")["mind"]["dreams"])
    expect(madrid).to_have_text("Madrid, place, L2")
    assert madrid.bounding_box()["y"] > before["y"]
    expect(page.get_by_role("list", name="Tiers")).to_contain_text("L2 · communities (3)")

    page.keyboard.press("m")
    page.get_by_role("button", name="Communities").click()
    listed = screen.region("Communities")
    expect(listed).to_contain_text("3 members")
    listed.get_by_role("button", name="Madrid").click()
    screen.region("Community").get_by_role("button", name="Seville").click()
    panel = page.get_by_role("complementary", name="Entity")
    expect(panel.get_by_role("heading", level=2)).to_have_text("Seville")
    expect(screen.region("History")).to_contain_text("Joined the community of")
