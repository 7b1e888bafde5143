import re
from datetime import datetime, timedelta
from pathlib import Path

from playwright.sync_api import expect

from tests.support.meditation import Work, scolded
from tests.support.tenant import Tenant

MARKUP = "<img src=x onerror=alert(1)> **now**"
ASSISTANT = "mindscape.assistant"


def test_a_meditation_is_read_its_changes_are_made_and_reverted_and_the_reef_shows_it(screen, workspace):
    page, tenant, work = screen.page, Tenant(workspace.server, workspace.name), Work()
    report, proposal, lesson = (screen.region(f"Open {it}") for it in ("report", "proposal", "lesson"))
    dialog = page.get_by_role("dialog")
    scolded(work)
    tenant.testify(*work.taken())
    for words in ("Too short.", "I want more detail"):
        tenant.command("giveFeedback", agent=ASSISTANT, helpful=False, text=words)

    page.goto(workspace.link(view="meditation"))
    expect(report).to_contain_text("No reports yet")
    screen.press("Give feedback")
    dialog.get_by_role("combobox", name="Agent").select_option(ASSISTANT)
    dialog.get_by_label("It did badly").check()
    dialog.get_by_label("Why").fill(f"That was too terse {MARKUP}")
    screen.press("Send")
    screen.press("Meditate now")
    expect(screen.region("What matters most")).to_contain_text("You keep correcting claude-code")
    expect(report.locator("code").filter(has_text=MARKUP).first).to_be_visible()
    assert screen.serious_faults() == []
    with page.expect_download() as saved:
        screen.press("Download")
    markdown = Path(saved.value.path()).read_text()
    assert "## What matters most" in markdown

    screen.region("Behavioural patterns").get_by_role("listitem").filter(has_text="never npm").get_by_role(
        "link"
    ).click()
    expect(screen.details).to_contain_text("never npm")
    page.goto(
        f"{workspace.server.url}/{re.findall(r'[?]view=audit[^)]+', markdown)[0]}&workspace={tenant.name}"
    )
    expect(page.get_by_label("Event", exact=True)).to_contain_text(
        re.compile("Too short|more detail|too terse")
    )

    screen.view("Meditation")
    screen.press("Lessons")
    screen.buttons("Lessons").filter(has_text="claude-code").click()
    hard_gate = lesson.get_by_role("listitem").filter(has_text="Hard gate")
    hard_gate.get_by_role("button", name="Raise").click()
    expect(dialog).to_contain_text("would have caught 3 of 6 commands")
    dialog.get_by_label("Rule").fill("Only ever pnpm.")
    dialog.get_by_role("button", name="Raise").click()
    expect(lesson).to_contain_text("Only ever pnpm.")
    hard_gate.get_by_role("button", name="Revert").click()
    lesson.get_by_role("listitem").filter(has_text="Invariant").get_by_role("button", name="Raise").click()
    dialog.get_by_role("button", name="Raise").click()
    expect(screen.region("Patch")).to_contain_text("+## Lessons")
    expect(hard_gate).not_to_contain_text("In force")
    assert screen.serious_faults() == []

    def soul():
        return tenant.mind("persona { soul }")["persona"]["soul"]

    first = soul()
    page.get_by_role("button", name=re.compile("^Proposals")).click()
    screen.buttons("Proposals").filter(has_text="Soul.md for").click()
    expect(proposal.locator("del")).to_contain_text("I am brief")
    assert screen.serious_faults() == []
    screen.press("Consent to this diff")
    expect(proposal.get_by_role("button", name="Revert")).to_be_visible()
    assert soul() != first
    screen.press("Revert")
    expect(proposal).to_contain_text("Reverted")
    assert soul() == first

    changes = tenant.mind("proposals { id kind appliedAt }")["proposals"]
    change = next(it for it in changes if it["kind"] == "SOUL")
    screen.travel_to(datetime.fromisoformat(change["appliedAt"]) + timedelta(milliseconds=1))
    expect(proposal).to_contain_text("Applied")
    expect(page.get_by_role("button", name=re.compile("^(Revert|Meditate now)$"))).to_have_count(0)
    screen.view("Reef")
    expect(page.locator(".reef-ripple[data-soul=true]")).to_have_count(1)

    began = tenant.mind("meditations { startedAt }")["meditations"][0]["startedAt"]
    screen.travel_to(datetime.fromisoformat(began) - timedelta(milliseconds=1))
    expect(page.locator(".reef-glow")).to_have_css("opacity", "0")
    screen.buttons("Hours").last.click()
    screen.buttons("Milestones").filter(has_text=re.compile("^Report")).click()
    screen.buttons("Micro-steps").filter(has_text="You keep correcting claude-code").click()
    expect(page).to_have_url(re.compile("select=organism:claude-code"))
    expect(page.locator(".reef-glow")).to_have_css("opacity", "1")
    expect(page.locator(".reef-ripple")).to_have_count(0)

    page.goto("about:blank")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(workspace.link(view="meditation", token=tenant.token("VIEWER")))
    expect(screen.region("What matters most")).to_be_visible()
    expect(
        page.get_by_role("button", name=re.compile("^(Revert|Meditate now|Give feedback)$"))
    ).to_have_count(0)
    assert page.get_by_role("banner").bounding_box()["height"] < 50
