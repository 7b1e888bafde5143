"""The Trust page."""

import re

from playwright.sync_api import expect

from tests.support.acting import Pair
from tests.support.tenant import Tenant

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_promotion_is_granted_lost_and_traced_to_its_causes(screen, workspace):
    page, tenant = screen.page, Tenant(workspace.server, workspace.name)
    pair, cause = screen.region("Open pair"), screen.region("Cause")
    plot, changes = page.get_by_role("slider", name="Score over time"), screen.buttons("Changes")
    page.goto(workspace.link(view="trust"))
    expect(screen.region("Trust")).to_contain_text("No agent has asked to act yet")

    ada = Pair(tenant)
    for _ in range(10):
        ada.decide(ada.ask())
    expect(screen.region("The way up")).to_contain_text(re.compile("Promotion to T3 proposed.*10 approved"))
    expect(plot.locator("circle[data-tone=good]")).to_have_count(10)
    screen.press("Decline")
    expect(pair).to_contain_text("T3 waits for new good evidence")
    ada.decide(ada.ask())
    screen.region("The way up").get_by_label("Reason").fill("Steady work.")
    screen.press("Grant T3")
    changes.filter(has_text="Promoted from T2 to T3").click()
    expect(cause).to_contain_text("Steady work.")

    ada.report(ada.ask(arguments={"to": MARKUP}), False)
    back = screen.region("The way back")
    expect(back).to_contain_text(re.compile(r"\d+ approvals back to T3.*Demoted from T3 to T2"))
    plot.locator("circle[data-tone=bad]").click(force=True)
    expect(cause).to_contain_text(re.compile(f"Failed: 9 bad.*{re.escape(MARKUP)}", re.S))
    assert screen.serious_faults() == []

    plot.press("Home")
    plot.press("ArrowRight")
    plot.press("Enter")
    expect(cause).to_contain_text("Approved: 3 good")
    screen.press("View this instant")
    expect(screen.buttons("ada").last).to_contain_text("0.472")
    expect(changes).to_have_count(2)
    expect(pair.get_by_role("form")).to_have_count(0)
    screen.press("Back to live")

    pair.get_by_role("combobox", name="Tier").select_option("T1")
    screen.press("Set T1")
    expect(changes.first).to_contain_text("Set by hand from T2 to T1")

    screen.press("Twelve dimensions")
    rows = screen.region("Dimensions").locator("button[aria-expanded]")
    expect(rows).to_have_count(12)
    expect(rows.filter(has_text="Receptivity")).to_contain_text("No evidence yet")
    expect(rows.filter(has_text="Delegation comfort")).to_contain_text("33% 1 of 3")
    rows.filter(has_text="Reliability").click()
    changes.filter(has_text="100% → 92%").click()
    expect(cause).to_contain_text(MARKUP)
    assert screen.serious_faults() == []
    cause.get_by_role("button", name="Event").click()
    expect(screen.region("Event")).to_contain_text("action.ended")

    page.goto("about:blank")
    named = {"trust.agent": "ada", "trust.action": "email.send"}
    page.goto(workspace.link(token=tenant.token("APPROVER"), view="trust", **named))
    expect(pair).to_contain_text("T1 suggest")
    expect(pair.get_by_role("textbox")).to_have_count(0)
