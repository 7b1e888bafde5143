from datetime import datetime, timedelta

from playwright.sync_api import expect

from tests.support.mornings import nudge_now


def test_a_ghost_is_let_speak_and_answered_and_days_and_promises_are_marked(screen, workspace):
    page, now = screen.page, datetime.now().astimezone()
    nudges, promises, habits = map(screen.region, ("Nudges", "Open promises", "Habits and streaks"))
    workspace.remember(
        [
            ("user", "I usually cook pasta. I cooked pasta yesterday.", now - timedelta(seconds=2)),
            (
                "user",
                "I'll call the bank today. Ben will book the hall tomorrow.",
                now - timedelta(seconds=1),
            ),
        ]
    )
    page.goto(workspace.link(view="morning"))
    nudges.get_by_role("button", name="Settings").click()
    nudges.get_by_label("Quiet until").fill("22:00")
    nudges.get_by_label("Most in a day").fill("99")
    screen.press("Save")
    expect(nudges.get_by_role("alert")).to_have_text("Give 0 to 50.")
    nudges.get_by_label("Most in a day").fill("2")
    screen.press("Save")
    expect(nudges).to_contain_text("At most 2 a day, 60 minutes apart.")

    nudge_now(workspace.server, workspace.name)
    expect(nudges.get_by_role("list", name="Held back")).to_contain_text("not trusted to speak unasked")
    screen.press("Let it speak")
    expect(nudges).to_contain_text("At T3")
    nudge_now(workspace.server, workspace.name)
    expect(nudges.get_by_role("list", name="Raised")).to_contain_text(
        "call the bankThis promise is due today."
    )
    assert screen.serious_faults() == []
    before = datetime.now().astimezone()
    nudges.get_by_role("button", name="Done: call the bank").click()
    expect(promises.get_by_role("listitem")).to_have_text(["book the hallBen · Due tomorrowDoneDrop"])
    screen.press("Drop: book the hall")
    expect(promises.get_by_role("listitem")).to_have_count(0)
    screen.press("Undo")
    expect(promises.get_by_role("listitem")).to_have_count(1)
    expect(habits).to_contain_text("1 day in a row")
    habits.get_by_role("group").get_by_role("button").last.click()
    expect(habits).to_contain_text("2 days in a row")

    screen.travel_to(before)
    expect(nudges).to_contain_text("call the bank")
    expect(page.get_by_role("button", name="Done: call the bank")).to_have_count(0)
