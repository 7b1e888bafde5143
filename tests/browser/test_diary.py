import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
TOKEN = 'mutation { createToken(input: {name: "guest", role: VIEWER}) { token } }'


def test_a_night_is_asked_for_read_undone_replayed_and_put_away(screen, workspace):
    page, now = screen.page, datetime.now(UTC)
    old = [
        ("Maren", f"We went to Oslo, trip {n}. {MARKUP * (n == 11)}", now - timedelta(days=100 - n / 2))
        for n in range(12)
    ]
    greetings = ["Hey Cas! I moved to Ghent.", "I live in Lewes.", "Thanks, Cas!"]
    workspace.remember(
        old + [(who, text, now) for who, text in zip(["Maren", "Casimir", "Maren"], greetings, strict=True)]
    )
    card, diary, briefing = (screen.region(name) for name in ("While you slept", "Dream diary", "Briefing"))
    screen.open(workspace.link())
    expect(card).to_have_count(0)

    screen.view("Morning")
    diary.get_by_role("button", name="Time zone").click()
    page.get_by_role("combobox", name="Time zone").fill("Mars/Olympus")
    screen.press("Set")
    expect(screen.alerts).to_contain_text("is not a time zone")
    page.get_by_role("combobox", name="Time zone").fill("Pacific/Auckland")
    screen.press("Set")
    screen.press("Daily at 07:00")
    page.get_by_label("Time in Pacific/Auckland").fill("06:30")
    screen.press("Set")
    expect(briefing).to_contain_text("Daily at 06:30")
    screen.press("Dream now")
    expect(briefing).to_contain_text("merged 1 duplicate")
    diary.get_by_role("button", name="archived 12").click()
    expect(diary.get_by_role("listitem")).to_have_count(10)
    screen.press("Next")
    expect(diary.get_by_role("listitem")).to_have_count(2)
    assert screen.serious_faults() == []
    diary.get_by_role("link", name="trip 11").click()
    message = page.get_by_role("complementary", name="Message")
    expect(message).to_contain_text(f"trip 11. {MARKUP}")
    screen.view("Morning")
    briefing.get_by_role("link", name="We went to Oslo").click()
    expect(message).to_contain_text("We went to Oslo")

    screen.view("Reef")
    card.get_by_role("button", name="While you slept").click()
    card.get_by_role("button", name="merged 1 duplicate", exact=True).click()
    expect(card.get_by_role("listitem")).to_contain_text("Cas into Casimir")
    screen.press("Undo")
    expect(card.get_by_role("listitem")).to_contain_text("Undone")
    assert "Cas" in str(workspace.ask("{ mind { entities { nodes { name } } } }")).split("'")

    screen.press("Replay this night")
    replay = screen.region("Replay")
    screen.press("Hold")
    expect(screen.tense).to_contain_text("Past")
    while replay.get_by_text(re.compile("^1 of")).count():
        screen.press("Next")
    expect(screen.organisms.filter(has_text="active")).to_have_count(2)
    screen.press("Stop")
    screen.expect_live()
    expect(screen.region("Strata")).to_have_count(0)

    screen.press("Put away until the next night")
    page.reload()
    screen.expect_live()
    expect(card).to_have_count(0)

    page.goto("about:blank")
    page.goto(workspace.link(view="morning", token=workspace.ask(TOKEN)["createToken"]["token"]))
    expect(diary.get_by_role("link", name="Trace")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Dream now|Time zone|Daily at"))).to_have_count(0)
    diary.get_by_role("link", name="Trace").click()
    expect(screen.waterfall).to_contain_text("The night of")
